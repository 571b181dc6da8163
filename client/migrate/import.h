#pragma once

#include <functional>
#include <string>
#include <vector>

#include "client/cli/framework/invocation.h"
#include "client/migrate/import_batcher.h"

namespace serin::cli {

// Reads another system's data, once for the plan and once to import it.
struct Migration {
  using Reader = std::function<absl::Status(ImportBatcher&)>;

  // What belongs to no app, before and after the apps. Either may be null.
  Reader read_first;
  Reader read_last;
  std::vector<Id> apps;
  std::function<absl::Status(const Id& app, ImportBatcher&)> read_app;
  // If it is known, progress goes by namespaces, since one app may have nearly all of them.
  size_t namespace_count = 0;
  // What the plan says of the apps that it opens: "enforce no access key in Apollo".
  std::string why_open;
};

// First makes a dry run of all of it, and shows the plan. Only if nothing is wrong, and unless
// `options` say `validate_only`, does it import each app in a transaction of its own.
absl::Status Migrate(const Migration& migration, const v1::ImportDataRequest& options,
                     Invocation& run);

// Whether it is about the data, so that the rest is still worth checking.
bool IsFaultInData(const absl::Status& status);
// The error that follows a list of such faults.
absl::Status FaultsWereNamed(bool one_is_drastic = false);

// "Checking: 35% of 40 apps", in steps of 5%.
std::string ProgressLine(absl::string_view verb, size_t done, size_t all, absl::string_view noun);

}  // namespace serin::cli
