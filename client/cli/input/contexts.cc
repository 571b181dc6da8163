#include "client/cli/input/contexts.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <vector>

#include "nlohmann/json.hpp"

#include "client/cli/input/read_file.h"
#include "common/base/error.h"
#include "common/base/files.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/base/to_vector.h"
#include "common/model/limits.h"

namespace serin::cli {
namespace {

std::string SerializeContexts(const Contexts& contexts) {
  nlohmann::json logins = nlohmann::json::object();
  for (const auto& [name, login] : contexts.logins) {
    logins[name] = {{"portal", login.portal}, {"token", login.token}};
  }
  return nlohmann::json{{"current", contexts.current}, {"contexts", logins}}.dump(2) + "\n";
}

}  // namespace

absl::StatusOr<Login> Contexts::Find(const std::string& name) const {
  if (const auto found = logins.find(name); found != logins.end()) return found->second;
  const std::vector<std::string> names = MapKeys(logins);
  return absl::NotFoundError(absl::StrCat(
      "there is no context ", Quote(name), "; ",
      names.empty() ? "make one with `serin login`" : "choose from " + QuoteSome(names)));
}

std::filesystem::path ContextsFile() {
  const auto folder_in = [](const char* variable) {
    const char* value = std::getenv(variable);
    return std::filesystem::path(value == nullptr ? "" : value);
  };
  if (const auto config = folder_in("XDG_CONFIG_HOME"); config.is_absolute()) {
    return config / "serin/contexts.json";
  }
  const std::filesystem::path home = folder_in("HOME");
  return home.empty() ? home : home / ".config/serin/contexts.json";
}

absl::StatusOr<Contexts> LoadContexts(const std::filesystem::path& file) {
  const absl::StatusOr<std::string> text = ReadFile(file, limits::kMiB);
  if (absl::IsNotFound(text.status())) return Contexts{};
  RETURN_IF_ERROR(Prefixed(file.string(), text.status()));
  try {
    const nlohmann::json json = nlohmann::json::parse(*text);
    Contexts contexts{.current = json.at("current").get<std::string>()};
    for (const auto& [name, login] : json.at("contexts").items()) {
      contexts.logins[name] = {.portal = login.at("portal").get<std::string>(),
                               .token = login.at("token").get<std::string>()};
    }
    return contexts;
  } catch (const nlohmann::json::exception&) {
    // The exception's text quotes the file, which holds tokens.
    return absl::DataLossError(
        absl::StrCat(file.string(), " is damaged; repair it, or remove it and log in again"));
  }
}

absl::Status UpdateContexts(const std::filesystem::path& file,
                            const std::function<absl::Status(Contexts&)>& change) {
  if (file.empty()) {
    return absl::FailedPreconditionError("nowhere to keep contexts: set HOME or XDG_CONFIG_HOME");
  }
  const std::filesystem::path folder = file.parent_path();
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) return files::FileError(error.value(), "create", folder);

  // The file is replaced rather than rewritten, so the lock is on its folder.
  ASSIGN_OR_RETURN(const files::Descriptor lock, files::OpenFile(folder, O_RDONLY));
  if (flock(lock.get(), LOCK_EX) != 0) return files::FileError(errno, "lock", folder);

  ASSIGN_OR_RETURN(Contexts contexts, LoadContexts(file));
  RETURN_IF_ERROR(change(contexts));
  return files::WritePrivateFile(file, SerializeContexts(contexts));
}

}  // namespace serin::cli
