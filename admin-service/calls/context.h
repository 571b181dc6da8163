#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

#include "common/changelog/log.h"
#include "common/db/transaction.h"
#include "common/model/content.h"
#include "common/model/resource_name.h"
#include "serin/internal/v1/portal.pb.h"

namespace serin::admin {

// Whom a call is for. The portal has already checked the method's declared permissions.
struct Actor {
  int64_t user_id = 0;
  // Empty when the service acts by itself.
  std::string user;
  int64_t token_id = 0;
  std::string token;
  // The name of the rollout that acts for the user, if one does.
  std::string rollout;
  // The same for a workload whose canary is ending.
  std::string workload;
};

// For work that goes on after the call has returned.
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
class Upkeep : public Read {
 public:
  using Read::Read;
};

// What every mutation runs in: one transaction, which also gets its audit row and its entries in
// the change log.
class Write : public Read {
 public:
  // `method` and `resource` are for the audit row.
  Write(db::Transaction& tx, Actor actor, std::string method, std::string resource)
      : Read(tx, std::move(actor)), method_(std::move(method)), resource_(std::move(resource)) {}

  // Names what the write is about more exactly than its request did.
  void Concerns(const ResourceName& name) { resource_ = name.str(); }
  // Notes in the audit row which stored values were replaced by which.
  void Replaced(const std::vector<Change>& changes);

  // Tells the environment's config replicas. A later entry for the same key replaces this one.
  void Announce(int64_t environment_id, changelog::Entry entry);

  // Writes the audit row and then the log. Returns the last revision made, or 0 if there was none.
  absl::StatusOr<int64_t> Finish(const std::string& request_json);

 private:
  using GroupAndKey = std::pair<std::string, std::string>;

  std::string method_;
  std::string resource_;
  std::vector<int64_t> old_value_ids_;
  std::vector<int64_t> new_value_ids_;
  // Ordered, so that all writers lock the environments' counters in one order.
  std::map<std::pair<int64_t, changelog::Stream>, std::map<GroupAndKey, changelog::Entry>>
      announced_;
};

}  // namespace serin::admin
