#pragma once

#include <functional>
#include <utility>

#include "common/net/server/sign_in_queue.h"
#include "portal-service/auth/admin_client.h"
#include "portal-service/auth/trusted_proxies.h"
#include "portal-service/gateway/console_pages.h"

namespace serin::portal {

// Serves `/` and all under `/console`: pages, signing in and signing out. Thread-safe.
class ConsoleRoutes {
 public:
  using Send = std::function<void(http::Response)>;

  // `pages` and `admin` must outlive it.
  ConsoleRoutes(const Pages& pages, const AdminClient& admin, TrustedProxies proxies)
      : pages_(pages), admin_(admin), proxies_(std::move(proxies)) {}

  // False for any other path. Otherwise calls `send` once, for a sign-in from another thread.
  bool Answer(const http::Request& request, const Send& send);

 private:
  // `send` is called only if this returns OK.
  absl::Status ChangeSession(absl::string_view path, const http::Request& request,
                             const Send& send);
  absl::Status QueueSignIn(const http::Request& request, const Send& send);

  const Pages& pages_;
  const AdminClient& admin_;
  TrustedProxies proxies_;
  net::SignInQueue sign_ins_{{.threads = 4, .most_of_network = 64}};
};

}  // namespace serin::portal
