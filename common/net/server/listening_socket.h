#pragma once

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "common/base/descriptor.h"

namespace serin::net {

struct ListeningSocket {
  // Non-blocking.
  files::Descriptor socket;
  bool is_ipv6 = false;
};

// `address` is HOST:PORT, with an IPv6 address in brackets. `protocol` is for the error message.
absl::StatusOr<ListeningSocket> Listen(absl::string_view protocol, absl::string_view address);

// Whether keeping a connection that was just accepted leaves descriptors for the database, for
// files, and for refusing other connections.
bool HasSpareDescriptors(int accepted);

}  // namespace serin::net
