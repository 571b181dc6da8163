#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "gmock/gmock.h"
#include "nlohmann/json.hpp"

#include "tests/support/program.h"

namespace serin::test {

enum class NacosSdk : uint8_t { kJava2, kJava3, kGo, kNpm };

std::string NameOf(NacosSdk sdk);

// Runs what `build_java_program tests/compat/nacos/FOLDER` has built, with its caches and logs in
// `home`. Each property is NAME=VALUE.
Arguments NacosJavaCommand(const std::string& folder, const std::string& main_class,
                           const std::filesystem::path& home, const Arguments& properties = {});

// The lines of a client's log that are warnings or errors, except those that are routine.
std::vector<std::string> ComplaintsIn(const std::string& log);

// A program that lets a test use one of Nacos's clients. It answers each line of JSON with another,
// which has a `value` or an `error`. A command has an `op`, and these fields:
//
//   open                   servers, tenant, username, password, accessKey, secretKey, grayLabel and
//                          labels. It closes the clients that were open
//   get, listen, remove    name and group
//   publish                name, group, content and casMd5
//   register, deregister   name, ip, weight and ephemeral. The port is 80
//   subscribe              name
//   heard                  name. Gives every text or list that its listener has been called with
//   update                 Only Java's: as register, and enabled. It uses NamingMaintainService
//   export                 name. Only Go's: serves metrics that follow that config; gives their URL
//   status                 Only npm's: the server's health
//
// A missing config is heard as "", and a list as its healthy instances: "10.0.0.1*2 10.0.0.2*1".
class NacosDriver {
 public:
  // The client is at 127.0.0.`host`, and keeps its caches and logs in `home`.
  NacosDriver(NacosSdk sdk, int host, std::filesystem::path home);
  NacosDriver(const NacosDriver&) = delete;
  NacosDriver& operator=(const NacosDriver&) = delete;
  ~NacosDriver();

  absl::StatusOr<nlohmann::json> Try(const std::string& op, nlohmann::json fields);
  // An error ends the test as a failure.
  nlohmann::json Do(const std::string& op, nlohmann::json fields);

  std::vector<std::string> Heard(const std::string& name);
  // Until the latest that it has heard matches.
  void Await(const std::string& name, const ::testing::Matcher<const std::string&>& wanted);

  std::string log() const;
  std::vector<std::string> complaints() const { return ComplaintsIn(log()); }

  void Kill() { process_.reset(); }

 private:
  std::string ReadLine();

  std::filesystem::path home_;
  files::Descriptor socket_;
  files::Descriptor errors_;
  std::optional<Process> process_;
};

}  // namespace serin::test
