#include "common/model/resolution/directory.h"

#include "common/model/resolution/view.h"
#include "tests/support/status_matchers.h"
#include "tests/support/values.h"

namespace serin::test {
namespace {

class DirectoryTest : public ::testing::Test {
 protected:
  ServedRelease NewRelease(Content content) {
    return {std::make_shared<Release>(
        Release{.uid = std::to_string(++releases_), .name = "", .content = std::move(content)})};
  }

  void Put(const char* app, const char* cluster, ServedNamespace served) {
    directory_.Put(Directory::Key(Id(app), Id(cluster), Id("db")), std::move(served));
  }

  Layers LayersFor(const ClientClaims& claims) const {
    return Must(directory_.Resolve(Must(Client::From(claims)), Id("DB"), /*has_access_key=*/false));
  }

  Values ServedTo(const ClientClaims& claims) const {
    Values values;
    const Layers layers = LayersFor(claims);
    const Merged merged = Merge(layers);
    for (const Entry* entry : merged.entries) values[entry->key] = *entry->value;
    return values;
  }

  Directory directory_;
  int releases_ = 0;
};

TEST_F(DirectoryTest, TheFirstClusterWithAReleaseWinsOutright) {
  Put("shop", "default", {NewRelease({{"from", "default"}, {"only", "here"}})});
  Put("shop", "eu", {NewRelease({{"from", "eu"}})});
  Put("shop", "empty", {NewRelease({})});
  EXPECT_EQ(ServedTo({.app = "shop", .cluster = "unknown"}).at("from"), "default");
  EXPECT_EQ(ServedTo({.app = "shop", .cluster = "default", .data_center = "eu"}),
            (Values{{"from", "eu"}}));
  EXPECT_EQ(ServedTo({.app = "shop", .cluster = "empty", .data_center = "eu"}), Values{});
}

TEST_F(DirectoryTest, AClusterWithOnlyABranchIsPassedOverByOtherClients) {
  Put("shop", "default", {NewRelease({{"from", "default"}})});
  Put("shop", "eu", {.branches = {{Id("b"), Rules(), NewRelease({{"from", "branch"}})}}});
  EXPECT_EQ(ServedTo({.app = "shop", .cluster = "eu"}).at("from"), "default");
}

TEST_F(DirectoryTest, AnOverrideCannotRemoveAPublicKey) {
  directory_.PutPublic("db", Id("infra"));
  Put("infra", "default",
      {NewRelease({{"host", "shared"}, {"debug", "on"}}),
       {{Id("b"), Rules::Everyone(), NewRelease({{"debug", std::nullopt}})}}});
  Put("shop", "default",
      {NewRelease({{"host", "own"}, {"pool", "8"}}),
       {{Id("b"), Rules::Everyone(), NewRelease({{"host", std::nullopt}})}}});
  EXPECT_EQ(ServedTo({.app = "shop"}), (Values{{"host", "shared"}, {"pool", "8"}}));
  EXPECT_EQ(ServedTo({}), (Values{{"host", "shared"}}));
  EXPECT_EQ(LayersFor({.app = "infra"}).size(), 2);
}

TEST_F(DirectoryTest, AViewsIdCoversEveryLayer) {
  const ServedRelease parent = NewRelease({{"k", "v"}});
  Put("shop", "default", {parent});
  const std::string plain = ViewId(LayersFor({.app = "shop"}));
  Put("shop", "default", {parent, {{Id("b"), Rules::Everyone(), NewRelease({})}}});
  EXPECT_NE(ViewId(LayersFor({.app = "shop"})), plain);
  Put("shop", "default", {parent});
  EXPECT_EQ(ViewId(LayersFor({.app = "shop"})), plain);
}

}  // namespace
}  // namespace serin::test
