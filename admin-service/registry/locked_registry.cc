#include "admin-service/registry/locked_registry.h"

#include <utility>

#include "common/base/macros.h"

namespace serin::admin {

absl::StatusOr<LockedRegistry> LockedRegistry::Lock(db::Transaction& tx,
                                                    const EnvironmentRecord& env,
                                                    Announce announce) {
  // The timeout frees the registry soon from a replica that freezes while it has it.
  constexpr absl::string_view kSql = R"sql(
    SELECT set_config('idle_in_transaction_session_timeout', '5s', true),
           pg_advisory_xact_lock(hashtext('serin registry'), $1::int))sql";
  RETURN_IF_ERROR(tx.Execute(kSql, {env.id}));
  ASSIGN_OR_RETURN(const changelog::Head head,
                   changelog::ReadHead(tx, env.name.env, changelog::Stream::kRegistry));
  return LockedRegistry{tx, env.id, env.name.env, head.revision, std::move(announce)};
}

absl::StatusOr<LockedRegistry> LockedRegistry::Lock(Write& write, const ResourceName& name) {
  ASSIGN_OR_RETURN(const EnvironmentRecord env, FindEnvironment(write.tx(), name));
  return Lock(write.tx(), env,
              [&write, service = name.Service(), id = env.id](changelog::Entry entry) {
                write.Announce(service, id, std::move(entry));
              });
}

}  // namespace serin::admin
