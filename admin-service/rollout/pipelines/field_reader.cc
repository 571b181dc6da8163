#include "admin-service/rollout/pipelines/field_reader.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "nlohmann/json.hpp"

#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/model/duration.h"
#include "common/model/limits.h"

namespace serin::admin {
namespace {

std::string JsonString(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

bool IsJsonLiteral(const std::string& text) {
  if (text == "true" || text == "false") return true;
  return (absl::ascii_isdigit(text.front()) || text.front() == '-') && nlohmann::json::accept(text);
}

}  // namespace

FieldReader::FieldReader(const Tree& mapping, const Placeholders* placeholders, size_t bytes_read)
    : mapping_(mapping), placeholders_(placeholders), bytes_read_(bytes_read) {
  if (mapping.kind != Tree::Kind::kMapping) Refuse("expected a mapping of fields");
}

void FieldReader::Refuse(absl::string_view why) {
  if (mistake_.empty()) mistake_ = std::string(why);
}

void FieldReader::Check(const absl::Status& status) {
  if (!status.ok()) Refuse(status.message());
}

absl::Status FieldReader::Finish() const {
  // A misspelled field explains more than the complaint that the right one is missing.
  for (const auto& [name, value] : mapping_.members) {
    if (asked_for_.contains(name)) continue;
    if (name == "url") {
      return Error(reasons::kInvalidPipeline,
                   "a pipeline cannot give a url; name an endpoint that an administrator created");
    }
    return Error(reasons::kInvalidPipeline, "there is no field ", Quote(name), ", only ",
                 absl::StrJoin(asked_for_, ", "));
  }
  return mistake_.empty() ? absl::OkStatus() : Error(reasons::kInvalidPipeline, mistake_);
}

const Tree* FieldReader::Find(absl::string_view name) {
  asked_for_.emplace(name);
  for (const auto& [key, value] : mapping_.members) {
    if (key == name) return value->is_null() ? nullptr : value.get();
  }
  return nullptr;
}

bool FieldReader::Spend(size_t bytes) {
  bytes_read_ += bytes;
  if (bytes_read_ <= limits::kPipelineValueBytes) return true;
  Refuse(absl::StrCat("with aliases and parameters put in, the pipeline is longer than ",
                      limits::kPipelineValueBytes, " bytes"));
  return false;
}

std::optional<std::string> FieldReader::ScalarOf(absl::string_view name, const Tree* tree) {
  if (tree == nullptr || !Spend(1)) return std::nullopt;
  if (tree->kind != Tree::Kind::kScalar) {
    Refuse(absl::StrCat(name, " must be a single value, such as a text or a number"));
    return std::nullopt;
  }
  absl::StatusOr<std::string> text = tree->scalar;
  if (absl::StrContains(tree->scalar, kUnknownValue)) {
    text = Error(reasons::kInvalidText, "there is a NUL character in it");
  } else if (placeholders_ != nullptr) {
    text = Substitute(tree->scalar, *placeholders_, limits::kPipelineBytes);
  }
  if (!text.ok()) Refuse(absl::StrCat(name, ": ", text.status().message()));
  // A bad value may have taken as much work as the longest good one.
  const bool fits =
      Spend(text.ok() ? std::max(text->size(), tree->scalar.size()) : limits::kPipelineBytes);
  if (!fits || !text.ok() || absl::StrContains(*text, kUnknownValue)) return std::nullopt;
  return *std::move(text);
}

bool FieldReader::Has(absl::string_view name) { return Find(name) != nullptr; }

bool FieldReader::HasAny(absl::string_view name) {
  const Tree* tree = Find(name);
  return tree != nullptr && (tree->kind != Tree::Kind::kList || !tree->items.empty());
}

void FieldReader::Require(absl::string_view name) {
  if (!Has(name)) Refuse(absl::StrCat(name, " is missing"));
}

std::string FieldReader::Text(absl::string_view name, absl::string_view otherwise) {
  std::string text = Scalar(name).value_or(std::string(otherwise));
  const absl::Status fits = limits::CheckLength(name, text, limits::kDescriptionBytes);
  if (fits.ok()) return text;
  Refuse(fits.message());
  return std::string(otherwise);
}

size_t FieldReader::Choice(absl::string_view name, const std::vector<absl::string_view>& choices) {
  const std::string text = Text(name, choices.front());
  const auto chosen = std::ranges::find(choices, text);
  if (chosen != choices.end()) return chosen - choices.begin();
  Refuse(absl::StrCat(name, " is ", Quote(text), ", but must be one of ",
                      absl::StrJoin(choices, ", ")));
  return 0;
}

std::vector<std::string> FieldReader::Texts(absl::string_view name) {
  std::vector<std::string> texts;
  const auto add = [&](const Tree* item) {
    if (std::optional<std::string> text = ScalarOf(name, item)) texts.push_back(*std::move(text));
  };
  const Tree* tree = Find(name);
  if (tree == nullptr || tree->kind != Tree::Kind::kList) {
    add(tree);
  } else {
    for (const Tree::Ref& item : tree->items) add(item.get());
  }
  return texts;
}

bool FieldReader::Flag(absl::string_view name, bool otherwise) {
  const std::optional<std::string> text = Scalar(name);
  if (text && !absl::SimpleAtob(*text, &otherwise)) {
    Refuse(absl::StrCat(name, " is ", Quote(*text), ", but must be true or false"));
  }
  return otherwise;
}

double FieldReader::Number(absl::string_view name, double otherwise, double least, double most) {
  const std::optional<std::string> text = Scalar(name);
  if (!text) return otherwise;
  if (double number = 0; absl::SimpleAtod(*text, &number) && number >= least && number <= most) {
    return number;
  }
  Refuse(absl::StrCat(name, " is ", Quote(*text), ", but must be a number from ", least, " to ",
                      most));
  return otherwise;
}

int FieldReader::Count(absl::string_view name, int otherwise) {
  const std::optional<std::string> text = Scalar(name);
  if (!text) return otherwise;
  if (int count = 0; absl::SimpleAtoi(*text, &count) && count >= 0) return count;
  Refuse(absl::StrCat(name, " is ", Quote(*text), ", but must be a whole number from 0"));
  return otherwise;
}

absl::Duration FieldReader::Time(absl::string_view name, absl::Duration otherwise) {
  const std::optional<std::string> text = Scalar(name);
  if (!text) return otherwise;
  std::optional<absl::Duration> span = ParseDuration(*text);
  if (double seconds = 0; absl::SimpleAtod(*text, &seconds) && std::isfinite(seconds)) {
    span = absl::Seconds(seconds);
  }
  if (span && *span >= absl::ZeroDuration() && *span <= absl::Hours(24 * limits::kStageDays)) {
    return *span;
  }
  Refuse(absl::StrCat(name, " is ", Quote(*text), ", but must be a time like 90s, 5m or 2h, up to ",
                      limits::kStageDays, "d"));
  return otherwise;
}

// NOLINTNEXTLINE(misc-no-recursion): the syntax check has bounded the depth.
void FieldReader::AppendJson(absl::string_view name, const Tree& tree, std::string& json) {
  if (tree.is_null()) {
    json += "null";
  } else if (tree.kind == Tree::Kind::kScalar) {
    json += tree.plain && IsJsonLiteral(tree.scalar)
                ? tree.scalar
                : JsonString(ScalarOf(name, &tree).value_or(""));
  } else {
    const bool is_list = tree.kind == Tree::Kind::kList;
    json += is_list ? '[' : '{';
    for (size_t i = 0; i < tree.items.size() + tree.members.size() && mistake_.empty(); ++i) {
      if (i > 0) json += ',';
      if (!is_list) json += JsonString(tree.members[i].first) + ':';
      AppendJson(name, is_list ? *tree.items[i] : *tree.members[i].second, json);
    }
    json += is_list ? ']' : '}';
  }
  if (json.size() > limits::kPipelineBytes) {
    Refuse(absl::StrCat(name, " is longer than ", limits::kPipelineBytes, " bytes as JSON"));
  }
}

std::optional<std::string> FieldReader::Json(absl::string_view name) {
  const Tree* tree = Find(name);
  if (tree == nullptr) return std::nullopt;
  const size_t before = bytes_read_;
  std::string json;
  AppendJson(name, *tree, json);
  // Its keys and escapes count too.
  Spend(json.size() - std::min(json.size(), bytes_read_ - before));
  return json;
}

std::vector<Tree::Ref> FieldReader::Items(absl::string_view name) {
  const Tree* tree = Find(name);
  if (tree == nullptr) return {};
  if (tree->kind != Tree::Kind::kList) Refuse(absl::StrCat(name, " must be a list"));
  return tree->items;
}

}  // namespace serin::admin
