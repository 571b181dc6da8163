// Comparing, copying, searching, and one key's history.

#include "common/model/resource_name.h"
#include "serin/v1/search.pb.h"
#include "tests/e2e/guards/guard_test.h"

namespace serin::test {
namespace {

class AcrossTest : public GuardTest {
 protected:
  // Each as "PLACE KEY=VALUE", from pages of two.
  static std::vector<std::string> Found(const Operator& user, const std::string& text,
                                        const std::string& more = "") {
    auto request = user.Request<v1::SearchKeysRequest>("scope: 'apps/*' page_size: 2 " + more);
    request.set_text(text);
    std::vector<std::string> found;
    do {
      const auto page = Must(user.Call<v1::SearchKeysResponse>(request));
      for (const auto& hit : page.hits()) {
        const ResourceName target = Must(ResourceName::Parse(hit.target()));
        found.push_back(absl::StrCat(target.env.str(), target.branch.empty() ? "" : "@", " ",
                                     hit.key(), "=", hit.value()));
      }
      request.set_page_token(page.next_page_token());
    } while (!request.page_token().empty());
    return found;
  }
};

TEST_F(AcrossTest, ChosenKeysAreCopiedIntoTheDraftWithTheirComments) {
  Import("# Connections\npool=16\ntimeout=5\nregion=dev\n");
  Publish();
  Set({{"pool", "unpublished"}});
  Release({{"pool", "8"}, {"timeout", "5"}, {"region", "eu"}}, "prod");

  const std::string differences = Out("serin compare shop/prod shop/dev");
  EXPECT_THAT(differences, AllOf(HasSubstr("16"), HasSubstr("region"), Not(HasSubstr("timeout"))));
  EXPECT_THAT(Refusal("serin copy shop/dev shop/prod pool poll"),
              HasSubstr(R"(has no key "poll")"));
  EXPECT_THAT(Refusal("serin copy shop/dev shop/prod pool --token " +
                      NewUser(v1::ROLE_EDITOR, "apps/$app/envs/prod")),
              HasSubstr("permission denied"));
  EXPECT_EQ(DraftValues("prod").at("pool"), "8");

  Out("serin copy shop/dev shop/prod pool");

  EXPECT_EQ(DraftValues("prod"), (Values{{"pool", "16"}, {"timeout", "5"}, {"region", "eu"}}));
  EXPECT_THAT(Out("serin export shop/prod"), HasSubstr("# Connections"));
  EXPECT_EQ(Resolved("", "prod").at("pool"), "8");
}

TEST_F(AcrossTest, ASearchFindsPlainTextWithinTheCallersRights) {
  Release({{"db.host", "Old-DB"}, {"note", "100%_\\ grüß"}, {"other", "1001"}});
  Set({{"db.host", "new-db"}});
  StartGray({{"db.host", "gray-db"}}, "percent: 1");
  Release({{"cache", "prod-db"}}, "prod");
  NewApp().Release({{"db", "of another app"}});
  const Operator viewer = User(v1::ROLE_VIEWER);

  EXPECT_THAT(Found(viewer, "dB"),
              UnorderedElementsAre("dev db.host=Old-DB", "dev db.host=new-db",
                                   "dev@ db.host=gray-db", "prod cache=prod-db"));
  EXPECT_THAT(Found(User(v1::ROLE_VIEWER, "apps/$app/envs/prod"), "db"),
              ElementsAre("prod cache=prod-db"));
  EXPECT_THAT(Found(viewer, "db", "keys_only: true"), SizeIs(3));
  for (const char* text : {"%", "0%_", "\\", "üß"}) {
    EXPECT_THAT(Found(viewer, text), ElementsAre(HasSubstr("note"))) << text;
  }
  // How PostgreSQL escapes a byte of "ü".
  EXPECT_THAT(Found(viewer, "303"), IsEmpty());
}

TEST_F(AcrossTest, InAFileASearchGivesTheLine) {
  CreateNamespace("db.yaml");
  Import("db:\r\n  host: main-7\r\n  pool: 8\r\n", "dev/default/db.yaml");

  const nlohmann::json hit = Json("serin search main-7 --on shop --json").at(0);

  EXPECT_EQ(hit.at("line"), 2);
  EXPECT_EQ(hit.at("key"), "db.host");
  EXPECT_EQ(hit.at("value"), "main-7");
}

TEST_F(AcrossTest, AKeysHistoryNamesWhoWroteAndWhoPublishedEachValue) {
  const Operator editor = User(v1::ROLE_EDITOR);
  Release({{"pool", "8"}});
  Release({{"timeout", "5"}});
  editor.Set({{"pool", "16"}});
  Publish();
  Unset("pool");
  Publish();
  Rollback();

  std::vector<std::string> lines;
  for (const nlohmann::json& change : Json("serin history shop/dev --key pool --json")) {
    lines.push_back(
        absl::StrCat(change.value("value", "none"), " by ", change.value("editor", "")));
    EXPECT_EQ(change.at("publisher"), "users/admin");
  }
  const std::string theirs = "16 by " + NameOf(editor);
  EXPECT_THAT(lines, ElementsAre(theirs, "none by ", theirs, "8 by users/admin"));
}

}  // namespace
}  // namespace serin::test
