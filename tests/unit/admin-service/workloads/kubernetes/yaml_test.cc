#include "admin-service/workloads/kubernetes/yaml.h"

#include <random>

#include "tests/support/status_matchers.h"

namespace serin::admin::kube {
namespace {

using test::FailsWith;
using test::Must;

std::vector<Json> ObjectsIn(const std::string& text) { return Must(ReadObjects(text, 10'000)); }

TEST(KubernetesYamlTest, ScalarsMeanWhatTheyDoToKubectl) {
  const std::vector<std::pair<std::string, Json>> meanings{
      {"0644", 420},      {"0x1F", 31},       {"1_000", 1000}, {"-7", -7},     {"0", 0},
      {"1.5", 1.5},       {"1e3", 1000.0},    {"yes", true},   {"Off", false}, {"~", nullptr},
      {"'0644'", "0644"}, {"\"yes\"", "yes"}, {"25%", "25%"},  {"1Gi", "1Gi"}, {"1.2.3", "1.2.3"},
      {"!!str 5", "5"},   {"12:30", "12:30"}, {"_1", "_1"},    {"nan", "nan"}};
  for (const auto& [text, meaning] : meanings) {
    EXPECT_EQ(ObjectsIn("value: " + text).at(0).at("value"), meaning) << text;
  }
}

TEST(KubernetesYamlTest, AFileAsEditorsSaveItReadsLikeACleanOne) {
  const std::vector<Json> expected{{{"a", {{"b", "🙂"}}}}};
  for (const char* text :
       {"a:\n  b: 🙂", "\uFEFFa:\r\n  b: 🙂\r\n", "---\n# nothing\n---\na: {b: 🙂}\n---\n",
        "a: {<<: {b: 🙂}}", "\uFEFF{\n\t\"a\": {\"b\": \"\\ud83d\\ude42\"}\n}\n"}) {
    EXPECT_EQ(ObjectsIn(text), expected) << text;
  }
}

TEST(KubernetesYamlTest, AliasesCountTowardsTheLimit) {
  std::string text = "a0: &a0 [some, words]\n";
  for (int i = 1; i < 12; ++i) {
    absl::StrAppend(&text, "a", i, ": &a", i, " [*a", i - 1, ", *a", i - 1, "]\n");
  }
  EXPECT_THAT(ReadObjects(text, 10'000), FailsWith(reasons::kLimitExceeded, "aliases"));
  EXPECT_THAT(ReadObjects(text, 100), FailsWith(reasons::kLimitExceeded, "100"));
}

TEST(KubernetesYamlTest, AnyTextIsWrittenSoThatItReadsBack) {
  const std::vector<std::string> pieces{"a", " ",  "\n",  "\t",   "'",  "\"", "\\",   ": ", "#",
                                        "-", "0",  "7",   ".",    "e",  "x",  "_",    "~",  "no",
                                        "y", "<<", "---", "null", "中", "*",  "\x01", "{"};
  std::mt19937 random(GTEST_FLAG_GET(random_seed));
  for (int i = 0; i < 2000; ++i) {
    std::string text;
    for (size_t left = random() % 5; left > 0; --left) text += pieces[random() % pieces.size()];
    const std::vector<Json> objects{{{text, Json::array({text, 1, true, Json::object()})}},
                                    {{"second", text}}};

    ASSERT_EQ(ObjectsIn(WriteObjects(objects)), objects) << WriteObjects(objects);
  }
}

}  // namespace
}  // namespace serin::admin::kube
