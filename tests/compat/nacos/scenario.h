#pragma once

#include <deque>
#include <string>

#include "absl/strings/str_cat.h"
#include "nlohmann/json.hpp"

#include "serin/v1/nacos.pb.h"
#include "tests/compat/nacos/driver.h"
#include "tests/compat/nacos/ports.h"
#include "tests/e2e/registry/registry_test.h"

namespace serin::test {

// A stack of its own that Nacos's clients can dial. The test's app is their group and their
// service.
class NacosStackTest : public RegistryTestOn<PrivateStackTest> {
 protected:
  // The dataId of the app's namespace `application`.
  static constexpr const char* kApplication = "application.properties";

  NacosStackTest() {
    for (const size_t index : {0, 1}) {
      AddFlag(replica(index), "--http_address=" + NacosAddressOf(replica(index)));
    }
  }

  // For a constructor. It overrides an earlier flag of the same name.
  static void AddFlag(stack::Server& server, const std::string& flag) {
    server.command().arguments.push_back(flag);
  }
  void CloseEnvironments() const { AddFlag(admin(), "--open_environments="); }

  std::string Servers() const {
    return absl::StrCat(NacosAddressOf(replica(0)), ",", NacosAddressOf(replica(1)));
  }

  // Until both replicas have every write so far. They wait for that even if they then refuse.
  void AwaitReplicas() const {
    for (const size_t index : {0, 1}) {
      ServedBy(replica(index), LatestRevision()).status().IgnoreError();
    }
  }

  // Both return the password. `permissions` are a NacosUser's, in text format.
  std::string NewNacosUser(const std::string& user, const std::string& permissions) const {
    const auto created = Call<v1::CreateNacosUserResponse, v1::CreateNacosUserRequest>(
        absl::StrCat("parent: 'envs/dev' user { user: '", user, "' ", permissions, " }"));
    AwaitReplicas();
    return Must(created).password();
  }
  std::string NewAccessKey() const {
    const auto created = Call<v1::CreateAccessKeyResponse, v1::CreateAccessKeyRequest>(
        "parent: 'apps/$app/envs/dev' access_key { mode: MODE_ENFORCE }");
    AwaitReplicas();
    return Must(created).secret();
  }

  // A Nacos user registers in an app's services only if a bound group leads to the app.
  void BindGroup(const std::string& app) const {
    Must(Try<v1::SetNacosBindingRequest>(absl::StrCat(
        "parent: 'envs/dev' binding { source { group: '", app, "' } app: '", app, "' }")));
  }

  // It lasts until the test ends. The first is at 127.0.0.11, the next at 127.0.0.12.
  NacosDriver& StartDriver(NacosSdk sdk, const nlohmann::json& options = nlohmann::json::object()) {
    const int host = 11 + static_cast<int>(drivers_.size());
    NacosDriver& driver = drivers_.emplace_back(sdk, host, scratch() / absl::StrCat("host-", host));
    Open(driver, options);
    return driver;
  }
  void Open(NacosDriver& driver, nlohmann::json options) const {
    options["servers"] = Servers();
    driver.Do("open", options);
  }

  // The fields of commands.
  nlohmann::json Config(const std::string& data_id = kApplication) const {
    return {{"name", data_id}, {"group", app()}};
  }
  nlohmann::json Service() const { return {{"name", app()}}; }
  // At 10.0.0.`host`:80, with weight 2.
  nlohmann::json Instance(int host = 1, bool is_ephemeral = true) const {
    return {{"name", app()},
            {"ip", absl::StrCat("10.0.0.", host)},
            {"weight", 2},
            {"ephemeral", is_ephemeral}};
  }

  void TearDown() override {
    drivers_.clear();
    RegistryTestOn::TearDown();
  }

 private:
  std::deque<NacosDriver> drivers_;
};

// A scenario that each of Nacos's clients must pass.
class NacosScenario : public NacosStackTest, public ::testing::WithParamInterface<NacosSdk> {
 protected:
  NacosDriver& StartClient(const nlohmann::json& options = nlohmann::json::object()) {
    return StartDriver(GetParam(), options);
  }
  static bool SpeaksGrpc() { return GetParam() != NacosSdk::kNpm; }
};

#define FOR_EACH_NACOS_SDK(suite)                                                           \
  INSTANTIATE_TEST_SUITE_P(                                                                 \
      , suite,                                                                              \
      ::testing::Values(NacosSdk::kJava2, NacosSdk::kJava3, NacosSdk::kGo, NacosSdk::kNpm), \
      [](const auto& test) { return NameOf(test.param); })

}  // namespace serin::test
