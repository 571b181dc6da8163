#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "common/db/pool.h"
#include "common/net/client/http_call.h"

namespace serin::admin {

// Sends the outbox's events to webhooks, until it is destroyed. Any number of replicas may each
// have one. An event can arrive twice, if its sender dies before it has recorded the answer.
class WebhookSender {
 public:
  explicit WebhookSender(db::Database& database);
  ~WebhookSender();

 private:
  struct Delivery {
    int64_t id = 0;
    int64_t webhook_id = 0;
    // An error if it cannot even be sent.
    absl::StatusOr<outbound::Request> request;
  };

  static absl::StatusOr<std::optional<Delivery>> Claim(db::Transaction& tx);
  std::optional<Delivery> TryClaim();
  // Unset once the sender is stopping.
  std::optional<Delivery> AwaitDue();
  void Work();

  db::Pool pool_;
  std::stop_source stop_;
  // Held by the one idle thread that asks the database.
  std::mutex asking_;
  std::vector<std::thread> threads_;
};

}  // namespace serin::admin
