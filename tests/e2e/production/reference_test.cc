#include <filesystem>

#include "common/base/files.h"
#include "tests/support/program.h"
#include "tests/support/status_matchers.h"

namespace serin::test {
namespace {

TEST(ReferenceTest, ThePagesAreWhatTheProgramsGive) {
  const std::filesystem::path committed = SourceFile("docs/reference");
  // The script writes beside itself, so a copy of it leaves the repository alone.
  const auto generated = Must(files::TemporaryDirectory::Make("serin-reference"));
  std::filesystem::copy(committed / "generate.sh", generated.path());

  // It starts `serin` once for each command, which is slow on a busy machine.
  const Outcome outcome =
      Program({"bash", generated.path() / "generate.sh", Must(files::ProgramDirectory())})
          .Wait(5 * kPatience);
  ASSERT_EQ(outcome.exit_code, 0) << outcome;

  for (const char* page : {"cli.md", "settings.md"}) {
    const Outcome diff = RunProgram({"diff", "-u", committed / page, generated.path() / page});
    EXPECT_EQ(diff.exit_code, 0) << "run docs/reference/generate.sh\n" << diff;
  }
}

}  // namespace
}  // namespace serin::test
