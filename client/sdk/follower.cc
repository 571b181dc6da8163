#include "client/sdk/follower.h"

#include <utility>
#include <vector>

#include "common/status/macros.h"

namespace serin::sdk {
namespace {

// Long, since the first answer may carry many whole namespaces over a slow link.
constexpr std::chrono::seconds kFirstAnswerTimeout(30);

}  // namespace

Follower::Follower(const Options& options, Ledger& ledger, Log log)
    : options_(options),
      ledger_(ledger),
      reconnector_(options, connections_, std::move(log),
                   {"follow", "following", "the config service"}) {
  reconnector_.Start([this](const ReplicaLink& link) { return Follow(link); });
}

absl::Status Follower::Follow(const ReplicaLink& link) {
  client::v1::WatchRequest request;
  *request.mutable_subscribe() = ledger_.Resume();
  Stream stream(link, &client::v1::ConfigService::Stub::PrepareAsyncWatch);
  RETURN_IF_ERROR(stream.Connect());
  RETURN_IF_ERROR(stream.Write(request));
  ASSIGN_OR_RETURN(auto answer, stream.Read(Clock::now() + kFirstAnswerTimeout));
  if (!answer) return absl::DeadlineExceededError("it did not answer the subscription in time");
  reconnector_.NoteConnected();
  RETURN_IF_ERROR(Take(*std::move(answer), /*first=*/true, stream));
  reconnector_.EndFirstRound();
  return FollowChanges(link, stream);
}

absl::Status Follower::FollowChanges(const ReplicaLink& link, Stream& stream) {
  while (true) {
    reconnector_.Discover(link);
    const Clock::time_point next_check =
        Clock::now() + reconnector_.schedule().Jittered(*options_.check_interval);
    while (Clock::now() < next_check) {
      ASSIGN_OR_RETURN(auto response, stream.Read(next_check));
      if (response) RETURN_IF_ERROR(Take(*std::move(response), /*first=*/false, stream));
    }
    RETURN_IF_ERROR(CrossCheck());
  }
}

absl::Status Follower::Take(client::v1::WatchResponse response, bool first, Stream& stream) {
  // Where the service does not say, whatever it serves to an access key may be secret.
  for (client::v1::WatchResponse::Update& update : *response.mutable_updates()) {
    if (update.has_view() && !update.view().has_has_secrets()) {
      update.mutable_view()->set_has_secrets(!options_.access_key.empty());
    }
  }
  absl::StatusOr<std::vector<client::v1::Report>> reports;
  stream.KeepAliveDuring([&] { reports = ledger_.Take(response, first); });
  RETURN_IF_ERROR(reports.status());
  client::v1::WatchRequest request;
  for (const client::v1::Report& report : *reports) {
    *request.mutable_report() = report;
    RETURN_IF_ERROR(stream.Write(request));
  }
  return absl::OkStatus();
}

// Keep-alives cannot tell a quiet replica from one that has lost its database.
absl::Status Follower::CrossCheck() {
  const std::string other = reconnector_.AnotherReplica();
  if (!reconnector_.LinkTo(other).Differs(ledger_.Resume()).value_or(false)) {
    return absl::OkStatus();
  }
  reconnector_.Prefer(other);
  return absl::AbortedError(absl::StrCat("a check found a newer release at ", other));
}

}  // namespace serin::sdk
