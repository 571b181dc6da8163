#include "admin-service/config/schemas/validator.h"

#include <filesystem>
#include <fstream>

#include "absl/strings/str_cat.h"

#include "admin-service/config/schemas/instance.h"
#include "tests/support/status_matchers.h"

namespace serin::test {
namespace {

using admin::Schema;
using nlohmann::json;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

// Each as "KEY RULE".
std::vector<std::string> Faults(const std::string& schema, const json& value,
                                bool as_properties = false) {
  std::vector<std::string> faults;
  for (const admin::Violation& violation :
       Must(admin::Validate(Must(Schema::Read(schema)), value, as_properties))) {
    faults.push_back(violation.key + " " + violation.rule);
  }
  return faults;
}

// From Debian's json-schema-test-suite.
TEST(ValidatorTest, AgreesWithTheJsonSchemaTestSuiteOrRefusesAReference) {
  int cases = 0;
  for (const auto& file :
       std::filesystem::directory_iterator("/usr/share/json-schema-test-suite/tests/draft7")) {
    if (!file.is_regular_file()) continue;
    for (json group : json::parse(std::ifstream(file.path()))) {
      SCOPED_TRACE(
          absl::StrCat(file.path().filename().native(), ": ", group["description"].dump()));
      json& text = group["schema"];
      if (text.is_object()) text["$schema"] = "http://json-schema.org/draft-07/schema#";
      const absl::StatusOr<Schema> schema = Schema::Read(text.dump());
      if (!schema.ok()) {
        EXPECT_THAT(schema.status().ToString(),
                    ::testing::ContainsRegex("nothing is fetched|may have an .id|leads nowhere"));
        continue;
      }
      for (const json& test : group["tests"]) {
        EXPECT_EQ(Must(admin::Validate(*schema, test["data"], false)).empty(),
                  test["valid"].get<bool>())
            << test["description"];
        ++cases;
      }
    }
  }
  EXPECT_GT(cases, 350);
}

TEST(ValidatorTest, KnowsTheKeywordsOfLaterDrafts) {
  EXPECT_THAT(
      Faults("{\"prefixItems\": [{\"type\": \"string\"}], \"items\": false}", json::array({1, 2})),
      ElementsAre("[0] type: \"string\"", "[1] items: false"));
  EXPECT_THAT(Faults("contains: {const: 1}\nmaxContains: 1", json::array({1, 1})),
              ElementsAre(" maxContains: 1"));
  EXPECT_THAT(Faults("contains: {const: 1}\nminContains: 0", json::array()), IsEmpty());
  EXPECT_THAT(Faults("dependentSchemas: {a: {required: [b]}}", {{"a", 1}}),
              ElementsAre("b required"));
  EXPECT_THAT(Faults("$ref: '#/$defs/n'\nmaximum: 1\n$defs: {n: {type: integer}}", 1.5),
              ElementsAre(" type: \"integer\"", " maximum: 1"));
}

TEST(ValidatorTest, APropertyIsItsTextAndWhatThatSpells) {
  const auto fits = [](const std::string& rule, const std::string& text) {
    return Faults("properties: {k: {" + rule + "}}", {{"k", text}}, /*as_properties=*/true).empty();
  };
  EXPECT_TRUE(fits("type: integer, maximum: 8", "8"));
  EXPECT_TRUE(fits("type: string, maxLength: 1", "8"));
  EXPECT_TRUE(fits("type: boolean", "TRUE"));
  EXPECT_TRUE(fits("enum: [1, 2]", "2"));
  EXPECT_TRUE(fits("type: number, multipleOf: 0.1", "0.3"));
  for (const char* text : {"8.0", "8 ", "", "0x8", "1e3", "99999999999999999999"}) {
    EXPECT_FALSE(fits("type: integer", text)) << text;
  }
  for (const char* text : {"nan", "inf", "1e999"}) EXPECT_FALSE(fits("type: number", text)) << text;
}

TEST(ValidatorTest, YamlHasTheTypesOfVersion12AndItsDocumentsAreMerged) {
  EXPECT_EQ(Must(admin::InstanceOf("a: yes\nb: '1'\nc: {d: 0x10, e: ~}\n---\nc: {f: true}",
                                   Format::kYaml)),
            json::parse(R"({"a": "yes", "b": "1", "c": {"d": 16, "e": null, "f": true}})"));
}

TEST(ValidatorTest, ASchemaThatCannotWorkIsRefusedWithItsPlace) {
  for (const auto& [text, fault] : std::vector<std::pair<std::string, std::string>>{
           {"properties: {a: {minimum: one}}", "#/properties/a/minimum"},
           {"type: int", "one or a list of"},
           {"pattern: '(?=a)'", "RE2"},
           {"$ref: '#'", "circle"},
           {"$ref: '#/$defs/gone'", "leads nowhere"},
           {"$ref: file:///etc/passwd", "nothing is fetched"},
           {"unevaluatedProperties: false", "not supported"},
           {"multipleOf: 0", "above 0"},
           {" \n", "empty"}}) {
    EXPECT_THAT(Schema::Read(text), FailsWith(reasons::kInvalidSchema, fault)) << text;
  }
}

TEST(ValidatorTest, ASchemaThatWouldTakeForEverIsCutShort) {
  std::string text = "$ref: '#/$defs/d0'\n$defs:\n  d60: {}\n";
  for (int i = 0; i < 60; ++i) {
    const std::string next = absl::StrCat("{$ref: '#/$defs/d", i + 1, "'}");
    absl::StrAppend(&text, "  d", i, ": {allOf: [", next, ", ", next, "]}\n");
  }

  EXPECT_THAT(admin::Validate(Must(Schema::Read(text)), 1, false),
              FailsWith(reasons::kLimitExceeded));
}

}  // namespace
}  // namespace serin::test
