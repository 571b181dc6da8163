#include "config-service/protocols/spring/sources.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/limits.h"
#include "config-service/protocols/spring/search.h"

namespace serin::config::spring {
namespace {

// Every document of those of `namespaces` that exist.
absl::StatusOr<Sources> AllSources(const std::vector<Id>& namespaces, const ViewsById& views) {
  Sources sources;
  for (const Id& ns : namespaces) {
    const auto found = views.find(ns);
    if (found == views.end()) continue;
    const auto read = found->second->Encoded(DocumentsOf);
    RETURN_IF_ERROR(Prefixed(ns.str(), read->status()));
    const Documents& documents = **read;
    const char* extension = FormatOf(ns.str()) == Format::kProperties ? ".properties" : "";
    for (size_t i = 0; i < documents.size(); ++i) {
      const std::string number = documents.size() > 1 ? absl::StrCat(" (document #", i, ")") : "";
      sources.push_back(
          {absl::StrCat(ns.str(), extension, number), found->second, {read, &documents[i]}});
    }
  }
  return sources;
}

// `key` up to its first index: `hosts` for `hosts[0].port`.
absl::string_view ListOf(absl::string_view key) { return key.substr(0, key.find('[')); }

// The same, but past any keys of maps: `codes[404]` for `codes[404][0]`.
absl::string_view ListOf(const Setting& setting) {
  size_t at = setting.key.find('[');
  for (const size_t map_key : setting.map_keys) {
    if (map_key == at) at = setting.key.find('[', at + 1);
  }
  return absl::string_view(setting.key).substr(0, at);
}

void AppendProfiles(const Setting& setting, Profiles& profiles) {
  const std::string names = NormalCondition(setting.value);
  for (const absl::string_view name : absl::StrSplit(names, ',', absl::SkipEmpty()))
    profiles.emplace_back(name);
}

// Only the client knows its cloud platform. It checks the condition of each source that it gets.
Profiles OnAnyPlatform(const std::string& condition, Profiles profiles) {
  for (const std::string& name : ProfilesIn(condition)) {
    if (absl::StartsWith(name, kPlatformPrefix)) profiles.push_back(name);
  }
  return profiles;
}

// Where a later source replaces a list whole, or a value with a list.
class Replacements {
 public:
  explicit Replacements(const Sources& sources) {
    for (const Source& source : sources) {
      for (const Setting& setting : source.document->settings) Note(source, setting);
    }
  }

  bool Replace(const Source& source, const Setting& setting) const {
    const absl::string_view list = ListOf(setting);
    const auto is_later_in = [&](const auto& last) {
      const auto found = last.find(list);
      return found != last.end() && found->second > &source;
    };
    return is_later_in(last_list_) || (list != setting.key && is_later_in(last_value_));
  }

 private:
  void Note(const Source& source, const Setting& setting) {
    const absl::string_view list = ListOf(setting);
    if (list == setting.key) last_value_[list] = &source;
    // A map with the key 0 also replaces a list, since Spring cannot tell them apart.
    for (const absl::string_view start : {list, ListOf(setting.key)}) {
      if (setting.key.compare(start.size(), 3, "[0]") == 0) last_list_[start] = &source;
    }
  }

  // The last source that gives a key a value, and the last that begins a list there.
  absl::flat_hash_map<absl::string_view, const Source*> last_value_;
  absl::flat_hash_map<absl::string_view, const Source*> last_list_;
};

}  // namespace

absl::StatusOr<Profiles> ActiveProfiles(const Question& question, const ViewsById& views) {
  ASSIGN_OR_RETURN(const Sources sources, AllSources(NamespacesToTry(question, {}), views));
  Profiles named = question.profiles;
  absl::flat_hash_map<std::string, Profiles> groups;
  for (const Source& source : std::views::reverse(sources)) {
    if (!source.document->condition.empty()) continue;
    absl::flat_hash_map<std::string, Profiles> own_groups;
    for (const Setting& setting : source.document->settings) {
      absl::string_view key = ListOf(setting.key);
      if (key == "spring.profiles.include") AppendProfiles(setting, named);
      if (absl::ConsumePrefix(&key, "spring.profiles.group."))
        AppendProfiles(setting, own_groups[key]);
    }
    groups.merge(own_groups);
  }

  Profiles active;
  for (Profiles stack(named.rbegin(), named.rend()); !stack.empty();) {
    const std::string profile = std::move(stack.back());
    stack.pop_back();
    if (std::ranges::count(active, profile) > 0) continue;
    active.push_back(profile);
    RETURN_IF_ERROR(limits::CheckCount("profiles", active.size(), kMostProfiles));
    const Profiles& members = groups[profile];
    stack.insert(stack.end(), members.rbegin(), members.rend());
  }
  return active;
}

absl::StatusOr<Sources> SourcesFor(const Question& question, const Profiles& profiles,
                                   const ViewsById& views) {
  ASSIGN_OR_RETURN(Sources sources, AllSources(NamespacesToTry(question, profiles), views));
  std::erase_if(sources, [&](const Source& source) {
    const std::string& condition = source.document->condition;
    return !IsMet(condition,
                  question.asks_for_environment() ? OnAnyPlatform(condition, profiles) : profiles);
  });
  return sources;
}

std::vector<Setting> MergeSources(const Sources& sources) {
  const Replacements replacements(sources);
  std::vector<Setting> merged;
  absl::flat_hash_map<absl::string_view, size_t> places;
  for (const Source& source : sources) {
    for (const Setting& setting : source.document->settings) {
      if (replacements.Replace(source, setting)) continue;
      const auto [place, is_new] = places.try_emplace(setting.key, merged.size());
      if (is_new) merged.emplace_back();
      const Setting lower = std::exchange(merged[place->second], setting);
      // Properties do not say whether a key is a map's, so they leave it as it was.
      if (setting.map_keys.empty()) merged[place->second].map_keys = lower.map_keys;
    }
  }
  return merged;
}

}  // namespace serin::config::spring
