#include "config-service/protocols/nacos/caller.h"

#include <string>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"

#include "common/base/crypto.h"

namespace serin::config::nacos {
namespace {

// What is signed is the time in milliseconds and, if the call has one, "@@" and its serviceName.
bool IsForThisCall(const Parameters& parameters, absl::Time now, absl::Duration allowed_skew) {
  const std::pair<std::string, std::string> data =
      absl::StrSplit(parameters.Text("data"), absl::MaxSplits("@@", 1));
  int64_t milliseconds = 0;
  return absl::SimpleAtoi(data.first, &milliseconds) &&
         absl::AbsDuration(now - absl::FromUnixMillis(milliseconds)) < allowed_skew &&
         data.second == parameters.Text("serviceName");
}

}  // namespace

Caller CallerOf(const Parameters& parameters, absl::Time now, absl::Duration allowed_skew) {
  Caller caller;
  // A client that is still set up for Nacos's own users or keys must not fail over their names.
  caller.app = Id::Parse(IdKind::kApp, parameters.Text("ak", "username")).value_or(Id());
  caller.proves = [password = parameters.Text("password"), data = parameters.Text("data"),
                   signature = IsForThisCall(parameters, now, allowed_skew)
                                   ? parameters.Text("signature")
                                   : ""](absl::string_view secret) {
    return crypto::SecretsEqual(password, secret) ||
           crypto::SecretsEqual(signature, absl::Base64Escape(crypto::HmacSha1(secret, data)));
  };
  return caller;
}

}  // namespace serin::config::nacos
