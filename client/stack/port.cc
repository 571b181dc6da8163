#include "client/stack/port.h"

#include <netinet/in.h>
#include <sys/socket.h>

#include <cerrno>

#include "absl/strings/str_cat.h"

#include "common/base/process/waiting.h"

namespace serin::stack {

absl::StatusOr<Port> Port::Reserve(int number) {
  const std::string cannot = absl::StrCat("cannot use port ", number);
  files::Descriptor holder(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const int yes = 1;
  if (!holder.valid() ||
      setsockopt(holder.get(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) != 0) {
    return absl::ErrnoToStatus(errno, cannot);
  }
  sockaddr_in address{.sin_family = AF_INET,
                      .sin_port = htons(number),
                      .sin_addr = {.s_addr = htonl(INADDR_LOOPBACK)}};
  auto* generic_address = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;

  // The children of a `serin up` that was just killed take a moment to let go.
  int error = 0;
  const auto settled = [&] {
    error = bind(holder.get(), generic_address, size) == 0 ? 0 : errno;
    return error != EADDRINUSE;
  };
  if (!WaitUntil(settled, absl::Seconds(1))) {
    return absl::AlreadyExistsError(absl::StrCat("port ", number, " is in use"));
  }
  if (error != 0) return absl::ErrnoToStatus(error, cannot);
  if (getsockname(holder.get(), generic_address, &size) != 0) {
    return absl::ErrnoToStatus(errno, cannot);
  }
  return Port(std::move(holder), ntohs(address.sin_port));
}

std::string Port::address() const { return absl::StrCat(kLoopback, ":", number_); }

}  // namespace serin::stack
