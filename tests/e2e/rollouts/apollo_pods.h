#pragma once

#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <thread>

#include "absl/strings/str_cat.h"
#include "absl/synchronization/notification.h"
#include "nlohmann/json.hpp"

#include "common/net/client/http_call.h"

namespace serin::test {

// Pods that follow `pool` as Apollo's Java client does, each on a thread and at an address of its
// own. Thread-safe, except that only one thread may add or stop pods.
class ApolloPods {
 public:
  // Whether a pod with this value dies: before its first poll, or while it runs.
  using Fate = std::function<bool(const std::string& pool, bool is_starting)>;

  struct Pod {
    std::string ip;
    // Empty unless it is running.
    std::string pool;
  };

  ApolloPods(const std::string& http_address, std::string app, Fate dies = nullptr)
      : url_("http://" + http_address), app_(std::move(app)), dies_(std::move(dies)) {}

  // A pod that fails to start tries again after two seconds. One that dies later stays dead.
  void Add(int count = 1) {
    const std::scoped_lock lock(mutex_);
    for (int i = 0; i < count; ++i) {
      Pod& pod = pods_.emplace_back(
          Pod{absl::StrCat("10.1.", pods_.size() / 200, ".", (pods_.size() % 200) + 1)});
      threads_.emplace_back([this, &pod](const std::stop_token& stop) { Live(pod, stop); });
    }
  }

  // In the order in which they were added.
  void Stop(size_t index) { threads_.at(index).request_stop(); }

  std::vector<Pod> pods() const {
    const std::scoped_lock lock(mutex_);
    return {pods_.begin(), pods_.end()};
  }
  int CountWith(const std::string& pool) const {
    return static_cast<int>(std::ranges::count(pods(), pool, &Pod::pool));
  }
  // How many have ever been given the value.
  size_t Reached(const std::string& pool) {
    const std::scoped_lock lock(mutex_);
    return reached_[pool].size();
  }

 private:
  void Live(Pod& pod, const std::stop_token& stop) {
    absl::Notification stopped;
    const std::stop_callback on_stop(stop, [&stopped] { stopped.Notify(); });
    while (!Run(pod, stop) && !stopped.WaitForNotificationWithTimeout(absl::Seconds(2))) {
    }
    const std::scoped_lock lock(mutex_);
    pod.pool.clear();
  }

  // Returns whether the process came up.
  bool Run(Pod& pod, const std::stop_token& stop) {
    outbound::Session session;
    const auto get = [&](const std::string& path) {
      const auto answer = session.Call({.url = absl::StrCat(url_, path, "&ip=", pod.ip),
                                        .timeout = absl::Seconds(90),
                                        .method = "GET"},
                                       stop);
      return answer.ok() && answer->status == 200 ? nlohmann::json::parse(answer->body)
                                                  : nlohmann::json();
    };
    const std::string fetch = absl::StrCat("/configs/", app_, "/default/application?");
    nlohmann::json config = get(fetch);
    if (config.is_null() || !Take(pod, config, /*is_starting=*/true)) return false;
    nlohmann::json seen =
        nlohmann::json::array({{{"namespaceName", "application"}, {"notificationId", -1}}});
    while (!stop.stop_requested()) {
      const nlohmann::json news =
          get(absl::StrCat("/notifications/v2?cluster=default&appId=", app_,
                           "&notifications=", outbound::PercentEncode(seen.dump())));
      if (news.is_null()) continue;
      seen[0]["notificationId"] = news.at(0).at("notificationId");
      const nlohmann::json next = get(
          absl::StrCat(fetch, "releaseKey=", config.at("releaseKey").get<std::string>(),
                       "&messages=", outbound::PercentEncode(news.at(0).at("messages").dump())));
      if (next.is_null()) continue;
      config = next;
      if (!Take(pod, config, /*is_starting=*/false)) break;
    }
    return true;
  }

  bool Take(Pod& pod, const nlohmann::json& config, bool is_starting) {
    const std::string pool = config.at("configurations").at("pool");
    const std::scoped_lock lock(mutex_);
    reached_[pool].insert(pod.ip);
    if (dies_ && dies_(pool, is_starting)) return false;
    pod.pool = pool;
    return true;
  }

  const std::string url_;
  const std::string app_;
  const Fate dies_;
  mutable std::mutex mutex_;
  std::deque<Pod> pods_;
  std::map<std::string, std::set<std::string>> reached_;
  // Last, since they use the rest.
  std::deque<std::jthread> threads_;
};

}  // namespace serin::test
