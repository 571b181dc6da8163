#include "client/cli/commands/identity/revocation.h"

#include <algorithm>
#include <array>
#include <map>

#include "absl/strings/match.h"

#include "client/cli/commands/describe.h"
#include "common/base/to_vector.h"
#include "common/model/resource_name.h"

namespace serin::cli {
namespace {

// Whether the event lets somebody in, or sends data out, for longer than its token lasts.
bool GrantsLastingAccess(const v1::AuditEvent& event) {
  constexpr auto kMethods = std::to_array<const char*>(
      {".SetPassword", ".UpdateUser", ".GrantRole", ".CreateGroup", ".ChangeGroupMembers",
       ".ImportData", ".CreateAccessKey", ".UpdateAccessKey", ".SetAppAccess", ".UpdateEnvironment",
       ".ShareSecrets", ".CreateWebhook", ".UpdateEndpoint"});
  return event.kind() != v1::AuditEvent::KIND_REFUSAL &&
         std::ranges::any_of(
             kMethods, [&](const char* method) { return absl::EndsWith(event.method(), method); });
}

// Every user's tokens for an administrator, and otherwise only `user`'s.
absl::StatusOr<std::vector<v1::Token>> VisibleTokens(const Portal& portal, const Id& user) {
  ASSIGN_OR_RETURN(const auto held,
                   portal.Call<v1::TestPermissionsResponse>(v1::TestPermissionsRequest()));
  const bool sees_all = std::ranges::count(held.permissions(), v1::PERMISSION_ADMINISTER) > 0;
  v1::ListTokensRequest request;
  request.set_parent(sees_all ? kEveryUser : ResourceName{.user = user}.str());
  return portal.List(request, &v1::ListTokensResponse::tokens);
}

}  // namespace

std::string TokenText(const std::string& name) {
  const absl::StatusOr<ResourceName> parsed = ResourceName::Parse(name);
  return parsed.ok() ? absl::StrCat(parsed->user.str(), "/", parsed->token.str()) : name;
}

RevocationReport::RevocationReport(const Portal& portal, const ResourceName& root)
    : portal_(portal) {
  lookup_status_ = FindTokens(root);
  // The audit trail is best read after the revocation, when the tokens can add nothing to it. But
  // reading needs a working token, so a caller who revokes their own reads it now.
  if (ends_caller_) lookup_status_.Update(FindLastingChanges());
}

absl::Status RevocationReport::FindTokens(const ResourceName& root) {
  ASSIGN_OR_RETURN(const auto caller, portal_.Call<v1::Caller>(v1::GetCallerRequest()));
  ASSIGN_OR_RETURN(const std::vector<v1::Token> visible, VisibleTokens(portal_, root.user));
  std::map<std::string, std::vector<v1::Token>> children;
  for (const v1::Token& token : visible) {
    ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(token.name()));
    if (name.user == root.user && (root.token.empty() || name.token == root.token)) {
      tokens_.push_back(token);
    } else {
      children[token.parent()].push_back(token);
    }
  }
  root_count_ = tokens_.size();
  for (size_t i = 0; i < tokens_.size(); ++i) {
    if (tokens_[i].name() == caller.token().name()) ends_caller_ = true;
    const std::vector<v1::Token>& next = children[tokens_[i].name()];
    tokens_.insert(tokens_.end(), next.begin(), next.end());
  }
  return absl::OkStatus();
}

absl::Status RevocationReport::FindLastingChanges() {
  // For each user, the ids of their tokens and when each was made. A name can be used again.
  std::map<std::string, std::map<std::string, int64_t>> made;
  for (const v1::Token& token : tokens_) {
    ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(token.name()));
    // A new bootstrap token inherits the old one's children, so the old one's events count too.
    made[ResourceName{.user = name.user}.str()][name.token.key()] =
        name.token == Id("bootstrap") ? 0 : token.create_time().seconds();
  }
  for (const auto& [user, since] : made) {
    v1::ListAuditEventsRequest request;
    request.set_actor(user);
    request.mutable_start_time()->set_seconds(std::ranges::min(MapValues(since)));
    ASSIGN_OR_RETURN(const auto events,
                     portal_.List(request, &v1::ListAuditEventsResponse::events));
    for (const v1::AuditEvent& event : events) {
      const auto token = since.find(Id(event.token()).key());
      if (token != since.end() && event.time().seconds() >= token->second &&
          GrantsLastingAccess(event)) {
        lasting_changes_.push_back(event);
      }
    }
  }
  return absl::OkStatus();
}

std::string RevocationReport::DescendantsText() const {
  std::string text;
  for (size_t i = root_count_; i < tokens_.size(); ++i) {
    absl::StrAppend(&text, text.empty() ? ", and the descendants " : ", ",
                    TokenText(tokens_[i].name()));
  }
  return text;
}

void RevocationReport::WarnOfWhatRemains(Invocation& run) {
  if (!ends_caller_) lookup_status_.Update(FindLastingChanges());
  if (!lookup_status_.ok())
    run.Warn("cannot tell all that ended and remains: ", lookup_status_.message());
  if (lasting_changes_.empty()) return;
  run.Warn(
      "these changes were made with the revoked tokens, and remain. After a leak, check each "
      "with `serin audit show ID`:");
  std::vector<Row> rows{{"ID", "TIME", "METHOD", "RESOURCE"}};
  for (const v1::AuditEvent& event : lasting_changes_) {
    rows.push_back({absl::StrCat(event.id()), TimeText(event.time()),
                    event.method().substr(event.method().rfind('.') + 1), event.resource()});
  }
  run.err().Print(Tabulate(rows));
}

}  // namespace serin::cli
