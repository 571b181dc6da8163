#pragma once

#include <string>

#include "absl/strings/str_split.h"

#include "tests/e2e/nacos/protocol_test.h"

namespace serin::test {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

// `serin migrate nacos` into dev, which is closed to clients without a key.
class NacosMigrationTest : public PrivateNacosProtocolTest {
 protected:
  NacosMigrationTest() { admin().command().arguments.emplace_back("--open_environments="); }

  Outcome TryMigrate(const std::string& options) const {
    return Bash("serin migrate nacos --env dev " + options);
  }

  // These give all that it has printed.
  std::string Migrate(const std::string& options) const { return Printed(0, TryMigrate(options)); }
  std::string Refused(const std::string& options) const { return Printed(1, TryMigrate(options)); }
  std::string Shell(const std::string& script) const { return Printed(0, Bash(script)); }

  Outcome Verify(const std::string& options, const std::string& variables = "") const {
    CatchUp(replica());
    return Bash(absl::StrCat(variables, " serin migrate nacos --env dev ", options,
                             " --verify http://", replica().http_address()));
  }

  // The text of TENANT/GROUP/DATAID as the v1 API serves it to `client`, or else the status.
  std::string Read(const std::string& name, const std::string& client = "",
                   const std::string& ip = "192.0.2.9") const {
    const std::vector<std::string> parts = absl::StrSplit(name, '/');
    const CurlAnswer answer =
        Http("GET",
             absl::StrCat("v1/cs/configs?tenant=", parts.at(0), "&group=", parts.at(1),
                          "&dataId=", parts.at(2), client),
             "", {"X-Forwarded-For: " + ip});
    return answer.status == 200 ? answer.body : absl::StrCat(answer.status);
  }

  // A `client` for Read.
  std::string SignedIn(const std::string& user, const std::string& password) const {
    return "&accessToken=" + TokenFor(user, password);
  }

  int LoginStatus(const std::string& user, const std::string& password) const {
    return Http("POST", "v1/auth/login", absl::StrCat("username=", user, "&password=", password))
        .status;
  }

  int PublishStatus(const std::string& form, const std::string& client = "") const {
    return Http("POST", "v1/cs/configs?" + client, form).status;
  }

  int RegisterStatus(const std::string& query) const {
    return Http("POST", "v1/ns/instance?port=80&" + query).status;
  }

 private:
  static std::string Printed(int exit_code, const Outcome& outcome) {
    if (outcome.exit_code != exit_code) throw std::runtime_error(::testing::PrintToString(outcome));
    return outcome.err + outcome.out;
  }
};

}  // namespace serin::test
