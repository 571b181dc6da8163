// The management API as Connect-style JSON.

#include <string>

#include "absl/strings/escaping.h"
#include "absl/strings/str_replace.h"

#include "serin/rpc/v1/error_details.pb.h"
#include "tests/e2e/core/curl.h"
#include "tests/e2e/core/stored_state.h"
#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

using ::testing::HasSubstr;

class JsonApiTest : public StackTest {
 protected:
  // `method` is like "ReleaseService/Publish". In `body`, $app and $ns are expanded.
  CurlQuestion Question(const std::string& method, const std::string& body) const {
    return {.path = "/serin.v1." + method,
            .body = absl::StrReplaceAll(body, {{"$app", app()}, {"$ns", Name()}}),
            .token = stack().token()};
  }
  CurlAnswer Post(const std::string& method, const std::string& body) const {
    return AskWithCurl(portal(), Question(method, body));
  }

  static void ExpectError(const CurlAnswer& answer, int status, const std::string& code,
                          const std::string& reason) {
    EXPECT_EQ(answer.status, status) << answer;
    EXPECT_EQ(answer.content_type, "application/json");
    EXPECT_EQ(answer.code(), code);
    EXPECT_EQ(answer.reason(), reason);
    EXPECT_NE(answer.message(), "");
  }

  void ExpectUnreadable(const std::string& method, const std::string& body,
                        const std::string& mentioned = "") const {
    SCOPED_TRACE(body.substr(0, 200));
    const CurlAnswer answer = Post(method, body);
    ExpectError(answer, 400, "invalid_argument", "INVALID_FIELD");
    EXPECT_THAT(answer.message(), HasSubstr(mentioned));
  }

  static constexpr const char* kPublish = "ReleaseService/Publish";
};

TEST_F(JsonApiTest, CurlCanEditPublishAndRead) {
  const CurlAnswer edited = Post("DraftService/EditDraft", R"({"name": "$ns", "edits": [
      {"set": {"key": "greeting", "value": "你好 \ud83c\udf0f\n"}}, {"set": {"key": "empty"}}]})");
  ASSERT_EQ(edited.status, 200) << edited;
  const CurlAnswer published =
      Post(kPublish, R"({"name": "$ns", "etag": ")" + edited.At("/etag") + R"("})");
  EXPECT_EQ(published.At("/release/number"), "1") << published;

  const CurlAnswer read = Post("ReleaseService/Resolve", R"({"name": "$ns"})");

  EXPECT_EQ(read.content_type, "application/json");
  EXPECT_EQ(read.json().at("entries"), nlohmann::json::parse(R"([
      {"key": "greeting", "value": "你好 🌏\n", "layer": 0, "secret": false},
      {"key": "empty", "value": "", "layer": 0, "secret": false}])"));
  EXPECT_EQ(Served(), (Values{{"greeting", "你好 🌏\n"}, {"empty", ""}}));
}

TEST_F(JsonApiTest, EitherSpellingOfAFieldAndOfANumberIsAccepted) {
  Release({{"k", "1"}});
  Release({{"k", "2"}});

  for (const char* body : {R"({"name": "$ns", "toRelease": "1", "validateOnly": true})",
                           R"({"name": "$ns", "to_release": 1, "validate_only": true})",
                           R"({"name": "$ns", "message": null, "validateOnly": true})"}) {
    EXPECT_EQ(Post("ReleaseService/Rollback", body).At("/release/source"), Name() + "/releases/1");
  }
  EXPECT_EQ(History().size(), 2);
}

TEST_F(JsonApiTest, AnErrorHasConnectsStatusAndCodeAndSerinsReason) {
  CurlQuestion question = Question(kPublish, R"({"name": "$ns"})");
  question.token = "";
  ExpectError(AskWithCurl(portal(), question), 401, "unauthenticated", "UNAUTHENTICATED");
  question.token = NewToken(v1::ROLE_VIEWER);
  ExpectError(AskWithCurl(portal(), question), 403, "permission_denied", "PERMISSION_DENIED");

  ExpectError(Post(kPublish, R"({"name": "shop"})"), 400, "invalid_argument", "INVALID_NAME");
  ExpectError(Post(kPublish, R"({"name": "$ns-not"})"), 404, "not_found", "NOT_FOUND");
  ExpectError(Post(kPublish, R"({"name": "$ns", "etag": "old"})"), 409, "aborted", "STALE_ETAG");
  ExpectError(Post("AppService/CreateApp", R"({"appId": "$app"})"), 409, "already_exists",
              "ALREADY_EXISTS");
  ExpectError(Post("ReleaseService/Rollback", R"({"name": "$ns"})"), 400, "failed_precondition",
              "NO_EARLIER_RELEASE");
}

TEST_F(JsonApiTest, AnErrorsDetailsCanBeDecodedAsConnectLibrariesDo) {
  const CurlAnswer answer = Post(kPublish, R"({"name": "$ns", "etag": "old"})");

  EXPECT_EQ(answer.At("/details/0/type"), "google.rpc.ErrorInfo");
  std::string bytes;
  ASSERT_TRUE(absl::Base64Unescape(answer.At("/details/0/value"), &bytes));
  rpc::v1::ErrorInfo info;
  ASSERT_TRUE(info.ParseFromString(bytes));
  EXPECT_EQ(info.reason(), "STALE_ETAG");
  EXPECT_EQ(info.domain(), "serin");
}

