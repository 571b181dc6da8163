// Runs the commands in the guides as they are written.

#include "tests/support/manual.h"

#include "absl/strings/str_replace.h"

#include "tests/support/http_receiver.h"
#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

class GuardManualTest : public PrivateStackTest,
                        public ::testing::WithParamInterface<const char*> {};

TEST_P(GuardManualTest, ItsCommandsDoWhatItSays) {
  const HttpReceiver receiver;
  In("shop").CreateApp();
  const std::string script = absl::StrReplaceAll(
      ScriptThatChecks(CodeIn(absl::StrCat("docs/guides/", GetParam(), ".md"), "sh")),
      {{"https://hooks.example.com", receiver.url()}});

  const Outcome outcome = Bash(script);

  EXPECT_EQ(outcome.exit_code, 0) << script << outcome;
}

INSTANTIATE_TEST_SUITE_P(Pages, GuardManualTest,
                         ::testing::Values("approvals", "schedules", "schemas", "secrets",
                                           "environments", "audit", "webhooks", "permissions",
                                           "access-keys", "publishing", "files"),
                         [](const auto& page) {
                           return absl::StrReplaceAll(page.param, {{"-", "_"}});
                         });

}  // namespace
}  // namespace serin::test
