#include <gmock/gmock.h>

#include "common/model/nacos/bindings.h"
#include "common/model/nacos/entries.h"
#include "tests/support/status_matchers.h"
#include "tests/support/text_proto.h"

namespace serin::test {
namespace {

std::string Spelled(const std::optional<Id>& id) { return id ? id->str() : "none"; }

nacos::Bindings BindingsOf(const std::vector<std::string>& texts) {
  nacos::Bindings bindings;
  for (const std::string& text : texts)
    bindings.Put(Must(nacos::CheckedBinding(Proto<v1::NacosBinding>(text))));
  return bindings;
}

std::string MeaningOf(const nacos::Bindings& bindings, const nacos::ConfigName& name) {
  const auto meaning = bindings.Resolve(name);
  return meaning ? meaning->target.spelled_key() : "none";
}

TEST(NacosNamesTest, EmptyPartsHaveDefaultsAndBadOnesAreRefused) {
  EXPECT_EQ(Must(nacos::ConfigName::From("", "", "a")),
            (nacos::ConfigName{"public", "DEFAULT_GROUP", "a"}));
  EXPECT_THAT(nacos::ConfigName::From("t", "g", ""), FailsWith(reasons::kInvalidName, "missing"));
  EXPECT_THAT(nacos::ConfigName::From("t", "g\tx", "a"), FailsWith(reasons::kInvalidName));
  EXPECT_FALSE(nacos::ConfigName::From("t", std::string(513, 'g'), "a").ok());
}

TEST(NacosNamesTest, TheRuleGoesByExactSpelling) {
  EXPECT_EQ(Spelled(nacos::NamespaceFor("db.properties")), "db");
  EXPECT_EQ(Spelled(nacos::NamespaceFor("Db.yaml")), "Db.yaml");
  EXPECT_EQ(Spelled(nacos::NamespaceFor("db")), "db.txt");
  for (const char* data_id : {"a:b", " db.yaml", "a.yaml.properties", "a.properties.properties"})
    EXPECT_EQ(Spelled(nacos::NamespaceFor(data_id)), "none") << data_id;
  EXPECT_EQ(Spelled(nacos::ClusterFor("public")), "default");
  EXPECT_EQ(Spelled(nacos::ClusterFor("Default")), "none");
  EXPECT_EQ(Spelled(nacos::AppFor("a:b")), "none");
}

TEST(NacosNamesTest, ADistinctIdIsValidAndKeepsTheFormat) {
  for (const std::string& text :
       std::vector<std::string>{"a:b", "..", "名", " ", "a.toml", std::string(500, 'x')}) {
    const auto expect_valid = [&](IdKind kind, const Id& id) {
      EXPECT_EQ(Must(Id::Parse(kind, id.str())).str(), id.str()) << text;
    };
    expect_valid(IdKind::kApp, nacos::DistinctApp(text));
    expect_valid(IdKind::kCluster, nacos::DistinctCluster(text));
    for (const char* ending : {"", ".properties", ".json"})
      expect_valid(IdKind::kNamespace, nacos::DistinctNamespace({"t", "g", text + ending}));
  }
  EXPECT_THAT(nacos::DistinctNamespace({"t", "g", "a:b.yaml"}).str(),
              ::testing::MatchesRegex("a-b-[0-9a-f]{8}.yaml"));
  EXPECT_NE(nacos::DistinctApp("shop"), nacos::DistinctApp("Shop"));
}

TEST(NacosBindingsTest, WhatIsBoundAnswersToNoOtherName) {
  nacos::Bindings bindings =
      BindingsOf({"source { tenant: '7c1f' } cluster: 'eu'", "source { group: 'G' } app: 'shop'",
                  "source { data_id: 'x' } app: 'shop' cluster: 'eu' namespace: 'db'"});

  EXPECT_EQ(MeaningOf(bindings, {"7c1f", "G", "a.yaml"}), "shop/eu/a.yaml");
  EXPECT_EQ(MeaningOf(bindings, {"public", "DEFAULT_GROUP", "x"}), "shop/eu/db");
  EXPECT_EQ(MeaningOf(bindings, {"eu", "G", "a.yaml"}), "none");
  EXPECT_EQ(MeaningOf(bindings, {"7c1f", "shop", "a.yaml"}), "none");
  EXPECT_EQ(MeaningOf(bindings, {"7c1f", "G", "db.properties"}), "none");

  bindings.Erase(nacos::KeyOfConfig({"public", "DEFAULT_GROUP", "x"}));
  EXPECT_EQ(MeaningOf(bindings, {"7c1f", "G", "db.properties"}), "shop/eu/db");
}

TEST(NacosBindingsTest, OnlyABoundIdMatchesInAnotherLetterCase) {
  const auto meaning =
      BindingsOf({"source { group: 'G' } app: 'shop'"}).Resolve({"eu", "G", "a.yaml"}).value();
  EXPECT_TRUE(meaning.Reaches("SHOP/eu/a.yaml"));
  EXPECT_FALSE(meaning.Reaches("shop/EU/a.yaml"));
  EXPECT_FALSE(meaning.Reaches("shop/eu/A.yaml"));
}

TEST(NacosBindingsTest, AnAppIsFromNacosOnlyThroughABoundGroup) {
  const std::string config =
      "source { group: 'G' data_id: 'x' } app: 'split' cluster: 'c' namespace: 'n'";
  EXPECT_FALSE(BindingsOf({config}).IsFromNacos(Id("split")));
  const nacos::Bindings bindings = BindingsOf({config, "source { group: 'G' } app: 'shop'"});
  EXPECT_TRUE(bindings.IsFromNacos(Id("Split")));
  EXPECT_TRUE(bindings.IsFromNacos(Id("shop")));
  EXPECT_FALSE(bindings.IsFromNacos(Id("G")));
}

TEST(NacosBindingsTest, ASourceAndItsTargetMustBeOfOneKind) {
  for (const char* text :
       {"app: 'a'", "source { tenant: 't' group: 'g' } app: 'a' cluster: 'c'",
        "source { tenant: 't' } app: 'a'", "source { data_id: 'd' } app: 'a' cluster: 'c'"}) {
    EXPECT_THAT(nacos::CheckedBinding(Proto<v1::NacosBinding>(text)),
                FailsWith(reasons::kInvalidField))
        << text;
  }
}

}  // namespace
}  // namespace serin::test
