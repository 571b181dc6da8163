// PublishNacosConfig and RemoveNacosConfig, as a config replica calls them.

#include <set>

#include "common/base/crypto.h"
#include "common/model/nacos/text.h"
#include "common/model/resource_name.h"
#include "tests/e2e/nacos/admin_test.h"
#include "tests/support/concurrently.h"

namespace serin::test {
namespace {

using ::testing::MatchesRegex;

class NacosPublishTest : public NacosAdminTest {
 protected:
  static constexpr const char* kDb = "group: '$app' data_id: 'db.properties'";

  std::string db() const { return Name(Place("default/db")); }

  // `app/cluster/namespace` of the first publish of `config`, with `shop` for the app's id.
  std::string WhereItLands(const std::string& config) const {
    const ResourceName name = Must(ResourceName::Parse(PublishConfig(config, "a=1")));
    EXPECT_THAT(History(name.str()), SizeIs(1)) << config;
    EXPECT_EQ(PublishConfig(config, "a=2"), name.str());
    return AsShop(name.app.str() + "/" + name.cluster.str() + "/" + name.ns.str());
  }
};

TEST_F(NacosPublishTest, ItReleasesTheTextAndLeavesTheDraftsEdits) {
  const v1::NacosConfigChange first = Must(PublishAs(*this, kDb, "# Pool\npool=8\nhost=a\n"));
  EXPECT_EQ(first.namespace_(), db());
  EXPECT_THAT(BindingsSeenBy(*this), ElementsAre("public|shop|db.properties>shop/default/db"));
  Set({{"unreviewed", "1"}}, db());

  const v1::NacosConfigChange second = Must(PublishAs(*this, kDb, "pool=16\n"));

  EXPECT_GT(second.revision(), first.revision());
  EXPECT_EQ(Released(db()), (Values{{"pool", "16"}}));
  EXPECT_EQ(DraftValues(db()), (Values{{"pool", "16"}, {"unreviewed", "1"}}));
  // A client repeats a call that timed out, with the MD5 of the text before it.
  EXPECT_EQ(Must(PublishAs(*this, kDb, "pool = 16", "stale")).revision(), second.revision());
  EXPECT_THAT(History(db()), SizeIs(2));
}

TEST_F(NacosPublishTest, BadTextIsRefusedAndLeavesNothingBehind) {
  const std::string yaml = "tenant: 'eu' group: '$app' data_id: 'a.yaml'";
  EXPECT_THAT(PublishAs(*this, yaml, " \n"), FailsWith(reasons::kInvalidField, "blank"));
  EXPECT_THAT(PublishAs(*this, yaml, "a: [1"), FailsWith(reasons::kSyntaxError));
  EXPECT_THAT(PublishAs(*this, "group: '$app' data_id: 'a.json'", "{"),
              FailsWith(reasons::kSyntaxError));
  EXPECT_THAT(PublishAs(*this, "group: '$app' data_id: 'a.xml'", "<a>"),
              FailsWith(reasons::kSyntaxError));
  EXPECT_THAT(PublishAs(*this, kDb, "# Only this\n"),
              FailsWith(reasons::kInvalidField, "no values"));
  EXPECT_THAT(PublishAs(*this, "data_id: 'a\\000b'", "x"), FailsWith(reasons::kInvalidName));
  EXPECT_THAT(BindingsSeenBy(*this), IsEmpty());
  EXPECT_THAT(Try<v1::GetClusterRequest>("name: 'apps/$app/envs/$app/clusters/eu'"),
              FailsWith(reasons::kNotFound));

  const std::string text = "# Kept as it is\na:   [1, 2]\n";
  EXPECT_EQ(Released(PublishConfig(yaml, text)), (Values{{"content", text}}));
}

TEST_F(NacosPublishTest, NoNameLandsOnWhatAnotherHas) {
  const Operator owner = NewApp();
  owner.CreatePublicNamespace(app() + "-shared");
  const std::string hash = "-[0-9a-f]{8}";

  EXPECT_EQ(WhereItLands("group: '$app' data_id: 'note'"), "shop/default/note.txt");
  EXPECT_THAT(WhereItLands("group: '$app' data_id: 'note.txt'"),
              MatchesRegex("shop/default/note" + hash + ".txt"));
  EXPECT_THAT(WhereItLands("group: '$app' data_id: 'Note'"),
              MatchesRegex("shop/default/Note" + hash + ".txt"));
  EXPECT_THAT(WhereItLands("group: '$app' data_id: 'a.B:1.0::provider'"),
              MatchesRegex("shop/default/a.B-1.0-provider" + hash + ".txt"));
  EXPECT_THAT(WhereItLands("group: '$app' data_id: '$app-shared.properties'"),
              MatchesRegex("shop/default/shop-shared" + hash));
  EXPECT_EQ(WhereItLands("tenant: 'eu' group: '$app' data_id: 'note'"), "shop/eu/note.txt");
  EXPECT_THAT(WhereItLands("tenant: 'EU' group: '$app' data_id: 'note'"),
              MatchesRegex("shop/EU" + hash + "/note.txt"));
  EXPECT_THAT(WhereItLands("tenant: 'default' group: '$app' data_id: 'note'"),
              MatchesRegex("shop/default" + hash + "/note.txt"));
  const std::string upper = absl::AsciiStrToUpper(app());
  EXPECT_THAT(WhereItLands("group: '" + upper + "' data_id: 'note'"),
              MatchesRegex(upper + hash + "/default/note.txt"));
  EXPECT_THAT(BindingsSeenBy(*this), Contains(MatchesRegex("." + upper + ".>.*//")));

  // The longest name, of letters that do not compress.
  EXPECT_THAT(WhereItLands(absl::StrCat("tenant: '", crypto::RandomHex(256), "' group: '",
                                        crypto::RandomHex(256), "' data_id: '",
                                        crypto::RandomHex(512), "'")),
              HasSubstr(".txt"));
}

TEST_F(NacosPublishTest, ItGoesWhereReplicasRead) {
  CreateNamespace("db");
  Release({{"pool", "8"}}, db());
  EXPECT_EQ(PublishConfig(kDb, "pool=9"), db());
  EXPECT_THAT(BindingsSeenBy(*this), IsEmpty());

  Must(Bind("source { tenant: '7c1f' } cluster: 'eu'"));
  Must(Bind("source { group: 'G:1' } app: '$app'"));
  EXPECT_EQ(WhereItLands("tenant: '7c1f' group: 'G:1' data_id: 'db.properties'"), "shop/eu/db");
  Must(Bind("source { data_id: 'x' } app: '$app' cluster: 'us' namespace: 'y'"));
  EXPECT_EQ(WhereItLands("data_id: 'x'"), "shop/us/y");
}

TEST_F(NacosPublishTest, FirstPublishesAtOnceDoNotCollideAndOneSwapWins) {
  const Operator provider = NacosUser("dubbo", "--read '*:*:*' --write '*:*:*'");
  const auto names = Concurrently(24, [&](int i) {
    return Must(PublishAs(provider, absl::StrCat("group: '$app-new' data_id: 'a.B:", i / 3, "'"),
                          absl::StrCat("v", i)))
        .namespace_();
  });
  EXPECT_THAT(std::set(names.begin(), names.end()), SizeIs(8));
  EXPECT_THAT(History(names.front()), SizeIs(3));
  EXPECT_THAT(BindingsSeenBy(*this), SizeIs(9));

  const std::string mapping = "group: '$app-new' data_id: 'a.B'";
  Must(PublishAs(provider, mapping, "one", "of a config that is missing"));
  const auto swaps = Concurrently(6, [&](int i) {
    return PublishAs(provider, mapping, absl::StrCat("one,", i), nacos::Md5Of("one")).status();
  });
  EXPECT_THAT(swaps, Contains(IsOk()).Times(1));
  EXPECT_THAT(swaps, Contains(FailsWith(reasons::kStaleRelease)).Times(5));
}

TEST_F(NacosPublishTest, SecretsStaySoAndNoGuessAtThemIsConfirmed) {
  const std::string yaml = "group: '$app' data_id: 'a.yaml'";
  const Operator reader = NacosUser("reader", "--read 'public:shop:*' --write 'public:shop:*'");
  const Operator writer = NacosUser("writer", "--write 'public:shop:*'");
  for (const auto& [config, is] : {std::pair<std::string, std::string>{kDb, "="}, {yaml, ": "}}) {
    SCOPED_TRACE(config);
    const std::string ns = PublishConfig(config, "password" + is + "first\n");
    Must(Try<v1::MarkSecretsRequest>("name: '" + ns + "' keys: 'password'"));
    const std::string text = "password" + is + "hunter2\n";
    Must(PublishAs(reader, config, text, nacos::Md5Of("password" + is + "first\n")));
    EXPECT_THAT(::testing::PrintToString(Released(ns)), Not(HasSubstr("hunter2")));
    Must(PublishAs(reader, config, text));
    EXPECT_THAT(History(ns), SizeIs(2));
    EXPECT_TRUE(Publish(ns).unchanged());

    for (const std::string& guess : {text, "password" + is + "wrong\n"}) {
      EXPECT_THAT(PublishAs(writer, config, guess, nacos::Md5Of(guess)),
                  FailsWith(reasons::kPermissionDenied, "has secrets"));
    }
    Must(PublishAs(writer, config, text));
    EXPECT_THAT(History(ns), SizeIs(3));
  }
}

TEST_F(NacosPublishTest, GuardsHoldAndTheirRefusalsAreAudited) {
  const Operator user = NacosUser("ada", "--write 'public:shop:*'");
  std::string many;
  for (int i = 0; i < 30; ++i) absl::StrAppend(&many, "k", i, "=1\n");
  PublishConfig(kDb, many);
  Must(PublishAs(user, kDb, "pool=8"));
  Must(TrySchema("properties: {pool: {type: integer}}", "db"));
  EXPECT_THAT(PublishAs(user, kDb, "pool=many"), FailsWith(reasons::kSchemaViolation));

  Out("serin env update shop --required-approvals 1");
  EXPECT_THAT(PublishAs(user, kDb, "pool=9"), FailsWith(reasons::kApprovalRequired));
  EXPECT_THAT(RemoveAs(user, kDb), FailsWith(reasons::kApprovalRequired));
  EXPECT_THAT(PublishAs(user, kDb, "pool=8"), IsOk());

  EXPECT_THAT(Out("serin audit list --actor nacos:ada"),
              AllOf(HasSubstr("refusal"), HasSubstr("RemoveNacosConfig"),
                    HasSubstr("shop/shop/default/db: in shop this takes")));
  EXPECT_THAT(Out("serin history shop/shop/default/db"), HasSubstr(" nacos:ada "));
}

TEST_F(NacosPublishTest, AStrategyRefusesItAndNoRolloutStarts) {
  Release({{"pool", "8"}});
  Connect("id: 'one'");
  AwaitListed("\"one\"", app() + "/dev");
  Out("serin strategy create shop --steps 50 --liveness-only; serin env update dev --strategy "
      "shop");
  const std::string config =
      "parent: 'envs/dev' config { group: '$app' data_id: 'application.properties' } ";

  const absl::Status published = Try<v1::PublishNacosConfigRequest>(config + "content: 'pool=9'");
  const absl::Status removed = Try<v1::RemoveNacosConfigRequest>(config);
  Out("serin env update dev --strategy ''");

  EXPECT_THAT(published, FailsWith(reasons::kRolloutNeeded, "strategy " + app()));
  EXPECT_THAT(removed, FailsWith(reasons::kRolloutNeeded));
  EXPECT_THAT(Json("serin rollout list shop --json"), IsEmpty());
  EXPECT_EQ(Served().at("pool"), "8");
}

TEST_F(NacosPublishTest, ItNeitherEmptiesWhatOtherClientsReadNorCutsAcrossARollout) {
  Release({{"pool", "8"}});
  Connect("id: 'one'");
  AwaitListed("\"one\"", app() + "/dev");
  const std::string config =
      "parent: 'envs/dev' config { group: '$app' data_id: 'application.properties' } ";
  EXPECT_THAT(Try<v1::RemoveNacosConfigRequest>(config), FailsWith(reasons::kDrasticChange));
  const std::string elsewhere =
      "parent: 'envs/dev' config { tenant: 'eu' group: '$app' data_id: 'application.properties' } ";
  EXPECT_THAT(Try<v1::PublishNacosConfigRequest>(elsewhere + R"(content: 're=\\d+')"),
              FailsWith(reasons::kInvalidField, "backslash"));
  Must(Try<v1::PublishNacosConfigRequest>(elsewhere + "content: 'pool=1'"));
  EXPECT_THAT(Try<v1::RemoveNacosConfigRequest>(elsewhere), IsOk());

  Set({{"pool", "9"}});
  Out("serin publish shop/dev --gradual --liveness-only --bake 1h --yes");
  EXPECT_THAT(Try<v1::PublishNacosConfigRequest>(config + "content: 'pool=9\\nb=1'"),
              FailsWith(reasons::kRolloutInProgress));
  EXPECT_THAT(History(), SizeIs(1));
}

TEST_F(NacosPublishTest, ARemovalIsAnEmptyReleaseOfOneCluster) {
  EXPECT_EQ(Must(RemoveAs(*this, kDb)).namespace_(), "");
  EXPECT_GT(Must(RemoveAs(*this, kDb)).revision(), 0);
  PublishConfig(kDb, "pool=8");
  const std::string eu = PublishConfig(kDb + std::string(" tenant: 'eu'"), "pool=4");
  const std::string gray = db() + "/branches/gray";
  StartGray({{"pool", "9"}}, "labels: 'canary'", gray);
  EXPECT_THAT(RemoveAs(*this, kDb), FailsWith(reasons::kInUse, "promote or abandon"));
  Abandon(gray);

  EXPECT_EQ(Must(RemoveAs(*this, kDb)).namespace_(), db());
  EXPECT_EQ(Must(RemoveAs(*this, kDb)).namespace_(), "");

  EXPECT_THAT(Released(db()), IsEmpty());
  EXPECT_THAT(DraftValues(db()), IsEmpty());
  EXPECT_EQ(Released(eu), (Values{{"pool", "4"}}));
  Rollback(db());
  EXPECT_EQ(Released(db()), (Values{{"pool", "8"}}));

  const std::string yaml = "group: '$app' data_id: 'a.yaml'";
  const std::string file = PublishConfig(yaml, "a: 1\n");
  Must(RemoveAs(*this, yaml));
  EXPECT_THAT(Released(file), IsEmpty());
  Must(PublishAs(*this, yaml, "a: 2\n", "of the config before its removal"));
  EXPECT_EQ(DraftValues(file), (Values{{"content", "a: 2\n"}}));
}

}  // namespace
}  // namespace serin::test
