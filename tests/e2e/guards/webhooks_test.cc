#include "serin/v1/webhooks.pb.h"
#include "tests/e2e/guards/guard_test.h"
#include "tests/support/http_receiver.h"

namespace serin::test {
namespace {

template <typename Base>
class WithWebhook : public WithGuards<Base> {
 protected:
  // Returns its secret.
  std::string CreateWebhook(const std::string& options = "") const {
    return this->Out("serin endpoint create shop --on shop " + receiver_.url("/events") +
                     " >&2; serin webhook create shop --endpoint shop " + options);
  }

  std::vector<std::string> AwaitTypes(size_t count) const {
    std::vector<std::string> types;
    for (const http::Request& request : receiver_.WaitFor(count)) {
      types.push_back(nlohmann::json::parse(request.body).at("type"));
    }
    return types;
  }

  // Newest first.
  std::vector<v1::WebhookDelivery> Deliveries() const {
    const auto page = Must(
        this->template Call<v1::ListWebhookDeliveriesResponse, v1::ListWebhookDeliveriesRequest>(
            "parent: 'webhooks/$app'"));
    return {page.deliveries().begin(), page.deliveries().end()};
  }

  HttpReceiver receiver_;
};

using WebhookTest = WithWebhook<StackTest>;

TEST_F(WebhookTest, AnEventIsSignedAsOpensslWouldSignIt) {
  const std::string secret = CreateWebhook();
  Set({{"pool", "8"}});
  Out("serin publish shop/dev -m 'Say \"grüß\"'");

  const http::Request request = receiver_.WaitFor(1).at(0);
  const nlohmann::json event = nlohmann::json::parse(request.body);
  EXPECT_EQ(event.at("type"), "release.published");
  EXPECT_EQ(event.at("resource"), Name() + "/releases/1");
  EXPECT_EQ(event.at("actor"), "users/admin");
  EXPECT_EQ(event.at("message"), "Say \"grüß\"");
  EXPECT_EQ(event.at("changes").at("added"), nlohmann::json::array({"pool"}));
  EXPECT_EQ(event.at("id"), std::string(request.Header("webhook-id")));
  WriteFile("secret", secret);
  WriteFile("signed", absl::StrCat(request.Header("webhook-id"), ".",
                                   request.Header("webhook-timestamp"), ".", request.body));
  EXPECT_EQ(Out(R"(key=$(sed s/^whsec_// secret | base64 -d | od -An -v -tx1 | tr -d ' \n')
                   printf v1,%s $(openssl dgst -sha256 -mac HMAC -macopt hexkey:$key -binary signed | base64))"),
            request.Header("webhook-signature"));
}

TEST_F(WebhookTest, ItTellsOfReleasesRequestsAndRolloutsInOrder) {
  CreateWebhook();
  PrepareBranch({{"pool", "8"}}, {{"pool", "16"}});
  RequireApprovals(1);
  const std::string start = "start_rollout { target: '$ns/branches/gray' " +
                            Source("stages: [type: approval, type: promote]") + " }";
  const std::string rollout = Approve(Open(start)).results().at(0);
  receiver_.WaitFor(7);
  Must(Try<v1::JudgeRolloutRequest>("name: '" + rollout + "' decision: DECISION_APPROVE"));
  AwaitEnd(rollout);
  Rollback();

  EXPECT_THAT(
      AwaitTypes(10),
      ElementsAre("release.published", "release.published", "request.opened", "request.approved",
                  "rollout.started", "request.applied", "rollout.awaits_judgment",
                  "release.promoted", "rollout.succeeded", "release.rolled_back"));
}

TEST_F(WebhookTest, ItGetsOnlyWhatItAskedForAndWhatReallyHappened) {
  CreateWebhook("--on shop/dev --event release.rolled_back --event request");
  for (const char* place : {"prod", "dev"}) {
    Release({{"pool", "8"}}, place);
    Release({{"pool", "9"}}, place);
    Must(Try<v1::RollbackRequest>("name: '" + Name(place) + "' validate_only: true"));
    Rollback(place);
  }
  Freeze();
  EXPECT_THAT(Try<v1::RollbackRequest>("name: '$ns' to_release: 2"), FailsWith(reasons::kFrozen));

  EXPECT_THAT(Deliveries(), SizeIs(1));
  EXPECT_THAT(receiver_.WaitFor(1).at(0).body, HasSubstr(Name() + "/releases/3"));
}

TEST_F(WebhookTest, OnlyAnAdministratorPointsOneAtAnEndpointThatExists) {
  CreateWebhook();
  const std::string create = "serin webhook create shop-2 --endpoint ";

  EXPECT_THAT(Refusal(create + "shop --token " + NewUser(v1::ROLE_OWNER)),
              HasSubstr("administrator"));
  EXPECT_THAT(Refusal(create + "nowhere"), HasSubstr("not found"));
  EXPECT_THAT(Refusal(create + "shop --on '*'"), HasSubstr("is only for shop"));
  EXPECT_THAT(Refusal(create + "shop --event releases"), HasSubstr("release.published"));
  EXPECT_THAT(Refusal("serin endpoint delete shop"), HasSubstr("used by the webhook shop"));
}

using WebhookOutageTest = WithWebhook<PrivateStackTest>;

TEST_F(WebhookOutageTest, AnEventArrivesAfterItsReceiverAndTheAdminWereDown) {
  CreateWebhook();
  receiver_.Stop();
  Release({{"pool", "8"}});
  WaitUntil("a try has failed", [&] { return Deliveries().at(0).tries() > 0; });
  admin().Kill();
  receiver_.AnswerWith(503);
  receiver_.Start();
  StartAll();
  receiver_.WaitFor(1);
  receiver_.AnswerWith(204);

  WaitUntil("it is delivered",
            [&] { return Deliveries().at(0).state() == v1::WebhookDelivery::STATE_DELIVERED; });

  const std::vector<http::Request> tries = receiver_.WaitFor(2);
  EXPECT_THAT(tries.back().body, HasSubstr("release.published"));
  EXPECT_EQ(tries.back().body, tries.front().body);
  EXPECT_THAT(Out("serin webhook deliveries shop"),
              AllOf(HasSubstr("delivered"), HasSubstr("HTTP 204")));
}

}  // namespace
}  // namespace serin::test
