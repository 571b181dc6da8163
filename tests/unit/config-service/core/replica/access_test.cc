#include "config-service/core/replica/access.h"

#include "gtest/gtest.h"

namespace serin::test {
namespace {

using Verdict = config::Admission::Verdict;

Verdict VerdictOn(const std::vector<config::AccessKey>& keys, bool required, const char* shown) {
  config::AccessRules rules{required};
  if (!keys.empty()) rules.keys_by_app["shop"] = keys;
  return config::Admit(rules, Id("Shop"), [shown](auto secret) { return secret == shown; }).verdict;
}

TEST(AdmitTest, FollowsTheStrictestModeAmongTheAppsKeys) {
  const config::AccessKey enforced{"e", "old", true};
  const config::AccessKey observed{"o", "new", false};
  EXPECT_EQ(VerdictOn({}, false, ""), Verdict::kAdmitted);
  EXPECT_EQ(VerdictOn({observed}, false, ""), Verdict::kObserved);
  EXPECT_EQ(VerdictOn({observed}, false, "new"), Verdict::kAdmitted);
  EXPECT_EQ(VerdictOn({observed, enforced}, false, "old"), Verdict::kAdmitted);
  EXPECT_EQ(VerdictOn({observed, enforced}, false, "new"), Verdict::kRefused);
}

TEST(AdmitTest, AnEnvironmentThatRequiresKeysLetsNobodyThroughWithoutOne) {
  const config::AccessKey observed{"o", "new", false};
  EXPECT_EQ(VerdictOn({}, true, ""), Verdict::kRefused);
  EXPECT_EQ(VerdictOn({observed}, true, ""), Verdict::kRefused);
  EXPECT_EQ(VerdictOn({observed}, true, "new"), Verdict::kAdmitted);
}

}  // namespace
}  // namespace serin::test
