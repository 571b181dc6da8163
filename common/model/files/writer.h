#pragma once

#include <string>

#include "absl/strings/string_view.h"

#include "common/model/format.h"
#include "common/model/formats/tree.h"

namespace serin {

// Writes trees as YAML or JSON, in the styles that they ask for where those can hold them. Lines
// end in LF. An `indent` is that of the entry being written, which its later lines go by.
struct TreeWriter {
  // With a last line end.
  std::string Document(const Tree& tree) const;

  // `key: value` or `- value` in YAML's block style.
  std::string BlockMember(const Tree& mapping, size_t index, const std::string& indent) const;
  std::string BlockItem(const Tree& item, const std::string& indent) const;
  // What follows a key's colon there.
  std::string AfterColon(const Tree& value, const std::string& indent) const;
  // A scalar outside brackets, without its tag.
  std::string BlockScalar(const Tree& scalar, const std::string& indent) const;

  // A value or `key: value` that may stand in brackets. With an `indent`, JSON takes several lines.
  std::string Flow(const Tree& value, const std::string* indent = nullptr) const;
  std::string FlowMember(const Tree& mapping, size_t index, const std::string* indent) const;
  std::string FlowWithoutTag(const Tree& value, const std::string* indent = nullptr) const;

  Format format = Format::kYaml;
  // One level of indentation.
  std::string step = "  ";
  // Whether text of several lines may be written after `|`, instead of in quotes.
  bool uses_block_scalars = true;
};

// Whether it is a collection that is written without brackets.
bool IsBlockCollection(const Tree& tree);

// The tag as a file spells it, such as `!!str`.
std::string TagAsWritten(absl::string_view tag);

}  // namespace serin
