#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "client/migrate/import_batcher.h"
#include "common/model/resource_name.h"

namespace serin::cli {

// What to read of Apollo's data.
struct Selection {
  bool Skips(const Id& app, const Id& ns = {}) const {
    return skipped.contains(ResourceName{.app = app, .ns = ns}.key());
  }

  // Serin's environments, by the lower-case names of Apollo's.
  std::map<std::string, Id> environments;
  // The lower-case ids of Serin's environments that are closed to clients without an access key.
  std::set<std::string> closed;
  // The lower-case resource names of the apps and namespace definitions to leave out.
  std::set<std::string> skipped;
  // If false, only the current release of each namespace is read.
  bool with_history = true;
};

// Apollo's data, from an export or from its databases. Each reading gives the same.
class Source {
 public:
  virtual ~Source() = default;

  // By Apollo's names.
  virtual std::vector<Id> environments() const = 0;
  virtual std::vector<Id> apps() const = 0;
  // The apps that Apollo is known to have deleted.
  virtual std::vector<Id> deleted_apps() const { return {}; }
  std::vector<Id> apps_ever() const {
    std::vector<Id> all = apps();
    for (Id& app : deleted_apps()) all.push_back(std::move(app));
    return all;
  }

  // Reads what belongs to no app, such as users.
  virtual absl::Status ReadCommon(const Selection& selection, ImportBatcher& batcher) = 0;
  virtual absl::Status ReadApp(const Id& app, const Selection& selection,
                               ImportBatcher& batcher) = 0;
};

// Opens either kind of export. `encoding` is any name that iconv knows, or empty for UTF-8.
absl::StatusOr<std::unique_ptr<Source>> OpenExport(const std::string& path,
                                                   const std::string& encoding);

// Each of `config_databases` is an environment, and a URL or the name of a database beside the
// portal's.
absl::StatusOr<std::unique_ptr<Source>> OpenDatabases(
    const std::string& portal_url, const std::vector<std::pair<Id, std::string>>& config_databases);

}  // namespace serin::cli
