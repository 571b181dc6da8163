#include "common/model/resource_name.h"
#include "common/model/scope.h"
#include "tests/support/status_matchers.h"

namespace serin::test {
namespace {

TEST(IdTest, IgnoresCaseAndSurroundingSpaceButKeepsSpelling) {
  const Id id = Must(Id::Parse(IdKind::kApp, " Shop\t"));
  EXPECT_EQ(id.str(), "Shop");
  EXPECT_EQ(id, Must(Id::Parse(IdKind::kApp, "sHOP")));
}

TEST(IdTest, OnlyANamespaceLosesThePropertiesSuffix) {
  EXPECT_EQ(Must(Id::Parse(IdKind::kNamespace, "db.PROPERTIES")).str(), "db");
  EXPECT_EQ(Must(Id::Parse(IdKind::kNamespace, "db.yaml")).str(), "db.yaml");
  EXPECT_EQ(Must(Id::Parse(IdKind::kApp, "db.properties")).str(), "db.properties");
}

TEST(IdTest, RefusesWhatCouldNotBePartOfAName) {
  for (const std::string& text :
       std::vector<std::string>{"", ".hidden", "a/b", "a b", "a+b", "*", "商店", "a@b",
                                std::string("a\0b", 3), std::string(65, 'a')}) {
    EXPECT_THAT(Id::Parse(IdKind::kApp, text), FailsWith(reasons::kInvalidName)) << text;
  }
}

TEST(ResourceNameTest, EveryKindReadsBackAsItWasWritten) {
  const std::string ns = "apps/Shop/envs/prod/clusters/eu/namespaces/db.yaml";
  for (const auto& [text, kind] : std::vector<std::pair<std::string, NameKind>>{
           {"envs/prod", NameKind::kEnvironment},
           {"apps/Shop", NameKind::kApp},
           {"apps/Shop/namespaces/db", NameKind::kNamespaceDefinition},
           {"apps/Shop/envs/prod", NameKind::kAppEnvironment},
           {"apps/Shop/envs/prod/clusters/eu", NameKind::kCluster},
           {ns, NameKind::kNamespace},
           {ns + "/branches/gray", NameKind::kBranch},
           {ns + "/releases/7", NameKind::kRelease},
           {ns + "/branches/gray/releases/7", NameKind::kRelease},
           {"users/ada@example.com", NameKind::kUser},
           {"users/ada/tokens/ci", NameKind::kToken}}) {
    EXPECT_EQ(Must(ResourceName::Parse(text, {kind})).str(), text);
  }
}

TEST(ResourceNameTest, RefusesOtherShapes) {
  const std::string ns = "apps/a/envs/e/clusters/c/namespaces/n";
  for (const std::string& text : std::vector<std::string>{
           "", "apps", "apps/", "/apps/a", "apps/a/", "apps/a/apps/b", "envs/e/apps/a", "apps/*",
           "apps/a/clusters/c", ns + "/releases/0", ns + "/releases/x",
           ns + "/branches/b/branches/c", ns + "/../../namespaces/m"}) {
    EXPECT_THAT(ResourceName::Parse(text), FailsWith(reasons::kInvalidName)) << text;
  }
}

TEST(ResourceNameTest, ShowsTheKindItWanted) {
  EXPECT_THAT(ResourceName::Parse("apps/shop", {NameKind::kUser}),
              FailsWith(reasons::kInvalidName, "like users/ada"));
}

TEST(ScopeTest, CoversWhatLiesWithinIt) {
  const Scope dev = Must(Scope::Parse("apps/*/envs/dev"));
  EXPECT_TRUE(dev.Covers(Must(Scope::Parse("apps/shop/envs/DEV/clusters/eu"))));
  EXPECT_FALSE(dev.Covers(Must(Scope::Parse("apps/shop"))));
  EXPECT_FALSE(dev.Covers(Must(Scope::Parse("apps/shop/envs/prod"))));
}

TEST(ScopeTest, IntersectsToTheNarrowerIdAtEachLevel) {
  const Scope shop = Must(Scope::Parse("apps/shop"));
  EXPECT_EQ(shop.Intersect(Must(Scope::Parse("apps/*/envs/dev"))),
            Must(Scope::Parse("apps/shop/envs/dev")));
  EXPECT_EQ(shop.Intersect(Must(Scope::Parse("apps/shop2"))), std::nullopt);
}

TEST(ScopeTest, IsSpelledWithoutTrailingWildcards) {
  EXPECT_EQ(Must(Scope::Parse("apps/shop/envs/*/clusters/*")).str(), "apps/shop");
  EXPECT_EQ(Must(Scope::Parse("apps/a/envs/*/clusters/*/namespaces/db")).target(), "a/*/*/db");
  EXPECT_EQ(Scope{}.str(), "apps/*");
}

}  // namespace
}  // namespace serin::test
