#pragma once

#include <string>

#include "absl/strings/match.h"
#include "nlohmann/json.hpp"

#include "tests/support/stack_test.h"

namespace serin::test {

// For one of Apollo's clients, which reads `application` and `db.yml` from replica 0's meta server.
class ApolloClientTest : public PrivateStackTest {
 protected:
  static constexpr const char* kDatabase = "dev/default/db.yml";

  void SetUp() override {
    PrivateStackTest::SetUp();
    CreateNamespace("db.yml");
    ReleaseStandby("b");
    Release({{"greeting", "你好"}, {"timeout", "30"}});
    WaitUntil("the meta server lists both replicas", [&] {
      const std::string listed = HttpGet(replica(), "/services/config").body;
      return absl::StrContains(listed, replica(0).http_address()) &&
             absl::StrContains(listed, replica(1).http_address());
    });
  }

  std::string MetaServer() const { return "http://" + replica().http_address(); }

  void ReleaseStandby(const std::string& host) const {
    Import("db:\n  hosts: [a, " + host + "]\n", kDatabase);
    Publish(kDatabase);
  }

  // Returns the key's secret, once the replicas refuse a client that has none.
  std::string RequireAccessKey() const {
    const std::string secret =
        nlohmann::json::parse(Serin({"key", "create", app() + "/dev", "--json"}).out).at("secret");
    WaitUntil("a client without the key is refused", [&] {
      const std::string path = "/configs/" + app() + "/default/application";
      return HttpGet(replica(0), path).status == 401 && HttpGet(replica(1), path).status == 401;
    });
    return secret;
  }
};

}  // namespace serin::test