TEST_F(JsonApiTest, AnErrorThatQuotesLongForeignTextIsStillJson) {
  for (std::string name : {"", "a", "ab", "abc"}) {
    for (int i = 0; i < 3000; ++i) name += "🌏";
    ExpectError(Post(kPublish, R"({"name": ")" + name + R"("})"), 400, "invalid_argument",
                "INVALID_NAME");
    ExpectUnreadable(kPublish, R"({")" + name + R"(": 1})");
    ExpectUnreadable("ReleaseService/Rollback", R"({"toRelease": ")" + name + R"("})");
  }
}

TEST_F(JsonApiTest, ARequestThatCouldBeMisreadIsRefusedAndChangesNothing) {
  const auto before = TableVersions(Database());

  for (const std::string value : {R"("yes")", R"("true")", "1", "[true]", "{}"}) {
    ExpectUnreadable(kPublish, R"({"name": "$ns", "validateOnly": )" + value + "}", "validateOnly");
  }
  ExpectUnreadable(kPublish, R"({"name": "$ns", "name": "$ns"})", "twice");
  ExpectUnreadable(kPublish, R"({"name": "$ns", "validateOnly": true, "validate_only": false})",
                   "twice");
  ExpectUnreadable(kPublish, R"({"name": "$ns", "dryRun": true})", "dryRun");
  ExpectUnreadable(kPublish, R"({"name": "$ns", "message": 7})", "message");
  ExpectUnreadable("ReleaseService/Rollback", R"({"name": "$ns", "toRelease": 1.5})");
  for (const char* edits : {R"([{"set": {"key": "k", "vaule": "1"}}])", R"({"unset": "k"})",
                            R"([{"set": {"key": "k"}, "unset": "k"}])"}) {
    ExpectUnreadable("DraftService/EditDraft",
                     std::string(R"({"name": "$ns", "edits": )") + edits + "}");
  }
  for (const std::string role : {"99", "-1", "1.5", R"("99")", R"("ROLE_KING")"}) {
    ExpectUnreadable(
        "AccessService/GrantRole",
        R"({"grant": {"grantee": "users/admin", "scope": "apps/$app", "role": )" + role + "}}",
        "role");
  }

  EXPECT_EQ(TableVersions(Database()), before);
}

// Dropping it would leave a token with no limits at all.
TEST_F(JsonApiTest, ANullInAListIsRefused) {
  ExpectUnreadable("AccessService/CreateToken",
                   R"({"parent": "users/admin", "tokenId": "$app", "token": {"limits": [null]}})",
                   "limits");
}

TEST_F(JsonApiTest, WhatIsNotOneJsonObjectIsRefused) {
  for (const char* body :
       {"[]", "null", "name=$ns", R"({"name": "$ns")", R"({"name": "$ns",})", R"({name: '$ns'})",
        R"({"name": "$ns"} {})", "{\"name\": \"$ns\", \"message\": \"\xff\"}",
        R"({"name": "$ns", "message": "\ud83c"})"}) {
    ExpectUnreadable(kPublish, body);
  }
}

TEST_F(JsonApiTest, DeepNestingIsRefusedWithoutHarm) {
  constexpr size_t kDepth = 200'000;
  std::string objects;
  for (size_t i = 0; i < kDepth; ++i) objects += R"({"edits":)";

  ExpectUnreadable("DraftService/EditDraft", objects + "1" + std::string(kDepth, '}'));
  ExpectUnreadable("DraftService/EditDraft",
                   R"({"edits":)" + std::string(kDepth, '[') + std::string(kDepth, ']') + "}");
}

TEST_F(JsonApiTest, ABodyIsAtMost32MiB) {
  CurlQuestion question = Question("AppService/GetApp", R"({"name": "apps/$app"})");
  question.body.resize(size_t{32} << 20, ' ');
  EXPECT_EQ(AskWithCurl(portal(), question).status, 200);

  question.body += ' ';
  const CurlAnswer answer = AskWithCurl(portal(), question);
  EXPECT_EQ(answer.status, 413);
  EXPECT_THAT(answer.body, HasSubstr("33554432"));
  question.headers = {"Transfer-Encoding: chunked"};
  EXPECT_EQ(AskWithCurl(portal(), question).status, 413);
}

TEST_F(JsonApiTest, OnlyAPostOfJsonToAKnownMethodIsACall) {
  const CurlQuestion publish = Question(kPublish, R"({"name": "$ns"})");
  for (const char* method : {"GET", "PUT", "DELETE"}) {
    CurlQuestion question = publish;
    question.method = method;
    ExpectError(AskWithCurl(portal(), question), 405, "unimplemented", "");
  }
  CurlQuestion question = publish;
  for (const char* type :
       {"", "text/plain", "application/x-www-form-urlencoded", "application/jsonp"}) {
    question.content_type = type;
    ExpectError(AskWithCurl(portal(), question), 415, "invalid_argument", "");
  }
  ExpectError(Post("ReleaseService/Unpublish", "{}"), 404, "unimplemented", "");
  EXPECT_EQ(History().size(), 0);

  question.content_type = "Application/JSON; charset=utf-8";
  EXPECT_EQ(AskWithCurl(portal(), question).status, 200);
}

}  // namespace
}  // namespace serin::test
