#include "client/cpp/list_cache.h"

#include <map>
#include <set>

#include "absl/strings/str_cat.h"
#include "google/protobuf/util/json_util.h"
#include "nlohmann/json.hpp"

#include "common/base/macros.h"
#include "common/model/id.h"

namespace serin::sdk {
namespace {

std::string FileNameFor(const Options& options, const client::v1::QueryRequest& query) {
  // A service's name can be longer than a file's.
  constexpr size_t kMostNameBytes = 100;
  const std::string service = Id(query.service().name()).key();
  std::set<std::string> clusters;
  for (const std::string& cluster : query.clusters()) clusters.insert(Id(cluster).key());
  const nlohmann::json asked = nlohmann::json::array(
      {Id(query.service().tenant()).key(), Id(query.service().group()).key(), service, clusters,
       std::map<std::string, std::string>(query.labels().begin(), query.labels().end())});
  return absl::StrCat(service.substr(0, kMostNameBytes), "+",
                      Fingerprint(EnvironmentIdentity(options) + asked.dump()));
}

}  // namespace

ListCache::ListCache(const Options& options, const client::v1::QueryRequest& query)
    : folder_(options, "services"),
      name_(FileNameFor(options, query)),
      spelling_(absl::StrCat(query.service().tenant(), "/", query.service().group(), "/",
                             query.service().name())) {}

absl::StatusOr<std::optional<client::v1::InstanceList>> ListCache::Load() const {
  ASSIGN_OR_RETURN(const auto file, folder_.Read(name_));
  if (!file) return std::nullopt;
  google::protobuf::util::JsonParseOptions options;
  // A later version of the library may have written it.
  options.ignore_unknown_fields = true;
  client::v1::InstanceList list;
  if (!JsonStringToMessage(file->body, &list, options).ok()) return CacheFolder::Damaged();
  // Services that differ only in letter case share a file.
  const nlohmann::json json =
      nlohmann::json::parse(file->body, nullptr, /*allow_exceptions=*/false);
  if (json.contains("service") && json["service"] != spelling_) return std::nullopt;
  return list;
}

absl::Status ListCache::Save(const client::v1::InstanceList& list) const {
  std::string body;
  const auto encoded = google::protobuf::util::MessageToJsonString(list, &body);
  if (!encoded.ok()) return absl::InternalError(encoded.ToString());
  nlohmann::ordered_json json = nlohmann::ordered_json::parse(body);
  json["service"] = spelling_;
  body = json.dump() + '\n';
  absl::Status written = folder_.Write(name_, body);
  // No later run may start from instances that have since been drained.
  return !written.ok() && folder_.Remove(name_) ? folder_.Write(name_, body) : written;
}

}  // namespace serin::sdk
