#include "common/model/registry/selector.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/limits.h"

namespace serin::registry {
namespace {

std::optional<std::string> LabelAfter(absl::string_view prefix, absl::string_view side) {
  side = absl::StripAsciiWhitespace(side);
  const auto is_foreign = [](char c) { return absl::ascii_isspace(c) || c == '|' || c == '!'; };
  if (!absl::ConsumePrefix(&side, prefix) || side.empty() ||
      std::ranges::any_of(side, is_foreign)) {
    return std::nullopt;
  }
  return std::string(side);
}

std::optional<Selector::Term> TermOf(absl::string_view consumer, absl::string_view provider) {
  std::optional<std::string> label = LabelAfter("CONSUMER.label.", consumer);
  std::optional<std::string> key = LabelAfter("PROVIDER.label.", provider);
  if (!label || !key) return std::nullopt;
  return Selector::Term{*std::move(label), *std::move(key)};
}

}  // namespace

absl::StatusOr<Selector> Selector::Parse(absl::string_view text) {
  RETURN_IF_ERROR(limits::CheckLength("the selector", text, limits::kDescriptionBytes));
  Selector selector;
  if (absl::StripAsciiWhitespace(text).empty()) return selector;
  for (const absl::string_view part : absl::StrSplit(text, '&')) {
    const std::vector<absl::string_view> sides = absl::StrSplit(part, '=');
    std::optional<Term> term;
    if (sides.size() == 2) term = TermOf(sides[0], sides[1]);
    if (sides.size() == 2 && !term) term = TermOf(sides[1], sides[0]);
    if (!term) {
      return Error(reasons::kInvalidField, "the selector has ",
                   Quote(absl::StripAsciiWhitespace(part)),
                   ", but takes only terms like CONSUMER.label.zone = PROVIDER.label.zone, "
                   "joined by &");
    }
    selector.terms_.push_back(*std::move(term));
  }
  return selector;
}

bool Selector::Matches(const Metadata& labels, const Metadata& metadata) const {
  return std::ranges::all_of(terms_, [&](const Term& term) {
    const auto label = labels.find(term.consumer_label);
    if (label == labels.end() || label->second.empty()) return true;
    const auto value = metadata.find(term.provider_key);
    return value != metadata.end() && value->second == label->second;
  });
}

}  // namespace serin::registry
