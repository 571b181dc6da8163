#include "client/cpp/listeners.h"

#include <algorithm>
#include <optional>
#include <string>

#include "common/base/quote.h"

namespace serin::sdk {
namespace {

std::vector<Change> ChangedKeys(const State& before, const State& after, const KeyFilter& filter) {
  std::vector<Change> changes;
  const auto compare = [&](absl::string_view key) {
    if (filter && !filter(key)) return;
    const std::string* old_value = before.Find(key);
    const std::string* new_value = after.Find(key);
    if (old_value == nullptr) {
      changes.push_back({Change::Kind::kAdded, std::string(key), std::nullopt, *new_value});
    } else if (new_value == nullptr) {
      changes.push_back({Change::Kind::kDeleted, std::string(key), *old_value, std::nullopt});
    } else if (old_value != new_value && *old_value != *new_value) {
      changes.push_back({Change::Kind::kModified, std::string(key), *old_value, *new_value});
    }
  };
  for (const auto& [key, value] : after.merged) compare(key);
  for (const auto& [key, value] : before.merged) {
    if (!after.merged.contains(key)) compare(key);
  }
  std::ranges::sort(changes, {}, &Change::key);
  return changes;
}

std::vector<std::string> ChangedNamespaces(const State& before, const State& after) {
  std::vector<std::string> names;
  for (size_t i = 0; i < after.layers.size(); ++i) {
    const Layer& was = before.layers[i];
    const Layer& is = after.layers[i];
    const bool same_content =
        was.view == is.view || (was.view && is.view && was.view->values == is.view->values);
    if (!same_content || was.status.deleted != is.status.deleted) names.push_back(is.status.name);
  }
  return names;
}

}  // namespace

std::shared_ptr<ListenerThread> ListenerThread::Start(KeyFilter filter, Listener listener, Log log,
                                                      std::shared_ptr<const State> from) {
  auto self = std::make_shared<ListenerThread>(std::move(log));
  const std::scoped_lock lock(self->mutex_);
  // Detached, because a listener may stop itself. Stop waits on `running_` instead.
  std::thread thread([self, filter = std::move(filter), listener = std::move(listener),
                      from = std::move(from)]() mutable {
    self->Run(filter, listener, std::move(from));
    listener = nullptr;
    const std::scoped_lock ending(self->mutex_);
    self->running_ = {};
    self->changed_.notify_all();
  });
  self->running_ = thread.get_id();
  thread.detach();
  return self;
}

bool ListenerThread::Offer(std::shared_ptr<const State> state) {
  const std::scoped_lock lock(mutex_);
  if (stopped_) return false;
  offered_ = std::move(state);
  changed_.notify_all();
  return true;
}

void ListenerThread::Stop() {
  std::unique_lock lock(mutex_);
  stopped_ = true;
  offered_ = nullptr;
  changed_.notify_all();
  if (running_ == std::this_thread::get_id()) return;
  changed_.wait(lock, [this] { return running_ == std::thread::id(); });
}

std::shared_ptr<const State> ListenerThread::Next() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return stopped_ || offered_ != nullptr; });
  return std::exchange(offered_, nullptr);
}

void ListenerThread::Run(const KeyFilter& filter, const Listener& listener,
                         std::shared_ptr<const State> before) {
  while (std::shared_ptr<const State> after = Next()) {
    const ChangeEvent event{.changes = ChangedKeys(*before, *after, filter),
                            .namespaces = ChangedNamespaces(*before, *after),
                            .before = Snapshot(before),
                            .after = Snapshot(after)};
    before = std::move(after);
    if (event.changes.empty() && (filter || event.namespaces.empty())) continue;
    try {
      listener(event);
    } catch (...) {
      log_.Write(LogLevel::kError, "a listener threw ", Quote(CurrentExceptionText(), 1000));
    }
  }
}

void Listeners::StopAll() {
  std::unique_lock lock(mutex_);
  // A call in progress may add another listener.
  while (!threads_.empty()) {
    const std::vector<std::shared_ptr<ListenerThread>> threads = std::exchange(threads_, {});
    lock.unlock();
    for (const auto& thread : threads) thread->Stop();
    lock.lock();
  }
}

Subscription Listeners::Add(KeyFilter filter, Listener listener) {
  const std::scoped_lock lock(mutex_);
  return Subscription(threads_.emplace_back(
      ListenerThread::Start(std::move(filter), std::move(listener), log_, announced_)));
}

void Listeners::Announce(std::shared_ptr<const State> state) {
  const std::scoped_lock lock(mutex_);
  announced_ = std::move(state);
  std::erase_if(threads_, [this](const auto& thread) { return !thread->Offer(announced_); });
}

Subscription& Subscription::operator=(Subscription&& other) noexcept {
  if (this != &other) {
    Cancel();
    thread_ = std::move(other.thread_);
  }
  return *this;
}

void Subscription::Cancel() {
  if (const std::shared_ptr<ListenerThread> thread = thread_) thread->Stop();
}

}  // namespace serin::sdk
