#include "client/cli/framework/portal.h"

#include <array>
#include <memory>

#include "absl/time/clock.h"

#include "common/crypto/crypto.h"
#include "common/status/error.h"

namespace serin::cli {

Portal::Portal(const Connection& connection)
    : connection_(connection),
      channel_(connection.portal, {{"authorization", "Bearer " + connection.token}}) {}

absl::Status Portal::CallInto(const rpc::Message& request, rpc::Message& response) const {
  constexpr std::array kPauses{absl::Milliseconds(200), absl::Milliseconds(500), absl::Seconds(1)};
  constexpr size_t kRequestIdBytes = 16;

  const std::unique_ptr<rpc::Message> sent(request.New());
  sent->CopyFrom(request);
  if (const auto* field = sent->GetDescriptor()->FindFieldByName("request_id")) {
    sent->GetReflection()->SetString(sent.get(), field, crypto::RandomHex(kRequestIdBytes));
  }
  absl::Status status = channel_.CallInto(*sent, response);
  for (const absl::Duration pause : kPauses) {
    if (!absl::IsUnavailable(status)) break;
    absl::SleepFor(pause);
    const absl::Status next = channel_.CallInto(*sent, response);
    // A later outage must not hide that an earlier try may have gone through.
    if (!absl::IsUnavailable(next) || !HasReason(status, reasons::kOutcomeUnknown)) status = next;
  }
  return Explained(status);
}

// The server cannot know which of several settings sent the call to it.
absl::Status Portal::Explained(const absl::Status& status) const {
  const std::string portal =
      absl::StrCat("the portal at ", connection_.portal, " (from ", connection_.portal_source, ")");
  if (absl::IsUnauthenticated(status)) {
    return Prefixed(absl::StrCat("the token from ", connection_.token_source, " was refused"),
                    status);
  }
  if (!ReasonOf(status).empty()) return status;
  if (absl::IsUnavailable(status)) {
    return absl::UnavailableError(absl::StrCat(
        "cannot reach ", portal,
        "; check that it is running and that this is its gRPC port: ", status.message()));
  }
  if (absl::IsDeadlineExceeded(status)) {
    return Error(reasons::kOutcomeUnknown, portal, " did not answer in time");
  }
  if (absl::IsUnimplemented(status)) {
    return absl::UnimplementedError(absl::StrCat(
        portal, " does not know this call; check that it is a portal, and as new as this program"));
  }
  return status;
}

}  // namespace serin::cli
