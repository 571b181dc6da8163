#include "common/db/rows.h"

#include <charconv>

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"

namespace serin::db {

std::optional<absl::string_view> Row::Field(const char* column) const {
  return result_->Field(index_, column);
}

size_t Row::bytes() const { return result_->BytesOf(index_); }

int64_t Row::Int(const char* column) const {
  int64_t number = 0;
  return absl::SimpleAtoi(Field(column).value_or(""), &number) ? number : 0;
}

std::vector<int64_t> Row::Ints(const char* column) const {
  std::vector<int64_t> numbers;
  const absl::string_view array = Field(column).value_or("");
  // Each follows a brace or a comma.
  for (const char* next = array.begin(); next < array.end();) {
    int64_t number = 0;
    const auto [end, error] = std::from_chars(next + 1, array.end(), number);
    if (error != std::errc()) break;
    numbers.push_back(number);
    next = end;
  }
  return numbers;
}

std::string Row::Bytes(const char* column) const {
  return absl::HexStringToBytes(absl::StripPrefix(Field(column).value_or(""), "\\x"));
}

absl::Time Row::Time(const char* column) const {
  absl::Time time;
  absl::ParseTime("%Y-%m-%d %H:%M:%E*S%Ez", Field(column).value_or(""), &time, /*err=*/nullptr);
  return time;
}

}  // namespace serin::db
