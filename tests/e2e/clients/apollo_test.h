#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "nlohmann/json.hpp"

#include "tests/e2e/clients/http_client.h"
#include "tests/support/stack_test.h"

namespace serin::test {

// Notification ids by namespace.
using NotificationIds = std::map<std::string, int64_t>;

inline std::string PercentEncoded(const std::string& text) {
  std::string encoded;
  for (const unsigned char c : text) {
    encoded += absl::ascii_isalnum(c) ? std::string(1, c)
                                      : "%" + absl::BytesToHexString(std::string(1, c));
  }
  return encoded;
}

inline nlohmann::json JsonIn(const HttpResponse& answer) {
  if (answer.status != 200) throw std::runtime_error(testing::PrintToString(answer));
  return nlohmann::json::parse(answer.body);
}

inline Values ConfigurationsIn(const HttpResponse& answer) {
  return JsonIn(answer).at("configurations");
}

inline NotificationIds IdsIn(const HttpResponse& answer) {
  NotificationIds ids;
  for (const nlohmann::json& one : JsonIn(answer))
    ids[one.at("namespaceName")] = one.at("notificationId");
  return ids;
}

MATCHER_P2(IsHttpError, status, text, "") {
  return arg.status == status && arg.body.find(text) != std::string::npos;
}

// A test that speaks Apollo's protocol to replica 0, on the shared stack or a private one.
template <typename Base>
class SpeaksApollo : public Base {
 protected:
  // A new connection, once the replica has every write so far.
  HttpClient Dial() const {
    if (this->postgres().IsRunning()) {
      // The revision makes it catch up, whatever it then answers.
      this->ServedBy(this->replica(), this->LatestRevision(), "observer: true").IgnoreError();
    }
    return HttpClient(this->replica().http_address());
  }

  HttpResponse Get(const std::string& target, const std::string& headers = "") const {
    return Dial().Get(target, headers);
  }

  // "/configs/{app}/" and the rest.
  std::string Configs(const std::string& rest = "default/application") const {
    return "/configs/" + this->app() + "/" + rest;
  }

  std::string Notifications(const NotificationIds& ids, const std::string& client = "") const {
    nlohmann::json list = nlohmann::json::array();
    for (const auto& [ns, id] : ids)
      list.push_back({{"namespaceName", ns}, {"notificationId", id}});
    return absl::StrCat("/notifications/v2?",
                        client.empty() ? "cluster=default&appId=" + this->app() : client,
                        "&notifications=", PercentEncoded(list.dump()));
  }

  // /configs, for a client that was notified of `id`.
  std::string ConfigsAfter(int64_t id) const {
    const nlohmann::json messages{{"details", {{this->app() + "+default+application", id}}}};
    return Configs() + "?messages=" + PercentEncoded(messages.dump());
  }

  void WaitForPolls(int64_t count) const {
    WaitUntil(absl::StrCat(count, " polls are held"),
              [&] { return StatusOfReplica(this->replica()).polls == count; });
  }

  // Starts the only poll, and returns once the replica is holding it.
  HttpClient Held(const std::string& target, const std::string& headers = "") const {
    WaitForPolls(0);
    HttpClient poll = Dial();
    poll.Ask(target, headers);
    WaitForPolls(1);
    return poll;
  }
};

using ApolloTest = SpeaksApollo<StackTest>;

class PrivateApolloTest : public SpeaksApollo<PrivateStackTest> {
 protected:
  void RestartReplicaWith(const std::string& flag) const {
    replica().Stop();
    replica().command().arguments.push_back(flag);
    Start(replica());
  }
};

}  // namespace serin::test
