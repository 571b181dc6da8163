// Setting one key of a 1 MiB namespace and publishing it, in each format that has keys.

#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/match.h"

#include "tests/bench/timings.h"
#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

constexpr size_t kFileBytes = 1 << 20;
constexpr int kKeysInAGroup = 10;
constexpr int kEditsOfEach = 31;

// Groups of keys with 48-byte values, such as service7.setting3.
std::string LargeFile(const std::string& name) {
  const bool is_json = absl::EndsWith(name, ".json");
  const bool is_yaml = absl::EndsWith(name, ".yml");
  std::string text = is_json ? "{" : "";
  for (int group = 0; text.size() < kFileBytes; ++group) {
    if (is_json) absl::StrAppend(&text, group == 0 ? "" : ",", "\n  \"service", group, "\": {");
    if (is_yaml) absl::StrAppend(&text, "service", group, ":\n");
    for (int key = 0; key < kKeysInAGroup; ++key) {
      const std::string value = absl::StrFormat("v%047d", (group * kKeysInAGroup) + key);
      if (is_json) {
        absl::StrAppend(&text, key == 0 ? "" : ",", "\n    \"setting", key, "\": \"", value, "\"");
      } else if (is_yaml) {
        absl::StrAppend(&text, "  setting", key, ": ", value, "\n");
      } else {
        absl::StrAppend(&text, "service", group, ".setting", key, "=", value, "\n");
      }
    }
    if (is_json) text += "\n  }";
  }
  return is_json ? text + "\n}\n" : text;
}

using FileKeys = StackTest;

TEST_F(FileKeys, SettingOneKeyAndPublishing) {
  std::map<std::string, std::vector<absl::Duration>> timings{
      {"large", {}}, {"large.json", {}}, {"large.yml", {}}};
  for (const auto& [name, none] : timings) {
    CreateNamespace(name);
    Import(LargeFile(name), "dev/default/" + name);
    Publish("dev/default/" + name);
  }
  // In turns, so that a slow spell of the machine falls on all alike.
  for (int round = 0; round < kEditsOfEach; ++round) {
    for (auto& [name, taken] : timings) {
      const std::string key = absl::StrCat("service", 40 * round, ".setting3");
      const absl::Time start = absl::Now();
      const v1::ReleaseOutcome outcome = Release({{key, "changed"}}, "dev/default/" + name);
      taken.push_back(absl::Now() - start);
      ASSERT_THAT(outcome.changes().modified(), ::testing::ElementsAre(key));
      // So that the replicas' work falls into no timing.
      Served("observer: true", name);
    }
  }
  for (const auto& [name, taken] : timings) {
    const double ratio = absl::FDivDuration(Median(taken), Median(timings["large"]));
    std::cout << name << ", " << Summary(taken)
              << absl::StrFormat("; %.2f times properties\n", ratio);
    EXPECT_LE(ratio, 3);
  }
}

}  // namespace
}  // namespace serin::test
