#include "serin/v1/search.pb.h"
#include "tests/e2e/files/file_test.h"
#include "tests/support/http_receiver.h"

namespace serin::test {
namespace {

using PathTest = FileTest;

TEST_F(PathTest, SetAndUnsetChangeOnlyTheirOwnText) {
  PublishShop();
  EXPECT_THAT(Sh("serin set $T db.host=db-2 'db.hosts[1].port=6000' pool.size=8"),
              AllOf(HasSubstr(R"(1 added: "pool.size")"),
                    HasSubstr(R"(2 changed: "db.host", "db.hosts")")));
  Sh("serin unset $T db.password 'db.hosts[0]'; serin publish $T");

  EXPECT_EQ(ServedFile(), ShopWith({{"db-1", "db-2"},
                                    {"5433", "6000"},
                                    {"  password: old-password\n", ""},
                                    {"    - {name: a, port: 5432}\n", ""}}) +
                              "pool:\n  size: 8\n");
  EXPECT_EQ(Sh("serin get $T 'db.hosts[0].port'"), "6000\n");
  EXPECT_EQ(Sh("serin get $T content"), ServedFile());
  EXPECT_THAT(Refused("serin get $T db.password"), HasSubstr("no key \"db.password\""));
  EXPECT_THAT(Refused("serin unset $T db.password"), HasSubstr("no key \"db.password\""));
}

TEST_F(PathTest, JsonKeepsItsLayoutAndTypes) {
  Imported("{\n    \"port\": 80,\n    \"zip\": \"01234\"\n}\n", "web.json");
  Sh("serin set shop/dev/default/web.json port=81 zip=99 tls=true");
  EXPECT_EQ(Sh("serin export shop/dev/default/web.json"),
            "{\n    \"port\": 81,\n    \"zip\": \"99\",\n    \"tls\": true\n}\n");
}

TEST_F(PathTest, AnEditThatCannotBeMadeIsRefusedByNameAndChangesNothing) {
  const std::string file = "base: &base {retries: 2}\nroute: *base\nlist: [a]\ncontent: x\n";
  Imported(file);
  EXPECT_THAT(Refused("serin set $T other=1 base.retries=3"), HasSubstr("route"));
  EXPECT_THAT(Refused("serin set $T 'list[3]=b'"), HasSubstr("next item is [1]"));
  EXPECT_THAT(Refused("serin set $T base=1"), HasSubstr("holds other keys"));
  EXPECT_THAT(Refused("serin set $T content=y"), HasSubstr("[content]"));
  EXPECT_EQ(Sh("serin export $T"), file);
  EXPECT_THAT(Sh("serin set $T '[content]=z'; serin export $T"), HasSubstr("content: z\n"));
}

TEST_F(PathTest, ANewValueMayBeAListAndAnyMayBeText) {
  Imported("country: NO\nport: 80\nempty: {}\n");
  Sh(R"(serin set $T 'hosts=["a", 1]' 'empty={"on": 1}'; serin publish $T; serin set $T country=NO port=80 'raw=[1]' --text)");
  EXPECT_EQ(Sh("serin export $T"),
            "country: \"NO\"\nport: \"80\"\nempty: {\"on\": 1}\nhosts: [\"a\", 1]\nraw: \"[1]\"\n");
  EXPECT_EQ(ShJson("serin diff $T --json").at("keyChanges").at(1).at("newValue"), "\"80\"");
}

TEST_F(PathTest, TextKeepsItsTagAndJsonItsEscapedCharacters) {
  Imported("p: !vault abc\n");
  EXPECT_EQ(
      Sh(R"(serin set $T p=def --text >&2; serin set $T 'u=["\ud83d\ude42"]' >&2; serin publish $T >&2; serin export $T | head -1; serin get $T 'u[0]')"),
      "p: !vault def\n🙂\n");
  EXPECT_THAT(Refused("serin set $T a=1 --profile 'cloud:kubernetes&prod'"), HasSubstr("and last"));
}

TEST_F(PathTest, ALongHistoryOfALargeFileIsPagedAndCanBeMarked) {
  Imported("password: made-up\nt: 0\nbulk: " + std::string(3'000'000, 'x') + "\n");
  for (int i = 1; i <= 13; ++i) Release({{"t", absl::StrCat(i)}}, kYaml);
  const auto page = Must(Call<v1::ListKeyChangesResponse, v1::ListKeyChangesRequest>(
      "key: 'password' parent: '" + Name(kYaml) + "'"));
  EXPECT_NE(page.next_page_token(), "");
  EXPECT_THAT(ShJson("serin history $T --key password --json"), SizeIs(1));

  Sh("serin secret mark $T password");
  EXPECT_EQ(Sh("serin export $T --release 1"), "<secret hidden>");
  EXPECT_THAT(Sh("serin export $T --release 12"),
              ::testing::StartsWith("password: <secret hidden>\nt: 12\n"));
}

TEST_F(PathTest, MergingAFileKeepsTheOtherKeys) {
  PublishShop();
  EXPECT_EQ(Sh("echo 'db: {host: db-2}' | serin import $T - --merge >&2; serin export $T"),
            ShopWith({{"db-1", "db-2"}}));
}

TEST_F(PathTest, HistoryAndSearchGoByKey) {
  PublishShop();
  const Operator ada = User(v1::ROLE_EDITOR);
  const Operator bob = User(v1::ROLE_EDITOR);
  ada.Set({{"timeout", "5"}}, kYaml);
  bob.Set({{"db.host", "db-2"}}, kYaml);
  Publish(kYaml);
  Release({{"db.host", "db-3"}}, kYaml);
  StartCanary();
  bob.Set({{"timeout", "6"}}, std::string(kYaml) + "@gray");
  Release({{"db.host", "db-4"}}, std::string(kYaml) + "@gray");
  Sh("serin branch promote $T@gray");

  const auto changes = Must(Call<v1::ListKeyChangesResponse, v1::ListKeyChangesRequest>(
                                "key: 'timeout' parent: '" + Name(kYaml) + "'"))
                           .changes();
  ASSERT_THAT(changes, SizeIs(3));
  EXPECT_EQ(changes[0].value() + " " + changes[0].editor(), "6 " + NameOf(bob));
  EXPECT_EQ(changes[1].value() + " " + changes[1].editor(), "5 " + NameOf(ada));
  EXPECT_EQ(changes[2].value(), "30");
  EXPECT_THAT(Sh("serin history $T --key 'db.hosts[1].port'"), HasSubstr("5433"));

  Set({{"db.hosts[0].port", "1"}}, kYaml);
  const auto found = [&](const std::string& text) {
    std::vector<std::string> hits;
    auto request =
        Request<v1::SearchKeysRequest>("scope: 'apps/$app' page_size: 1 text: '" + text + "'");
    do {
      const auto page = Must(Call<v1::SearchKeysResponse>(request));
      for (const auto& hit : page.hits()) {
        hits.push_back(absl::StrCat(hit.line(), " ", hit.key(), "=", hit.value(),
                                    hit.in_draft() ? " draft" : "",
                                    hit.in_release() ? " release" : ""));
      }
      request.set_page_token(page.next_page_token());
    } while (!request.page_token().empty());
    return hits;
  };
  EXPECT_THAT(found("].port"),
              UnorderedElementsAre("6 db.hosts[0].port=1 draft", "6 db.hosts[0].port=5432 release",
                                   "7 db.hosts[1].port=5433 draft release"));
  EXPECT_THAT(found("DB-4"), ElementsAre("3 db.host=db-4 draft release"));
  EXPECT_THAT(found("the shop"), Contains(HasSubstr("1 content=# The shop")));
}

TEST_F(PathTest, CopyTakesOnlyTheKeysThatItIsGiven) {
  PublishShop();
  Imported("timeout: 1\ndb: {host: prod-db, password: prod-password}\n", "application.yml",
           "shop/prod");
  Sh("serin publish $P");
  EXPECT_THAT(Sh("serin compare $P $T"), HasSubstr("-timeout=1\n+timeout=30\n"));
  EXPECT_THAT(Refused("serin copy $T $P"), HasSubstr("name the keys"));

  Sh("serin copy $T $P timeout");
  EXPECT_EQ(Sh("serin export $P"), "timeout: 30\ndb: {host: prod-db, password: prod-password}\n");
  EXPECT_EQ(Sh("serin copy $T $P db.hosts >&2; serin publish $P >&2; serin get $P "
               "'db.hosts[1].name'; serin get $P db.host"),
            "b\nprod-db\n");
  EXPECT_EQ(Sh("serin copy $T $P content >&2; serin export $P"), kShopFile);
}

TEST_F(PathTest, ARollbackReachesADraftThatHasAnotherEdit) {
  PublishShop();
  Release({{"timeout", "0"}}, kYaml);
  Set({{"db.host", "db-2"}}, kYaml);
  Rollback(kYaml);
  EXPECT_THAT(Publish(kYaml).changes().modified(), ElementsAre("db.host"));
  EXPECT_EQ(ServedFile(), ShopWith({{"db-1", "db-2"}}));
}

TEST_F(PathTest, BringingBackARolledBackValueNamesItsKey) {
  PublishShop();
  Release({{"timeout", "0"}}, kYaml);
  Rollback(kYaml);
  EXPECT_THAT(Release({{"timeout", "0"}, {"pool", "2"}}, kYaml).warnings(),
              ElementsAre(HasSubstr("rolled back in release 3: the value of \"timeout\"")));
}

TEST_F(PathTest, ARequestShowsKeysAndNoEditorOfOneMayApprove) {
  PublishShop();
  const Operator ada = User(v1::ROLE_OWNER);
  const Operator undone = User(v1::ROLE_OWNER);
  ada.Set({{"timeout", "5"}}, kYaml);
  undone.Set({{"db.host", "db-2"}}, kYaml);
  undone.Set({{"db.host", "db-1"}}, kYaml);
  RequireApprovals(1);

  const v1::ChangeRequest request = Open("publish { name: '" + Name(kYaml) + "' }");
  EXPECT_THAT(request.authors(), UnorderedElementsAre(NameOf(*this), NameOf(ada)));
  ASSERT_THAT(request.effects(0).diff().key_changes(), SizeIs(1));
  EXPECT_EQ(request.effects(0).diff().key_changes(0).new_value(), "5");
}

TEST_F(PathTest, AnApprovedPromotionShowsTheFileThatItMakes) {
  PublishShop();
  const std::string gray = std::string(kYaml) + "@gray";
  CreateBranch(gray);
  const Operator ada = User(v1::ROLE_EDITOR);
  ada.Set({{"timeout", "5"}}, gray);
  Publish(gray);
  RequireApprovals(1);

  const v1::ChangeRequest request = Reread(Open("promote_branch { name: '" + Name(gray) + "' }"));
  EXPECT_THAT(request.authors(), Contains(NameOf(ada)));
  EXPECT_EQ(request.effects(0).diff().changes(0).new_value(), ShopWith({{"30", "5"}}));
  AwaitState(Approve(request), v1::ChangeRequest::STATE_APPLIED);
  EXPECT_EQ(ServedFile(), ShopWith({{"30", "5"}}));
}

TEST_F(PathTest, AWebhookAndTheAuditTrailListKeys) {
  PublishShop();
  const HttpReceiver receiver;
  const std::string id = UniqueId("hook");
  Sh(absl::StrCat("serin endpoint create ", id, " ", receiver.url(), "; serin webhook create ", id,
                  " --on shop --endpoint ", id));
  Release({{"timeout", "5"}}, kYaml);
  EXPECT_THAT(receiver.WaitFor(1)[0].body, HasSubstr(R"("modified":["timeout"])"));

  const auto event = Must(
      Call<v1::AuditEvent, v1::GetAuditEventRequest>(absl::StrCat("id: ", Audited().front().id())));
  ASSERT_THAT(event.changes(), SizeIs(1));
  EXPECT_EQ(event.changes(0).key() + "=" + event.changes(0).new_value(), "timeout=5");
}

}  // namespace
}  // namespace serin::test
