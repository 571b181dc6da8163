#pragma once

#include "client/migrate/import_batcher.h"
#include "client/migrate/mysql.h"
#include "common/model/resource_name.h"

// Reads the releases that Apollo serves for a namespace, from its environment's database.
namespace serin::cli {

absl::Status ReadReleases(const MySql& database, const ResourceName& ns, bool with_history,
                          const ImportBatcher& batcher, v1::ImportedNamespace::Served& served);

// Adds the branch to `served`, which has the parent's releases, unless its rules say that it has
// ended.
absl::Status ReadBranch(const MySql& database, const ResourceName& branch, v1::Draft draft,
                        const ImportBatcher& batcher, v1::ImportedNamespace::Served& served);

}  // namespace serin::cli
