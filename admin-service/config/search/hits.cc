#include "admin-service/config/search/hits.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"

#include "admin-service/config/search/handlers.h"
#include "common/base/quote.h"
#include "common/model/files/file_keys.h"
#include "common/model/files/secret_paths.h"

namespace serin::admin {
namespace {

bool HasNeedle(absl::string_view text, const SearchTerms& terms) {
  return absl::StrContains(absl::AsciiStrToLower(text), terms.needle);
}

void AddIfHit(const std::string& key, absl::string_view value, bool secret,
              const SearchTerms& terms, std::vector<Hit>& hits) {
  const bool is_hit = (terms.in_keys && HasNeedle(key, terms)) ||
                      (terms.in_values && !secret && HasNeedle(value, terms));
  if (!is_hit) return;
  Hit& hit = hits.emplace_back();
  hit.set_key(key);
  hit.set_secret(secret);
  hit.set_value(secret ? kHiddenValue : Shorten(value, kExcerptBytes));
}

std::vector<Hit> HitsByPath(const FileKeys& keys, const Entry& entry, const SearchTerms& terms) {
  const Outline& shown = keys.shown();
  std::vector<size_t> line_ends;
  for (size_t at = shown.text.find('\n'); at != std::string::npos;
       at = shown.text.find('\n', at + 1))
    line_ends.push_back(at);
  std::vector<Hit> hits;
  shown.VisitScalars([&](const Outline::Scalar& scalar) {
    const size_t before = hits.size();
    AddIfHit(scalar.path, scalar.tree.scalar, entry.secret_paths.contains(scalar.path), terms,
             hits);
    if (hits.size() == before || entry.key != kContentKey) return;
    hits.back().set_line(
        1 + static_cast<int>(std::ranges::lower_bound(line_ends, scalar.tree.span.begin) -
                             line_ends.begin()));
  });
  return hits;
}

std::vector<Hit> FirstLineIn(absl::string_view text, const SearchTerms& terms) {
  const size_t found = absl::AsciiStrToLower(text).find(terms.needle);
  if (found == std::string::npos) return {};
  const absl::string_view before = text.substr(0, found);
  text.remove_prefix(before.rfind('\n') + 1);
  Hit hit;
  hit.set_key(std::string(kContentKey));
  hit.set_line(1 + static_cast<int>(std::ranges::count(before, '\n')));
  hit.set_value(
      Shorten(absl::StripAsciiWhitespace(text.substr(0, text.find('\n'))), kExcerptBytes));
  return {hit};
}

}  // namespace

std::vector<Hit> HitsIn(Format format, const Entry& entry, const SearchTerms& terms) {
  std::vector<Hit> hits;
  if (format == Format::kProperties) {
    AddIfHit(entry.key, entry.value.value_or(""), entry.secret, terms, hits);
    return hits;
  }
  if (entry.is_wholly_secret()) return hits;
  if (const absl::StatusOr<FileKeys> keys = FileKeys::Of(format, &entry); keys.ok())
    hits = HitsByPath(*keys, entry, terms);
  if (!hits.empty() || !terms.in_values || entry.key != kContentKey) return hits;
  if (entry.secret && HasNeedle(kHiddenValue, terms)) return hits;
  return FirstLineIn(Masked(format, entry), terms);
}

std::string LongestStep(const std::string& needle) {
  absl::string_view longest;
  for (const absl::string_view step : absl::StrSplit(needle, absl::ByAnyChar(".[]%"))) {
    const bool is_index = std::ranges::all_of(step, absl::ascii_isdigit);
    if (!is_index && step.size() > longest.size()) longest = step;
  }
  return std::string(longest);
}

}  // namespace serin::admin
