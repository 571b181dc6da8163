#pragma once

#include <cstddef>
#include <string>

#include "absl/strings/string_view.h"

#include "common/model/formats/properties.h"

// The lines of a .properties file that Java skips: how they are told apart, kept and written back.
namespace serin {

// `text` without the spaces, tabs and form feeds at its start.
absl::string_view SkipBlanks(absl::string_view text);

bool IsCommentOrBlank(absl::string_view line);

// Collects the lines above a key and divides them into its preamble and its comment.
class CommentBlock {
 public:
  void AddLine(absl::string_view line);
  void Append(const CommentBlock& below);

  // The bytes of preamble and comment together.
  size_t size() const;

  void MoveInto(Property& property) &&;
  // For lines with no key below them.
  std::string AsTrailer() &&;

 private:
  void MoveRunToPreamble();

  std::string preamble_;
  // The text of the latest unbroken run of `# text` and `#` lines, each ending in "\n".
  std::string run_;
};

// Both append only lines that Java skips.
void WriteComment(absl::string_view comment, std::string& out);
void WritePreamble(absl::string_view preamble, std::string& out);

}  // namespace serin
