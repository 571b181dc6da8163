#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "common/model/content.h"
#include "common/model/format.h"
#include "common/model/formats/tree.h"

namespace serin {

// How a file's own top-level key `content` is spelled, since kContentKey is the whole file.
inline constexpr absl::string_view kOwnContentKey = "[content]";

// A YAML or JSON text that has been read. Its **keys** are what changes and merges as one value:
// each scalar in a mapping, each list and each empty mapping. Their names are paths such as
// `db.hosts`, or `%prod.db.hosts` in a profile's section. A path such as `db.hosts[0].port` leads
// into a key.
class Outline {
 public:
  using Ref = std::shared_ptr<const Outline>;

  struct Scalar {
    const std::string& path;
    // The start of `path` that is its key's name.
    absl::string_view key;
    const Tree& tree;
    // The lists that it is in, from the outermost, each with the index of its item.
    const std::vector<std::pair<const Tree*, size_t>>& lists;
  };

  // Fails where Serin's SDK could not read the text. One write reads the same text at many points,
  // so the last few large ones are remembered.
  static absl::StatusOr<Ref> Of(Format format, absl::string_view text);

  // In the order of the text, with aliases put in.
  void VisitScalars(absl::FunctionRef<void(const Scalar&)> visit) const;

  Format format = Format::kYaml;
  std::string text;
  std::vector<std::string> warnings;
  // Those that are not null, and the profile condition of each.
  std::vector<Tree::Ref> documents;
  std::vector<std::string> conditions;
  // Whether every document is a mapping, and they are few. Otherwise it is merged by line.
  bool has_keys = true;
  // Each name once, with its last value. Values are for comparing, and ShownValue gives their text.
  Content keys;
};

// A scalar's text, or a list on one line.
std::string ShownValue(const Tree& value, Format format);
absl::string_view ShownValue(const Entry& key);

// Whether the value of one of `keys` is text.
bool IsText(const Entry& key);

// Whether `path` is `outer`, or leads into it.
bool IsWithin(absl::string_view path, absl::string_view outer);

// Whether every reader makes the same of both, but for the order of a mapping's keys.
bool SameTree(const Tree& a, const Tree& b, Format format);
// The same for the documents that are not empty.
bool SameDocuments(std::vector<Tree::Ref> a, std::vector<Tree::Ref> b, Format format);

}  // namespace serin
