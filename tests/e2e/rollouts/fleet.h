#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "absl/time/clock.h"

#include "tests/e2e/clients/sdk_support.h"

namespace serin::test {

// SDK clients in this process, which reject a `pool` below 1 and remember what they were offered.
class SdkFleet {
 public:
  static constexpr const char* kReason = "the pool would be empty";

  // A validator in `options` has its say after the fleet's own.
  void Add(sdk::Options options) {
    const std::string id = options.client_id;
    options.validator = [this, id, own = options.validator](const sdk::Snapshot& next) {
      const std::optional<std::string> reason = Validate(id, next);
      return reason || !own ? reason : own(next);
    };
    options.logger = [](sdk::LogLevel, std::string_view) {};
    options.cache = false;
    clients_.try_emplace(id, std::move(options));
  }
  void Remove(const std::string& id) { clients_.erase(id); }
  void Clear() { clients_.clear(); }

  const std::map<std::string, sdk::Client>& clients() const { return clients_; }

  void AwaitPool(const std::string& pool) const {
    for (const auto& [id, client] : clients_) AwaitValue(client, "pool", pool);
  }

  // The ids of those whose validator has seen this value.
  std::set<std::string> Offered(const std::string& pool) {
    const std::scoped_lock lock(mutex_);
    return offered_[pool];
  }

  std::optional<absl::Time> first_rejection_time() {
    const std::scoped_lock lock(mutex_);
    return first_rejection_time_;
  }

  void ForgetRejections() {
    const std::scoped_lock lock(mutex_);
    first_rejection_time_.reset();
  }

 private:
  std::optional<std::string> Validate(const std::string& id, const sdk::Snapshot& next) {
    const std::scoped_lock lock(mutex_);
    offered_[next.GetString("pool", "")].insert(id);
    if (next.GetInt("pool", 0) >= 1) return std::nullopt;
    if (!first_rejection_time_) first_rejection_time_ = absl::Now();
    return kReason;
  }

  std::mutex mutex_;
  std::map<std::string, std::set<std::string>> offered_;
  std::optional<absl::Time> first_rejection_time_;
  // Last, since their validators use the rest.
  std::map<std::string, sdk::Client> clients_;
};

}  // namespace serin::test
