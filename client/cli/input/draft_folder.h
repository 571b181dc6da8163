#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "common/model/resource_name.h"

// A folder of drafts: APP/ENV/CLUSTER/NAMESPACE, with `.properties` after a name that has no
// format.
namespace serin::cli {

std::filesystem::path FileOfDraft(const std::filesystem::path& folder, const ResourceName& ns);

struct DraftFile {
  std::filesystem::path path;
  ResourceName ns;
};

struct DraftFolder {
  // Passes over hidden files and folders, and over all files at the top.
  static absl::StatusOr<DraftFolder> Scan(const std::filesystem::path& folder);

  // Sorted by their namespaces' names.
  std::vector<DraftFile> files;
  // Files whose extension is of no format that Serin has.
  std::vector<std::string> others;
};

}  // namespace serin::cli
