#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"

#include "common/model/formats/tree.h"
#include "common/model/placeholders.h"

namespace serin::admin {

// Stands for a placeholder's value while a pipeline is saved, and the value is not known yet.
inline constexpr absl::string_view kUnknownValue{"\0", 1};

// Reads one mapping of a pipeline, and puts the placeholders' values into its scalars.
//
// A field that is absent, is bad, or depends on an unknown value reads as `otherwise`, so a reader
// needs no checks along the way: Finish reports the first mistake, and any field never asked for.
class FieldReader {
 public:
  // `placeholders` is null where text is to be taken as it is. Both must outlive this.
  // `bytes_read` is how much of the pipeline's limit the mappings before this one have used.
  FieldReader(const Tree& mapping, const Placeholders* placeholders, size_t bytes_read = 0);

  bool Has(absl::string_view name);
  // False for an empty list too.
  bool HasAny(absl::string_view name);
  void Require(absl::string_view name);

  std::string Text(absl::string_view name, absl::string_view otherwise = "");
  // Limited only by the pipeline's size, where Text has the limit of a description.
  std::string LongText(absl::string_view name) { return Scalar(name).value_or(""); }
  // The index of the field's value in `choices`, or 0 if it is absent.
  size_t Choice(absl::string_view name, const std::vector<absl::string_view>& choices);
  // A list, or a single text.
  std::vector<std::string> Texts(absl::string_view name);
  bool Flag(absl::string_view name, bool otherwise = false);
  double Number(absl::string_view name, double otherwise, double least, double most);
  int Count(absl::string_view name, int otherwise);
  // "90s", "5m", "3d", or a number of seconds.
  absl::Duration Time(absl::string_view name, absl::Duration otherwise);
  // Any value, as JSON. What a placeholder puts in is always part of a string.
  std::optional<std::string> Json(absl::string_view name);
  // The items of a list, untouched.
  std::vector<Tree::Ref> Items(absl::string_view name);

  // Notes a mistake, such as "percent must be above 0".
  void Refuse(absl::string_view why);
  // Notes the message of `status` as a mistake, unless it is OK.
  void Check(const absl::Status& status);
  absl::Status Finish() const;
  size_t bytes_read() const { return bytes_read_; }

 private:
  // Aliases and placeholders let a short text stand for a huge one. False once that is too much.
  bool Spend(size_t bytes);
  const Tree* Find(absl::string_view name);
  std::optional<std::string> ScalarOf(absl::string_view name, const Tree* tree);
  std::optional<std::string> Scalar(absl::string_view name) { return ScalarOf(name, Find(name)); }
  void AppendJson(absl::string_view name, const Tree& tree, std::string& json);

  const Tree& mapping_;
  const Placeholders* placeholders_;
  size_t bytes_read_;
  std::set<std::string> asked_for_;
  std::string mistake_;
};

}  // namespace serin::admin
