import { Code } from "@connectrpc/connect";
import {
  Button,
  Center,
  Group,
  Modal,
  PasswordInput,
  Stack,
  TextInput,
  Title,
} from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { createContext, useContext, type ReactNode } from "react";

import { call, changeSession, hasCode } from "../api/client";
import { idOf } from "../api/names";
import { CALLER, refreshAll } from "../api/queries";
import { AccessService, type Caller } from "../gen/serin/v1/access_pb";
import { t } from "../i18n";
import logo from "../logo.svg";
import { Fields } from "../ui/form";
import { Loaded, messageOf } from "../ui/states";
import { Notice } from "../ui/tag";
import { Preferences } from "./preferences";

const CallerContext = createContext<Caller | null>(null);

export function useCaller(): Caller {
  const caller = useContext(CallerContext);
  if (!caller) throw new Error("there is no session");
  return caller;
}

export async function signIn(user: string, password: string): Promise<void> {
  const answer = await changeSession("sign-in", { user, password });
  if (answer.status === 401) throw new Error(t("The user name or the password is wrong."));
  if (answer.status === 429)
    throw new Error(t("Too many attempts have failed. Try again in 15 minutes."));
  if (!answer.ok)
    throw new Error(t("The portal cannot be reached. Clients are still being served."));
}

export async function signOut(): Promise<void> {
  const answer = await changeSession("sign-out");
  if (!answer.ok)
    throw new Error(t("The portal cannot be reached. Clients are still being served."));
  window.location.assign("/console/");
}

/** With `user`, only they can carry on, since the page holds what they were doing. */
function SignInForm({ user }: { user?: string }) {
  const attempt = useMutation({
    mutationFn: (fields: Fields) => signIn(fields.text("user"), fields.exact("password")),
    onSuccess: refreshAll,
    gcTime: 0,
  });
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        attempt.mutate(new Fields(new FormData(event.currentTarget)));
      }}
    >
      <Stack>
        <TextInput
          name="user"
          label={t("User name")}
          defaultValue={user}
          readOnly={!!user}
          autoComplete="username"
          autoFocus={!user}
          required
          withAsterisk={false}
        />
        <PasswordInput
          name="password"
          label={t("Password")}
          autoComplete="current-password"
          data-autofocus
          required
          withAsterisk={false}
        />
        {attempt.isError && <Notice tone="bad">{messageOf(attempt.error)}</Notice>}
        <Button type="submit" loading={attempt.isPending}>
          {t("Sign in")}
        </Button>
      </Stack>
    </form>
  );
}

function SignInPage() {
  return (
    <Center component="main" mih="90vh">
      <Stack w={340}>
        <Group gap="xs">
          <img src={logo} alt="" width={32} />
          <Title order={1}>{t("Sign in to Serin")}</Title>
        </Group>
        <div className="panel">
          <SignInForm />
        </div>
        <Group justify="center">
          <Preferences />
        </Group>
      </Stack>
    </Center>
  );
}

/** When a session ends, the page stays under the sign-in form, so that nobody's typing is lost. */
export function Session({ children }: { children: ReactNode }) {
  const caller = useQuery({
    queryKey: CALLER,
    queryFn: () => call(AccessService.method.getCaller, {}),
    refetchOnWindowFocus: (query) => !!query.state.data,
  });
  const isOut = hasCode(caller.error, Code.Unauthenticated);
  if (!caller.data)
    return isOut ? (
      <SignInPage />
    ) : (
      <main className="page">
        <Loaded query={caller}>{() => null}</Loaded>
      </main>
    );
  return (
    <CallerContext value={caller.data}>
      {children}
      <Modal
        opened={isOut}
        onClose={() => undefined}
        withCloseButton={false}
        zIndex={500}
        title={t("Your session has ended")}
      >
        <SignInForm user={idOf(caller.data.user)} />
      </Modal>
    </CallerContext>
  );
}
