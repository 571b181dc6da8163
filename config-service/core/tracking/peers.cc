#include "config-service/core/tracking/peers.h"

#include <algorithm>

namespace serin::config {

void Peers::Replace(const google::protobuf::RepeatedPtrField<Replica>& replicas) {
  const absl::MutexLock lock(&mutex_);
  replicas_.assign(replicas.begin(), replicas.end());
}

std::vector<std::string> Peers::Advertised(const std::string& (Replica::*field)() const) const {
  std::vector<std::string> places;
  const auto add = [&](const Replica& replica) {
    const std::string& place = (replica.*field)();
    if (!place.empty() && std::ranges::find(places, place) == places.end()) places.push_back(place);
  };
  add(self_);
  const absl::MutexLock lock(&mutex_);
  for (const Replica& replica : replicas_) add(replica);
  return places;
}

}  // namespace serin::config
