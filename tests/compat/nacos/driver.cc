#include "tests/compat/nacos/driver.h"

#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <iostream>
#include <stdexcept>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

#include "common/base/files.h"
#include "tests/compat/node.h"
#include "tests/support/status_matchers.h"
#include "tests/support/waiting.h"

namespace serin::test {
namespace {

// What clients log with any server.
constexpr std::array kRoutineWarnings = {
    // Java's, about its own surroundings and a first connection that is still being made.
    "NacosLogging", "MacAddressUtil", "skip current redo task",
    // Go's, about a cache that is still empty, a missing config, and a push that overtakes a reply.
    "disk_cache.go", "file doesn't exist", "error code: 300", "out of date data received",
    // Spring's, about the test's application and a missing config.
    "in the default package", "without caching", "] is empty",
    // Dubbo's, about its surroundings and a service that has no rules.
    "NetUtils", "Use random available port", "Received empty url address list"};

ProcessSpec DriverSpec(NacosSdk sdk, int host, const std::filesystem::path& home) {
  ProcessSpec spec{.working_directory = home};
  if (sdk == NacosSdk::kGo) {
    spec.arguments = {SERIN_GO_DIR "/nacos-driver"};
  } else if (sdk == NacosSdk::kNpm) {
    spec.arguments = {"node", SourceFile("tests/compat/nacos/npm/driver.js")};
    spec.environment = WithNodePackagesOf("tests/compat").environment;
    // Processes with the same port would share one client.
    spec.environment["NODE_CLUSTER_CLIENT_PORT"] = absl::StrCat(7000 + host);
  } else {
    spec.arguments = NacosJavaCommand(sdk == NacosSdk::kJava2 ? "java2" : "java3", "Driver", home);
  }
  spec.arguments.push_back(absl::StrCat("127.0.0.", host));
  spec.environment["HOME"] = home;
  spec.environment["no_proxy"] = "*";
  return spec;
}

}  // namespace

std::string NameOf(NacosSdk sdk) {
  return std::array{"Java2", "Java3", "Go", "Npm"}.at(static_cast<size_t>(sdk));
}

Arguments NacosJavaCommand(const std::string& folder, const std::string& main_class,
                           const std::filesystem::path& home, const Arguments& properties) {
  const std::string jars = absl::StrCat(SERIN_JARS_DIR, "/", folder);
  Arguments command = {
      "java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx512m",
      "-Duser.home=" + home.native(),
      // On a busy machine, the first call spends more than the usual three seconds loading classes.
      "-Dnacos.remote.client.grpc.server.check.timeout=30000"};
  for (const std::string& property : properties) command.push_back("-D" + property);
  command.insert(command.end(), {"-cp", absl::StrCat(jars, "/classes:", jars, "/*"), main_class});
  return command;
}

std::vector<std::string> ComplaintsIn(const std::string& log) {
  return absl::StrSplit(log, '\n', [](absl::string_view line) {
    const auto has = [line](absl::string_view text) { return absl::StrContains(line, text); };
    return (has("WARN") || has("ERROR")) && std::ranges::none_of(kRoutineWarnings, has);
  });
}

NacosDriver::NacosDriver(NacosSdk sdk, int host, std::filesystem::path home)
    : home_(std::move(home)), errors_(Must(files::MemoryFile())) {
  std::filesystem::create_directories(home_);
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::runtime_error("no socket");
  }
  socket_ = files::Descriptor(ends[0]);
  const files::Descriptor theirs(ends[1]);
  const timeval patience = absl::ToTimeval(2 * kPatience);
  setsockopt(socket_.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  process_.emplace(Must(Process::Start(DriverSpec(sdk, host, home_), theirs, theirs, errors_)));
}

NacosDriver::~NacosDriver() {
  if (::testing::Test::HasFailure()) {
    std::cout << "The log of " << home_.filename() << ":" << LastLines(log(), 200) << "\n";
  }
}

// Nothing follows a line until the next command is sent.
std::string NacosDriver::ReadLine() {
  std::string line;
  std::array<char, 65536> buffer{};
  while (!absl::EndsWith(line, "\n")) {
    const ssize_t size = recv(socket_.get(), buffer.data(), buffer.size(), 0);
    if (size <= 0) throw std::runtime_error("the driver did not answer");
    line.append(buffer.data(), size);
  }
  return line;
}

absl::StatusOr<nlohmann::json> NacosDriver::Try(const std::string& op, nlohmann::json fields) {
  fields["op"] = op;
  const std::string line = fields.dump() + "\n";
  send(socket_.get(), line.data(), line.size(), MSG_NOSIGNAL);
  const nlohmann::json answer = nlohmann::json::parse(ReadLine());
  if (answer.contains("error")) {
    return absl::UnknownError(absl::StrCat(op, ": ", answer.at("error").get<std::string>()));
  }
  return answer.at("value");
}

nlohmann::json NacosDriver::Do(const std::string& op, nlohmann::json fields) {
  return Must(Try(op, std::move(fields)));
}

std::vector<std::string> NacosDriver::Heard(const std::string& name) {
  return Do("heard", {{"name", name}});
}

void NacosDriver::Await(const std::string& name,
                        const ::testing::Matcher<const std::string&>& wanted) {
  std::vector<std::string> heard;
  const bool matched = Eventually([&] {
    heard = Heard(name);
    return !heard.empty() && wanted.Matches(heard.back());
  });
  if (matched) return;
  throw std::runtime_error(absl::StrCat("nothing of ", name, " ",
                                        ::testing::DescribeMatcher<const std::string&>(wanted),
                                        "; it heard ", ::testing::PrintToString(heard)));
}

// Go's SDK logs to a file.
std::string NacosDriver::log() const {
  return files::ReadFile(errors_).value_or("") +
         files::ReadFile(home_ / "nacos-sdk.log").value_or("");
}

}  // namespace serin::test
