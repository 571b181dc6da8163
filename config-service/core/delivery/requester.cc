#include "config-service/core/delivery/requester.h"

#include <utility>

#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/base/runtime/log.h"

namespace serin::config {

std::optional<IpAddress> SenderOf(const http::Request& request) {
  const absl::string_view forwarded = request.Header("X-Forwarded-For");
  for (const absl::string_view text :
       {forwarded.substr(0, forwarded.find(',')), absl::string_view(request.peer)}) {
    if (text.empty()) continue;
    if (const absl::StatusOr<IpAddress> address = IpAddress::Parse(text); address.ok())
      return *address;
  }
  return std::nullopt;
}

absl::StatusOr<std::string> AdmitClient(const State& state, const Client& client, Proves proves) {
  Admission admission = Admit(state.access, client.app, proves);
  if (admission.verdict == Admission::Verdict::kRefused) {
    if (client.app.empty()) {
      return Error(reasons::kAccessKeyNeeded,
                   "this environment is closed, so a client must name its app "
                   "and show a valid access key; Nacos's clients take them as ak and sk");
    }
    return Error(reasons::kAccessKeyNeeded, "a valid access key of app ", Quote(client.app.str()),
                 " is needed in this environment; `serin key create` makes one");
  }
  if (admission.verdict == Admission::Verdict::kObserved) {
    LOG_EVERY_T(WARNING, 10)
        << "client " << Quote(client.id) << " of " << client.app.str() << " at "
        << (client.ip ? client.ip->str() : "an unknown address")
        << " has no valid access key, and would be refused if one were enforced";
  }
  return std::move(admission.key_id);
}

}  // namespace serin::config
