#include "client/cli/commands/operations/replicas.h"

#include <algorithm>

#include "absl/time/clock.h"

#include "client/cli/commands/commands.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/input/target.h"
#include "common/base/quote.h"
#include "serin/v1/replicas.pb.h"

namespace serin::cli {
namespace {

using v1::ConfigReplica;

constexpr absl::Duration kWaitForReplicas = absl::Seconds(2);

bool Follows(const ConfigReplica& replica) {
  return replica.state() == ConfigReplica::STATE_FOLLOWING ||
         replica.state() == ConfigReplica::STATE_HOLDING;
}

absl::Status ListReplicas(Invocation& run) {
  v1::ListConfigReplicasRequest request;
  if (run.args().Has("ENV")) {
    ASSIGN_OR_RETURN(*request.mutable_parent(), EnvironmentName(run.args().Text("ENV")));
  }
  return run.ListAndReport(request, &v1::ListConfigReplicasResponse::replicas,
                           {"ENV", "HOST", "STATE", "REVISION", "LATEST", "REPORTED", "TROUBLE"},
                           [](const ConfigReplica& replica) -> Row {
                             return {DisplayName(replica.environment()),
                                     replica.host(),
                                     EnumWord(replica.state()),
                                     absl::StrCat(replica.revision()),
                                     absl::StrCat(replica.latest_revision()),
                                     TimeText(replica.report_time()),
                                     replica.trouble()};
                           });
}

}  // namespace

void WarnOfLaggingReplicas(const Portal& portal, const Id& env, int64_t revision,
                           bool stalled_are_named, Invocation& run) {
  // Whoever is waiting should see that the change is made.
  run.out().Flush().IgnoreError();
  v1::ListConfigReplicasRequest request;
  request.set_parent(ResourceName{.env = env}.str());
  std::vector<ConfigReplica> lacking;
  for (const absl::Time deadline = absl::Now() + kWaitForReplicas;;
       absl::SleepFor(absl::Milliseconds(25))) {
    auto replicas = portal.List(request, &v1::ListConfigReplicasResponse::replicas);
    if (!replicas.ok()) {
      run.Warn("cannot tell whether the config replicas have it: ", replicas.status().message());
      return;
    }
    lacking = *std::move(replicas);
    if (revision == 0 && !lacking.empty()) revision = lacking.front().latest_revision();
    std::erase_if(lacking, [&](const ConfigReplica& replica) {
      return replica.revision() >= revision || replica.state() == ConfigReplica::STATE_LOADING;
    });
    if (std::ranges::none_of(lacking, Follows) || absl::Now() >= deadline) break;
  }
  for (const ConfigReplica& replica : lacking) {
    if (stalled_are_named && !Follows(replica)) continue;
    run.Warn("config replica ", Quote(replica.host()),
             Follows(replica) ? " has not confirmed this yet"
                              : " lacks this, and is " + EnumWord(replica.state()),
             "; see `serin replica list ", env.str(), "`");
  }
}

Command ReplicaCommand() {
  return {
      .name = "replica",
      .summary = "See whether the config replicas keep up with the database",
      .subcommands = {{.name = "list",
                       .summary = "List the config replicas, with each one's state and revision",
                       .examples = {"serin replica list", "serin replica list prod"},
                       .parameters = {Optional(Positional("ENV", "The environment's name"))},
                       .run = ListReplicas}}};
}

}  // namespace serin::cli
