#include "common/db/param.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"

namespace serin::db {

Param::Param(Bytes bytes) : text_(absl::StrCat("\\x", absl::BytesToHexString(bytes.data))) {}

Param::Param(absl::Time time)
    : text_(absl::FormatTime("%E4Y-%m-%d %H:%M:%E6S+00", time, absl::UTCTimeZone())) {
  if (time == absl::InfiniteFuture()) text_ = "infinity";
  if (time == absl::InfinitePast()) text_ = "-infinity";
}

void Param::AppendAsElement(std::string& array) const {
  if (array.size() > 1) array += ',';
  if (!text_) {
    array += "NULL";
    return;
  }
  array += '"';
  for (const char c : *text_) {
    if (c == '"' || c == '\\') array += '\\';
    array += c;
  }
  array += '"';
}

}  // namespace serin::db
