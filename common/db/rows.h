#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"

namespace serin::db {

class Result;

// One row of a result, read by column name. NULL reads as zero, false or empty.
class Row {
 public:
  Row(std::shared_ptr<const Result> result, size_t index)
      : result_(std::move(result)), index_(index) {}

  bool IsNull(const char* column) const { return !Field(column).has_value(); }
  int64_t Int(const char* column) const;
  // For an array column that has no NULL.
  std::vector<int64_t> Ints(const char* column) const;
  bool Bool(const char* column) const { return Field(column) == "t"; }
  std::string Text(const char* column) const { return std::string(Field(column).value_or("")); }
  std::string Bytes(const char* column) const;
  absl::Time Time(const char* column) const;
  // For a column that holds a serialized protobuf message. DATA_LOSS if it does not parse.
  template <typename Message>
  absl::StatusOr<Message> Parse(const char* column) const {
    Message message;
    if (message.ParseFromString(Bytes(column))) return message;
    return absl::DataLossError(absl::StrCat("a stored ", message.GetTypeName(), " is damaged"));
  }
  // The size of all its fields, as PostgreSQL sent them.
  size_t bytes() const;

 private:
  std::optional<absl::string_view> Field(const char* column) const;

  std::shared_ptr<const Result> result_;
  size_t index_;
};

using Rows = std::vector<Row>;

// What a statement returned, as the client library holds it.
class Result {
 public:
  virtual ~Result() = default;
  virtual std::optional<absl::string_view> Field(size_t row, const char* column) const = 0;
  virtual size_t BytesOf(size_t row) const = 0;
};

}  // namespace serin::db
