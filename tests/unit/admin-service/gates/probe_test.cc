#include "admin-service/gates/probe.h"

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

#include "tests/support/text_proto.h"

namespace serin::admin {
namespace {

class ProbeTest : public ::testing::Test {
 protected:
  static constexpr auto kHealthy = v1::Verdict::OUTCOME_HEALTHY;
  static constexpr auto kInconclusive = v1::Verdict::OUTCOME_INCONCLUSIVE;
  static constexpr auto kFailed = v1::Verdict::OUTCOME_FAILED;

  static v1::Verdict::Reading OfPrometheus(int status, const std::string& body,
                                           const std::string& bounds = "max: 1") {
    return ReadingFrom(test::Proto<v1::Gate>("kind: KIND_PROMETHEUS " + bounds),
                       outbound::Answer{status, body});
  }

  static v1::Verdict::Reading OfSeries(const std::vector<std::string>& values,
                                       const std::string& bounds) {
    const auto series = [](std::string* out, const std::string& value) {
      absl::StrAppend(out, R"({"metric": {}, "value": [1.5, ")", value, R"("]})");
    };
    return OfPrometheus(
        200,
        absl::StrCat(R"({"status": "success", "data": {"resultType": "vector", "result": [)",
                     absl::StrJoin(values, ",", series), "]}}"),
        bounds);
  }

  static v1::Verdict::Reading OfWebhook(int status, const std::string& body = "") {
    return ReadingFrom(test::Proto<v1::Gate>("kind: KIND_WEBHOOK"), outbound::Answer{status, body});
  }
};

TEST_F(ProbeTest, TheWorstSeriesDecidesAndABoundIsWithinBounds) {
  EXPECT_EQ(OfSeries({"0.5", "1", "NaN"}, "max: 1").ShortDebugString(),
            R"(outcome: OUTCOME_HEALTHY message: "1 is in bounds" value: 1 series: 2 max: 1)");
  EXPECT_EQ(OfSeries({"0", "3", "2"}, "max: 1").message(), "3 is above 1");
  EXPECT_EQ(OfSeries({"5", "-9", "11"}, "min: 0 max: 10").message(), "-9 is below 0");
  EXPECT_EQ(OfSeries({"1e-9"}, "max: 0").outcome(), kFailed);
  EXPECT_EQ(OfSeries({"0", "+Inf"}, "max: 1").outcome(), kFailed);
  EXPECT_EQ(OfSeries({"+Inf", "0"}, "min: 1").outcome(), kFailed);
}

TEST_F(ProbeTest, AScalarIsOneSeries) {
  EXPECT_EQ(
      OfPrometheus(200, R"({"data": {"resultType": "scalar", "result": [1.5, "2"]}})").message(),
      "2 is above 1");
}

TEST_F(ProbeTest, AnAnswerWithoutANumberIsInconclusive) {
  EXPECT_EQ(OfSeries({}, "max: 1").outcome(), kInconclusive);
  EXPECT_EQ(OfSeries({"NaN", "many"}, "max: 1").outcome(), kInconclusive);
  for (const char* body :
       {"", "<html>Sign in</html>", "[]", "null", R"({"status": "error", "error": 7})",
        R"({"data": 1})", R"({"data": {"resultType": "matrix", "result": []}})",
        R"({"data": {"resultType": "string", "result": [1, "0"]}})",
        R"({"data": {"resultType": "vector", "result": [1, {"value": []}, {"histogram": []}]}})"}) {
    EXPECT_EQ(OfPrometheus(200, body).outcome(), kInconclusive) << body;
  }
  EXPECT_EQ(
      OfPrometheus(503, R"({"data": {"resultType": "scalar", "result": [1, "0"]}})").outcome(),
      kInconclusive);
}

TEST_F(ProbeTest, AnAnswerWithWarningsIsInconclusiveWhateverItsValue) {
  for (const char* value : {"0", "2"}) {
    const v1::Verdict::Reading reading = OfPrometheus(
        200, absl::StrCat(R"({"warnings": ["a store is down"], "data": {"resultType": "scalar",)",
                          R"( "result": [1, ")", value, R"("]}})"));

    EXPECT_EQ(reading.outcome(), kInconclusive) << value;
    EXPECT_THAT(reading.message(), ::testing::HasSubstr("a store is down"));
  }
}

TEST_F(ProbeTest, ASumOverPartOfItsRangeIsHeldToThatPartOfItsMinimum) {
  const auto outcome = [](int orders, int minutes) {
    return ReadingFrom(test::Proto<v1::Gate>(
                           "kind: KIND_PROMETHEUS query: 'increase(orders[10m])' min: 100"),
                       outbound::Answer{
                           200, absl::StrCat(R"({"data": {"resultType": "scalar", "result": [1, ")",
                                             orders, R"("]}})")},
                       absl::Minutes(minutes))
        .outcome();
  };

  EXPECT_EQ(outcome(50, 5), kHealthy);
  EXPECT_EQ(outcome(49, 5), kInconclusive);
  EXPECT_EQ(outcome(0, 0), kInconclusive);
  EXPECT_EQ(outcome(99, 10), kFailed);
}

