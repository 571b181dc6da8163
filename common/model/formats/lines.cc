#include "common/model/formats/lines.h"

#include <algorithm>

#include "absl/strings/match.h"

namespace serin {

bool Lines::Next() {
  if (rest_.empty()) return false;
  const auto* end = std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; });
  text_ = rest_.substr(0, end - rest_.begin());
  rest_.remove_prefix(text_.size());
  ending_ = rest_.substr(0, absl::StartsWith(rest_, "\r\n") ? 2 : 1);
  rest_.remove_prefix(ending_.size());
  ++number_;
  return true;
}

}  // namespace serin
