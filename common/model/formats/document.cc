#include "common/model/formats/document.h"

#include <string>
#include <vector>

#include "absl/strings/ascii.h"

#include "common/base/byte_order_mark.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/formats/syntax.h"

namespace serin {

absl::StatusOr<std::vector<Tree::Ref>> ReadTrees(Format format, absl::string_view text) {
  text = WithoutByteOrderMark(text);
  if (absl::StripAsciiWhitespace(text).empty()) return std::vector<Tree::Ref>();
  ASSIGN_OR_RETURN(const Tree::Ref all,
                   format == Format::kYaml ? ReadYamlTrees(text) : ReadJsonTrees(text));
  return all->items;
}

absl::StatusOr<std::vector<Tree::Ref>> ReadDocuments(Format format, absl::string_view text) {
  ASSIGN_OR_RETURN(const std::vector<std::string> warnings, CheckSyntax(format, text));
  if (!warnings.empty()) return Error(reasons::kSyntaxError, warnings.front());
  ASSIGN_OR_RETURN(std::vector<Tree::Ref> documents, ReadTrees(format, text));
  // What a stray `---` leaves.
  std::erase_if(documents, [](const Tree::Ref& document) { return document->is_null(); });
  return documents;
}

absl::StatusOr<Tree::Ref> ReadDocument(Format format, absl::string_view text) {
  ASSIGN_OR_RETURN(const std::vector<Tree::Ref> documents, ReadDocuments(format, text));
  if (documents.size() == 1) return documents.front();
  return Error(reasons::kSyntaxError, "expected one ", FormatName(format), " document, but found ",
               documents.size());
}

}  // namespace serin
