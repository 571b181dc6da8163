#include "serin/sdk/client.h"

#include <exception>
#include <optional>
#include <stdexcept>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/strip.h"

#include "client/cpp/follower.h"
#include "client/cpp/listeners.h"
#include "client/cpp/local_files.h"
#include "client/cpp/settings.h"
#include "client/cpp/state_cell.h"
#include "client/cpp/view_manager.h"

namespace serin::sdk {

// Each part uses only those above it, so they stop in the right order.
struct Client::Parts {
  explicit Parts(Options given) : log(given.logger), listeners(log) {
    const auto fixed = std::make_shared<FixedValues>();
    fixed->overrides = std::move(given.overrides);
    fixed->variables = ProcessVariables();
    options = ValueOrThrow(CompleteOptions(std::move(given), fixed->variables, log));
    if (options.local_directory.empty()) {
      LoadRemote(fixed);
    } else {
      LoadLocal(fixed);
    }
  }

  void LoadRemote(std::shared_ptr<const FixedValues> fixed) {
    views.emplace(options, std::move(fixed), log,
                  [this](std::shared_ptr<const State> state) { Publish(std::move(state)); });
    follower.emplace(options, *views, traffic, log);
    follower->AwaitFirstRound();
    views->FallBackToCache();
  }

  void LoadLocal(std::shared_ptr<const FixedValues> fixed) {
    const auto state = std::make_shared<const State>(std::move(fixed),
                                                     ValueOrThrow(ReadLocalLayers(options, log)));
    if (const auto objection = Validate(options.validator, Snapshot(state))) {
      throw std::invalid_argument("the local files were rejected: " + objection->reason);
    }
    Publish(state);
  }

  void Publish(std::shared_ptr<const State> state) {
    cell.Store(state);
    listeners.Announce(std::move(state));
  }

  Log log;
  Options options;
  StateCell cell;
  Listeners listeners;
  TrafficMeter traffic;
  // A client may be made while an exception is in flight.
  const int exceptions = std::uncaught_exceptions();
  std::optional<ViewManager> views;
  std::optional<Follower> follower;
};

Client::Client(Options options) : parts_(std::make_unique<Parts>(std::move(options))) {}

// Listeners go first, since one that is still running may use any part of the client.
Client::~Client() {
  parts_->listeners.StopAll();
  if (parts_->follower && std::uncaught_exceptions() <= parts_->exceptions)
    parts_->follower->SayGoodbye();
}

void Client::RecordRequest(std::chrono::nanoseconds latency, bool failed) {
  parts_->traffic.Record(latency, failed);
}

Snapshot Client::snapshot() const { return Snapshot(parts_->cell.Load()); }

ConnectionStatus Client::connection() const {
  if (!parts_->follower) return {.error = "the client reads only local files"};
  return parts_->follower->status();
}

Subscription Client::OnChange(Listener listener) {
  return parts_->listeners.Add(nullptr, std::move(listener));
}

Subscription Client::OnKey(std::string key, Listener listener) {
  const auto is_it_or_its_item = [key = std::move(key)](absl::string_view changed) {
    return absl::ConsumePrefix(&changed, key) && (changed.empty() || changed.front() == '[');
  };
  return parts_->listeners.Add(is_it_or_its_item, std::move(listener));
}

Subscription Client::OnPrefix(std::string prefix, Listener listener) {
  const auto has_prefix = [prefix = std::move(prefix)](absl::string_view changed) {
    return absl::StartsWith(changed, prefix);
  };
  return parts_->listeners.Add(has_prefix, std::move(listener));
}

const State& Client::Current(std::shared_ptr<const State>& keep_alive) const {
  return parts_->cell.Peek(keep_alive);
}

}  // namespace serin::sdk
