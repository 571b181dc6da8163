#include "admin-service/fleet/live_clients.h"

#include "admin-service/fleet/lockout.h"
#include "admin-service/fleet/session_store.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"

namespace serin::admin {

absl::Status GuardLiveClients(Write& write, const std::vector<ResourceName>& namespaces) {
  ASSIGN_OR_RETURN(const LiveClients live, FindLiveClients(write.tx(), namespaces));
  if (live.count == 0) return absl::OkStatus();
  std::vector<std::string> names;
  names.reserve(live.some.size());
  for (const v1::Client& client : live.some) names.push_back(NameOfClient(client));
  return Error(reasons::kInUse, "it is read by ", live.count,
               live.count == 1 ? " live client, " : " live clients, such as ", QuoteSome(names),
               ". Running clients keep a deleted namespace's last values, so publish an empty "
               "release first if they should lose them; then stop the clients, or force it");
}

}  // namespace serin::admin
