#pragma once

#include <optional>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

#include "tests/e2e/sdks/driver.h"

namespace serin::test {

// A process of tests/spring-apps/Shop.java, whose only link to Serin is the starter.
class SpringApp {
 public:
  // `boot` is Spring Boot's major version. It does not wait.
  SpringApp(int boot, const RunOptions& options) : program_(Command(boot), options) {}

  // Several JVMs that start at once on a busy machine can take over a minute.
  void AwaitReady() {
    serin::WaitUntil(
        [&] { return absl::StrContains(program_.out(), "ready on port") || !program_.IsRunning(); },
        2 * kPatience);
    program_.WaitForOutput("ready on port");
  }

  // The body, whatever the status.
  std::string Get(const std::string& path) { return MustRun(Curl({Url(path)})); }

  // Keeps four requests under way, going round `paths`, such as "cart,broken".
  void Load(const std::string& paths) {
    load_.emplace(Curl({"--parallel", "--parallel-immediate", "--parallel-max", "4",
                        Url("/[1-9999]/../{" + paths + "}")}));
  }

  // As Kubernetes stops a pod.
  void Terminate() {
    load_.reset();
    program_.Signal(SIGTERM);
    program_.Wait();
  }

  Program& program() { return program_; }

 private:
  static Arguments Command(int boot) {
    const std::string jars =
        absl::StrCat(SERIN_BUILD_DIRECTORY "/jars/tests/spring-apps/boot", boot);
    Arguments command = Jvm();
    command.insert(command.end(),
                   {"-cp", absl::StrCat(jars, "/classes:", jars, "/*"), "shop.Shop",
                    "--spring.config.import=serin:", "--server.address=127.0.0.1",
                    "--server.port=0", "--management.endpoint.health.show-details=always",
                    "--logging.level.org.apache.catalina=off",
                    "--logging.level.org.springframework.boot.webflux=off"});
    return command;
  }

  static Arguments Curl(Arguments arguments) {
    arguments.insert(arguments.begin(), {"curl", "--disable", "--noproxy", "*", "--silent"});
    return arguments;
  }

  std::string Url(const std::string& path) {
    AwaitReady();
    const std::string out = program_.out();
    const std::string before = "ready on port ";
    return absl::StrCat(
        "http://127.0.0.1:", std::stoi(out.substr(out.find(before) + before.size())), path);
  }

  Program program_;
  std::optional<Program> load_;
};

}  // namespace serin::test
