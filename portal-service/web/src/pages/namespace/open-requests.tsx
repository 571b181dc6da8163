import { idOf, upTo } from "../../api/names";
import { CALM, useList } from "../../api/queries";
import { ChangeRequestService } from "../../gen/serin/v1/requests_pb";
import { t } from "../../i18n";
import { ResourceLink, timeText } from "../../ui/page";
import { Notice } from "../../ui/tag";
import { RequestState } from "../requests/state";

/** What is yet to happen to a namespace or branch: after an approval, or at a set time. */
export function OpenRequests({ name }: { name: string }) {
  const requests = useList(
    ChangeRequestService.method.listChangeRequests,
    { scope: upTo(name, "apps") },
    (page) => page.changeRequests,
    { poll: CALM },
  );
  return requests.data
    ?.filter(({ effects }) => effects.some(({ target }) => target === name))
    .map((request) => (
      <Notice key={request.name} tone="info">
        <ResourceLink name={request.name}>
          {t("Request {number}", { number: idOf(request.name) })}
        </ResourceLink>{" "}
        <RequestState request={request} /> {request.reason}
        {request.applyTime
          ? ` · ${t("To be reverted at {time}", { time: timeText(request.revertTime) })}`
          : request.scheduleTime &&
            ` · ${t("To be applied at {time}", { time: timeText(request.scheduleTime) })}`}
      </Notice>
    ));
}
