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

  // Serin's environments, by the keys of Apollo's.
  std::map<std::string, Id> environments;
  // The keys of those of Serin's that are closed to clients without an access key.
  std::set<std::string> closed;
  // The keys of the names of apps, and of namespaces' definitions.
  std::set<std::string> skipped;
  // Without it, only the current release of each namespace.
  bool with_history = true;
};

// Apollo's data, which gives the same each time that it is read.
class Source {
 public:
  virtual ~Source() = default;

  // By Apollo's names.
  virtual std::vector<Id> environments() const = 0;
  virtual std::vector<Id> apps() const = 0;
  // Those that it is known to have had.
  virtual std::vector<Id> deleted_apps() const { return {}; }
  std::vector<Id> apps_ever() const {
    std::vector<Id> all = apps();
    for (Id& app : deleted_apps()) all.push_back(std::move(app));
    return all;
  }

  // What belongs to no app.
  virtual absl::Status ReadCommon(const Selection& selection, ImportBatcher& batcher) = 0;
  virtual absl::Status ReadApp(const Id& app, const Selection& selection,
                               ImportBatcher& batcher) = 0;
};

// Either kind of export. `encoding` is as for DecodeText.
absl::StatusOr<std::unique_ptr<Source>> OpenExport(const std::string& path,
                                                   const std::string& encoding);

// Each of `config_databases` is an environment, and a URL or the name of a database beside the
// portal's.
absl::StatusOr<std::unique_ptr<Source>> OpenDatabases(
    const std::string& portal_url, const std::vector<std::pair<Id, std::string>>& config_databases);

}  // namespace serin::cli
