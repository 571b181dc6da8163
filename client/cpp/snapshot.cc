#include "serin/sdk/snapshot.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

#include "client/cpp/conversions.h"
#include "client/cpp/state.h"
#include "common/base/to_vector.h"
#include "common/model/format.h"
#include "common/model/formats/sections.h"
#include "common/model/id.h"

namespace serin::sdk {
namespace {

using KeepAlive = std::shared_ptr<const State>;

template <typename T>
std::optional<T> Converted(const State& state, std::string_view key,
                           std::optional<T> (*convert)(absl::string_view)) {
  const std::string* text = state.Find(ToAbsl(key));
  return text == nullptr ? std::nullopt : convert(*text);
}

// A list comes whole from the first place that has it, in either form.
std::optional<std::vector<std::string>> ListIn(const State& state, absl::string_view key) {
  const auto none = state.merged.end();
  const auto whole = state.merged.find(key);
  auto item = state.merged.find(absl::StrCat(key, "[0]"));
  if (item == none || (whole != none && whole->second.rank < item->second.rank)) {
    const std::string* text = state.Find(key);
    return text == nullptr ? std::nullopt : std::optional(ToList(*text));
  }
  std::vector<std::string> items;
  for (const size_t rank = item->second.rank; item != none && item->second.rank <= rank;
       item = state.merged.find(absl::StrCat(key, "[", items.size(), "]"))) {
    items.push_back(*item->second.text);
  }
  return items;
}

std::string FileOf(const Layer& layer) {
  const KeyValues& values = layer.view->values;
  if (FormatOf(layer.status.name) != Format::kProperties) {
    const auto content = values.find(std::string(kContentKey));
    return content == values.end() ? "" : content->second;
  }
  Properties properties;
  for (const auto& [key, value] : values) properties.entries.push_back({key, value});
  return WriteSections(properties);
}

}  // namespace

std::string_view SourceName(Source source) {
  switch (source) {
    case Source::kCache:
      return "cache";
    case Source::kLocal:
      return "local";
    case Source::kRemote:
      return "remote";
    case Source::kNone:
      break;
  }
  return "none";
}

std::optional<std::string> Reader::GetString(std::string_view key) const {
  KeepAlive keep;
  const std::string* text = Current(keep).Find(ToAbsl(key));
  return text == nullptr ? std::nullopt : std::optional(*text);
}

std::string Reader::GetString(std::string_view key, std::string_view fallback) const {
  KeepAlive keep;
  const std::string* text = Current(keep).Find(ToAbsl(key));
  return text == nullptr ? std::string(fallback) : *text;
}

std::optional<int64_t> Reader::GetInt(std::string_view key) const {
  KeepAlive keep;
  return Converted(Current(keep), key, ToInt);
}

int64_t Reader::GetInt(std::string_view key, int64_t fallback) const {
  KeepAlive keep;
  const std::string* text = Current(keep).Find(ToAbsl(key));
  return text == nullptr ? fallback : ToInt(*text).value_or(fallback);
}

std::optional<double> Reader::GetDouble(std::string_view key) const {
  KeepAlive keep;
  return Converted(Current(keep), key, ToDouble);
}

double Reader::GetDouble(std::string_view key, double fallback) const {
  return GetDouble(key).value_or(fallback);
}

std::optional<bool> Reader::GetBool(std::string_view key) const {
  KeepAlive keep;
  return Converted(Current(keep), key, ToBool);
}

bool Reader::GetBool(std::string_view key, bool fallback) const {
  return GetBool(key).value_or(fallback);
}

std::optional<std::chrono::milliseconds> Reader::GetDuration(std::string_view key) const {
  KeepAlive keep;
  return Converted(Current(keep), key, ToDuration);
}

std::chrono::milliseconds Reader::GetDuration(std::string_view key,
                                              std::chrono::milliseconds fallback) const {
  return GetDuration(key).value_or(fallback);
}

std::optional<std::vector<std::string>> Reader::GetList(std::string_view key) const {
  KeepAlive keep;
  return ListIn(Current(keep), ToAbsl(key));
}

std::vector<std::string> Reader::GetList(std::string_view key,
                                         std::vector<std::string> fallback) const {
  return GetList(key).value_or(std::move(fallback));
}

std::optional<std::string> Reader::GetFile(std::string_view namespace_name) const {
  const absl::StatusOr<Id> wanted = Id::Parse(IdKind::kNamespace, ToAbsl(namespace_name));
  if (!wanted.ok()) return std::nullopt;
  KeepAlive keep;
  for (const Layer& layer : Current(keep).layers) {
    if (layer.view != nullptr && Id(layer.status.name) == *wanted) return FileOf(layer);
  }
  return std::nullopt;
}

std::vector<std::string> Reader::Keys(std::string_view prefix) const {
  KeepAlive keep;
  std::vector<std::string> keys;
  for (const auto& [key, value] : Current(keep).merged) {
    if (absl::StartsWith(key, ToAbsl(prefix))) keys.emplace_back(key);
  }
  std::ranges::sort(keys);
  return keys;
}

std::vector<NamespaceStatus> Reader::namespaces() const {
  KeepAlive keep;
  return ToVector(Current(keep).layers, &Layer::status);
}

Source Reader::source() const {
  KeepAlive keep;
  Source worst = Source::kRemote;
  for (const Layer& layer : Current(keep).layers) worst = std::min(worst, layer.status.source);
  return worst;
}

std::optional<std::string_view> Snapshot::Find(std::string_view key) const& {
  const std::string* text = state_->Find(ToAbsl(key));
  if (text == nullptr) return std::nullopt;
  return *text;
}

bool Snapshot::superseded() const { return state_->superseded != nullptr && *state_->superseded; }

const State& Snapshot::Current(std::shared_ptr<const State>& /*keep_alive*/) const {
  return *state_;
}

}  // namespace serin::sdk
