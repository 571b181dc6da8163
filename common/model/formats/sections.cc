#include "common/model/formats/sections.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/formats/lines.h"
#include "common/model/limits.h"

namespace serin {
namespace {

constexpr size_t kMostSections = 1000;
constexpr absl::string_view kBeforeSectionNumber = "#--- ";

struct SectionText {
  absl::string_view text;
  size_t lines_before = 0;
};

std::vector<SectionText> SplitAtDividers(absl::string_view text) {
  std::vector<SectionText> parts{{text}};
  bool is_continued = false;
  for (Lines lines(text); lines.Next() && parts.size() <= kMostSections;) {
    const absl::string_view line = absl::StripTrailingAsciiWhitespace(lines.text());
    if (!is_continued && (line == "#---" || line == "!---")) {
      const size_t begin = lines.text().data() - text.data();
      parts.back().text.remove_suffix(text.size() - begin);
      parts.push_back(
          {text.substr(begin + lines.text().size() + lines.ending().size()), lines.number()});
    }
    is_continued = absl::EndsWith(lines.text(), "\\") && !absl::StartsWith(line, "#");
  }
  return parts;
}

// Turns sections into keys, in the file's order.
class SectionJoiner {
 public:
  absl::Status Add(ParsedProperties section) {
    std::vector<Property>& entries = section.properties.entries;
    ConditionKeys found;
    for (const Property& entry : entries) {
      if (IsProfileKey(entry.key)) found.emplace_back(entry.key, entry.value);
    }
    const std::string condition = ConditionFrom(found);
    if (absl::StrContains(condition, '.')) {
      return Error(reasons::kSyntaxError, "the profile ", Quote(condition),
                   " has a dot, which its keys could not be told from; rename it");
    }
    if (!condition.empty()) {
      const auto marker = std::ranges::find_if(entries, IsProfileKey, &Property::key);
      marker->key = SectionKey(condition);
      marker->value = SectionValue(++sections_);
      std::rotate(entries.begin(), marker, marker + 1);
      for (const Property& other : entries) {
        if (!IsProfileKey(other.key) || other.comment.empty()) continue;
        absl::StrAppend(&entries.front().comment, entries.front().comment.empty() ? "" : "\n",
                        other.comment);
      }
      std::erase_if(entries, [](const Property& entry) { return IsProfileKey(entry.key); });
    }
    for (size_t i = 0; i < entries.size(); ++i) {
      if (i > 0) entries[i].key = InProfile(condition, entries[i].key);
      RETURN_IF_ERROR(AddEntry(std::move(entries[i]), condition));
    }
    joined_.properties.trailer += section.properties.trailer;
    std::ranges::move(section.warnings, std::back_inserter(joined_.warnings));
    return limits::CheckNamespaceSize(index_.size(), 0);
  }

  bool has_profiles() const { return sections_ > 0; }
  ParsedProperties Finish() && { return std::move(joined_); }

 private:
  absl::Status AddEntry(Property entry, const std::string& condition) {
    // As keys, a profile's section always wins, so a file that says otherwise cannot be kept.
    if (const auto earlier = condition_of_.find(entry.key);
        condition.empty() && earlier != condition_of_.end()) {
      return Error(reasons::kSyntaxError, "the section of profile ", Quote(earlier->second),
                   " sets ", Quote(entry.key), " in vain, since a later section for every profile ",
                   "sets it too; move that one to the top");
    }
    if (!condition.empty()) condition_of_[SplitProfile(entry.key).second] = condition;
    std::vector<Property>& entries = joined_.properties.entries;
    const auto [place, is_new] = index_.try_emplace(entry.key, entries.size());
    if (!is_new) {
      entries[place->second].value = std::move(entry.value);
      return absl::OkStatus();
    }
    entry.preamble.insert(0, std::exchange(joined_.properties.trailer, {}));
    entries.push_back(std::move(entry));
    return absl::OkStatus();
  }

