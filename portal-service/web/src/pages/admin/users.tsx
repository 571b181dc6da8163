import { Checkbox, Text, TextInput } from "@mantine/core";
import { Link, useNavigate, useParams } from "react-router-dom";

import { call } from "../../api/client";
import { changesTo } from "../../api/masks";
import { idOf } from "../../api/names";
import { useList, useRpc } from "../../api/queries";
import { AccessService, type User } from "../../gen/serin/v1/access_pb";
import { Permission } from "../../gen/serin/v1/authorization_pb";
import { t } from "../../i18n";
import { Action } from "../../ui/action";
import { DataTable } from "../../ui/data-table";
import { Filter, matches } from "../../ui/filter";
import { Form, type Fields } from "../../ui/form";
import { Facts, Page, Section, timeText, useParameter } from "../../ui/page";
import { Loaded } from "../../ui/states";
import { Tag } from "../../ui/tag";
import { SetPassword } from "./password";
import { Tokens } from "./tokens";

function UserForm({ existing }: { existing?: User }) {
  const navigate = useNavigate();
  async function save(fields: Fields) {
    const user = {
      displayName: fields.text("name"),
      email: fields.text("email"),
      disabled: fields.has("disabled"),
    };
    if (existing) {
      const [changed, updateMask] = changesTo(existing, user);
      await call(AccessService.method.updateUser, { user: changed, updateMask });
    } else
      navigate(
        `/admin/${(await call(AccessService.method.createUser, { userId: fields.text("id"), user })).name}`,
      );
  }
  return (
    <Form submit={existing ? t("Save") : t("Create")} onSubmit={save}>
      {!existing && (
        <TextInput
          name="id"
          label={t("User name")}
          description={t("A new user has no roles and no password.")}
          required
          data-autofocus
        />
      )}
      <TextInput
        name="name"
        label={t("Display name")}
        defaultValue={existing?.displayName}
        data-autofocus
      />
      <TextInput name="email" type="email" label={t("Email")} defaultValue={existing?.email} />
      {existing && (
        <Checkbox name="disabled" label={t("Disabled")} defaultChecked={existing.disabled} />
      )}
    </Form>
  );
}

function DeleteUser({ name }: { name: string }) {
  const navigate = useNavigate();
  return (
    <Form
      submit={t("Delete")}
      danger
      onSubmit={() =>
        call(AccessService.method.deleteUser, { name }).then(() => navigate("/admin/users"))
      }
    >
      <Text size="sm">
        {t("Their tokens and grants go too.")} {t("Tokens that they created for others end too.")}
      </Text>
    </Form>
  );
}

export function Users() {
  const users = useList(AccessService.method.listUsers, {}, (page) => page.users);
  const [filter] = useParameter("q");
  return (
    <Section
      title={t("Users")}
      actions={
        <>
          <Filter label={t("Search")} />
          <Action label={t("New user")} needs={Permission.ADMINISTER} dialog={<UserForm />} />
        </>
      }
    >
      <Loaded query={users}>
        {(rows) => (
          <DataTable
            label={t("Users")}
            rows={rows.filter(({ name, displayName, email }) =>
              matches(filter, idOf(name), displayName, email),
            )}
            keyOf={({ name }) => name}
            columns={[
              [
                t("User name"),
                ({ name, disabled }) => (
                  <>
                    <Link className="link" to={`/admin/${name}`}>
                      {idOf(name)}
                    </Link>{" "}
                    {disabled && <Tag>{t("Disabled")}</Tag>}
                  </>
                ),
              ],
              [t("Display name"), ({ displayName }) => displayName],
              [t("Email"), ({ email }) => email],
            ]}
            empty={t("Nothing matches.")}
          />
        )}
      </Loaded>
    </Section>
  );
}

export function UserPage() {
  const { user: id = "" } = useParams();
  const user = useRpc(AccessService.method.getUser, { name: `users/${id}` });
  const { data } = user;
  return (
    <Page
      title={id}
      tags={data?.disabled && <Tag>{t("Disabled")}</Tag>}
      actions={
        data && (
          <>
            <Action
              label={t("Delete")}
              subject={id}
              look="danger"
              needs={Permission.ADMINISTER}
              dialog={<DeleteUser name={data.name} />}
            />
            <Action
              label={t("Edit")}
              subject={id}
              needs={Permission.ADMINISTER}
              dialog={<UserForm existing={data} />}
            />
            <SetPassword user={data.name} />
          </>
        )
      }
    >
      <Loaded query={user}>
        {({ name, displayName, email, createTime }) => (
          <>
            <Facts
              facts={[
                [t("Display name"), displayName],
                [t("Email"), email],
                [t("Created"), timeText(createTime)],
              ]}
            />
            <Tokens user={name} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
