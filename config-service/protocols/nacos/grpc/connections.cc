#include "config-service/protocols/nacos/grpc/connections.h"

#include <utility>
#include <vector>

#include "common/base/to_vector.h"
#include "config-service/protocols/nacos/grpc/connection.h"

namespace serin::config::nacos_api {

void Connections::Add(const std::shared_ptr<Connection>& connection) {
  const std::string& peer = connection->origin().peer;
  std::shared_ptr<Connection> replaced;
  std::vector<Found> waiters;
  {
    const absl::MutexLock lock(&mutex_);
    replaced = std::exchange(by_peer_[peer], connection);
    for (Waiting* waiting : {&waiting_longer_, &waiting_}) {
      while (auto waiter = waiting->extract(peer)) waiters.push_back(std::move(waiter.mapped()));
    }
  }
  // No call could reach it any more.
  if (replaced != nullptr) replaced->Abort(absl::AbortedError("a later stream has replaced it"));
  for (const Found& found : waiters) found(connection);
}

void Connections::Remove(const Connection& connection) {
  const absl::MutexLock lock(&mutex_);
  const auto found = by_peer_.find(connection.origin().peer);
  if (found != by_peer_.end() && found->second.get() == &connection) by_peer_.erase(found);
}

void Connections::Find(const std::string& peer, Found found) {
  constexpr size_t kMostWaiting = 1000;
  std::shared_ptr<Connection> connection;
  {
    const absl::MutexLock lock(&mutex_);
    if (const auto known = by_peer_.find(peer); known != by_peer_.end()) {
      connection = known->second;
    } else if (!is_closed_ && waiting_.size() < kMostWaiting) {
      waiting_.emplace(peer, std::move(found));
      return;
    }
  }
  found(connection);
}

void Connections::Tick() {
  absl::ReleasableMutexLock lock(&mutex_);
  const Waiting overdue = std::exchange(waiting_longer_, std::exchange(waiting_, {}));
  const std::vector<std::shared_ptr<Connection>> all = MapValues(by_peer_);
  lock.Release();
  for (const auto& [peer, found] : overdue) found(nullptr);
  for (const std::shared_ptr<Connection>& connection : all) connection->Tick();
}

void Connections::Close() {
  absl::ReleasableMutexLock lock(&mutex_);
  is_closed_ = true;
  Waiting all = std::exchange(waiting_, {});
  all.merge(waiting_longer_);
  lock.Release();
  for (const auto& [peer, found] : all) found(nullptr);
}

}  // namespace serin::config::nacos_api
