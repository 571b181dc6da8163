#pragma once

#include <string>

#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"

namespace serin::apollo {

// Apollo's releases have a title and a comment. In Serin's message, a blank line parts them.
struct ReleaseMessage {
  static ReleaseMessage Split(const std::string& message) {
    std::pair<std::string, std::string> parts = absl::StrSplit(message, absl::MaxSplits("\n\n", 1));
    return {std::move(parts.first), std::move(parts.second)};
  }

  std::string Joined() const {
    return absl::StrReplaceAll(title, {{"\n", " "}}) + (comment.empty() ? "" : "\n\n" + comment);
  }

  std::string title;
  std::string comment;
};

}  // namespace serin::apollo
