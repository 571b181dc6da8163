#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/core/audit_log.h"
#include "admin-service/core/clearance.h"
#include "admin-service/core/exemption.h"
#include "common/changelog/log.h"
#include "common/db/transaction.h"
#include "common/model/content.h"
#include "common/model/resource_name.h"
#include "serin/internal/v1/portal.pb.h"

// What a handler runs in: a transaction, and whom it acts for.
namespace serin::admin {

// Whom a call is for. The portal has already checked the method's declared permissions.
struct Actor {
  // The user to show as creator or updater. Never use it to decide what is allowed.
  const std::string& credited() const { return on_behalf_of.empty() ? user : on_behalf_of; }

  int64_t user_id = 0;
  // Empty when the service acts by itself.
  std::string user;
  int64_t token_id = 0;
  std::string token;
  // The user whom a tool says it acts for. It is recorded, and gives no rights.
  std::string on_behalf_of;
  // Whether the call came by Apollo's Open API.
  bool via_open_api = false;
  // The name of the rollout that acts for the user, if one does.
  std::string rollout;
  // The name of the workload that acts for the user while its canary ends, if one does.
  std::string workload;
  // Set for a Nacos user, who has no id and no token. `user` is then their label.
  std::string nacos_user;
  std::string nacos_environment;
};

// "users/ada". Empty for the service itself.
std::string UserNamed(const std::string& id);

// An actor in a form that can be stored, for work that goes on after the call has returned.
internal::v1::Identity IdentityOf(const Actor& actor);
Actor ActorOf(const internal::v1::Identity& identity);

// What a query runs in: one snapshot of the database.
class Read {
 public:
  Read(db::Transaction& tx, Actor actor) : tx_(tx), actor_(std::move(actor)) {}

  db::Transaction& tx() const { return tx_; }
  const Actor& actor() const { return actor_; }

 private:
  db::Transaction& tx_;
  Actor actor_;
};

// What a service's own bookkeeping runs in: a transaction that may write, but is nobody's change,
// so it is not audited and tells the replicas nothing.
class InternalWrite : public Read {
 public:
  using Read::Read;
};

// What every mutation runs in: one transaction, which also gets its audit row and its entries in
// the change log.
class Write : public Read {
 public:
  // `method` and `resource` are for the audit row.
  Write(db::Transaction& tx, Actor actor, std::string method, std::string resource)
      : Read(tx, std::move(actor)),
        audit_rows_{{.method = std::move(method), .resource = std::move(resource)}} {}

  // Names the audit row's resource more exactly than the request did.
  void SetAuditResource(const ResourceName& name) { audit_rows_.back().resource = name.str(); }
  // Notes in the audit row which stored values were replaced by which.
  void AuditReplacedValues(const std::vector<Change>& changes);
  // Makes the audit row record that secrets were revealed.
  void AuditReveal(std::string message);
  // Starts another audit row, for a write that goes on to another resource.
  void BeginAuditRow() {
    audit_rows_.push_back(
        {.method = audit_rows_.front().method, .resource = audit_rows_.back().resource});
  }
  const std::vector<AuditRow>& audit_rows() const { return audit_rows_; }

  // Declares a change to what clients get or run, for Finish to check against approvals and
  // freezes.
  void Affects(Effect effect);
  const std::vector<Effect>& effects() const { return effects_; }
  // For a write that only begins a change: it is cleared as the change that it ends in.
  void ReplaceEffects(std::vector<Effect> effects) { effects_ = std::move(effects); }
  // Declares that what is announced for `subject` need not wait for approvals or a freeze.
  void Exempt(Exemption exemption, const ResourceName& subject);
  void set_clearance(Clearance clearance) { clearance_ = std::move(clearance); }
  const Clearance& clearance() const { return clearance_; }
  // Exempts the rest of the write, which only takes back a change.
  void MarkAsUndo() { exempt_as_ = Exemption::kUndo; }
  bool is_undo() const { return exempt_as_ == Exemption::kUndo; }
  // Exempts the rest of the write, which settles a restore, and lets it replace lost entries.
  void SettleRestore() { exempt_as_ = Exemption::kRestore; }

  // Tells the environment's config replicas. A later entry for the same key replaces this one.
  //
  // `subject` is what the entry is about: a namespace, its definition, a service, an environment,
  // or an app's environment for its access keys. Finish fails unless an Effect or an Exemption has
  // been declared for it.
  void Announce(const ResourceName& subject, int64_t environment_id, changelog::Entry entry);

  // RESTORE_PENDING if the write has announced an entry that a restore has lost. Finish calls this.
  absl::Status CheckAgainstRestore() const;

  // Checks that its effects are cleared, and writes the audit rows and then the log. Returns the
  // last revision made, or 0 if there was none.
  absl::StatusOr<int64_t> Finish(const std::string& request_json);

 private:
  using GroupAndKey = std::pair<std::string, std::string>;

  absl::Status CheckAllIsDeclared() const;

  std::vector<AuditRow> audit_rows_;
  std::vector<Effect> effects_;
  std::set<Exemption> exemptions_;
  // The keys of subjects' names.
  std::set<std::string> declared_subjects_;
  std::set<std::string> announced_subjects_;
  Clearance clearance_;
  std::optional<Exemption> exempt_as_;
  // Ordered, so that all writers lock the environments' counters in one order.
  std::map<std::pair<int64_t, changelog::Stream>, std::map<GroupAndKey, changelog::Entry>>
      announced_;
};

}  // namespace serin::admin
