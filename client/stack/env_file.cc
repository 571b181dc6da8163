#include "client/stack/env_file.h"

#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

#include "client/stack/data_directory.h"
#include "common/base/files.h"
#include "common/base/macros.h"
#include "common/base/process/process.h"

namespace serin::stack {
namespace {

constexpr absl::string_view kEscapedQuote = R"('\'')";

std::string FromShellWord(absl::string_view word) {
  if (absl::ConsumePrefix(&word, "'")) absl::ConsumeSuffix(&word, "'");
  return absl::StrReplaceAll(word, {{kEscapedQuote, "'"}});
}

}  // namespace

absl::Status WriteEnvFile(const std::filesystem::path& file, const Variables& variables) {
  std::string script;
  for (const auto& [name, value] : variables) {
    if (absl::StrContains(value, '\n')) {
      return absl::InvalidArgumentError(absl::StrCat(name, " must be one line"));
    }
    absl::StrAppend(&script, "export ", name, "=", ShellWord(value), "\n");
  }
  return files::WritePrivateFile(file, script);
}

absl::StatusOr<Variables> ReadEnvFile(const std::filesystem::path& file) {
  ASSIGN_OR_RETURN(const std::string script, files::ReadFile(file));
  Variables variables;
  for (absl::string_view line : absl::StrSplit(script, '\n')) {
    if (!absl::ConsumePrefix(&line, "export ")) continue;
    const std::pair<std::string, std::string> parts = absl::StrSplit(line, absl::MaxSplits('=', 1));
    variables[parts.first] = FromShellWord(parts.second);
  }
  return variables;
}

std::optional<Connection> FindDefaultStack() {
  const absl::StatusOr<std::filesystem::path> directory = DefaultDataDirectory();
  if (!directory.ok()) return std::nullopt;
  Variables variables = ReadEnvFile(EnvFileIn(*directory)).value_or(Variables());
  Connection connection{.portal = variables["SERIN_PORTAL"], .token = variables["SERIN_TOKEN"]};
  if (connection.portal.empty() || connection.token.empty()) return std::nullopt;
  return connection;
}

}  // namespace serin::stack
