#pragma once

#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "common/model/content.h"
#include "common/model/format.h"

// Lays the keys of a branch or an override over a YAML or JSON file. A file that is null is empty.
namespace serin {

// The file with only those keys' spans edited. Fails, naming a key, where that cannot be done.
absl::StatusOr<Entry> ApplyKeys(Format format, const Entry* file, const EntryRefs& keys);

// Overlay, for any format. Keys over a file give a file, and this cannot fail, since clients must
// be served: where ApplyKeys would, the file is written afresh, and one that has no keys stays.
Content Stack(Format format, const EntryRefs& lower, const EntryRefs& upper);

// `entries`, but a file in the place of keys that have none under them.
Content AsWholeFile(Format format, const EntryRefs& entries);

// The one file that `upper` over `lower` gives, or nothing if both are empty.
Content FileOver(Format format, const EntryRefs& lower, const EntryRefs& upper);

// The keys in which two versions of one layer differ, whether each is a file or keys. None if only
// such things as comments do.
std::vector<std::string> KeysThatDiffer(Format format, const EntryRefs& before,
                                        const EntryRefs& after);

// Tells which keys of one layer meet those of another. In a file, `db` meets `db.host`, and
// kContentKey meets every key.
class KeySet {
 public:
  KeySet(Format format, const std::vector<std::string>& keys);

  bool Meets(const std::string& key) const;

 private:
  Format format_;
  std::set<std::string> keys_;
};

// The keys that, laid over `from`, give what readers make of `to`. Fails, saying why, if there are
// none such. The keys `pinned` are among them even if they are the same in both.
absl::StatusOr<Content> KeysBetween(Format format, const Entry* from, const Entry& to,
                                    const std::vector<std::string>& pinned = {});

// A file, or a key's excerpt, without the keys that have secrets. Unset if that leaves nothing.
std::optional<Entry> WithoutSecretKeys(Format format, const Entry& entry);

}  // namespace serin
