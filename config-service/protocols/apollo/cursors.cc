#include "config-service/protocols/apollo/cursors.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "nlohmann/json.hpp"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/limits.h"

namespace serin::config::apollo {
namespace {

// Its value is the minute, since 1970. No app has such a name.
constexpr const char* kCorrectionKey = "(serin)+corrected+minute";
constexpr int64_t kMinutesOfCorrection = 10;

using nlohmann::json;

json ParseOrDiscard(absl::string_view text) {
  return json::parse(text.begin(), text.end(), nullptr, /*allow_exceptions=*/false);
}

// Null if `object` is not one, or lacks the member.
const json& MemberOf(const json& object, const char* name) {
  static const json* const kNull = new json();
  const auto found = object.find(name);
  return found == object.end() ? *kNull : *found;
}

// Revisions start at 1, and some clients start at 0.
int64_t Normalized(int64_t id) { return id > 0 ? id : kNothingSeen; }

// Apollo's parser takes a number in quotes too.
std::optional<int64_t> IdIn(const json& value) {
  if (value.is_null()) return kNothingSeen;
  if (value.is_number_unsigned() && value.get<uint64_t>() > INT64_MAX) return std::nullopt;
  if (value.is_number_integer()) return Normalized(value.get<int64_t>());
  if (int64_t id = 0; value.is_string() && absl::SimpleAtoi(value.get<std::string>(), &id))
    return Normalized(id);
  return std::nullopt;
}

absl::Status MalformedCursors() {
  return Error(reasons::kInvalidField,
               "the parameter notifications must be JSON with at least one valid namespace, like ",
               R"([{"namespaceName":"application","notificationId":-1}])");
}

}  // namespace

absl::StatusOr<std::vector<Cursor>> ParseCursors(absl::string_view text) {
  const json entries = ParseOrDiscard(text);
  if (!entries.is_array()) return MalformedCursors();
  RETURN_IF_ERROR(
      limits::CheckCount("namespaces in a poll", entries.size(), limits::kNamespacesPerStream));
  std::vector<Cursor> cursors;
  absl::flat_hash_map<Id, size_t> places;
  for (const json& entry : entries) {
    const json& name = MemberOf(entry, "namespaceName");
    const std::optional<int64_t> id = IdIn(MemberOf(entry, "notificationId"));
    if (!entry.is_object() || !id) return MalformedCursors();
    if (!name.is_string()) continue;
    absl::StatusOr<Id> ns = Id::Parse(IdKind::kNamespace, name.get<std::string>());
    if (!ns.ok()) continue;
    const auto [place, is_new] = places.try_emplace(*ns, cursors.size());
    if (is_new) cursors.emplace_back();
    if (Cursor& kept = cursors[place->second]; is_new || *id <= kept.revision)
      kept = {*std::move(ns), *id};
  }
  if (cursors.empty()) return MalformedCursors();
  return cursors;
}

absl::StatusOr<Cursor> ParseCursor(absl::string_view ns, absl::string_view id) {
  Cursor cursor{DefaultNamespace()};
  if (!ns.empty()) {
    ASSIGN_OR_RETURN(cursor.ns, Id::Parse(IdKind::kNamespace, ns));
  }
  if (!id.empty() && !absl::SimpleAtoi(id, &cursor.revision)) {
    return Error(reasons::kInvalidField, "the notificationId ", Quote(id),
                 " is not a whole number");
  }
  cursor.revision = Normalized(cursor.revision);
  return cursor;
}

std::pair<std::string, int64_t> CorrectionMark(absl::Time now) {
  return {kCorrectionKey, absl::ToUnixSeconds(now) / 60};
}

int64_t HighestIdInMessages(absl::string_view text, absl::Time now) {
  int64_t highest = kNothingSeen;
  if (text.empty()) return highest;
  const json messages = ParseOrDiscard(text);
  const json& details = MemberOf(messages, "details");
  if (!details.is_object()) return highest;
  for (const auto& [key, value] : details.items()) {
    const int64_t id = IdIn(value).value_or(kNothingSeen);
    if (key != kCorrectionKey) {
      highest = std::max(highest, id);
    } else if (id >= CorrectionMark(now).second - kMinutesOfCorrection) {
      return INT64_MAX;
    }
  }
  return highest;
}

ReleaseKey ReleaseKey::Parse(absl::string_view text) {
  const std::pair<absl::string_view, absl::string_view> parts =
      absl::StrSplit(text, absl::MaxSplits("-r", 1));
  ReleaseKey key{std::string(parts.first)};
  if (!absl::SimpleAtoi(parts.second, &key.revision)) key.revision = 0;
  return key;
}

std::string ReleaseKey::str() const { return absl::StrCat(view_id, "-r", revision); }

}  // namespace serin::config::apollo
