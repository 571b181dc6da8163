#include "admin-service/core/context.h"

#include "absl/strings/str_cat.h"

#include "admin-service/core/lost_entries.h"
#include "common/base/macros.h"
#include "common/net/rpc/request_id.h"

namespace serin::admin {

std::string UserNamed(const std::string& id) { return ResourceName{.user = Id(id)}.str(); }

internal::v1::Identity IdentityOf(const Actor& actor) {
  internal::v1::Identity identity;
  identity.set_user_id(actor.user_id);
  identity.set_user(actor.user);
  identity.set_token_id(actor.token_id);
  identity.set_token(actor.token);
  identity.set_on_behalf_of(actor.on_behalf_of);
  identity.set_via_open_api(actor.via_open_api);
  identity.set_nacos_user(actor.nacos_user);
  identity.set_nacos_environment(actor.nacos_environment);
  return identity;
}

Actor ActorOf(const internal::v1::Identity& identity) {
  return {.user_id = identity.user_id(),
          .user = identity.user(),
          .token_id = identity.token_id(),
          .token = identity.token(),
          .on_behalf_of = identity.on_behalf_of(),
          .via_open_api = identity.via_open_api(),
          .nacos_user = identity.nacos_user(),
          .nacos_environment = identity.nacos_environment()};
}

void Write::AuditReplacedValues(const std::vector<Change>& changes) {
  AuditRow& row = audit_rows_.back();
  for (const Change& change : changes) {
    if (change.before != nullptr) row.old_value_ids.push_back(change.before->id);
    if (change.after != nullptr) row.new_value_ids.push_back(change.after->id);
  }
}

void Write::AuditReveal(std::string message) {
  audit_rows_.back().kind = v1::AuditEvent::KIND_REVEAL;
  audit_rows_.back().message = std::move(message);
}

void Write::Affects(Effect effect) {
  if (exempt_as_) return;
  if (!effect.target.ns.empty()) declared_subjects_.insert(effect.target.Namespace().key());
  for (const ResourceName& subject : effect.subjects) declared_subjects_.insert(subject.key());
  effects_.push_back(std::move(effect));
}

void Write::Exempt(Exemption exemption, const ResourceName& subject) {
  exemptions_.insert(exempt_as_.value_or(exemption));
  declared_subjects_.insert(subject.key());
}

void Write::Announce(const ResourceName& subject, int64_t environment_id, changelog::Entry entry) {
  if (exempt_as_) Exempt(*exempt_as_, subject);
  announced_subjects_.insert(subject.key());
  const GroupAndKey key(entry.group, entry.key);
  announced_[{environment_id, changelog::StreamOf(key.first)}][key] = std::move(entry);
}

absl::Status Write::CheckAllIsDeclared() const {
  for (const std::string& subject : announced_subjects_) {
    if (declared_subjects_.contains(subject)) continue;
    return absl::InternalError(absl::StrCat(audit_rows_.front().method,
                                            " changes what is served for ", subject,
                                            " without declaring it, so it is refused"));
  }
  return absl::OkStatus();
}

absl::Status Write::CheckAgainstRestore() const {
  for (const auto& [counter, by_key] : announced_) {
    if (counter.second != changelog::Stream::kConfig) continue;
    LogKeys keys{counter.first};
    for (const auto& [key, entry] : by_key) keys.Add(key.first, key.second);
    if (exempt_as_ == Exemption::kRestore) RETURN_IF_ERROR(ForgetLost(tx(), keys));
    RETURN_IF_ERROR(CheckNothingIsLost(tx(), keys));
  }
  return absl::OkStatus();
}

absl::StatusOr<int64_t> Write::Finish(const std::string& request_json) {
  RETURN_IF_ERROR(CheckAllIsDeclared());
  RETURN_IF_ERROR(CheckAgainstRestore());
  RETURN_IF_ERROR(CheckClearance(tx(), effects_, clearance_.kind));
  for (AuditRow& row : audit_rows_) {
    row.change_request = clearance_.change_request;
    // A write with effects was checked as a whole, so it used no exemption.
    if (effects_.empty()) {
      for (const Exemption exemption : exemptions_) row.exemptions.emplace_back(NameOf(exemption));
    }
    if (row.message.empty()) row.message = clearance_.reason;
    if (clearance_.kind == Clearance::Kind::kEmergency) row.kind = v1::AuditEvent::KIND_EMERGENCY;
    RETURN_IF_ERROR(AppendToAudit(tx(), IdentityOf(actor()), row, request_json));
  }
  int64_t revision = 0;
  for (auto& [counter, by_key] : announced_) {
    std::vector<changelog::Entry> entries;
    for (auto& [key, entry] : by_key) entries.push_back(std::move(entry));
    ASSIGN_OR_RETURN(revision,
                     changelog::Append(tx(), counter.first, entries, rpc::RequestId::Current()));
  }
  return revision;
}

}  // namespace serin::admin
