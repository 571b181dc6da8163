// What a webhook stage sends, where to, and what it makes of the answer.

#include <set>

#include "nlohmann/json.hpp"

#include "tests/e2e/rollouts/pipeline_test.h"

namespace serin::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

class WebhookStageTest : public WithPipelines<StackTest> {
 protected:
  std::string LaunchOneCall() const { return Launch("[{type: webhook, endpoint: HOOK}]", Dev()); }

  size_t DistinctKeys() const {
    std::set<std::string> keys;
    for (const http::Request& call : hook_.requests()) keys.emplace(call.Header("Idempotency-Key"));
    return keys.size();
  }
};

TEST_F(WebhookStageTest, PostsJsonWithTheEndpointsHeaders) {
  Must(ChangeHook("headers: 'Authorization: Bearer s3cret'"));

  const std::string name = LaunchOneCall();

  EXPECT_EQ(Ending(name), "SUCCEEDED: SUCCEEDED");
  ASSERT_EQ(hook_.requests().size(), 1);
  const http::Request call = hook_.requests().front();
  EXPECT_EQ(call.method + " " + call.target, "POST /hook");
  EXPECT_EQ(call.Header("Content-Type"), "application/json");
  EXPECT_EQ(call.Header("Authorization"), "Bearer s3cret");
  EXPECT_EQ(nlohmann::json::parse(call.body),
            (nlohmann::json{{"rollout", name}, {"target", Dev()}}));
}

TEST_F(WebhookStageTest, EachStageUndoAndRolloutHasAKeyOfItsOwn) {
  const std::string name = Launch(R"(
    - {type: webhook, endpoint: HOOK, undoPayload: back}
    - {type: webhook, endpoint: HOOK, payload: refuse})",
                                  Dev());
  AwaitEnd(name);
  AwaitEnd(Must(Call<v1::Rollout, v1::RetryRolloutRequest>("name: '" + name + "'")).name());

  EXPECT_EQ(hook_.requests().size(), 6);
  EXPECT_EQ(DistinctKeys(), 6);
}

TEST_F(WebhookStageTest, ClientsComeOffTheBranchBeforeAnyWebhookIsUndone) {
  PrepareBranch({{"pool", "8"}}, {{"pool", "0"}});
  const WatchClient& canary = Connect("id: 'canary'");
  const std::string name = Launch(R"(
    - {type: grayRelease, clientIds: [canary]}
    - {type: webhook, endpoint: HOOK, undoPayload: first}
    - {type: webhook, endpoint: HOOK, undoPayload: second}
    - {type: wait, waitTime: 1h})");
  AwaitRollout(name, "it waits", [](const auto& now) { return now.stages(3).has_start_time(); });
  canary.WaitFor("pool", "0");
  hook_.Hold();

  Must(Try<v1::AbortRolloutRequest>("name: '" + name + "'"));

  canary.WaitFor("pool", "8");
  EXPECT_EQ(hook_.WaitFor(3).back().body, R"("second")");
  hook_.Release();
  AwaitEnd(name);
  EXPECT_EQ(hook_.requests().size(), 4) << "none timed out, and was sent again";
}

TEST_F(WebhookStageTest, WhatMayPassIsTriedAgainWithTheSameKey) {
  // Each stage's payload is the status of its first answer.
  hook_.AnswerWith([seen = std::set<std::string>()](const http::Request& call) mutable {
    return http::Response{.status = seen.insert(call.body).second ? std::stoi(call.body) : 202};
  });

  const std::string name = Launch(R"(
    - {refId: a, type: webhook, endpoint: HOOK, payload: 408}
    - {refId: b, type: webhook, endpoint: HOOK, payload: 429}
    - {refId: c, type: webhook, endpoint: HOOK, payload: 500}
    - {refId: d, type: webhook, endpoint: HOOK, payload: 504})",
                                  Dev());

  EXPECT_EQ(Ending(name), "SUCCEEDED: SUCCEEDED SUCCEEDED SUCCEEDED SUCCEEDED");
  EXPECT_EQ(hook_.requests().size(), 8);
  EXPECT_EQ(DistinctKeys(), 4);
}

TEST_F(WebhookStageTest, AReceiverThatIsDownIsTriedUntilItIsBack) {
  hook_.Stop();
  const std::string name = LaunchOneCall();
  AwaitRollout(name, "it says why it waits", [](const v1::Rollout& rollout) {
    return absl::StrContains(rollout.stages(0).message(), "no answer");
  });

  hook_.Start();

  EXPECT_EQ(Ending(name), "SUCCEEDED: SUCCEEDED");
}

