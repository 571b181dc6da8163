#include "common/model/formats/document.h"

#include "absl/strings/ascii.h"
#include "nlohmann/json.hpp"

#include "common/base/byte_order_mark.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/to_vector.h"
#include "common/model/formats/syntax.h"

namespace serin {
namespace {

absl::StatusOr<std::vector<Tree::Ref>> ReadDocuments(Format format, absl::string_view text) {
  ASSIGN_OR_RETURN(const std::vector<std::string> warnings, CheckSyntax(format, text));
  if (!warnings.empty()) return Error(reasons::kSyntaxError, warnings.front());
  ASSIGN_OR_RETURN(std::vector<Tree::Ref> documents, ReadTrees(format, text));
  // What a stray `---` leaves.
  std::erase_if(documents, [](const Tree::Ref& document) { return document->is_null(); });
  return documents;
}

// Stops adding once `bytes_left` is below 0.
nlohmann::json TreeAsJson(const Tree& tree, PlainValueOf plain_value, int64_t& bytes_left) {
  using nlohmann::json;
  bytes_left -= std::ssize(tree.scalar) + 1;
  if (bytes_left < 0) return nullptr;
  if (tree.kind == Tree::Kind::kScalar)
    return tree.plain ? plain_value(tree.scalar) : json(tree.scalar);
  json value = tree.kind == Tree::Kind::kList ? json::array() : json::object();
  for (const auto& item : tree.items) value.push_back(TreeAsJson(*item, plain_value, bytes_left));
  for (const auto& [key, member] : tree.members) {
    bytes_left -= std::ssize(key);
    value[key] = TreeAsJson(*member, plain_value, bytes_left);
  }
  return value;
}

}  // namespace

absl::StatusOr<std::vector<Tree::Ref>> ReadTrees(Format format, absl::string_view text) {
  const size_t start = text.size() - WithoutByteOrderMark(text).size();
  if (absl::StripAsciiWhitespace(text.substr(start)).empty()) return std::vector<Tree::Ref>();
  ASSIGN_OR_RETURN(const Tree::Ref all, format == Format::kYaml ? ReadYamlTrees(text, start)
                                                                : ReadJsonTrees(text, start));
  return all->items;
}

absl::StatusOr<std::vector<nlohmann::json>> ReadAsJson(Format format, absl::string_view text,
                                                       PlainValueOf plain_value,
                                                       size_t most_bytes) {
  ASSIGN_OR_RETURN(const std::vector<Tree::Ref> documents, ReadDocuments(format, text));
  auto bytes_left = static_cast<int64_t>(most_bytes);
  auto values = ToVector(
      documents, [&](const Tree::Ref& tree) { return TreeAsJson(*tree, plain_value, bytes_left); });
  if (bytes_left >= 0) return values;
  return Error(reasons::kLimitExceeded, "with its aliases put in, the text is longer than ",
               most_bytes, " bytes");
}

absl::StatusOr<Tree::Ref> ReadDocument(Format format, absl::string_view text) {
  ASSIGN_OR_RETURN(const std::vector<Tree::Ref> documents, ReadDocuments(format, text));
  if (documents.size() == 1) return documents.front();
  return Error(reasons::kSyntaxError, "expected one ", FormatName(format), " document, but found ",
               documents.size());
}

}  // namespace serin
