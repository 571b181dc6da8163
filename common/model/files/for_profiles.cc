#include "common/model/files/for_profiles.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"

#include "common/base/macros.h"
#include "common/model/files/path_editor.h"
#include "common/model/formats/flatten.h"
#include "common/model/formats/lines.h"
#include "common/model/formats/sections.h"

namespace serin {
namespace {

// The text of each document, from its `---` up to the next.
std::vector<absl::string_view> TextsOfDocuments(const Outline& outline) {
  const absl::string_view text = outline.text;
  std::vector<size_t> starts{0};
  for (Lines lines(text); lines.Next();) {
    absl::string_view line = lines.text();
    const size_t start = line.data() - text.data();
    if (absl::ConsumePrefix(&line, "---") && (line.empty() || absl::ascii_isblank(line[0])))
      starts.push_back(start);
  }
  starts.push_back(text.size());
  std::vector<absl::string_view> texts;
  for (const Tree::Ref& document : outline.documents) {
    const auto next =
        std::ranges::upper_bound(starts.begin(), starts.end() - 1, document->span.begin);
    const size_t start = texts.empty() ? 0 : *(next - 1);
    texts.push_back(text.substr(start, *next - start));
  }
  return texts;
}

absl::Status MergeDocument(absl::string_view text, PathEditor& into) {
  ASSIGN_OR_RETURN(const Outline::Ref document, Outline::Of(Format::kYaml, text));
  PathEditor finder(document);
  for (const Entry& key : document->keys) {
    std::optional<PlacedValue> placed = finder.Find(key.key);
    if (!placed || !document->has_keys) continue;
    const std::string prefix = InProfile(std::exchange(placed->condition, ""), "");
    into.PutKey(absl::StripPrefix(key.key, prefix), *placed);
  }
  return absl::OkStatus();
}

absl::StatusOr<FileForProfiles> YamlFor(std::string text, const Profiles& active) {
  const absl::StatusOr<Outline::Ref> read = Outline::Of(Format::kYaml, text);
  if (!read.ok() || std::ranges::all_of((*read)->conditions, &std::string::empty))
    return FileForProfiles{std::move(text)};
  const Outline& outline = **read;
  const std::vector<absl::string_view> texts = TextsOfDocuments(outline);
  const bool has_base = outline.conditions.front().empty();
  ASSIGN_OR_RETURN(Outline::Ref base, Outline::Of(Format::kYaml, has_base ? texts.front() : ""));
  PathEditor editor(std::move(base));
  const Profiles counting = WithGroupsIn(outline.documents, active);
  FileForProfiles file;
  for (size_t i = has_base ? 1 : 0; i < texts.size(); ++i) {
    if (IsMet(outline.conditions[i], counting)) {
      RETURN_IF_ERROR(MergeDocument(texts[i], editor));
    } else {
      file.left_out.insert(outline.conditions[i]);
    }
  }
  file.text = std::move(editor).WriteAnyhow();
  return file;
}

absl::StatusOr<FileForProfiles> PropertiesFor(std::string text, const Profiles& active) {
  if (!absl::StrContains(text, "#---\n")) return FileForProfiles{std::move(text)};
  ASSIGN_OR_RETURN(const ParsedProperties parsed, ParseSections(text));
  FlatKeys keys;
  for (const Property& entry : parsed.properties.entries) keys[entry.key] = entry.value;
  Flattened flat = FlattenSections(keys, active);
  Properties properties;
  for (const auto& [key, value] : flat.keys) properties.entries.push_back({key, value});
  return FileForProfiles{WriteProperties(properties), std::move(flat.left_out)};
}

}  // namespace

absl::StatusOr<FileForProfiles> ForProfiles(Format format, std::string text,
                                            const Profiles& active) {
  if (format == Format::kYaml) return YamlFor(std::move(text), active);
  if (format == Format::kProperties) return PropertiesFor(std::move(text), active);
  return FileForProfiles{std::move(text)};
}

}  // namespace serin
