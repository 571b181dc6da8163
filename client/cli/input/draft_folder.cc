#include "client/cli/input/draft_folder.h"

#include <map>

#include "absl/strings/match.h"

#include "client/cli/input/target.h"
#include "common/base/error.h"
#include "common/base/files.h"
#include "common/base/macros.h"
#include "common/model/format.h"

namespace serin::cli {
namespace {

constexpr const char* kPropertiesSuffix = ".properties";
// The depth of a namespace's file, where an app's folder has depth 0.
constexpr int kDraftDepth = 3;

absl::StatusOr<ResourceName> NamespaceOfFile(const std::filesystem::path& folder,
                                             const std::filesystem::path& file, int depth) {
  if (depth != kDraftDepth || absl::StrContains(file.lexically_relative(folder).native(), '@')) {
    return Error(reasons::kInvalidName,
                 "it must be at APP/ENV/CLUSTER/NAMESPACE in the folder, where the usual cluster "
                 "is `default`");
  }
  // Otherwise a link in a repository could make a draft of any file on the machine that applies it.
  std::error_code error;
  const std::filesystem::path real = std::filesystem::relative(file, folder, error);
  if (error || real.empty() || *real.begin() == "..")
    return Error(reasons::kInvalidField, "it is a link that leads out of the folder");
  return ParseTarget(file.lexically_relative(folder).native());
}

}  // namespace

std::filesystem::path FileOfDraft(const std::filesystem::path& folder, const ResourceName& ns) {
  const bool has_suffix = FormatOf(ns.ns.str()) != Format::kProperties;
  return folder / ns.app.str() / ns.env.str() / ns.cluster.str() /
         (ns.ns.str() + (has_suffix ? "" : kPropertiesSuffix));
}

absl::StatusOr<DraftFolder> DraftFolder::Scan(const std::filesystem::path& folder) {
  DraftFolder found;
  std::map<std::string, DraftFile> by_key;
  std::error_code error;
  std::filesystem::recursive_directory_iterator entry(folder, error);
  for (; !error && entry != end(entry); entry.increment(error)) {
    const std::filesystem::path& path = entry->path();
    const std::string name = path.filename();
    const bool is_hidden = name.front() == '.';
    if (is_hidden) entry.disable_recursion_pending();
    std::error_code dangling;
    if (is_hidden || (entry->is_directory(dangling) ? !entry->is_symlink() : entry.depth() == 0))
      continue;
    if (FormatOf(name) == Format::kProperties &&
        !absl::EndsWithIgnoreCase(name, kPropertiesSuffix)) {
      found.others.push_back(path);
      continue;
    }
    const absl::StatusOr<ResourceName> ns = NamespaceOfFile(folder, path, entry.depth());
    RETURN_IF_ERROR(Prefixed(files::QuotePath(path), ns.status()));
    const auto [first, is_first] = by_key.try_emplace(ns->key(), DraftFile{path, *ns});
    if (!is_first) {
      return Error(reasons::kInvalidName, files::QuotePath(path), " and ",
                   files::QuotePath(first->second.path), " are for the same namespace");
    }
  }
  if (error) return files::FileError(error.value(), "read", folder);
  for (auto& [key, file] : by_key) found.files.push_back(std::move(file));
  return found;
}

}  // namespace serin::cli
