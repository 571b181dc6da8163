#include "client/cli/commands/config_address.h"

#include <utility>

#include "absl/strings/str_split.h"

#include "common/base/files.h"
#include "common/model/resource_name.h"
#include "serin/v1/catalog.pb.h"

namespace serin::cli {

absl::StatusOr<std::string> ConfigAddressOf(const Id& env, const Invocation& run) {
  if (run.args().Has("--config")) return run.args().Text("--config");
  ASSIGN_OR_RETURN(const auto environment, run.Get<v1::GetEnvironmentRequest, v1::Environment>(
                                               ResourceName{.env = env}.str()));
  if (!environment.config_address().empty()) return environment.config_address();
  return absl::FailedPreconditionError(
      absl::StrCat("environment ", env.str(),
                   " has no config address: pass --config HOST:PORT, or set one with ",
                   "`serin env update ", env.str(), " --config-address HOST:PORT`"));
}

absl::StatusOr<std::string> ConfigAddressWithFallback(const Id& env,
                                                      const std::filesystem::path& cache_directory,
                                                      Invocation& run) {
  absl::StatusOr<std::string> address = ConfigAddressOf(env, run);
  if (run.args().Has("--config") || cache_directory.empty()) return address;
  const std::filesystem::path file = cache_directory / (env.key() + ".address");
  // A stack on this machine that has stopped leaves no portal to name.
  const absl::StatusOr<Portal> portal = run.Connect();
  const std::string asked = portal.ok() ? portal->connection().portal : "";

  if (address.ok()) {
    absl::Status saved = files::MakePrivateDirectories(cache_directory);
    if (saved.ok()) saved = files::WritePrivateFile(file, absl::StrCat(asked, " ", *address));
    if (!saved.ok()) run.Warn(saved.message());
    return address;
  }
  const std::pair<std::string, std::string> kept =
      absl::StrSplit(files::ReadFile(file).value_or(""), ' ');
  const bool none_named = !run.args().Has("--portal") && !run.args().Has("--context") &&
                          ConnectionVariables().portal.empty() &&
                          ConnectionVariables().context.empty();
  if (kept.second.empty() || (portal.ok() ? kept.first != asked : !none_named)) return address;
  run.Warn(address.status().message());
  run.Note("Using the config address that the portal last gave, ", kept.second, ".");
  return kept.second;
}

}  // namespace serin::cli
