#include "admin-service/config/catalog/configured_environments.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_split.h"

#include "admin-service/config/catalog/catalog.h"
#include "common/base/macros.h"

namespace serin::admin {

absl::Status EnsureEnvironment(db::Transaction& tx, const std::string& setting,
                               const std::vector<std::string>& open) {
  const std::pair<std::string, std::string> parts =
      absl::StrSplit(setting, absl::MaxSplits('=', 1));
  const auto& [text, address] = parts;
  ASSIGN_OR_RETURN(const Id id, Id::Parse(IdKind::kEnvironment, text));
  Write write(tx, Actor{}, "serin-admin --environments", "");
  ASSIGN_OR_RETURN(Catalog catalog, Catalog::Lock(write));

  absl::StatusOr<EnvironmentRecord> env = FindEnvironment(tx, {.env = id});
  if (absl::IsNotFound(env.status())) {
    v1::Environment fields;
    fields.set_config_address(address);
    fields.set_require_access_key(
        std::ranges::none_of(open, [&id](const std::string& name) { return Id(name) == id; }));
    env = catalog.AddEnvironment(id, fields);
  } else if (env.ok()) {
    if (address.empty() || address == env->resource.config_address()) return absl::OkStatus();
    env->resource.set_config_address(address);
    env = catalog.Save(*env);
  }
  RETURN_IF_ERROR(env.status());
  return write.Finish("{}").status();
}

}  // namespace serin::admin
