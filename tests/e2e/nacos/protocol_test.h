#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/strings/escaping.h"
#include "gmock/gmock.h"

#include "common/base/crypto.h"
#include "serin/v1/clients.pb.h"
#include "serin/v1/keys.pb.h"
#include "serin/v1/nacos.pb.h"
#include "tests/e2e/core/curl.h"
#include "tests/nacos-wire/nacos_connection.h"
#include "tests/support/replica.h"
#include "tests/support/stack_test.h"
#include "tests/support/status_matchers.h"
#include "tests/support/waiting.h"

namespace serin::test {

using Json = nlohmann::json;

inline std::string Md5Hex(const std::string& text) {
  return absl::BytesToHexString(crypto::Md5(text));
}

MATCHER_P2(IsRefusedWith, code, words, "") {
  return arg.error_code() == code && arg.body["resultCode"] == 500 &&
         !arg.body.value("success", true) &&
         absl::StrContains(arg.body.value("message", ""), words);
}
MATCHER(IsMissingConfig, "") {
  return arg.type == "ConfigQueryResponse" && arg.error_code() == 300;
}
MATCHER_P(HasContent, text, "") {
  return arg.error_code() == 0 && arg.body["content"] == text && arg.body["md5"] == Md5Hex(text);
}
MATCHER_P2(HasStatusAndWords, status, words, "") {
  return arg.status == status && absl::StrContains(arg.body, words);
}

// A test whose Nacos clients have its app's id as their group.
template <typename Base>
class NacosProtocolTestOn : public Base {
 protected:
  using Base::Base;
  using Wire = std::unique_ptr<NacosConnection>;

  // Waits until the replica has every write to dev so far.
  void CatchUp(const stack::Server& replica) const {
    WaitUntil("the replica has caught up",
              [&] { return StatusOfReplica(replica).revision >= this->LatestRevision(); });
  }

  Wire Dial(const NacosConnection::Setup& setup = {}, const NacosConnection::Headers& headers = {},
            size_t replica = 0) const {
    CatchUp(this->replica(replica));
    auto wire = std::make_unique<NacosConnection>(this->replica(replica).address(), headers);
    Must(wire->SetUp(setup, kPatience));
    return wire;
  }

  static NacosMessage Ask(const Wire& wire, const std::string& type, const Json& body,
                          const NacosConnection::Headers& headers = {}) {
    return Must(wire->Call(type, body, kPatience, headers));
  }

  static NacosMessage NextPush(const Wire& wire) { return wire->TakePush(kPatience).value(); }

  Json Config(const std::string& data_id = "application.properties",
              const std::string& tenant = "") const {
    return {{"dataId", data_id}, {"group", this->app()}, {"tenant", tenant}};
  }

  NacosMessage Query(const Wire& wire, const Json& config) const {
    CatchUp(this->replica());
    return Ask(wire, "ConfigQueryRequest", config);
  }

  static NacosMessage Listen(const Wire& wire, Json config, const std::string& md5) {
    config["md5"] = md5;
    return Ask(wire, "ConfigBatchListenRequest",
               {{"listen", true}, {"configListenContexts", {config}}});
  }

  // `form` goes in the body.
  CurlAnswer Http(const std::string& method, const std::string& path, const std::string& form = "",
                  const std::vector<std::string>& headers = {}) const {
    CatchUp(this->replica());
    return AskWithCurl(this->replica(), {.path = "/nacos/" + path,
                                         .body = form,
                                         .method = method,
                                         .content_type = "application/x-www-form-urlencoded",
                                         .headers = headers});
  }

  std::string FormOf(const std::string& data_id = "application.properties") const {
    return absl::StrCat("dataId=", data_id, "&group=", this->app());
  }

  std::string TokenFor(const std::string& user, const std::string& password) const {
    return Http("POST", "v1/auth/login", absl::StrCat("username=", user, "&password=", password))
        .json()
        .at("accessToken");
  }

  v1::CreateAccessKeyResponse NewKey() const {
    return Must(this->template Call<v1::CreateAccessKeyResponse, v1::CreateAccessKeyRequest>(
        "parent: 'apps/$app/envs/dev'"));
  }

  std::vector<v1::Client> Clients() const {
    const auto listed =
        Must(this->template Call<v1::ListClientsResponse, v1::ListClientsRequest>("parent: '$ns'"));
    return {listed.clients().begin(), listed.clients().end()};
  }

  // Returns the only client, once it is watching and has this progress.
  v1::Client AwaitClient(v1::Client::Progress progress) const {
    std::vector<v1::Client> clients;
    WaitUntil("the client is " + v1::Client::Progress_Name(progress), [&] {
      clients = Clients();
      return clients.size() == 1 && clients[0].watching() && clients[0].progress() == progress;
    });
    return clients[0];
  }
};

using NacosProtocolTest = NacosProtocolTestOn<StackTest>;
using PrivateNacosProtocolTest = NacosProtocolTestOn<PrivateStackTest>;

}  // namespace serin::test
