#include "common/model/formats/flatten.h"

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

#include "tests/support/status_matchers.h"

namespace serin::test {
namespace {

FlatKeys FlatYaml(const std::string& text) { return Must(Flatten(Format::kYaml, text)).keys; }
FlatKeys FlatJson(const std::string& text) { return Must(Flatten(Format::kJson, text)).keys; }

TEST(FlattenTest, YamlAndJsonGiveTheSameKeysAndKeepSpellings) {
  const FlatKeys expected = {{"a.b[0].c", "1.10"}, {"a.b[1][0]", "true"},
                             {"a.none", ""},       {"a.empty", ""},
                             {"text", "null"},     {"big", "123456789012345678901"}};
  const std::string json = R"({"a": {"b": [{"c": 1.10}, [true]], "none": null, "empty": []},
                               "text": "null", "big": 123456789012345678901})";
  EXPECT_EQ(FlatJson(json), expected);
  EXPECT_EQ(FlatYaml(json), expected);
  EXPECT_EQ(FlatYaml("zip: 007\ncountry: no\nnull: ~\ntagged: !!str null"),
            (FlatKeys{{"zip", "007"}, {"country", "no"}, {"null", ""}, {"tagged", "null"}}));
}

TEST(FlattenTest, AFileSavedOnWindowsGivesTheSameKeys) {
  EXPECT_EQ(FlatYaml("\xEF\xBB\xBF"
                     "a:\r\n  b: |\r\n    x\r\n    y\r\n"),
            (FlatKeys{{"a.b", "x\ny\n"}}));
  EXPECT_EQ(FlatJson("\xEF\xBB\xBF{\r\n\"a\": 1\r\n}"), (FlatKeys{{"a", "1"}}));
}

TEST(FlattenTest, TextWithoutACollectionHasNoKeys) {
  for (const char* text : {"", "\t\n", "# nothing\n", "---\n---\n", "just text", "{}"}) {
    EXPECT_EQ(FlatYaml(text), FlatKeys()) << text;
  }
  EXPECT_EQ(FlatJson(" "), FlatKeys());
  EXPECT_EQ(FlatJson("[1]"), (FlatKeys{{"[0]", "1"}}));
}

TEST(FlattenTest, OwnKeysBeatMergedOnesAndEarlierSourcesBeatLater) {
  FlatKeys keys = FlatYaml(R"(
one: &one {x: 1, y: 1, deep: {a: 1, b: 1}}
two: &two {y: 2, z: 2}
out:
  x: own
  <<: [*one, *two]
  deep: {a: own}
  "<<": quoted
)");
  std::erase_if(keys, [](const auto& entry) { return !entry.first.starts_with("out."); });
  EXPECT_EQ(keys, (FlatKeys{{"out.x", "own"},
                            {"out.y", "1"},
                            {"out.z", "2"},
                            {"out.deep.a", "own"},
                            {"out.<<", "quoted"}}));
}

TEST(FlattenTest, AnAliasTakesTheLatestAnchorOfItsName) {
  EXPECT_EQ(FlatYaml("a: &n 1\nb: &n [2]\nc: *n").at("c[0]"), "2");
}

TEST(FlattenTest, ALaterDocumentOverridesKeysAndReplacesLists) {
  EXPECT_EQ(FlatYaml("db: {host: a, port: 1}\nl: [1, {x: 2}, 3]\n---\ndb: {host: b}\nl: [4]\n"),
            (FlatKeys{{"db.host", "b"}, {"db.port", "1"}, {"l[0]", "4"}}));
}

TEST(FlattenTest, ARepeatedJsonKeyTakesItsLastValueWhole) {
  EXPECT_EQ(FlatJson(R"({"a": {"x": 1}, "a": {"y": 2}})"), (FlatKeys{{"a.y", "2"}}));
}

TEST(FlattenTest, WhatCannotBeKeysIsRefusedWithItsLine) {
  EXPECT_THAT(Flatten(Format::kYaml, "a: 1\nb: {{ name }}"),
              FailsWith(reasons::kSyntaxError, "line 2"));
  EXPECT_THAT(Flatten(Format::kYaml, "a:\n  <<: 1"), FailsWith(reasons::kSyntaxError, "line 2"));
  EXPECT_THAT(Flatten(Format::kJson, "{\n\"a\": }"), FailsWith(reasons::kSyntaxError, "line 2"));
}

TEST(FlattenTest, ASmallTextCannotFlattenToAHugeOne) {
  EXPECT_THAT(Flatten(Format::kYaml, "a: &a [*a]"), FailsWith(reasons::kLimitExceeded));
  std::string items = "0";
  for (int i = 0; i < 40'000; ++i) items += ",0";
  EXPECT_THAT(Flatten(Format::kJson, "{\"" + std::string(1000, 'k') + "\": [" + items + "]}"),
              FailsWith(reasons::kLimitExceeded, "flattened bytes"));
}

}  // namespace
}  // namespace serin::test
