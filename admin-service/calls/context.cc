#include "admin-service/calls/context.h"

#include "common/status/macros.h"

namespace serin::admin {

internal::v1::Identity IdentityOf(const Actor& actor) {
  internal::v1::Identity identity;
  identity.set_user_id(actor.user_id);
  identity.set_user(actor.user);
  identity.set_token_id(actor.token_id);
  identity.set_token(actor.token);
  return identity;
}

Actor ActorOf(const internal::v1::Identity& identity) {
  return {identity.user_id(), identity.user(), identity.token_id(), identity.token()};
}

void Write::Replaced(const std::vector<Change>& changes) {
  for (const Change& change : changes) {
    if (change.before != nullptr) old_value_ids_.push_back(change.before->id);
    if (change.after != nullptr) new_value_ids_.push_back(change.after->id);
  }
}

void Write::Announce(int64_t environment_id, changelog::Entry entry) {
  const GroupAndKey key(entry.group, entry.key);
  announced_[{environment_id, changelog::StreamOf(key.first)}][key] = std::move(entry);
}

absl::StatusOr<int64_t> Write::Finish(const std::string& request_json) {
  constexpr absl::string_view kAudit = R"sql(
    INSERT INTO audit_events (actor, token, method, resource, request, old_value_ids, new_value_ids)
    VALUES ($1, $2, $3, $4, $5, $6, $7))sql";
  RETURN_IF_ERROR(tx().Execute(kAudit, {actor().user, actor().token, method_, resource_,
                                        request_json, old_value_ids_, new_value_ids_}));
  int64_t revision = 0;
  for (auto& [counter, by_key] : announced_) {
    std::vector<changelog::Entry> entries;
    for (auto& [key, entry] : by_key) entries.push_back(std::move(entry));
    ASSIGN_OR_RETURN(revision, changelog::Append(tx(), counter.first, entries));
  }
  return revision;
}

}  // namespace serin::admin
