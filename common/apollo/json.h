#pragma once

#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "nlohmann/json.hpp"

namespace serin::apollo {

// An error never quotes `text`. The result may nest deeply, so it must not be copied or written
// out.
absl::StatusOr<nlohmann::json> ParseJson(absl::string_view text);

// The keys and values of a release's `Configurations`, in their order.
absl::StatusOr<std::vector<std::pair<std::string, std::string>>> ParseConfigurations(
    absl::string_view text);

// Reads an object as leniently as Apollo does: null is the same as missing, and a number or a
// boolean may stand for text, or text for them. The first error is kept for `status`.
class ObjectReader {
 public:
  // `object` must outlive it.
  explicit ObjectReader(const nlohmann::json& object);

  bool Has(const char* name) const { return !Get(name).is_null(); }
  const nlohmann::json& Get(const char* name) const;
  std::string Text(const char* name);
  // A field's text, which must not be blank.
  std::string Required(const char* name);
  std::vector<std::string> Texts(const char* name);
  bool Flag(const char* name, bool fallback = false);
  int Number(const char* name);

  const absl::Status& status() const { return status_; }

 private:
  std::string TextOf(const nlohmann::json& value, const char* name);
  void Refuse(const char* name, absl::string_view rule);

  const nlohmann::json* object_;
  absl::Status status_;
};

}  // namespace serin::apollo
