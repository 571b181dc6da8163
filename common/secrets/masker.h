#pragma once

#include <cstdint>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"

namespace serin::secrets {

// Takes secrets out of free text, such as a client's reason for rejecting a release. Such text
// often quotes only part of a value, or escapes some of it, so any four bytes of one in a row are
// hidden.
class Masker {
 public:
  void Add(absl::string_view secret);
  bool empty() const { return pieces_.empty(); }

  // Each run of hidden characters becomes `***`.
  std::string Mask(absl::string_view text) const;

 private:
  // Each piece's length, and then its bytes.
  absl::flat_hash_set<uint64_t> pieces_;
};

}  // namespace serin::secrets
