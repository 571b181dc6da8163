#include "admin-service/registry/owners.h"

#include "absl/time/clock.h"

#include "common/base/error.h"
#include "common/net/rpc/internal_headers.h"
#include "common/secrets/credentials.h"

namespace serin::admin {

Owners::~Owners() {
  pool_
      .Transact(db::Access::kWrite, absl::Now() + absl::Seconds(1),
                [this](db::Transaction& tx) { return GiveUpOwnership(tx, options_.self); })
      .IgnoreError();
}

absl::StatusOr<Owner::Response> Owners::Report(const Owner::Request& request, absl::Time deadline) {
  ASSIGN_OR_RETURN(const Id environment, Id::Parse(IdKind::kEnvironment, request.environment()));
  ASSIGN_OR_RETURN(auto taken, OwnerOf(environment).HandleReport(request, deadline));
  if (auto* response = std::get_if<Owner::Response>(&taken)) return std::move(*response);

  const std::string& address = std::get<Owner::OtherOwner>(taken).address;
  if (request.forwarded()) {
    return Error(reasons::kAdminUnavailable, "the registry's owner is not at ", address,
                 "; it has just stopped, or --advertise_grpc_address does not lead to it alone");
  }
  Owner::Request passed_on = request;
  passed_on.set_forwarded(true);
  return ChannelTo(environment, address).Call<Owner::Response>(passed_on, deadline - absl::Now());
}

Owner& Owners::OwnerOf(const Id& environment) {
  const absl::MutexLock lock(&mutex_);
  return owners_.try_emplace(environment.key(), pool_, options_, environment).first->second;
}

rpc::Channel Owners::ChannelTo(const Id& environment, const std::string& address) {
  const absl::MutexLock lock(&mutex_);
  auto kept = channels_.find(environment.key());
  if (kept == channels_.end() || kept->second.first != address) {
    const rpc::Channel channel(
        address,
        {{rpc::kServiceCredentialHeader, secrets::CredentialFor(credential_, environment)}},
        options_.tls);
    kept = channels_.insert_or_assign(environment.key(), std::pair(address, channel)).first;
  }
  return kept->second.second;
}

}  // namespace serin::admin
