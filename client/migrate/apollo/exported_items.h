// The two forms in which an export of Apollo's holds a namespace.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "common/model/format.h"
#include "serin/v1/drafts.pb.h"

namespace serin::cli {

// From Apollo 2.0 on, it is a JSON list of items, whatever its format.
absl::StatusOr<std::vector<v1::Item>> ItemsInList(const std::string& text, Format format);

// From 1.7 to 1.9, it is a file's own text, or what java.util.Properties writes.
absl::StatusOr<std::vector<v1::Item>> ItemsInText(const std::string& text, Format format);

// Tells the two apart for a properties namespace, also if the list is damaged further on. A JSON
// file's own text could be either.
bool BeginsLikeItemList(absl::string_view text);

}  // namespace serin::cli
