#pragma once

#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

#include "common/model/content.h"
#include "common/model/files/outline.h"
#include "common/model/format.h"

// Which values are secret, and what people see in their place. A YAML or JSON text with a secret
// key is stored encrypted as a whole, and shown with that key's span masked.
namespace serin {

inline constexpr const char* kHiddenValue = "<secret hidden>";

// The keys that are marked as secret in a namespace. A mark holds in every profile's section. In a
// file it also holds for all below its path, and in every item of a list, whatever index it names.
class SecretMarks {
 public:
  SecretMarks(Format format, const std::vector<std::string>& marks);

  Format format() const { return format_; }
  bool empty() const { return marks_.empty(); }
  bool hides_the_file() const {
    return format_ != Format::kProperties && marks_.contains(kContentKey);
  }
  bool Covers(absl::string_view key) const { return hides_the_file() || !Over(key).empty(); }
  // The marks on the key and on what it is in, as they were given.
  std::vector<std::string> Over(absl::string_view key) const;

 private:
  Format format_;
  // By what they match.
  absl::flat_hash_map<std::string, std::vector<std::string>> marks_;
};

using StampMaker =
    absl::FunctionRef<std::string(const std::string& path, const std::string& value)>;

// Makes `entry` as secret as `marks` say, and stamps those of its secrets that have no stamp. A
// path that is secret stays so. If a file's secrets cannot be masked by themselves, as when an
// alias shares one with another key, all of it becomes secret, and the error says why.
absl::Status Conceal(const SecretMarks& marks, Entry& entry, StampMaker new_stamp);

// Whether `entry` has a value that `marks` cover, and that is `secret` or else plain.
bool HasMarkedValue(const SecretMarks& marks, const Entry& entry, bool secret);

// The texts that are secret in `entry`.
std::vector<std::string> SecretsIn(Format format, const Entry& entry);

// The value with kHiddenValue in the place of each secret.
std::string Masked(Format format, const Entry& entry);

// Puts each secret of `before` back where the YAML or JSON text `after` has kHiddenValue for it, as
// an export has. `before` may be null.
absl::Status KeepHiddenPaths(Format format, const Entry* before, Entry& after);

// Those of `paths` that have one value between them, through an alias. An edit of one by key would
// succeed only if it wrote the same value, so every such edit is refused.
SecretPaths SharedSecrets(const Outline& outline, const SecretPaths& paths);
absl::Status CheckKeepsSharedSecrets(const SecretPaths& shared, const SecretPaths& after);

// Notes that the secrets at or below `path` have been written.
void DropStamps(absl::string_view path, SecretPaths& paths);
SecretPaths SecretsWithin(absl::string_view path, const SecretPaths& paths);
// Drops the paths that the text does not have, and sets `secret` by those that are left.
void PruneSecretPaths(Format format, Entry& entry);

}  // namespace serin