TEST_F(WebhookStageTest, ARedirectOrRefusalFailsAtOnceAndShowsNoSecret) {
  const HttpReceiver elsewhere;
  Must(ChangeHook("url: '" + hook_.url("/s3cret") + "'"));
  const std::vector statuses{301, 302, 307, 308, 401, 404};

  for (const int status : statuses) {
    hook_.AnswerWith([status, location = elsewhere.url()](const http::Request& call) {
      return http::Response{
          .status = status, .body = call.target, .headers = {{"Location", location}}};
    });
    const v1::Rollout ended = AwaitEnd(LaunchOneCall());

    EXPECT_EQ(Statuses(ended), "TERMINAL: TERMINAL");
    EXPECT_THAT(ended.DebugString(),
                AllOf(HasSubstr(absl::StrCat("HTTP ", status)), Not(HasSubstr("s3cret"))));
  }
  EXPECT_EQ(hook_.requests().size(), statuses.size());
  EXPECT_THAT(elsewhere.requests(), IsEmpty());
}

TEST_F(WebhookStageTest, AnySuccessCountsHoweverLongItsBody) {
  hook_.AnswerWith(200, std::string(2 << 20, 'x'));

  EXPECT_EQ(Ending(LaunchOneCall()), "SUCCEEDED: SUCCEEDED");
  EXPECT_EQ(hook_.requests().size(), 1);
}

TEST_F(WebhookStageTest, APipelineCannotSayWhereToCall) {
  const std::string url = hook_.url();

  EXPECT_THAT(TryStart(Stages("[{type: webhook, url: '" + url + "'}]"), Dev()),
              FailsWith(reasons::kInvalidPipeline, "cannot give a url"));
  EXPECT_THAT(TryStart(Stages("[{type: webhook, endpoint: '" + url + "'}]"), Dev()),
              FailsWith(reasons::kInvalidName));
  EXPECT_THAT(TryStart(Source("parameterConfig: [name: to]\n"
                              "stages: [{type: webhook, endpoint: '${parameters.to}'}]") +
                           " parameters { key: 'to' value: '" + url + "' }",
                       Dev()),
              FailsWith(reasons::kInvalidName));
  EXPECT_THAT(TryStart(Stages("[{type: webhook, endpoint: HOOK, customHeaders: {a: b}}]"), Dev()),
              FailsWith(reasons::kInvalidPipeline, "customHeaders"));
}

TEST_F(WebhookStageTest, OnlyAnAdministratorSaysWhereAnEndpointIs) {
  const Operator owner = As(NewUser(v1::ROLE_OWNER));
  const std::string url = " url: '" + hook_.url() + "' }";

  for (const absl::Status& status :
       {owner.Try<v1::CreateEndpointRequest>("endpoint_id: '$app-2' endpoint {" + url),
        owner.Try<v1::UpdateEndpointRequest>("endpoint { name: 'endpoints/$app'" + url),
        owner.Try<v1::DeleteEndpointRequest>("name: 'endpoints/$app'"),
        owner.Try<v1::ListEndpointsRequest>("")}) {
    EXPECT_THAT(status, FailsWith(reasons::kPermissionDenied, "administrator"));
  }
}

TEST_F(WebhookStageTest, AnEndpointsScopeHoldsAtTheStartAndAtTheCall) {
  const std::string stages = "[type: approval, {type: webhook, endpoint: HOOK}]";
  const std::string name = Launch(stages, Dev());
  AwaitQuestion(name, 0);

  Must(ChangeHook("scope: 'apps/$app/envs/prod'"));
  Must(Approve(name));

  EXPECT_THAT(AwaitEnd(name).message(), HasSubstr("has no endpoint"));
  EXPECT_THAT(TryStart(Stages(stages), Dev()), FailsWith(reasons::kNotFound, "has no endpoint"));
  EXPECT_THAT(hook_.requests(), IsEmpty());
}

TEST_F(WebhookStageTest, AnEndpointThatCouldNotBeCalledIsRefused) {
  for (const char* fields :
       {"url: 'not a url'", "headers: 'no colon'", R"(headers: 'A: b\r\nC: d')",
        "headers: 'content-type: text/plain'", "headers: 'Content-Length: 1'",
        "headers: 'Idempotency-Key: same'", "headers: 'Transfer-Encoding: chunked'"}) {
    EXPECT_THAT(ChangeHook(fields), FailsWith(reasons::kInvalidField)) << fields;
  }
}

}  // namespace
}  // namespace serin::test
