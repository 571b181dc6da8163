import { Checkbox } from "@mantine/core";

import { idOf, shortName } from "../../api/names";
import { CALM, useList } from "../../api/queries";
import { ChangeRequestService } from "../../gen/serin/v1/requests_pb";
import { t } from "../../i18n";
import { DataTable } from "../../ui/data-table";
import { Page, ResourceLink, timeText, useParameter } from "../../ui/page";
import { Loaded } from "../../ui/states";
import { RequestState } from "./state";

export function Requests() {
  const [closed, setClosed] = useParameter("closed");
  const requests = useList(
    ChangeRequestService.method.listChangeRequests,
    { scope: "apps/*", showClosed: !!closed },
    (page) => page.changeRequests,
    { poll: CALM, limit: closed ? 200 : 2000 },
  );
  return (
    <Page
      title={t("Approvals")}
      actions={
        <Checkbox
          label={t("Include those that have ended")}
          checked={!!closed}
          onChange={(event) => setClosed(event.target.checked ? "1" : "")}
        />
      }
    >
      <Loaded query={requests}>
        {(rows) => (
          <DataTable
            label={t("Approvals")}
            rows={rows}
            keyOf={({ name }) => name}
            columns={[
              [t("Request"), ({ name }) => <ResourceLink name={name}>#{idOf(name)}</ResourceLink>],
              [
                t("Change"),
                ({ effects }) =>
                  effects.slice(0, 3).map(({ target, summary }) => (
                    <div key={target + summary}>
                      {shortName(target)}: {summary}
                    </div>
                  )),
              ],
              [t("Reason"), ({ reason }) => reason],
              [t("State"), (request) => <RequestState request={request} />],
              [t("By"), ({ requester }) => idOf(requester)],
              [t("Time"), ({ createTime }) => timeText(createTime)],
            ]}
            empty={t("Nothing waits for an approval or for its time.")}
          />
        )}
      </Loaded>
    </Page>
  );
}
