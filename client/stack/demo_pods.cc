#include "client/stack/demo_pods.h"

#include <algorithm>
#include <random>
#include <utility>

#include "absl/strings/str_cat.h"

namespace serin::stack {
namespace {

bool IsStarved(const sdk::Client& pod) { return pod.GetInt("pool", 8) < 4; }

}  // namespace

DemoPods::DemoPods(std::vector<std::string> addresses, std::string app)
    : addresses_(std::move(addresses)), app_(std::move(app)) {
  while (started_ < kCount) Start();
  thread_ = std::jthread([this] { Serve(); });
}

void DemoPods::Start() {
  const auto validate = [](const sdk::Snapshot& offer) -> std::optional<std::string> {
    if (offer.GetInt("pool")) return std::nullopt;
    return "pool must be a whole number";
  };
  pods_.emplace_back(
      sdk::Options{.app = app_,
                   .addresses = {addresses_.at(started_ % addresses_.size())},
                   .client_id = absl::StrCat("pod-", started_ + 1),
                   .validator = validate,
                   .logger = [](sdk::LogLevel /*level*/, std::string_view /*message*/) {},
                   .cache = false,
                   .discover = false,
                   .app_properties = "/dev/null",
                   .server_properties = "/dev/null",
                   .traffic_interval = std::chrono::seconds(1)});
  ++started_;
}

void DemoPods::Serve() {
  constexpr int kTicksPerSecond = 100;
  std::mt19937 random(std::random_device{}());
  for (int tick = 1; !stopping_.WaitForNotificationWithTimeout(absl::Seconds(1) / kTicksPerSecond);
       ++tick) {
    const std::scoped_lock lock(mutex_);
    for (int number = started_ - kCount; sdk::Client & pod : pods_) {
      const bool is_starved = IsStarved(pod);
      if (is_starved) hurt_.insert(number);
      pod.RecordRequest(std::chrono::milliseconds(20),
                        std::bernoulli_distribution(is_starved ? 0.33 : 0.005)(random));
      ++number;
    }
    if (tick % kTicksPerSecond != 0) continue;
    Start();
    pods_.pop_front();
  }
}

int DemoPods::hurt() const {
  const std::scoped_lock lock(mutex_);
  return static_cast<int>(hurt_.size());
}

int DemoPods::still_hurt() const {
  const std::scoped_lock lock(mutex_);
  return static_cast<int>(std::ranges::count_if(pods_, IsStarved));
}

int DemoPods::replaced() const {
  const std::scoped_lock lock(mutex_);
  return started_ - kCount;
}

}  // namespace serin::stack
