// Each route of Apollo's Open API, with its success and its errors.

#include <regex>

#include "tests/e2e/apollo/apollo_test.h"

namespace serin::test {
namespace {

struct RouteCase {
  std::string request;
  std::string body;
  int status;
  // For 200, what the answer includes, or nothing for an empty one. Otherwise, part of the message.
  std::string expected;
};

constexpr const char* kPublishBody =
    "{'releaseTitle':'t','releaseComment':'c','releasedBy':'shop'}";

// The user `shop` is the operator. $id and $branch are those of the last answer that had them.
class OpenApiRoutesTest : public ApolloMoveTest {
 protected:
  void SetUp() override {
    ApolloMoveTest::SetUp();
    Out("serin user create shop");
    outsider_ = NewApp().NewUser(v1::ROLE_OWNER);
  }

  void Walk(const std::vector<RouteCase>& cases) {
    for (const RouteCase& one : cases) {
      const std::string request = absl::StrReplaceAll(one.request, found_);
      SCOPED_TRACE(request + " " + one.body);
      if (one.status == 200) ExpectOthersAreRefused(request, one.body);
      const CurlAnswer answer = Ask(request, one.body);
      ASSERT_EQ(answer.status, one.status) << answer;
      if (one.status != 200) {
        ExpectError(answer, one.expected);
      } else if (one.expected.empty()) {
        EXPECT_EQ(answer.body, "");
      } else {
        ExpectIncludes(answer.json(), absl::StrReplaceAll(one.expected, found_));
        Remember(request, answer.json());
      }
    }
  }

 private:
  void ExpectOthersAreRefused(const std::string& request, const std::string& body) const {
    const CurlAnswer stranger = Ask(request, body, "unknown");
    EXPECT_EQ(stranger.status, 401);
    EXPECT_EQ(stranger.At("/error"), "Unauthorized");
    const CurlAnswer outsider = Ask(request, body, outsider_);
    const bool lists = std::regex_match(
        request,
        std::regex(R"(GET /?(openapi/v1//)?(apps(/authorized|\?.*)?|envs|organizations))"));
    EXPECT_EQ(outsider.status, lists ? 200 : 403) << outsider;
    if (lists) {
      EXPECT_THAT(outsider.body, Not(HasSubstr(app())));
    }
  }

  static void ExpectError(const CurlAnswer& answer, const std::string& message) {
    EXPECT_EQ(answer.json().at("status"), answer.status);
    EXPECT_THAT(answer.message(), HasSubstr(message));
    EXPECT_THAT(answer.At("/exception"),
                HasSubstr(answer.status == 404 ? ".NotFoundException" : ".BadRequestException"));
    EXPECT_TRUE(std::regex_match(answer.At("/timestamp"),
                                 std::regex(R"(\d{4}-\d\d-\d\dT[\d:]{8}\.\d{3})")));
  }

  void Remember(const std::string& request, const nlohmann::json& answer) {
    if (answer.contains("dataChangeCreatedTime")) {
      EXPECT_TRUE(std::regex_match(answer.at("dataChangeCreatedTime").get<std::string>(),
                                   std::regex(R"(\d{4}-\d\d-\d\dT[\d:]{8}\.\d{3}\+0000)")));
    }
    if (answer.contains("id") && request.starts_with("POST")) {
      found_["$earlier"] = std::exchange(found_["$id"], answer.at("id").dump());
    }
    if (request.find("/branches") != std::string::npos && answer.contains("items"))
      found_["$branch"] = answer.at("clusterName");
  }

