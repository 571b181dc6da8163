import { Button, Checkbox, CopyButton, Group, Stack, Text } from "@mantine/core";
import { modals } from "@mantine/modals";
import { notifications } from "@mantine/notifications";
import { useMutation } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";

import { reasonOf } from "../api/client";
import { noteFailure, refreshAll } from "../api/queries";
import { t } from "../i18n";
import { numberIn } from "./number-field";
import { messageOf } from "./states";
import { Notice, Warnings } from "./tag";

/** What was entered in a form, by the inputs' names. */
export class Fields {
  constructor(private readonly data: FormData) {}

  exact(name: string): string {
    const value = this.data.get(name);
    return typeof value === "string" ? value : "";
  }
  text(name: string): string {
    return this.exact(name).trim();
  }
  number(name: string): number {
    const number = numberIn(this.text(name));
    if (Number.isNaN(number))
      throw new Error(t("“{text}” is not a number.", { text: this.text(name) }));
    return number;
  }
  has(name: string): boolean {
    return this.text(name) !== "";
  }
  all(name: string): string[] {
    return this.data.getAll(name).map(String);
  }
  words(name: string): string[] {
    return wordsIn(this.text(name));
  }
}

/** Split at commas, Chinese ones too, and at white space. */
export function wordsIn(text: string): string[] {
  return text.split(/[\s,，、]+/).filter(Boolean);
}

function toast(message: string, color: string, autoClose?: number): string {
  return notifications.show({
    message,
    color,
    autoClose,
    withBorder: true,
    closeButtonProps: { "aria-label": t("Close") },
  });
}

export function warn(warnings: string[]): void {
  for (const warning of warnings) toast(warning, "yellow", 20_000);
}

let lastAnnouncement = "";

/** Takes the place of the one before. */
export function announce(message: string, warnings: string[] = []): void {
  notifications.hide(lastAnnouncement);
  lastAnnouncement = toast(message, "green");
  warn(warnings);
}

/** A secret that is shown once, in place of the form that made it. */
export class ShownOnce {
  constructor(
    readonly secret: string,
    readonly note = t("Copy it now. It is not shown again."),
    readonly warnings: string[] = [],
  ) {}

  /** For a credential that has just been created. A repeated call answers without its secret. */
  static ofNew(secret: string, warnings: string[] = []): ShownOnce {
    if (secret) return new ShownOnce(secret, undefined, warnings);
    void refreshAll();
    throw new Error(
      t("It was created, but the answer with its secret was lost. Delete it, and create another."),
    );
  }
}

function SecretText({ shown }: { shown: ShownOnce }) {
  return (
    <Stack>
      <Text size="sm">{shown.note}</Text>
      <output className="panel mono" aria-label={t("Secret")}>
        {shown.secret}
      </output>
      <Warnings texts={shown.warnings} />
      <Group justify="end">
        {window.isSecureContext && (
          <CopyButton value={shown.secret}>
            {({ copied, copy }) => (
              <Button variant="default" onClick={copy}>
                {copied ? t("Copied") : t("Copy")}
              </Button>
            )}
          </CopyButton>
        )}
        <Button autoFocus onClick={() => modals.closeAll()}>
          {t("Done")}
        </Button>
      </Group>
    </Stack>
  );
}

// The server refuses these until it is told that they are meant.
const FORCEABLE = ["DRASTIC_CHANGE", "PROMOTE_CONFLICT", "IN_USE", "RESTORE_PENDING"];

interface Props {
  submit: string;
  danger?: boolean;
  /** Offers the field `force` once the server has asked for it. */
  forceable?: boolean;
  onSubmit: (fields: Fields) => Promise<unknown>;
  children: ReactNode;
}

/** The content of a dialog. An error is shown in it, and what was typed stays. */
export function Form({ submit, danger, forceable, onSubmit, children }: Props) {
  const [offersForce, setOffersForce] = useState(false);
  const sending = useMutation({
    mutationFn: onSubmit,
    gcTime: 0,
    onSuccess: (result) => {
      if (!(result instanceof ShownOnce)) modals.closeAll();
      void refreshAll();
    },
    onError: (error) => {
      noteFailure(error);
      // After any other error the change may be a different one, which nobody has agreed to.
      setOffersForce(!!forceable && FORCEABLE.includes(reasonOf(error)));
    },
  });
  if (sending.data instanceof ShownOnce) return <SecretText shown={sending.data} />;
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (!sending.isPending) sending.mutate(new Fields(new FormData(event.currentTarget)));
      }}
    >
      <Stack>
        {children}
        {sending.isError && <Notice tone="bad">{messageOf(sending.error)}</Notice>}
        {offersForce && (
          <Checkbox name="force" label={t("I have read this, and want to go ahead")} />
        )}
        <Group justify="end">
          <Button variant="default" onClick={() => modals.closeAll()}>
            {t("Cancel")}
          </Button>
          <Button type="submit" color={danger ? "red" : undefined} aria-busy={sending.isPending}>
            {submit}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
