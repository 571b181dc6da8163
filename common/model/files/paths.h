#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "common/model/format.h"
#include "common/model/formats/tree.h"

// Paths and values as users type them.
namespace serin {

// Consumes `[3]` from the start of `path`, if that is there.
std::optional<size_t> ConsumeIndex(absl::string_view& path);

// A step of a path that is not in the file yet: a member's name, or with none an item's index.
struct NewStep {
  std::optional<std::string> name;
  size_t index = 0;
};

// Divides `rest`, which starts with a dot or an index, at its dots. A name that has dots of its own
// is in double quotes, or in Spring's square brackets, which stay part of it.
absl::StatusOr<std::vector<NewStep>> SplitPath(absl::string_view rest);

// The one spelling of a path, which is how the SDK has it: without those quotes.
std::string WithoutQuotedSteps(absl::string_view path);

// What `text` means as the new value in the place of `old`, which may be null. It keeps the old
// value's quotes, tag and type, and otherwise gets quotes only if readers would not give it back.
// Where there is no value yet, a JSON list or object is one.
absl::StatusOr<Tree::Ref> TypedValue(Format format, const std::string& text, const Tree* old);

// The same for what is meant as text, whatever it spells.
Tree::Ref TextValue(Format format, const std::string& text, const Tree* old);

}  // namespace serin
