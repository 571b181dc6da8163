#include "client/agent/hook.h"

#include <optional>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

#include "client/sdk/settings.h"
#include "client/stack/env_file.h"
#include "client/stack/process.h"
#include "common/files/files.h"
#include "common/status/macros.h"

namespace serin::agent {

absl::Status Hook::Run(const std::filesystem::path& file) const {
  if (command.empty()) return absl::OkStatus();
  const std::string script =
      absl::StrReplaceAll(command, {{"{}", stack::ShellWord(file.native())}});
  stack::Command shell{.arguments = {"/bin/sh", "-c", script}};
  // Process would withhold these along with Serin's secrets, but `pg_ctl reload` needs them.
  for (const auto& [variable, value] : sdk::ProcessVariables()) {
    if (absl::StartsWith(variable, "PG")) shell.environment[variable] = value;
  }
  ASSIGN_OR_RETURN(const files::Descriptor input, files::MemoryFile());
  ASSIGN_OR_RETURN(const files::Descriptor output, files::MemoryFile());
  ASSIGN_OR_RETURN(stack::Process process, stack::Process::Start(shell, input, output, output));
  const std::optional<int> exit_code = process.WaitForExit(time_limit);
  if (exit_code == 0) return absl::OkStatus();
  process.Kill();
  ASSIGN_OR_RETURN(const std::string written, files::ReadFile(output));
  const std::string how = exit_code ? stack::DescribeExit(*exit_code)
                                    : "did not finish in " + absl::FormatDuration(time_limit);
  return absl::FailedPreconditionError(absl::StrCat(name, " ", how, stack::LastLines(written)));
}

}  // namespace serin::agent
