#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "config-service/core/delivery/views.h"

// A namespace as Spring Boot's loaders read a file. Flatten differs from them: it keeps a scalar's
// spelling, merges a file's documents, and has no brackets around keys.
namespace serin::config::spring {

// A key, such as `db.hosts[0]`, and its value.
struct Setting {
  std::string key;
  std::string value;
  // Otherwise the value is a number or a boolean, as JSON writes it.
  bool is_text = true;
  // Where `key` has a `[` that YAML shows to open a map's key, as in `codes[404]`, and no index.
  std::vector<size_t> map_keys;
};

// One of the parts that `---` or `#---` divides a file into. Each key is in it once.
struct Document {
  // For a profile's section. The keys that state it are not among the settings.
  std::string condition;
  std::vector<Setting> settings;
};

using Documents = std::vector<Document>;

// The text of a view of a file.
absl::string_view TextOf(const View& view);

// Those of a view of properties or YAML that are not empty, in their order. For View::Encoded.
absl::StatusOr<Documents> DocumentsOf(const View& view);

}  // namespace serin::config::spring
