// Runs the tests in a network namespace that has only loopback. Nacos's clients and Dubbo listen on
// every interface, and some settings make them call a cloud's metadata address. It also lets each
// shard use fixed ports.

#include <fcntl.h>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"

#include "common/base/descriptor.h"
#include "tests/compat/nacos/ports.h"

namespace serin::test {
namespace {

void CheckCall(bool succeeded, const std::string& what) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), "cannot " + what);
}

void WriteSetting(const std::string& path, const std::string& text) {
  const files::Descriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  CheckCall(write(file.get(), text.data(), text.size()) == std::ssize(text), "write " + path);
}

// The user stays who they are, and may make the other namespaces.
void EnterUserNamespace() {
  const std::string user = absl::StrCat(geteuid(), " ", geteuid(), " 1");
  const std::string group = absl::StrCat(getegid(), " ", getegid(), " 1");
  CheckCall(unshare(CLONE_NEWUSER) == 0, "make a user namespace");
  WriteSetting("/proc/self/setgroups", "deny");
  WriteSetting("/proc/self/uid_map", user);
  WriteSetting("/proc/self/gid_map", group);
}

void EnterNetworkNamespace() {
  CheckCall(unshare(CLONE_NEWNET | CLONE_NEWUTS) == 0, "make a network namespace");
  // Java looks up its host's name.
  const std::string host = "localhost";
  CheckCall(sethostname(host.data(), host.size()) == 0, "name the host");

  const files::Descriptor any_socket(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  ifreq loopback{.ifr_ifrn = {.ifrn_name = "lo"}, .ifr_ifru = {.ifru_flags = IFF_UP}};
  CheckCall(ioctl(any_socket.get(), SIOCSIFFLAGS, &loopback) == 0, "bring loopback up");
  WriteSetting("/proc/sys/net/ipv4/ip_local_reserved_ports", PortsKeptForHttp());
}

}  // namespace
}  // namespace serin::test

// NOLINTNEXTLINE(bugprone-exception-escape): without the namespaces no test may run.
int main(int argc, char** argv) {
  // Before any thread starts, since only this one and those that it starts move.
  if (geteuid() != 0) serin::test::EnterUserNamespace();
  serin::test::EnterNetworkNamespace();
  ::testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
