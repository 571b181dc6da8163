import { Text, TextInput } from "@mantine/core";
import { useParams } from "react-router-dom";

import { call } from "../../api/client";
import { idOf, partsOf, sameId, shortName } from "../../api/names";
import { LIVE, useRpc } from "../../api/queries";
import { Permission } from "../../gen/serin/v1/authorization_pb";
import {
  ChangeRequest_State as State,
  ChangeRequestService,
  type ChangeRequest,
} from "../../gen/serin/v1/requests_pb";
import { t } from "../../i18n";
import { EnvironmentBanner } from "../../shell/environment-banner";
import { useCaller } from "../../shell/session";
import { Action } from "../../ui/action";
import { DiffView } from "../../ui/diff-view";
import { Form } from "../../ui/form";
import { Facts, Page, ResourceLink, Section, timeText } from "../../ui/page";
import { Loaded } from "../../ui/states";
import { Notice, Warnings } from "../../ui/tag";
import { RequestState } from "./state";

const { method } = ChangeRequestService;

function commentForm(
  submit: string,
  consequence: string,
  send: (comment: string) => Promise<unknown>,
) {
  return (
    <Form submit={submit} onSubmit={(fields) => send(fields.text("comment"))}>
      <Text size="sm">{consequence}</Text>
      <TextInput name="comment" label={t("Comment")} data-autofocus />
    </Form>
  );
}

function Review({ request }: { request: ChangeRequest }) {
  const { user } = useCaller();
  const { name, state, authors, approvals, requester, scheduleTime, revertTime } = request;
  const releasing = { needs: Permission.RELEASE, on: request.effects[0]?.target ?? name };
  const close = (label: string, consequence: string) => (
    <Action
      {...releasing}
      label={label}
      dialog={commentForm(label, consequence, (comment) =>
        call(method.closeChangeRequest, { name, comment }),
      )}
    />
  );
  if (state === State.APPLIED && revertTime)
    return close(t("Call off the revert"), t("The change then stays."));
  if (state !== State.PENDING && state !== State.APPROVED) return null;
  const blocked = authors.some((author) => sameId(author, user))
    ? t("You are an author of this change, so another releaser has to approve it.")
    : approvals.some(({ approver }) => sameId(approver, user)) &&
      t("You have approved it already.");
  return (
    <>
      {close(
        sameId(requester, user) ? t("Withdraw") : t("Reject"),
        t("It ends, and changes nothing."),
      )}
      {state === State.PENDING && (
        <Action
          {...releasing}
          label={t("Approve")}
          look="primary"
          blocked={blocked}
          dialog={commentForm(
            t("Approve"),
            scheduleTime
              ? t("It is applied at its time.")
              : t("The last approval applies it at once."),
            (comment) => call(method.approveChangeRequest, { name, comment }),
          )}
        />
      )}
      {state === State.APPROVED && !scheduleTime && (
        <Action
          {...releasing}
          label={t("Apply")}
          look="primary"
          dialog={
            <Form submit={t("Apply")} onSubmit={() => call(method.applyChangeRequest, { name })}>
              <Text size="sm">{t("It has its approvals, but could not be applied then.")}</Text>
            </Form>
          }
        />
      )}
    </>
  );
}

function Details({ request }: { request: ChangeRequest }) {
  const { approvals, revertAfter } = request;
  const results = request.rollout ? [request.rollout] : request.results;
  return (
    <>
      {request.message && <Notice tone="pending">{request.message}</Notice>}
      <Facts
        facts={[
          [t("Reason"), request.reason],
          [t("Opened"), `${timeText(request.createTime)} · ${idOf(request.requester)}`],
          [t("Authors"), request.authors.map(idOf).join(", ")],
          [
            t("Approved"),
            approvals.length > 0 &&
              approvals.map(({ approver, time, comment, lapsed }) => (
                <div key={approver}>
                  {[timeText(time), idOf(approver), comment, lapsed && t("no longer counts")]
                    .filter(Boolean)
                    .join(" · ")}
                </div>
              )),
          ],
          [t("Scheduled"), timeText(request.scheduleTime)],
          [t("Applied"), timeText(request.applyTime)],
          [
            t("Revert"),
            timeText(request.revertTime) ||
              (revertAfter &&
                !request.applyTime &&
                t("After {minutes} minutes", { minutes: Number(revertAfter.seconds) / 60 })),
          ],
          [
            t("Result"),
            results.length > 0 &&
              results.map((result) => (
                <div key={result}>
                  <ResourceLink name={result} />
                </div>
              )),
          ],
        ]}
      />
      <Warnings texts={request.warnings} />
      {request.effects.map(({ target, summary, audience, diff, detail }) => (
        <Section key={target + summary} title={`${shortName(target)}: ${summary}`}>
          <Text size="sm">{t("For: {audience}", { audience })}</Text>
          {diff && <DiffView diff={diff} />}
          {detail && (
            <div className="sheet lines mono" tabIndex={0} role="group" aria-label={summary}>
              <div>{detail}</div>
            </div>
          )}
        </Section>
      ))}
    </>
  );
}

export function RequestPage() {
  const { app = "", number = "" } = useParams();
  const request = useRpc(
    method.getChangeRequest,
    { name: `apps/${app}/requests/${number}` },
    { poll: 2 * LIVE },
  );
  const { data } = request;
  const envs = new Set(data?.effects.map(({ target }) => partsOf(target).envs ?? ""));
  return (
    <>
      {[...envs].map((env) => (
        <EnvironmentBanner key={env} env={env} />
      ))}
      <Page
        title={t("Request {number}", { number })}
        tags={data && <RequestState request={data} />}
        actions={data && <Review request={data} />}
      >
        <Loaded query={request}>{(shown) => <Details request={shown} />}</Loaded>
      </Page>
    </>
  );
}
