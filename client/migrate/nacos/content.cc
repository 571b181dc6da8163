#include "client/migrate/nacos/content.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"

#include "common/base/byte_order_mark.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/format.h"
#include "common/model/formats/properties.h"
#include "common/model/formats/text.h"
#include "common/model/limits.h"
#include "common/model/nacos/text.h"

namespace serin::cli {
namespace {

bool IsBlankText(absl::string_view text) { return absl::StripAsciiWhitespace(text).empty(); }

std::vector<const NacosVersion*> ServedVersions(const NacosConfig& config) {
  std::vector<const NacosVersion*> served{&config.current()};
  for (const NacosGray& gray : config.grays) served.push_back(&gray.version);
  return served;
}

absl::Status CheckVersionIsUsable(const NacosVersion& version) {
  if (version.has_data_key) {
    return Error(reasons::kInvalidField,
                 "it is encrypted with a data key, which Serin does not keep, so no client could "
                 "decrypt it; bring it from an export, which Nacos's plug-in decrypts");
  }
  if (version.text.size() > limits::kNamespaceBytes) {
    return Error(reasons::kLimitExceeded, "it has ", version.text.size(),
                 " bytes, and a namespace holds ", limits::kNamespaceBytes / limits::kMiB, " MiB");
  }
  return DecodeNacosText(version.text).status();
}

std::optional<std::string> WhyTextIsNotKeys(const std::string& text) {
  if (IsBlankText(text)) return std::nullopt;
  if (WithoutByteOrderMark(text) != text) return "it begins with a byte order mark";
  const absl::StatusOr<ParsedProperties> parsed = ParseProperties(text);
  if (!parsed.ok()) return absl::StrCat("it does not parse: ", parsed.status().message());
  if (!parsed->warnings.empty()) return "it has a key twice";
  if (parsed->properties.entries.empty()) return "it has only comments";
  if (nacos::HasStrayBackslash(text)) return "it has a backslash that begins no escape";
  size_t assignments = 0;
  for (absl::string_view line : absl::StrSplit(text, absl::ByAnyChar("\r\n"))) {
    line = absl::StripAsciiWhitespace(line);
    if (line == "#---" || line == "!---") return "it has several documents";
    if (absl::StrContains(line, '=') && line.front() != '#' && line.front() != '!') ++assignments;
  }
  // Nearly any text parses, also one that its clients read in another way.
  if (assignments < parsed->properties.entries.size()) return "it has a line that is not KEY=VALUE";
  return std::nullopt;
}

absl::StatusOr<v1::Draft> DraftOfText(Format format, const std::string& text) {
  v1::Draft draft;
  if (IsBlankText(text)) return draft;
  if (format != Format::kProperties) {
    v1::Item& file = *draft.add_items();
    file.set_key(std::string(kContentKey));
    file.set_value(text);
    return draft;
  }
  ASSIGN_OR_RETURN(const ParsedProperties parsed, ParseProperties(WithoutByteOrderMark(text)));
  for (const Property& property : parsed.properties.entries) {
    v1::Item& item = *draft.add_items();
    item.set_key(property.key);
    item.set_value(property.value);
    item.set_comment(property.comment);
    item.set_preamble(property.preamble);
  }
  draft.set_trailer(parsed.properties.trailer);
  return draft;
}

v1::ImportedRelease ReleaseOfDraft(const v1::Draft& draft, const NacosVersion& version) {
  v1::ImportedRelease release;
  for (const v1::Item& item : draft.items()) {
    v1::Release::Entry& entry = *release.add_entries();
    entry.set_key(item.key());
    entry.set_value(item.value());
    entry.set_deleted(item.deleted());
  }
  release.set_message(IsBlankText(version.text) ? "Removed in Nacos" : "Imported from Nacos");
  release.set_author(version.author);
  if (version.time) release.mutable_create_time()->set_seconds(absl::ToUnixSeconds(*version.time));
  return release;
}

// A gray version is a whole text, but a branch of properties holds only how that differs.
v1::Draft DifferenceFrom(const v1::Draft& main, const v1::Draft& gray) {
  absl::flat_hash_map<absl::string_view, absl::string_view> inherited;
  for (const v1::Item& item : main.items()) inherited[item.key()] = item.value();
  v1::Draft difference;
  for (const v1::Item& item : gray.items()) {
    const auto same = inherited.extract(item.key());
    if (same.empty() || same.mapped() != item.value()) *difference.add_items() = item;
  }
  for (const v1::Item& item : main.items()) {
    if (!inherited.contains(item.key())) continue;
    v1::Item& deletion = *difference.add_items();
    deletion.set_key(item.key());
    deletion.set_deleted(true);
  }
  return difference;
}

// Letter case counts in a tag, but not in a branch's id.
std::string BranchIdOf(const NacosGray& gray) {
  if (gray.tag.empty()) return "beta";
  const std::string wanted = "tag-" + gray.tag;
  const absl::StatusOr<Id> id = Id::Parse(IdKind::kBranch, wanted);
  return id.ok() && id->key() == wanted ? wanted : nacos::DistinctApp(wanted).key();
}

absl::StatusOr<v1::ImportedBranch> BranchOf(const NacosGray& gray, Format format,
                                            const v1::Draft& main) {
  v1::ImportedBranch branch;
  branch.set_id(BranchIdOf(gray));
  v1::Draft& draft = *branch.mutable_draft();
  ASSIGN_OR_RETURN(draft, DraftOfText(format, gray.version.text));
  if (format == Format::kProperties) draft = DifferenceFrom(main, draft);
  *branch.mutable_release() = ReleaseOfDraft(draft, gray.version);
  v1::Rule& rule = *branch.add_rules();
  rule.mutable_ips()->Add(gray.ips.begin(), gray.ips.end());
  if (!gray.tag.empty()) rule.add_labels(gray.tag);
  return branch;
}

}  // namespace

absl::StatusOr<std::string> DecodeNacosText(absl::string_view bytes) {
  absl::StatusOr<std::string> text = DecodeText(bytes);
  if (text.ok()) return text;
  const absl::string_view message = text.status().message();
  return Error(reasons::kInvalidText, message.substr(0, message.find(':')));
}

absl::Status CheckCanBeServed(const NacosConfig& config) {
  for (const NacosVersion* version : ServedVersions(config))
    RETURN_IF_ERROR(CheckVersionIsUsable(*version));
  return absl::OkStatus();
}

std::optional<std::string> WhyNotAsKeys(const NacosConfig& config) {
  for (const NacosVersion* version : ServedVersions(config)) {
    if (std::optional<std::string> reason = WhyTextIsNotKeys(version->text))
      return version == &config.current() ? *reason : "in a gray version, " + *reason;
  }
  return std::nullopt;
}

absl::StatusOr<v1::ImportedNamespace> NamespaceOf(const NacosConfig& config,
                                                  const ResourceName& name, const Warn& warn) {
  const Format format = FormatOf(name.ns.str());
  v1::ImportedNamespace ns;
  ASSIGN_OR_RETURN(*ns.mutable_draft(), DraftOfText(format, config.current().text));
  ns.mutable_draft()->set_name(name.str());
  v1::ImportedNamespace::Served& served = *ns.mutable_served();
  // Rows that were written by SQL can make more versions than changes.
  for (size_t i =
           config.versions.size() - std::min(config.versions.size(), limits::kMigratedReleases);
       i < config.versions.size(); ++i) {
    const NacosVersion& version = config.versions[i];
    const absl::Status usable = CheckVersionIsUsable(version);
    const absl::StatusOr<v1::Draft> draft =
        usable.ok() ? DraftOfText(format, version.text) : usable;
    if (draft.ok()) {
      *served.add_versions() = ReleaseOfDraft(*draft, version);
    } else {
      warn(absl::StrCat("an earlier version of ", name.target(),
                        " is left out of its history: ", draft.status().message()));
    }
  }
  for (const NacosGray& gray : config.grays) {
    ASSIGN_OR_RETURN(*served.add_named_branches(), BranchOf(gray, format, ns.draft()));
  }
  return ns;
}

}  // namespace serin::cli
