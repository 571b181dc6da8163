#include "admin-service/config/drafts/draft_text.h"

#include <utility>

#include "absl/strings/match.h"

#include "admin-service/config/drafts/file_import.h"
#include "common/base/byte_order_mark.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/files/layering.h"
#include "common/model/formats/diagnostics.h"
#include "common/model/formats/foreign.h"
#include "common/model/formats/sections.h"

namespace serin::admin {
namespace {

// A file cannot say that a branch deletes a key, so such items stay, each where it was.
void KeepDeletions(const Draft& before, Draft& after) {
  const EntryIndex in_file(after.entries());
  std::vector<std::pair<size_t, const Item*>> deletions;
  for (size_t i = 0; i < before.items.size(); ++i) {
    const Entry& entry = before.items[i].entry;
    if (!entry.value && in_file.Find(entry.key) == nullptr) {
      deletions.emplace_back(i, &before.items[i]);
    }
  }
  std::vector<Item> items;
  auto next = after.items.begin();
  for (const auto& [position, deletion] : deletions) {
    while (items.size() < position && next != after.items.end())
      items.push_back(std::move(*next++));
    items.push_back(*deletion);
  }
  std::move(next, after.items.end(), std::back_inserter(items));
  after.items = std::move(items);
}

// A file cannot say what type a value has, so each key keeps its type.
void KeepTypes(const Draft& before, Draft& after) {
  absl::flat_hash_map<absl::string_view, v1::ValueType> types;
  for (const Item& item : before.items) types[item.entry.key] = item.type;
  for (Item& item : after.items) {
    if (const auto old = types.find(item.entry.key); old != types.end()) item.type = old->second;
  }
}

// Nearly any text parses as properties, and then gives other keys and values than it means.
absl::StatusOr<std::vector<std::string>> CheckIsProperties(absl::string_view text,
                                                           const std::string& file_name) {
  constexpr absl::string_view kAdvice =
      "; Serin reads properties, YAML, JSON and XML, and keeps any other file as it is in a "
      "namespace whose name ends in .txt";
  if (const std::string format = ForeignFormatOfFile(file_name); !format.empty()) {
    return Error(reasons::kInvalidField, "by its name, ", Quote(file_name), " is ", format,
                 ", and not properties", kAdvice);
  }
  const std::string why = WhyNotProperties(text);
  if (why.empty()) return std::vector<std::string>();
  if (absl::EndsWithIgnoreCase(file_name, ".properties"))
    return std::vector{why + ", but is read as properties"};
  return Error(reasons::kSyntaxError, why, ", and not like properties", kAdvice,
               ". A file named *.properties is read as such anyway");
}

void WarnOfLookalikes(const Draft& before, const Draft& file, std::vector<std::string>& warnings) {
  const EntryIndex in_before(before.entries());
  std::vector<std::string> quoted;
  std::vector<std::string> commented;
  Warnings invisible;
  for (const Entry* entry : file.entries()) {
    const Entry* old = in_before.Find(entry->key);
    const std::string& value = *entry->value;
    const bool is_quoted = value.size() > 1 && (value.front() == '"' || value.front() == '\'') &&
                           value.find(value.front(), 1) == value.size() - 1;
    if (is_quoted && !SameValue(old, entry)) quoted.push_back(entry->key);
    if (absl::StrContains(value, " #") && !SameValue(old, entry)) commented.push_back(entry->key);
    if (const std::string name = old == nullptr ? NameOfInvisible(entry->key) : ""; !name.empty()) {
      invisible.Add([&] { return absl::StrCat("the key ", Quote(entry->key), " has ", name); });
    }
  }
  std::ranges::move(std::move(invisible).Finish(), std::back_inserter(warnings));
  if (!commented.empty())
    warnings.push_back("in properties, a # after a value starts no comment, and is part of it: " +
                       QuoteSome(commented));
  if (!quoted.empty())
    warnings.push_back("in properties, quotes are part of the value: " + QuoteSome(quoted));
}

absl::StatusOr<Imported> ImportProperties(const Draft& draft, absl::string_view text,
                                          const ImportOptions& options) {
  ASSIGN_OR_RETURN(ParsedProperties parsed, ParseSections(text));
  ASSIGN_OR_RETURN(const auto doubts, CheckIsProperties(text, options.file_name));
  parsed.warnings.insert(parsed.warnings.end(), doubts.begin(), doubts.end());
  Draft file{.trailer = std::move(parsed.properties.trailer)};
  for (Property& property : parsed.properties.entries) {
    file.items.push_back({.entry = {std::move(property.key), std::move(property.value)},
                          .comment = std::move(property.comment),
                          .preamble = std::move(property.preamble)});
  }
  WarnOfLookalikes(draft, file, parsed.warnings);
  if (options.merge) return Imported{MergeItems(draft, file.items), std::move(parsed.warnings)};
  KeepDeletions(draft, file);
  KeepTypes(draft, file);
  return Imported{std::move(file), std::move(parsed.warnings)};
}

absl::StatusOr<Imported> ImportWholeFile(const Draft& draft, Format format, absl::string_view text,
                                         bool merge) {
  if (merge) {
    return Error(reasons::kInvalidField, "only properties, YAML and JSON can be merged; a ",
                 FormatName(format), " namespace is replaced whole");
  }
  return Imported{MergeItems(draft, {{.entry = {std::string(kContentKey), std::string(text)}}})};
}

std::vector<std::string> KeysLacking(const Draft& draft, const Content& inherited) {
  const EntryIndex in_draft(draft.entries());
  std::vector<std::string> keys;
  for (const Entry& entry : inherited) {
    if (in_draft.Find(entry.key) == nullptr) keys.push_back(entry.key);
  }
  return keys;
}

// Drops new overrides that only repeat the parent's value, and returns their keys. They would
// change nothing now, and hide the parent's later releases.
std::vector<std::string> DropNewCopies(const Draft& before, const Content& inherited,
                                       Draft& after) {
  const EntryIndex in_parent(RefsTo(inherited));
  const EntryIndex in_before(before.entries());
  std::vector<std::string> dropped;
  std::erase_if(after.items, [&](const Item& item) {
    const Entry* old = in_before.Find(item.entry.key);
    const bool overridden = old != nullptr && old->value.has_value();
    if (overridden || !SameValue(&item.entry, in_parent.Find(item.entry.key))) return false;
    dropped.push_back(item.entry.key);
    return true;
  });
  return dropped;
}

}  // namespace

absl::StatusOr<Imported> ImportText(const DraftBase& base, const Draft& draft,
                                    absl::string_view text, const ImportOptions& options) {
  const Format format = base.format();
  const Content& inherited = base.inherited;
  const bool merge = options.merge;
  text = WithoutByteOrderMark(text);
  if (HasPaths(format)) return ImportFile(base, draft, std::string(text), options);
  // In a file, a comment line directly above a key looks like that key's comment.
  if (!merge && format == Format::kProperties && text == ExportText(format, draft))
    return Imported{draft};
  ASSIGN_OR_RETURN(Imported imported, format == Format::kProperties
                                          ? ImportProperties(draft, text, options)
                                          : ImportWholeFile(draft, format, text, merge));
  const std::vector<std::string> lacking = KeysLacking(imported.draft, inherited);
  const std::vector<std::string> copies = DropNewCopies(draft, inherited, imported.draft);
  if (copies.empty()) return imported;
  imported.warnings.push_back(
      format == Format::kProperties
          ? "keys with the parent's value stay inherited, and are not overridden: " +
                QuoteSome(copies)
          : kSameAsParent);
  const bool looks_like_a_whole_copy = !merge && 2 * lacking.size() <= inherited.size();
  if (looks_like_a_whole_copy && !lacking.empty()) {
    imported.warnings.push_back(
        absl::StrCat("the file lacks ", QuoteSome(lacking), ", which the branch still inherits; ",
                     "to take a key from its clients, unset it on the branch"));
  }
  return imported;
}

std::string ExportText(Format format, const Draft& draft, const Content& inherited) {
  if (format != Format::kProperties) {
    const Content file =
        draft.items.empty() ? Content() : FileOver(format, RefsTo(inherited), draft.entries());
    return file.empty() ? "" : Masked(format, file.front());
  }
  Properties file{.trailer = draft.trailer};
  for (const Item& item : draft.items) {
    if (item.entry.value) {
      file.entries.push_back(
          {item.entry.key, Masked(format, item.entry), item.comment, item.preamble});
    }
  }
  return WriteSections(file);
}

}  // namespace serin::admin
