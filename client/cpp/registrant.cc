#include "client/cpp/registrant.h"

#include <random>
#include <utility>

#include "client/cpp/replies.h"
#include "serin/client/v1/discovery.grpc.pb.h"

namespace serin::sdk {
namespace {

std::string RandomClaim() {
  std::random_device random;
  std::string claim;
  for (int i = 0; i < 4; ++i) absl::StrAppend(&claim, absl::Hex(random(), absl::kZeroPad8));
  return claim;
}

}  // namespace

Registrant::Registrant(std::shared_ptr<RegistryContext> context, client::v1::HoldRequest request)
    : context_(std::move(context)),
      request_(std::move(request)),
      reconnector_(context_->options, context_->connections, context_->log,
                   {"register", "registered", "an instance of " + request_.service().name()}) {
  request_.set_claim(RandomClaim());
  reconnector_.Start([this](const ReplicaLink& link) { return Hold(link); });
  reconnector_.AwaitFirstRound();
}

absl::Status Registrant::Hold(const ReplicaLink& link) {
  request_.set_attempt(request_.attempt() + 1);
  Replies<client::v1::Registered> stream(
      link, &client::v1::DiscoveryService::Stub::PrepareAsyncHold, request_);
  RETURN_IF_ERROR(stream.Connect());
  ASSIGN_OR_RETURN(const auto stored, stream.Read(Clock::now() + kRegistryAnswerTimeout));
  if (!stored) return absl::DeadlineExceededError("it could not store the instance in time");
  reconnector_.NoteConnected();
  reconnector_.EndFirstRound();
  reconnector_.Discover(link);
  while (true) RETURN_IF_ERROR(stream.Read().status());
}

}  // namespace serin::sdk
