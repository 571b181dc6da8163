import { Group } from "@mantine/core";

import { call } from "../../api/client";
import { useRpc } from "../../api/queries";
import { Permission } from "../../gen/serin/v1/authorization_pb";
import { DraftService } from "../../gen/serin/v1/drafts_pb";
import { t } from "../../i18n";
import { Action } from "../../ui/action";
import { announce, Form } from "../../ui/form";
import { Loaded } from "../../ui/states";
import { Notice } from "../../ui/tag";
import type { Target } from "./target";
import { Preview } from "./transfer";

function SplitForm({ name, etag }: { name: string; etag: string }) {
  const trial = useRpc(
    DraftService.method.splitDraft,
    { name, etag, validateOnly: true },
    { frozen: true },
  );
  async function split() {
    await call(DraftService.method.splitDraft, { name, etag });
    announce(t("Saved to the draft."));
  }
  return (
    <Loaded query={trial}>
      {(update) => (
        <Form submit={t("Split into keys")} onSubmit={split}>
          <Preview update={update} />
        </Form>
      )}
    </Loaded>
  );
}

export function WholeFileNotice({ target: { name, pending, blocked } }: { target: Target }) {
  return (
    <Notice tone="pending">
      <Group justify="space-between" wrap="nowrap">
        {t("This holds the whole file, so its clients get no change to the file under it.")}
        <Action
          label={t("Split into keys")}
          needs={Permission.EDIT}
          on={name}
          blocked={blocked}
          dialog={<SplitForm name={name} etag={pending.etag} />}
        />
      </Group>
    </Notice>
  );
}
