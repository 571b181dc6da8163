#pragma once

#include <netinet/in.h>
#include <sys/socket.h>

#include "common/base/descriptor.h"

// Blocking TCP sockets on loopback. Each function returns an invalid descriptor if it fails.
namespace serin::test {

inline sockaddr_in LoopbackAddress(int port) {
  return {.sin_family = AF_INET,
          .sin_port = htons(port),
          .sin_addr = {.s_addr = htonl(INADDR_LOOPBACK)}};
}

inline files::Descriptor ListenOnLoopback(int port) {
  files::Descriptor listener(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const sockaddr_in address = LoopbackAddress(port);
  const int yes = 1;
  const bool listening =
      setsockopt(listener.get(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) == 0 &&
      bind(listener.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 &&
      listen(listener.get(), SOMAXCONN) == 0;
  return listening ? std::move(listener) : files::Descriptor();
}

inline files::Descriptor ConnectToLoopback(int port) {
  files::Descriptor connection(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const sockaddr_in address = LoopbackAddress(port);
  const bool connected =
      connect(connection.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
  return connected ? std::move(connection) : files::Descriptor();
}

}  // namespace serin::test
