import { Text, Textarea, TextInput } from "@mantine/core";

import { call } from "../../api/client";
import { idOf, sameId } from "../../api/names";
import { useList } from "../../api/queries";
import { Permission } from "../../gen/serin/v1/authorization_pb";
import { GroupService, type Group } from "../../gen/serin/v1/groups_pb";
import { t } from "../../i18n";
import { Action } from "../../ui/action";
import { DataTable } from "../../ui/data-table";
import { Form, type Fields } from "../../ui/form";
import { Section } from "../../ui/page";
import { Loaded } from "../../ui/states";

const without = (these: string[], those: string[]) =>
  these.filter((one) => !those.some((other) => sameId(one, other)));

function GroupForm({ group }: { group?: Group }) {
  function save(fields: Fields) {
    const members = fields.words("members").map((id) => `users/${id}`);
    if (!group)
      return call(GroupService.method.createGroup, {
        groupId: fields.text("id"),
        description: fields.text("description"),
        members,
      });
    return call(GroupService.method.changeGroupMembers, {
      name: group.name,
      add: without(members, group.members),
      remove: without(group.members, members),
    });
  }
  return (
    <Form submit={group ? t("Save") : t("Create")} onSubmit={save}>
      {!group && <TextInput name="id" label={t("Name")} required data-autofocus />}
      {!group && <TextInput name="description" label={t("Description")} />}
      <Textarea
        name="members"
        label={t("Members")}
        description={t("User names, with commas or spaces between.")}
        defaultValue={group?.members.map(idOf).join(", ")}
        autosize
        minRows={2}
        data-autofocus
      />
    </Form>
  );
}

export function Groups() {
  const groups = useList(GroupService.method.listGroups, {}, (page) => page.groups);
  return (
    <Section
      title={t("Groups")}
      actions={
        <Action label={t("New group")} needs={Permission.ADMINISTER} dialog={<GroupForm />} />
      }
    >
      <Loaded query={groups}>
        {(rows) => (
          <DataTable
            label={t("Groups")}
            rows={rows}
            keyOf={({ name }) => name}
            columns={[
              [t("Name"), ({ name }) => idOf(name)],
              [t("Members"), ({ members }) => members.map(idOf).join(", ")],
              [t("Description"), ({ description }) => description],
            ]}
            actions={(group) => (
              <>
                <Action
                  label={t("Edit")}
                  subject={idOf(group.name)}
                  look="row"
                  needs={Permission.ADMINISTER}
                  dialog={<GroupForm group={group} />}
                />
                <Action
                  label={t("Delete")}
                  subject={idOf(group.name)}
                  look="row"
                  needs={Permission.ADMINISTER}
                  dialog={
                    <Form
                      submit={t("Delete")}
                      danger
                      onSubmit={() => call(GroupService.method.deleteGroup, { name: group.name })}
                    >
                      <Text size="sm">{t("Its members lose the roles that it gave them.")}</Text>
                    </Form>
                  }
                />
              </>
            )}
            empty={t("Grant a role to a group, and all its members have it.")}
          />
        )}
      </Loaded>
    </Section>
  );
}
