#include "tests/e2e/sdks/driver.h"

#include <sys/socket.h>

#include <array>
#include <iostream>
#include <stdexcept>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

#include "common/base/files.h"
#include "tests/support/status_matchers.h"
#include "tests/support/waiting.h"

namespace serin::test {

std::string NameOf(Sdk sdk) { return std::array{"Cpp", "Java", "Go"}.at(static_cast<size_t>(sdk)); }

Arguments Jvm() { return {"java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx512m"}; }

Arguments DriverCommand(Sdk sdk) {
  if (sdk == Sdk::kCpp) return {BuiltProgram("serin-sdk-driver")};
  if (sdk == Sdk::kGo) return {SERIN_BUILD_DIRECTORY "/go/sdk-driver"};
  const std::string jars = SERIN_BUILD_DIRECTORY "/jars/tests/sdk-drivers/java";
  Arguments command = Jvm();
  command.insert(command.end(), {"-cp", absl::StrCat(jars, "/classes:", jars, "/*"), "Driver"});
  return command;
}

Driver::Driver(Sdk sdk, const RunOptions& options) : errors_(Must(files::MemoryFile())) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::runtime_error("no socket");
  socket_ = files::Descriptor(ends[0]);
  const timeval patience = absl::ToTimeval(2 * kPatience);
  setsockopt(socket_.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  {
    const files::Descriptor theirs(ends[1]);
    process_.emplace(Must(Process::Start({.arguments = DriverCommand(sdk),
                                          .environment = options.environment,
                                          .working_directory = options.directory},
                                         theirs, theirs, errors_)));
  }
  if (ReadLine() != "ready\n") throw std::runtime_error("the driver is not ready:\n" + log());
}

Driver::~Driver() {
  if (std::uncaught_exceptions() > 0 || ::testing::Test::HasFailure()) {
    std::cout << "The driver's log:\n" << files::ReadFile(errors_).value_or("");
  }
}

// Nothing follows a line until the next command is sent.
std::string Driver::ReadLine() {
  std::string line;
  std::array<char, 65536> buffer{};
  while (!absl::EndsWith(line, "\n")) {
    const ssize_t size = recv(socket_.get(), buffer.data(), buffer.size(), 0);
    if (size <= 0) throw std::runtime_error("the driver did not answer:\n" + log());
    line.append(buffer.data(), size);
  }
  return line;
}

nlohmann::json Driver::Ask(const std::string& command) {
  const std::string line = command + "\n";
  send(socket_.get(), line.data(), line.size(), MSG_NOSIGNAL);
  return nlohmann::json::parse(ReadLine());
}

nlohmann::json Driver::At(const std::string& path) {
  return Ask("state").value(nlohmann::json::json_pointer(path), nlohmann::json());
}

void Driver::Await(const std::string& path, const nlohmann::json& expected) {
  if (Eventually([&] { return At(path) == expected; })) return;
  throw std::runtime_error(absl::StrCat(path, " never became ", expected.dump(), " in ",
                                        Ask("state").dump().substr(0, 4000)));
}

std::string Driver::log() const { return Must(files::ReadFile(errors_)); }

void Driver::Close() {
  shutdown(socket_.get(), SHUT_WR);
  EXPECT_EQ(process_.value().WaitForExit(kPatience), 0) << log();
}

}  // namespace serin::test