  ParsedProperties joined_;
  absl::flat_hash_map<std::string, size_t> index_;
  // By the key as it is written, the last section with a condition that set it.
  absl::flat_hash_map<std::string, std::string> condition_of_;
  int sections_ = 0;
};

}  // namespace

absl::StatusOr<ParsedProperties> ParseSections(absl::string_view text) {
  const bool may_have_profiles = absl::StrContains(text, "---") &&
                                 absl::StrContains(text, "spring.") &&
                                 text.size() <= limits::kMessageBytes;
  if (!may_have_profiles) return ParseProperties(text);
  const std::vector<SectionText> parts = SplitAtDividers(text);
  if (parts.size() == 1) return ParseProperties(text);
  RETURN_IF_ERROR(limits::CheckCount("#--- sections", parts.size(), kMostSections));
  SectionJoiner joiner;
  for (const SectionText& part : parts) {
    ASSIGN_OR_RETURN(ParsedProperties section, ParseProperties(part.text, part.lines_before));
    RETURN_IF_ERROR(joiner.Add(std::move(section)));
  }
  if (!joiner.has_profiles()) return ParseProperties(text);
  return std::move(joiner).Finish();
}

std::string WriteSections(const Properties& properties) {
  std::map<std::pair<int, std::string>, Properties> sections;
  absl::flat_hash_map<std::string, Properties*> by_condition;
  for (const Property& entry : properties.entries) {
    const std::optional<int> number = SectionNumber(entry.key, entry.value);
    if (!number) continue;
    const std::string condition = entry.key.substr(1);
    Properties& section = *(by_condition[condition] = &sections[{*number, condition}]);
    for (const auto& [key, value] : KeysOfCondition(condition))
      section.entries.push_back({key, value});
    section.entries.front().comment = entry.comment;
    section.entries.front().preamble = entry.preamble;
  }
  if (sections.empty()) return WriteProperties(properties);

  Properties base;
  for (const Property& entry : properties.entries) {
    const auto [condition, key] = SplitProfile(entry.key);
    if (const auto section = by_condition.find(condition); section != by_condition.end()) {
      section->second->entries.emplace_back(entry).key = std::string(key);
    } else if (!SectionNumber(entry.key, entry.value)) {
      base.entries.push_back(entry);
    }
  }
  sections.rbegin()->second.trailer = properties.trailer;
  std::string text = WriteProperties(base);
  for (const auto& [order, section] : sections) {
    const std::string written = WriteProperties(section);
    // Spring takes a divider next to a comment for a part of it.
    absl::StrAppend(&text, "#---\n", absl::StartsWith(written, "#") ? "\n" : "", written);
  }
  return text;
}

std::string SectionKey(absl::string_view condition) { return absl::StrCat("%", condition); }

std::string SectionValue(int64_t number) { return absl::StrCat(kBeforeSectionNumber, number); }

std::optional<int> SectionNumber(absl::string_view key, absl::string_view value) {
  int number = 0;
  const bool opens = key.size() > 1 && key.front() == '%' && !absl::StrContains(key, '.') &&
                     absl::ConsumePrefix(&value, kBeforeSectionNumber);
  return opens && absl::SimpleAtoi(value, &number) ? std::optional(number) : std::nullopt;
}

Flattened FlattenSections(const FlatKeys& keys, const Profiles& active) {
  std::set<std::pair<int, std::string>> sections;
  for (const auto& [key, value] : keys) {
    if (const auto number = SectionNumber(key, value)) sections.emplace(*number, key.substr(1));
  }
  const Profiles counting = WithGroups(keys, active);
  Flattened flat{keys};
  for (const auto& [number, condition] : sections) {
    const bool counts = IsMet(condition, counting);
    if (!counts) flat.left_out.insert(condition);
    flat.keys.erase(SectionKey(condition));
    const std::string prefix = InProfile(condition, "");
    for (auto own = keys.lower_bound(prefix);
         own != keys.end() && absl::StartsWith(own->first, prefix); ++own) {
      flat.keys.erase(own->first);
      if (counts) flat.keys[own->first.substr(prefix.size())] = own->second;
    }
  }
  return flat;
}

}  // namespace serin
