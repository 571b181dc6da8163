#include "client/cli/framework/portal.h"

#include <array>
#include <memory>

#include "absl/time/clock.h"

#include "client/cli/input/connection.h"
#include "common/base/crypto.h"
#include "common/base/error.h"
#include "common/model/address.h"
#include "common/net/rpc/request_id.h"

namespace serin::cli {

Portal::Portal(const Connection& connection, Interceptor interceptor)
    : connection_(connection),
      channel_(connection.portal, {{"authorization", "Bearer " + connection.token}}, ClientTls()),
      interceptor_(std::move(interceptor)) {}

absl::Status Portal::CallInto(const rpc::Message& request, rpc::Message& response) const {
  constexpr std::array kPauses{absl::Milliseconds(200), absl::Milliseconds(500), absl::Seconds(1)};
  constexpr size_t kRequestIdBytes = 16;

  if (interceptor_) {
    Portal direct = *this;
    direct.interceptor_ = nullptr;
    return interceptor_(direct, request, response);
  }
  if (UsesTls(connection_.portal)) RETURN_IF_ERROR(CheckClientTls());
  const std::unique_ptr<rpc::Message> sent(request.New());
  sent->CopyFrom(request);
  const auto* request_id = sent->GetDescriptor()->FindFieldByName("request_id");
  const bool is_change = request_id != nullptr;
  if (is_change) {
    sent->GetReflection()->SetString(sent.get(), request_id, crypto::RandomHex(kRequestIdBytes));
  }
  const rpc::RequestId id_for_logs("");
  absl::Status status = channel_.CallInto(*sent, response);
  for (const absl::Duration pause : kPauses) {
    if (!absl::IsUnavailable(status)) break;
    absl::SleepFor(pause);
    const absl::Status next = channel_.CallInto(*sent, response);
    // A later outage must not hide that an earlier try may have gone through.
    if (!absl::IsUnavailable(next) || !HasReason(status, reasons::kOutcomeUnknown)) status = next;
  }
  return AddErrorContext(status, is_change);
}

// Says in an error which setting gave the portal or the token, which the server cannot know.
absl::Status Portal::AddErrorContext(const absl::Status& status, bool is_change) const {
  const std::string portal =
      absl::StrCat("the portal at ", connection_.portal, " (from ", connection_.portal_source, ")");
  if (HasReason(status, reasons::kUnauthenticated)) {
    return Prefixed(absl::StrCat("the token from ", connection_.token_source, " was refused"),
                    status);
  }
  if (absl::IsUnavailable(status) && !ReasonOf(status).empty()) {
    return WithReason(
        absl::UnavailableError(absl::StrCat(status.message(), " (request ",
                                            rpc::RequestId::Current(), " in the portal's log)")),
        ReasonOf(status));
  }
  if (!ReasonOf(status).empty()) return status;
  if (absl::IsUnavailable(status)) {
    return absl::UnavailableError(
        absl::StrCat("cannot reach ", portal,
                     "; check that it is running and that this is its gRPC port, with grpcs:// in "
                     "front if it speaks TLS: ",
                     status.message()));
  }
  if (absl::IsDeadlineExceeded(status)) {
    const std::string message = portal + " did not answer in time";
    return is_change ? Error(reasons::kOutcomeUnknown, message)
                     : absl::DeadlineExceededError(message);
  }
  if (absl::IsUnimplemented(status)) {
    return absl::UnimplementedError(absl::StrCat(
        portal, " does not know this call; check that it is a portal, and as new as this program"));
  }
  return status;
}

}  // namespace serin::cli
