#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"

#include "common/model/nacos/names.h"
#include "config-service/core/delivery/views.h"
#include "config-service/core/replica/state.h"

namespace serin::config {

// A Nacos client. It names no app or cluster of its own: each config's name says which is meant.
struct NacosRequester {
  // Its address and labels.
  Client client;
  // The app whose access key it claims to have. May be empty.
  Id app;
  std::function<bool(absl::string_view secret)> proves;
  NacosClaim user;
  // False for a read that only looks, and so is not listed or judged as a client's.
  bool tracked = true;
};

// What one name gives one client.
struct NacosLookup {
  // Why the client may not read it.
  absl::Status refusal;
  // Set if the client is admitted, and the name means a namespace: whose client it counts as.
  std::optional<Client> client;
  Id ns;
  std::string access_key;
  // Empty if nothing is published.
  Layers layers;
  bool lacks_secrets = false;
  // The changes that could alter any of this, besides kNacosRulesTopic.
  std::vector<Topic> topics;

  // Delivery makes these from the rest. The view is null if there are no layers, or a refusal.
  std::shared_ptr<const View> view;
  int64_t revision = 0;
};

// The one rule for whether a Nacos client may read a name, and what it is served. `spelled` is the
// name as the client gave it.
NacosLookup LookUpNacosName(const State& state, const NacosRequester& requester,
                            const nacos::ConfigName& spelled);

// A view as Nacos's clients get it. Both are empty for a config that is missing.
struct NacosText {
  // Made once for each view, which may be null.
  static std::shared_ptr<const NacosText> Of(const View* view);

  std::string text;
  std::string md5;
};

}  // namespace serin::config
