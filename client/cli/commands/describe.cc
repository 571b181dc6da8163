#include "client/cli/commands/describe.h"

#include <map>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/time/time.h"

#include "client/cli/input/target.h"
#include "client/cli/output/values.h"
#include "common/base/quote.h"
#include "common/model/files/secret_paths.h"

namespace serin::cli {

Format FromProto(v1::Format format) {
  switch (format) {
    case v1::FORMAT_YAML:
      return Format::kYaml;
    case v1::FORMAT_JSON:
      return Format::kJson;
    case v1::FORMAT_XML:
      return Format::kXml;
    case v1::FORMAT_TEXT:
      return Format::kText;
    default:
      return Format::kProperties;
  }
}

std::string TimeText(const google::protobuf::Timestamp& time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", absl::FromUnixSeconds(time.seconds()),
                          absl::UTCTimeZone());
}

std::string EnumWord(const google::protobuf::EnumValueDescriptor* value) {
  if (value == nullptr) return "";
  const std::string words = value->name().substr(value->name().find('_') + 1);
  return absl::StrReplaceAll(absl::AsciiStrToLower(words), {{"_", " "}});
}

std::string LastId(const std::string& name) { return name.substr(name.rfind('/') + 1); }

std::string UserText(const std::string& user, const std::string& on_behalf_of) {
  return DisplayName(user) + (on_behalf_of.empty() ? "" : " for " + on_behalf_of);
}

std::string ReleaseText(int64_t number) { return number == 0 ? "-" : absl::StrCat(number); }

std::string RolesText(const google::protobuf::RepeatedPtrField<v1::ScopedRole>& roles) {
  if (roles.empty()) return "none";
  return absl::StrJoin(roles, ", ", [](std::string* text, const v1::ScopedRole& role) {
    absl::StrAppend(text, EnumWord(role.role()), " on ", DisplayScope(role.scope()));
  });
}

std::string LimitsText(const v1::Token& token) {
  return token.limited() && token.limits().empty() ? "no access left" : RolesText(token.limits());
}

std::string ExpiryText(const v1::Token& token) {
  return token.has_expire_time() ? TimeText(token.expire_time()) : "never";
}

std::vector<Line> WithKeyChanges(std::string headline, const v1::KeyChanges& changes) {
  std::vector<Line> lines{{std::move(headline)}};
  const auto add = [&lines](absl::string_view verb, const auto& keys, Colour colour) {
    if (keys.empty()) return;
    lines.push_back(
        {absl::StrCat("  ", keys.size(), " ", verb, ": ", QuoteSome({keys.begin(), keys.end()})),
         colour});
  };
  add("added", changes.added(), Colour::kGreen);
  add("changed", changes.modified(), Colour::kYellow);
  add("removed", changes.deleted(), Colour::kRed);
  return lines;
}

std::vector<Line> DiffLines(const v1::DiffResponse& diff) {
  const bool is_secret_file = FromProto(diff.format()) != Format::kProperties &&
                              !diff.changes().empty() && diff.changes(0).secret();
  if (is_secret_file && (diff.changes(0).old_value() == kHiddenValue ||
                         diff.changes(0).new_value() == kHiddenValue)) {
    return {{"The file differs, and is secret.", Colour::kYellow}};
  }
  std::vector<ValueChange> changes;
  // By the release that they come from.
  std::map<std::string, std::vector<std::string>> old_keys;
  std::map<std::string, std::vector<std::string>> new_keys;
  for (const v1::DiffResponse::Change& change : diff.changes()) {
    if (!change.old_origin().empty()) old_keys[change.old_origin()].push_back(change.key());
    if (!change.new_origin().empty()) new_keys[change.new_origin()].push_back(change.key());
    changes.push_back({.key = change.key()});
    if (change.has_old_value()) changes.back().before = change.old_value();
    if (change.has_new_value()) changes.back().after = change.new_value();
  }
  std::vector<Line> lines = AsDiff(FromProto(diff.format()), changes);
  // A secret looks the same in both texts.
  for (const v1::DiffResponse::Change& change : diff.key_changes()) {
    if (!change.secret() || change.old_value() != change.new_value()) continue;
    lines.push_back(
        {absl::StrCat("# The secret ", Quote(change.key()), " differs"), Colour::kYellow});
  }
  const auto add_origins = [&](absl::string_view side, const auto& keys_by_origin) {
    for (const auto& [origin, keys] : keys_by_origin) {
      lines.push_back(
          {absl::StrCat("# ", side, " from ", DisplayName(origin),
                        diff.format() == v1::FORMAT_PROPERTIES ? ": " + QuoteSome(keys) : "")});
    }
  };
  add_origins("Old values", old_keys);
  add_origins("New values", new_keys);
  return lines;
}

absl::StatusOr<v1::DiffResponse> FetchDiff(const Portal& portal, const std::string& name,
                                           const std::string& base) {
  v1::DiffRequest request;
  request.set_name(name);
  request.set_base(base);
  return portal.Call<v1::DiffResponse>(request);
}

void WarnIfClusterIsUnknown(const Portal& portal, const ResourceName& target, Invocation& run) {
  if (target.cluster == DefaultCluster()) return;
  const ResourceName cluster{.app = target.app, .env = target.env, .cluster = target.cluster};
  const auto found = portal.Get<v1::GetClusterRequest, v1::Cluster>(cluster.str());
  if (!absl::IsNotFound(found.status())) return;
  run.Warn("there is no cluster ", cluster.target(),
           ", so its clients fall back to `default`; a namespace is APP/ENV/default/NAMESPACE");
}

// NOLINTNEXTLINE(misc-no-recursion): the others have no others.
void WarnAbout(const v1::ReleaseOutcome& outcome, Invocation& run) {
  for (const std::string& warning : outcome.warnings()) run.Warn(warning);
  for (const v1::ReleaseOutcome::Hidden& hidden : outcome.hidden()) {
    run.Warn("branch ", DisplayName(hidden.branch()), " hides the change to ",
             QuoteSome({hidden.keys().begin(), hidden.keys().end()}), " from its clients");
  }
  for (const v1::ReleaseOutcome& other : outcome.others()) WarnAbout(other, run);
}

void ReportDraftUpdate(const v1::DraftUpdate& update, bool dry_run, Invocation& run) {
  const std::string target = DisplayName(update.name());
  std::string headline;
  if (update.created()) {
    headline = absl::StrCat(dry_run ? "Would create " : "Created ", target, " with this draft.");
  } else if (update.changed()) {
    headline = absl::StrCat(dry_run ? "Would update" : "Updated", " the draft of ", target, ".");
  } else {
    headline = absl::StrCat("The draft of ", target, " is unchanged.");
  }
  run.Report(update, WithKeyChanges(headline, update.changes()));
  for (const std::string& warning : update.warnings()) run.Warn(warning);
}

void SuggestPublishing(const ResourceName& target, const v1::DraftUpdate& update, Invocation& run) {
  if (update.changes().ByteSizeLong() == 0) return;
  run.Advise("Clients see it after `serin publish ", ShortTarget(target), "`.");
}

}  // namespace serin::cli
