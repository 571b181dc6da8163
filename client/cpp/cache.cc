#include "client/cpp/cache.h"

#include <cerrno>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "nlohmann/json.hpp"

#include "common/base/macros.h"
#include "common/model/id.h"

namespace serin::sdk {
namespace {

// Which view is the last good one depends on the validator, which sees all of a program's
// namespaces together.
std::string ValidatorIdentity(const Options& options) {
  if (!options.cache_name.empty()) return options.cache_name;
  return absl::StrCat(program_invocation_short_name, "\n", options.flatten, "\n",
                      absl::AsciiStrToLower(absl::StrJoin(options.namespaces, ",")),
                      options.profiles.empty() ? "" : "\n", SortedLines(options.profiles));
}

// A client id that is only the host name is left out: a container gets a new one at each start.
std::string IdentityOf(const Options& options) {
  const std::vector<std::string> parts = {EnvironmentIdentity(options),
                                          Id(options.cluster).key(),
                                          Id(options.data_center).key(),
                                          options.client_id,
                                          options.ip,
                                          SortedLines(options.labels),
                                          ValidatorIdentity(options)};
  return absl::StrJoin(parts, absl::string_view("\0", 1));
}

}  // namespace

Cache::Cache(const Options& options)
    : folder_(options, absl::StrCat(Id(options.app).key(), "+", Fingerprint(IdentityOf(options)))),
      has_access_key_(!options.access_key.empty()) {}

std::filesystem::path Cache::PathOf(const std::string& name) const {
  return folder_.PathOf(Id(name).key());
}

bool Cache::Remove(const std::string& name) const { return folder_.Remove(Id(name).key()); }

absl::StatusOr<CachedView> Cache::Load(const std::string& name) const {
  ASSIGN_OR_RETURN(const auto file, folder_.Read(Id(name).key()));
  if (!file) return CachedView();
  try {
    const nlohmann::json json = nlohmann::json::parse(file->body);
    const auto view = std::make_shared<View>();
    json.at("viewId").get_to(view->id);
    json.at("releases").get_to(view->releases);
    json.at("values").get_to(view->values);
    view->has_secrets = json.value("hasSecrets", has_access_key_);
    return CachedView{view, json.at("revision").get<int64_t>(), file->encrypted,
                      file->under_previous_key};
  } catch (const nlohmann::json::exception&) {
    return CacheFolder::Damaged();
  }
}

// Protobuf has checked that the view's text is UTF-8.
absl::Status Cache::Save(const std::string& name, const View& view, int64_t revision,
                         bool has_secrets) const {
  const nlohmann::json json = {{"viewId", view.id},
                               {"revision", revision},
                               {"hasSecrets", has_secrets},
                               {"releases", view.releases},
                               {"values", view.values}};
  const std::string body = json.dump(1) + "\n";
  return has_secrets ? folder_.WriteEncrypted(Id(name).key(), body)
                     : folder_.Write(Id(name).key(), body);
}

}  // namespace serin::sdk
