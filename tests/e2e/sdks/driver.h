#pragma once

#include <optional>
#include <string>

#include "nlohmann/json.hpp"

#include "tests/support/program.h"
#include "tests/support/values.h"

namespace serin::test {

enum class Sdk : uint8_t { kCpp, kJava, kGo };

std::string NameOf(Sdk sdk);

// A JVM that starts quickly and stays small, to be followed by its class path and main class.
Arguments Jvm();

Arguments DriverCommand(Sdk sdk);

// A running program from tests/sdk-drivers, which lets a test use an SDK's client in any language.
//
// It is configured by SERIN_* variables, and exits with 2 if they are wrong. Its validator rejects
// a `pool` under 1, or only one of `host` and `port`, asks to try again while the path in
// `needs_file` is missing, and throws if there is a key `throw`. It prints `ready`, answers each
// line with a line of JSON, and closes the client at the end of its input.
//
//   state                                 values, source, connection, namespaces and every event so
//   far get TYPE KEY                          a typed read, or null serve REQUESTS ERRORS
//   MICROSECONDS    records requests
class Driver {
 public:
  // Returns once the client is open.
  Driver(Sdk sdk, const RunOptions& options);
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  ~Driver();

  nlohmann::json Ask(const std::string& command);

  // `path` is a JSON pointer into the state, such as "/values/pool". Null if there is no such
  // field.
  nlohmann::json At(const std::string& path);
  void Await(const std::string& path, const nlohmann::json& expected);
  Values values() { return At("/values"); }

  std::string log() const;

  // Closes the client, and expects a clean exit.
  void Close();

 private:
  std::string ReadLine();

  files::Descriptor socket_;
  files::Descriptor errors_;
  std::optional<Process> process_;
};

}  // namespace serin::test
