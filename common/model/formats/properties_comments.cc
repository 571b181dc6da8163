#include "common/model/formats/properties_comments.h"

#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"

#include "common/model/formats/lines.h"

namespace serin {
namespace {

constexpr absl::string_view kCommentMarker = "# ";
constexpr absl::string_view kEmptyCommentLine = "#";

// As a comment, a lone "#" would be the empty string, which means no comment at all.
bool IsLoneMarker(absl::string_view run) { return run == "\n"; }

void WriteSkippedLine(absl::string_view marker, absl::string_view text, std::string& out) {
  constexpr absl::string_view kNul("\0", 1);
  absl::StrAppend(&out, marker, absl::StrReplaceAll(text, {{kNul, "\\u0000"}}), "\n");
}

void WriteMarkedLines(absl::string_view text, std::string& out) {
  for (Lines lines(text); lines.Next();) {
    WriteSkippedLine(lines.text().empty() ? kEmptyCommentLine : kCommentMarker, lines.text(), out);
  }
}

}  // namespace

absl::string_view SkipBlanks(absl::string_view text) {
  while (!text.empty() && (text[0] == ' ' || text[0] == '\t' || text[0] == '\f')) {
    text.remove_prefix(1);
  }
  return text;
}

bool IsCommentOrBlank(absl::string_view line) {
  line = SkipBlanks(line);
  return line.empty() || line[0] == '#' || line[0] == '!';
}

void CommentBlock::AddLine(absl::string_view line) {
  if (line == kEmptyCommentLine) {
    run_ += '\n';
  } else if (absl::StartsWith(line, kCommentMarker) && line != kCommentMarker) {
    absl::StrAppend(&run_, line.substr(kCommentMarker.size()), "\n");
  } else {
    MoveRunToPreamble();
    absl::StrAppend(&preamble_, line, "\n");
  }
}

void CommentBlock::Append(const CommentBlock& below) {
  if (!below.preamble_.empty()) MoveRunToPreamble();
  preamble_ += below.preamble_;
  run_ += below.run_;
}

size_t CommentBlock::size() const {
  if (IsLoneMarker(run_)) return preamble_.size() + kEmptyCommentLine.size() + 1;
  return preamble_.size() + absl::StripSuffix(run_, "\n").size();
}

void CommentBlock::MoveInto(Property& property) && {
  if (IsLoneMarker(run_)) MoveRunToPreamble();
  property.comment = std::string(absl::StripSuffix(run_, "\n"));
  property.preamble = std::move(preamble_);
}

std::string CommentBlock::AsTrailer() && {
  MoveRunToPreamble();
  return std::move(preamble_);
}

void CommentBlock::MoveRunToPreamble() {
  WriteMarkedLines(run_, preamble_);
  run_.clear();
}

void WriteComment(absl::string_view comment, std::string& out) {
  if (!comment.empty()) WriteMarkedLines(absl::StrCat(comment, "\n"), out);
}

void WritePreamble(absl::string_view preamble, std::string& out) {
  for (Lines lines(preamble); lines.Next();) {
    WriteSkippedLine(IsCommentOrBlank(lines.text()) ? "" : kCommentMarker, lines.text(), out);
  }
}

}  // namespace serin
