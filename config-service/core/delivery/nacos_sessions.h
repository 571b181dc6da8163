#pragma once

#include <map>
#include <memory>
#include <string>

#include "config-service/core/delivery/nacos_lookup.h"
#include "config-service/core/tracking/tracker.h"

namespace serin::config {

// How one connection of a Nacos client is tracked. It may listen in several apps and clusters, and
// is a client of each. Not thread-safe.
class NacosSessions {
 public:
  enum class Ending : uint8_t { kExpectedElsewhere, kLeft, kSaidGoodbye };

  explicit NacosSessions(Tracker& tracker) : tracker_(tracker) {}

  // Notes what the name means now, and whether the client has that. If not, it is taken to have
  // what it had.
  void Note(const nacos::ConfigName& name, const NacosLookup& found, bool is_held);
  void Forget(const nacos::ConfigName& name);
  void End(Ending ending);

 private:
  class InCluster;

  Tracker& tracker_;
  // By app and cluster.
  std::map<std::string, std::shared_ptr<InCluster>> sessions_;
  std::map<nacos::ConfigName, std::string> places_;
};

}  // namespace serin::config
