#include "common/net/server/listening_socket.h"

#include <netdb.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <cerrno>
#include <cstdint>
#include <memory>
#include <string>
#include <system_error>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace serin::net {

absl::StatusOr<ListeningSocket> Listen(absl::string_view protocol, absl::string_view address) {
  const auto cannot_listen = [&](absl::string_view why) {
    return absl::UnavailableError(
        absl::StrCat("cannot listen for ", protocol, " on ", address, ": ", why));
  };
  const size_t colon = address.rfind(':');
  const std::string port(address.substr(colon + 1));
  if (uint32_t number = 0;
      colon == std::string::npos || !absl::SimpleAtoi(port, &number) || number > UINT16_MAX) {
    return cannot_listen("expected HOST:PORT");
  }
  const std::string host(absl::StripSuffix(absl::StripPrefix(address.substr(0, colon), "["), "]"));
  const addrinfo wanted{.ai_flags = AI_PASSIVE, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error =
          getaddrinfo(host.empty() ? nullptr : host.c_str(), port.c_str(), &wanted, &found)) {
    return cannot_listen(gai_strerror(error));
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> place(found, freeaddrinfo);

  files::Descriptor listening(
      socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  const int on = 1;
  if (!listening.valid() ||
      setsockopt(listening.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
      bind(listening.get(), place->ai_addr, place->ai_addrlen) != 0 ||
      listen(listening.get(), SOMAXCONN) != 0) {
    return cannot_listen(std::generic_category().message(errno));
  }
  return ListeningSocket{std::move(listening), place->ai_family == AF_INET6};
}

// A new descriptor gets the lowest free number, so a high one means that the rest are taken.
bool HasSpareDescriptors(int accepted) {
  rlimit files{};
  return getrlimit(RLIMIT_NOFILE, &files) != 0 ||
         static_cast<rlim_t>(accepted) < files.rlim_cur - (files.rlim_cur / 16);
}

}  // namespace serin::net
