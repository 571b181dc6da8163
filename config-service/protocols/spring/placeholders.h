#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "config-service/protocols/spring/documents.h"

namespace serin::config::spring {

// Spring's `${key}` and `${key:default}`, which may be nested. One whose key is unknown stays as it
// is, and `\${` stands for `${`.
class PlaceholderResolver {
 public:
  // `settings` must outlive it. `file_bytes` is the size of any other text that it will resolve.
  explicit PlaceholderResolver(const std::vector<Setting>& settings, size_t file_bytes = 0);

  // Fails for a key that refers to itself, and once all calls together have cost too much for the
  // size of the input. An error quotes no value.
  absl::StatusOr<std::string> Resolve(absl::string_view text) { return Expand(text, 0); }

 private:
  struct Value {
    absl::string_view written;
    bool is_begun = false;
    std::optional<std::string> resolved;
  };

  absl::StatusOr<std::string> Expand(absl::string_view text, size_t depth);
  // `inside` is what stands between a placeholder's braces.
  absl::StatusOr<std::string> Replacement(absl::string_view inside, size_t depth);
  // Counts bytes that are read or written on a placeholder's behalf.
  absl::Status Spend(size_t bytes);

  absl::flat_hash_map<absl::string_view, Value> values_;
  size_t bytes_ = 0;
  size_t most_bytes_ = 0;
};

}  // namespace serin::config::spring