TEST_F(ProbeTest, AWebhooksStatusDecidesUnlessItIsAboutTheWayThere) {
  for (const int status : {200, 204}) EXPECT_EQ(OfWebhook(status).outcome(), kHealthy) << status;
  for (const int status : {400, 409, 422, 500}) {
    EXPECT_EQ(OfWebhook(status, R"({"healthy": true})").outcome(), kFailed) << status;
  }
  for (const int status : {302, 401, 403, 404, 405, 407, 408, 429, 502, 503, 504}) {
    EXPECT_EQ(OfWebhook(status).outcome(), kInconclusive) << status;
  }
}

TEST_F(ProbeTest, AWebhooksBodyCanOverruleItsSuccess) {
  EXPECT_EQ(OfWebhook(200, "ok").outcome(), kHealthy);
  EXPECT_EQ(OfWebhook(200, R"({"healthy": false})").outcome(), kFailed);
  EXPECT_EQ(OfWebhook(200, "false\n").outcome(), kFailed);
  for (const char* unclear : {R"({"healthy": "false"})", R"({"healthy": null})",
                              R"( {"healthy": false, "value": NaN})"}) {
    EXPECT_EQ(OfWebhook(200, unclear).outcome(), kInconclusive) << unclear;
  }
}

TEST_F(ProbeTest, WhatAWebhookSaysIsKeptAsShortPlainText) {
  const v1::Verdict::Reading reading = OfWebhook(500, "\x1b[2J\xff\n" + std::string(9999, 'x'));

  EXPECT_THAT(reading.message(), ::testing::MatchesRegex("HTTP 500, [^\x1b\n]*"));
  EXPECT_LT(reading.message().size(), 400);
  EXPECT_TRUE(v1::Verdict::Reading().ParseFromString(reading.SerializeAsString()));
}

TEST_F(ProbeTest, AQueryIsFilledInAndSentAsAForm) {
  const auto gate = test::Proto<v1::Gate>(
      "kind: KIND_PROMETHEUS query: '${app}/${env}/${cluster}/${namespace} ${on_branch}+&'");
  const ProbeSubject subject{
      .target = *ResourceName::Parse("apps/shop/envs/prod/clusters/eu/namespaces/db/branches/big"),
      .on_branch = {"10.0.0.1"}};

  const auto request = ProbeRequestFor(gate, subject, {.url = "http://127.0.0.1:1/prom?tenant=a"});

  ASSERT_TRUE(request.ok()) << request.status();
  EXPECT_EQ(request->url, "http://127.0.0.1:1/prom/api/v1/query?tenant=a");
  EXPECT_EQ(request->body, "query=shop%2Fprod%2Feu%2Fdb%20%2810%5B.%5D0%5B.%5D0%5B.%5D1%29%2B%26");
}

}  // namespace
}  // namespace serin::admin
