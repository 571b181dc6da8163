#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>

#include "common/db/database.h"

namespace serin::db {

// Hears the notifications on one channel, until it is destroyed. It holds a connection for that,
// except while the database has none to spare.
class Listener {
 public:
  // Gets each notification's payload. While any may be missed, it gets an unset one five times a
  // second.
  using Callback = std::function<void(const std::optional<std::string>& payload)>;

  Listener(Database& database, std::string channel, Callback callback);

 private:
  absl::Status Listen(const std::stop_token& stop);

  Database& database_;
  const std::string channel_;
  const Callback callback_;
  std::jthread thread_;
};

}  // namespace serin::db
