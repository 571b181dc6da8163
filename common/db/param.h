#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"

namespace serin::db {

// Marks a string as bytea.
struct Bytes {
  absl::string_view data;
};

// A statement's parameter, in PostgreSQL's text form. Converts implicitly so that a call reads
// `tx.Query("... $1 ... $2", {id, name})`.
class Param {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  Param(absl::string_view text) : text_(std::string(text)) {}
  Param(const std::string& text) : text_(text) {}
  Param(const char* text) : text_(text) {}
  // A bool becomes 1 or 0, which PostgreSQL takes.
  Param(std::integral auto number) : text_(std::to_string(number)) {}
  Param(Bytes bytes);
  Param(absl::Time time);

  // Unset is NULL.
  template <typename T>
  Param(const std::optional<T>& value) : text_(value ? Param(*value).text_ : std::nullopt) {}

  // An array, for `= ANY($1)` and `unnest($1::text[])`. PostgreSQL plans a statement anew each time
  // if that looks cheaper for a short one; `(SELECT $1::text[])` hides its length.
  template <typename T>
  Param(const std::vector<T>& values) : elements_(values.size()) {
    std::string array = "{";
    for (const T& value : values) {
      if constexpr (std::same_as<T, int64_t>) {
        absl::StrAppend(&array, array.size() > 1 ? "," : "", value);
      } else {
        Param(value).AppendAsElement(array);
      }
    }
    array += '}';
    text_ = std::move(array);
  }
  // NOLINTEND(google-explicit-constructor)

  const std::optional<std::string>& text() const { return text_; }
  // 0 for anything but an array.
  size_t elements() const { return elements_; }

 private:
  void AppendAsElement(std::string& array) const;

  std::optional<std::string> text_;
  size_t elements_ = 0;
};

}  // namespace serin::db
