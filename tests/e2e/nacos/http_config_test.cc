// Nacos's v1 HTTP config API, as scripts call it. tests/compat has its real client.

#include <future>
#include <string>

#include "tests/e2e/nacos/protocol_test.h"

namespace serin::test {
namespace {

class NacosHttpConfigTest : public NacosProtocolTest {
 protected:
  CurlAnswer Get(const std::string& form, const std::vector<std::string>& headers = {}) const {
    return Http("GET", "v1/cs/configs?" + form, "", headers);
  }

  CurlAnswer Poll(const std::string& records, const std::string& timeout = "30000") const {
    return Http("POST", "v1/cs/configs/listener", "Listening-Configs=" + records,
                {"Long-Pulling-Timeout: " + timeout});
  }

  std::string Record(const std::string& md5) const {
    return absl::StrCat("application.properties%02", app(), "%02", md5, "%01");
  }

  const std::string token_ = "&accessToken=" + stack().token();
};

TEST_F(NacosHttpConfigTest, AReadGivesTheTextThatABranchMeansForTheSender) {
  EXPECT_THAT(Get(FormOf()), HasStatusAndWords(404, "config data not exist"));
  Release({{"a", "1"}});
  StartGray({{"a", "2"}}, "labels: 'canary' ips: '10.9.0.1'");

  EXPECT_EQ(Get(FormOf(), {"Serin-Observer: true", "X-Real-IP: 10.8.0.1"}).body, "a=1\n");
  EXPECT_EQ(Get(FormOf() + "&tenant=public").body, "a=1\n");
  WaitUntil("the second is listed", [this] { return !Clients().empty(); });
  EXPECT_THAT(Clients(), testing::ElementsAre(testing::Property(&v1::Client::ip, "127.0.0.1")));
  EXPECT_EQ(Get(FormOf() + "&tenant=other").status, 404);
  EXPECT_EQ(Get(FormOf() + "&tag=canary").body, "a=2\n");
  for (const char* header :
       {"X-Real-IP: 10.9.0.1", "X-Forwarded-For: 10.9.0.1, 10.0.0.1", "Vipserver-Tag: canary"}) {
    EXPECT_EQ(Get(FormOf(), {header}).body, "a=2\n") << header;
  }
}

TEST_F(NacosHttpConfigTest, AListenerIsHeldUntilItsTextChanges) {
  Release({{"a", "1"}});
  const std::string changed = "application.properties%02" + app() + "%01";
  EXPECT_EQ(Poll(Record("") + "db%02G%02%02dev%01").body, changed);
  EXPECT_EQ(Poll(Record(Md5Hex("an earlier text"))).body, changed);
  EXPECT_THAT(Poll(Record(Md5Hex("a=1\n")), "1000"), HasStatusAndWords(200, ""));
  EXPECT_EQ(Poll("application.properties%02" + app() + "%02%02public%01").body,
            "application.properties%02" + app() + "%02public%01");

  auto held = std::async([this] { return Poll(Record(Md5Hex("a=1\n"))); });
  EXPECT_EQ(AwaitClient(v1::Client::PROGRESS_CURRENT).protocol(), v1::Client::PROTOCOL_NACOS);
  Release({{"a", "2"}});
  EXPECT_EQ(held.get().body, changed);
  AwaitClient(v1::Client::PROGRESS_PENDING);
  EXPECT_EQ(Get(FormOf()).body, "a=2\n");
  EXPECT_EQ(AwaitClient(v1::Client::PROGRESS_CURRENT).release(), 2);
}

TEST_F(NacosHttpConfigTest, APublishAndARemovalTouchOnlyTheMainVersion) {
  const std::string form = FormOf("big.txt") + token_;
  const std::string text(size_t{1} << 20, 'x');
  EXPECT_THAT(Http("POST", "v1/cs/configs", form + "&content=" + text),
              HasStatusAndWords(200, "true"));
  EXPECT_EQ(Get(FormOf("big.txt")).body, text);

  EXPECT_EQ(Http("POST", "v1/cs/configs", FormOf("big.txt") + "&content=y").status, 403);
  EXPECT_EQ(Http("POST", "v1/cs/configs", form + "&content=y", {"betaIps: 10.0.0.1"}).status, 400);
  EXPECT_EQ(Http("POST", "v1/cs/configs", form + "&content=y", {"casMd5: 0"}).status, 409);
  EXPECT_EQ(Http("POST", "v1/cs/configs", form).status, 400);
  EXPECT_EQ(Http("DELETE", "v1/cs/configs?beta=true&" + form).status, 400);
  EXPECT_EQ(Get(FormOf("big.txt")).body, text);

  EXPECT_THAT(Http("DELETE", "v1/cs/configs?" + form), HasStatusAndWords(200, "true"));
  EXPECT_EQ(Get(FormOf("big.txt")).status, 404);
}

TEST_F(NacosHttpConfigTest, NoRouteThatIsNotServedLooksLikeSuccessOrAMissingConfig) {
  Release({{"a", "1"}});
  for (const std::string& path :
       {"/nacos/v2/cs/config?" + FormOf(), "/nacos/v1/cs/history?" + FormOf(),
        "/nacos/v1/cs/configs?search=accurate&" + FormOf(), "/v1/cs/configs?" + FormOf(),
        "/diamond/v1/cs/configs?" + FormOf(), std::string("/nacos/")}) {
    EXPECT_EQ(AskWithCurl(replica(), {.path = path, .method = "GET"}).status, 501) << path;
  }
  EXPECT_THAT(AskWithCurl(portal(), {.path = "/nacos/v1/cs/configs?" + FormOf(), .method = "GET"}),
              HasStatusAndWords(501, "config service"));
  EXPECT_THAT(Poll("a%02b%01"), HasStatusAndWords(400, "each record"));
  EXPECT_EQ(Http("POST", "v1/ns/instance", std::string(100'000, 'x')).status, 413);
}

}  // namespace
}  // namespace serin::test