  std::string outsider_;
  std::map<std::string, std::string> found_;
};

TEST_F(OpenApiRoutesTest, AppsAndClusters) {
  const std::string app =
      "{'appId':'shop-2','name':'店铺','orgId':'shop-org','orgName':'Retail','ownerName':'shop','"
      "ownerEmail':'a@example.com'}";
  const std::string clusters = "envs/PRO/apps/shop/clusters";
  Walk({
      {"POST apps", "{'app':" + app + ",'admins':['nobody']}", 400, "user nobody not found"},
      {"POST apps", "{'app':{'name':'n','ownerName':'shop'}}", 400, "appId"},
      {"POST apps", "{'app':{'appId':'.x','ownerName':'shop'}}", 400, "not a valid app name"},
      {"POST apps", "{'app':" + app + ",'admins':['admin'],'assignAppRoleToSelf':true}", 200},
      {"POST apps", "{'app':" + app + "}", 400, "already exists"},
      {"GET apps/shop-2", "", 200, app},
      {"GET apps/shop-3", "", 400, "not found"},
      {"GET apps?appIds=shop-2,unknown", "", 200, "[" + app + "]"},
      {"PUT apps/shop-2", app, 400, "operator"},
      {"PUT apps/shop?operator=shop", app, 400, "the path's"},
      {"PUT apps/shop-2?operator=admin", "{'appId':'shop-2','name':'Shop'}", 200,
       "{'name':'Shop','orgName':'Retail','dataChangeCreatedBy':'shop','dataChangeLastModifiedBy':'"
       "admin'}"},
      {"GET envs", "", 200, "['DEV','PRO']"},
      {"POST " + clusters, "{'name':'eu','appId':'other','dataChangeCreatedBy':'shop'}", 400,
       "the path's"},
      {"POST " + clusters, "{'name':'eu','appId':'shop'}", 400, "dataChangeCreatedBy"},
      {"POST " + clusters, "{'name':'eu','appId':'shop','dataChangeCreatedBy':'shop'}", 200,
       "{'name':'eu','appId':'shop','dataChangeCreatedBy':'shop'}"},
      {"POST " + clusters, "{'name':'EU','appId':'shop','dataChangeCreatedBy':'shop'}", 400,
       "already exists"},
      {"GET envs/prod/apps/shop/clusters/eu", "", 200, "{'name':'eu'}"},
      {"GET apps/shop/envclusters", "", 200,
       "[{'env':'DEV','clusters':['default']},{'env':'PRO','clusters':['default','eu']}]"},
      {"GET apps/shop-3/envclusters", "", 404, "not found"},
      {"DELETE " + clusters + "/eu?operator=nobody", "", 400, "user nobody not found"},
      {"DELETE " + clusters + "/eu?operator=shop", "", 200},
      {"GET " + clusters + "/eu", "", 404, "not found"},
      {"DELETE " + clusters + "/eu?operator=shop", "", 404, "not found"},
      {"PATCH apps/shop", "", 400, "does not take"},
      {"GET nowhere", "", 404, "no route"},
  });
  EXPECT_THAT(Answer("GET /openapi/v1//organizations").dump(),
              HasSubstr(Expanded("{'orgId':'shop-org','orgName':'Retail'}")));
  EXPECT_EQ(Ask("GET organizations", "", NewUser(v1::ROLE_VIEWER)).body, "[]");
  ExpectIncludes(
      Ask("GET apps/authorized", "", Out("serin token create t --user shop").substr(0, 70)).json(),
      "[{'appId':'shop-2'}]");
  Walk({{"DELETE apps/shop-2", "", 400, "operator"},
        {"DELETE apps/shop-2?operator=shop", "", 200},
        {"GET apps/shop-2", "", 400, "not found"}});
}

TEST_F(OpenApiRoutesTest, Namespaces) {
  Must(Try<v1::UpdateAppRequest>("app { name: 'apps/$app' organization_id: '$app' }"));
  Import("# Heading\n\npool=8\n! The end\n");
  const std::string define = "POST apps/shop/appnamespaces";
  const auto body = [](const std::string& more) {
    return "{'appId':'shop','dataChangeCreatedBy':'shop'," + more + "}";
  };
  Walk({
      {define, body("'name':'db','format':'yml','comment':'c'"), 200,
       "{'name':'db.yml','format':'yml','isPublic':false,'comment':'c','dataChangeCreatedBy':'shop'"
       "}"},
      {define, body("'name':'db','format':'yml'"), 400, "already exists"},
      {define, body("'name':'mq','format':'properties','isPublic':true"), 200,
       "{'name':'shop.mq','isPublic':true}"},
      {define,
       body("'name':'shop-x','format':'json','isPublic':true,'appendNamespacePrefix':false"), 200,
       "{'name':'shop-x.json'}"},
      {define, body("'name':'a.json','format':'json'"), 400, "cannot end in a format"},
      {define, body("'name':'a','format':'toml'"), 400, "format must be"},
      {define, body("'name':'a'"), 400, "format"},
      {define, "{'appId':'other','name':'a','format':'xml','dataChangeCreatedBy':'shop'}", 400,
       "the path's"},
      {"GET $N", "", 200,
       R"({'appId':'shop','clusterName':'default','namespaceName':'application','format':'properties',
          'isPublic':false,'items':[{'key':'','comment':'# Heading'},{'key':'','value':'','comment':''},
          {'key':'pool','value':'8','type':0,'dataChangeCreatedBy':'admin'},{'comment':'! The end'}]})"},
      {"GET $N?fillItemDetail=false", "", 200, "{'items':[]}"},
      {"GET $C/namespaces/DB.yml", "", 200, "{'namespaceName':'db.yml','comment':'c'}"},
      {"GET $C/namespaces/missing", "", 404, "not found"},
      {"GET $C/namespaces?fillItemDetail=false", "", 200, "[{'items':[]},{},{},{}]"},
      {"GET envs/DEV/apps/shop/clusters/missing/namespaces", "", 404, "not found"},
      {"GET $N/lock", "", 200, "{'namespaceName':'application','isLocked':false}"},
      {"GET $C/namespaces/missing/lock", "", 404, "not found"},
      {"GET $N/instances", "", 200, "0"},
      {"GET $C/namespaces/missing/instances", "", 404, "not found"},
  });
  Publish();
  Connect("id: 'web-1'");
  WaitUntil("the client is counted", [&] { return Ask("GET $N/instances").body == "1"; });
}

TEST_F(OpenApiRoutesTest, Items) {
  const auto made = [](const std::string& more) {
    return "{'dataChangeCreatedBy':'shop'," + more + "}";
  };
  const auto changed = [](const std::string& more) {
    return "{'dataChangeLastModifiedBy':'admin'," + more + "}";
  };
  Walk({
      {"POST $N/items", made("'key':'pool','value':8,'type':1,'comment':'c'"), 200,
       "{'key':'pool','value':'8','type':1,'comment':'c','dataChangeCreatedBy':'shop'}"},
      {"POST $N/items", made("'key':'POOL','value':'9'"), 400, "already exists"},
      {"POST $N/items", made("'key':'a/b?','value':''"), 200, "{'value':''}"},
      {"POST $N/items", made("'key':'k'"), 400, "value is required"},
      {"POST $N/items", made("'key':' ','value':'v'"), 400, "key"},
      {"POST $N/items", made("'key':'k','value':'v','type':4"), 400, "type must be"},
      {"POST $N/items", made("'key':'k','value':{}"), 400, "must be text"},
      {"POST $N/items", made("'value':'v','key':'" + std::string(129, 'k') + "'"), 400,
       "limit is 128"},
      {"POST $N/items", made("'key':'k','value':'😀" + std::string(19'999, 'v') + "'"), 400,
       "has 20001"},
      {"POST $N/items", made("'key':'k','value':'v','comment':'" + std::string(257, 'c') + "'"),
       400, "limit is 256"},
      {"POST $N/items", "{'key':'k','value':'v','dataChangeCreatedBy':'nobody'}", 400,
       "user nobody not found"},
      {"POST $N/items", "{'key':", 400, "not JSON"},
      {"POST $N/items", std::string(100'000, '[') + std::string(100'000, ']'), 400, "object"},
      {"POST $C/namespaces/missing/items", made("'key':'k','value':'v'"), 404, "not found"},
      {"GET $N/items/Pool", "", 200, "{'key':'pool'}"},
      {"GET $N/items/%FF", "", 404, "no key"},
      {"PUT $N/items/pool", changed("'key':'other','value':'9'"), 400, "the path's"},
      {"PUT $N/items/pool", "{'key':'pool','value':'9'}", 400, "dataChangeLastModifiedBy"},
      {"PUT $N/items/pool", changed("'key':'pool','value':'9'"), 200},
      {"GET $N/items/pool", "", 200,
       "{'value':'9','type':0,'comment':'','dataChangeCreatedBy':'shop','dataChangeLastModifiedBy':"
       "'admin'}"},
      {"PUT $N/items/new", changed("'key':'new','value':'1'"), 404, "no key"},
      {"PUT $N/items/new?createIfNotExists=true", changed("'key':'new','value':'1'"), 400,
       "dataChangeCreatedBy"},
      {"PUT $N/items/new?createIfNotExists=true",
       changed("'key':'new','value':'1','dataChangeCreatedBy':'shop'"), 200},
      {"GET $N/items", "", 200,
       "{'page':0,'size':50,'total':3,'content':[{'key':'pool'},{'key':'a/b?'},{'key':'new'}]}"},
      {"GET $N/items?page=1&size=2", "", 200, "{'total':3,'content':[{'key':'new'}]}"},
      {"GET $N/items?page=-1", "", 400, "page"},
      {"GET $N/items?size=0", "", 400, "size"},
      {"PUT $N/encodedItems/YS9iPw%3D%3D", changed("'key':'a/b?','value':'v'"), 200},
      {"GET $N/encodedItems/YS9iPw", "", 200, "{'key':'a/b?','value':'v'}"},
      {"GET $N/encodedItems/!", "", 400, "Base64"},
      {"DELETE $N/encodedItems/YS9iPw==?operator=shop", "", 200},
      {"GET $N/encodedItems/YS9iPw==", "", 404, "no key"},
      {"DELETE $N/items/new", "", 400, "operator"},
      {"DELETE $N/items/new?operator=shop", "", 200},
      {"DELETE $N/items/new?operator=shop", "", 404, "no key"},
  });
  EXPECT_EQ(DraftValues(), (Values{{"pool", "9"}}));
  const CurlQuestion form{.path = "/openapi/v1/" + Expanded("$N/items"),
                          .token = stack().token(),
                          .content_type = "text/plain"};
  EXPECT_EQ(AskWithCurl(portal(), form).status, 400);
}

TEST_F(OpenApiRoutesTest, ReleasesAndRollbacks) {
  const std::string rollback = "PUT envs/DEV/releases/$id/rollback?operator=shop";
  Set({{"pool", "8"}});
  Walk({
      {"GET $N/releases/latest", "", 200},
      {"GET $C/namespaces/missing/releases/latest", "", 404, "not found"},
      {"POST $N/releases", "{'releasedBy':'shop'}", 400, "releaseTitle"},
      {"POST $N/releases", "{'releaseTitle':'t','releasedBy':'nobody'}", 400,
       "user nobody not found"},
      {"POST $C/namespaces/missing/releases", kPublishBody, 404, "not found"},
      {"POST $N/releases", kPublishBody, 200,
       R"({'appId':'shop','clusterName':'default','namespaceName':'application','name':'t',
          'comment':'c','configurations':{'pool':'8'},'dataChangeCreatedBy':'shop'})"},
      {rollback, "null", 400, "no earlier release"},
      {"POST $N/releases", "{'releaseTitle':'again','releasedBy':'shop'}", 200, "{'name':'again'}"},
  });
  Set({{"pool", "9"}});
  Walk({
      {"POST $N/releases", kPublishBody, 200, "{'configurations':{'pool':'9'}}"},
      {"PUT envs/DEV/releases/$id/rollback", "null", 400, "operator"},
      {"PUT envs/PRO/releases/$id/rollback?operator=shop", "null", 400, "no release with the id"},
      {"PUT envs/DEV/releases/$earlier/rollback?operator=shop", "null", 400, "the current release"},
      {rollback, "null", 200},
      {rollback, "null", 400, "the current release"},
      {"GET $N/releases/latest", "", 200,
       "{'id':$earlier,'name':'again','configurations':{'pool':'8'}}"},
  });
  EXPECT_EQ(Served(), (Values{{"pool", "8"}}));
  EXPECT_EQ(DraftValues(), (Values{{"pool", "9"}}));

  const std::string first = absl::StrCat(History().back().id());
  Walk({
      {"POST $N/releases", kPublishBody, 200, "{'configurations':{'pool':'9'}}"},
      {rollback + "&toReleaseId=$earlier", "null", 400, "has been rolled back"},
      {rollback + "&toReleaseId=$id", "null", 400, "not an earlier one"},
      {rollback + "&toReleaseId=1", "null", 404, "no release with the id"},
      {rollback + "&toReleaseId=" + first, "null", 200},
      {"GET $N/releases/latest", "", 200, "{'id':" + first + "}"},
  });
}

TEST_F(OpenApiRoutesTest, Branches) {
  Release({{"pool", "8"}, {"legacy", "on"}});
  const std::string own = "envs/DEV/apps/shop/clusters/$branch/namespaces/application";
  const std::string branch = "$N/branches/$branch";
  const std::string rules =
      "[{'clientAppId':'shop','clientIpList':['10.0.0.1'],'clientLabelList':['canary']}]";
  const auto item = [](const std::string& key) {
    return "{'key':'" + key + "','value':'1','dataChangeCreatedBy':'shop'}";
  };
  Walk({
      {"GET $N/branches", "", 200},
      {"POST $N/branches", "", 400, "operator"},
      {"POST $C/namespaces/missing/branches?operator=shop", "", 404, "not found"},
      {"POST $N/branches?operator=shop", "", 200,
       "{'namespaceName':'application','items':[],'dataChangeCreatedBy':'shop'}"},
      {"POST $N/branches?operator=shop", "", 400, "namespace already has branch"},
      {"POST " + own + "/branches?operator=shop", "", 400, "a branch cannot have a branch"},
      {"POST " + own + "/items", item("pool"), 200, "{'key':'pool'}"},
      {"GET $N/branches", "", 200, "{'clusterName':'$branch','items':[{'key':'pool'}]}"},
      {"GET " + branch + "/rules", "", 200},
      {"PUT " + branch + "/rules", "{'ruleItems':[]}", 400, "operator"},
      {"PUT " + branch + "/rules?operator=shop", "{'ruleItems':{}}", 400, "must be a list"},
      {"PUT $N/branches/other/rules?operator=shop", "{'ruleItems':[]}", 404, "no gray branch"},
      {"PUT " + branch + "/rules?operator=shop", "{'ruleItems':" + rules + "}", 200},
      {"GET " + branch + "/rules", "", 200,
       "{'clusterName':'default','branchName':'$branch','ruleItems':" + rules + "}"},
      {"POST " + branch + "/releases", "{'releaseTitle':'t'}", 400, "releasedBy"},
      {"POST " + branch + "/releases", kPublishBody, 200,
       "{'clusterName':'$branch','configurations':{'pool':'1','legacy':'on'}}"},
      {"GET " + own + "/releases/latest", "", 200, "{'id':$id}"},
      {"POST " + branch + "/gray-del-releases", kPublishBody, 400, "grayDelKeys"},
      {"POST " + branch + "/gray-del-releases",
       "{'releaseTitle':'t','releasedBy':'shop','grayDelKeys':['legacy','unknown']}", 200,
       "{'name':'t'}"},
      {"POST " + own + "/items", item("unpublished"), 200, "{}"},
  });
  EXPECT_EQ(Served("labels: 'canary'"), (Values{{"pool", "1"}}));
  EXPECT_EQ(Served("ip: '10.0.0.2'"), (Values{{"pool", "8"}, {"legacy", "on"}}));

  Set({{"edit", "1"}});
  Walk({
      {"POST " + branch + "/merge", kPublishBody, 400, "has unpublished changes"},
      {"DELETE $N/items/edit?operator=shop", "", 200},
      {"POST " + branch + "/merge?deleteBranch=false", kPublishBody, 200,
       "{'clusterName':'default'}"},
      {"DELETE " + own + "/items/pool?operator=shop", "", 200},
      {"GET " + own + "/items", "", 200, "{'content':[{'key':'unpublished'}]}"},
      {"POST " + branch + "/merge", kPublishBody, 200,
       "{'configurations':{'pool':'1','legacy':'on','unpublished':'1'}}"},
      {"GET $N/branches", "", 200},
      {"POST " + branch + "/merge", kPublishBody, 404, "no gray branch"},
      {"POST /apps/shop/envs/DEV/clusters/default/namespaces/application/branches", "", 200,
       "{'appId':'shop','items':[]}"},
      {"POST /apps/shop/envs/DEV/clusters/default/namespaces/application/branches", "", 400,
       "namespace already has branch"},
      {"PUT " + branch + "/rules?operator=shop",
       "{'ruleItems':[{'clientAppId':'shop','clientIpList':['10.0.0.0/"
       "8','host'],'clientLabelList':['*']}]}",
       200},
      {"GET " + branch + "/rules", "", 200, "{'ruleItems':[{'clientIpList':['*']}]}"},
      {"DELETE " + branch, "", 400, "operator"},
      {"DELETE " + branch + "?operator=shop", "", 200},
      {"DELETE " + branch + "?operator=shop", "", 404, "no gray branch"},
  });
  EXPECT_EQ(Served(), (Values{{"pool", "1"}, {"legacy", "on"}, {"unpublished", "1"}}));
  EXPECT_EQ(DraftValues(), Served());
}

}  // namespace
}  // namespace serin::test
