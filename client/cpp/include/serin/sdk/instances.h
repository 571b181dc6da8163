#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "serin/sdk/snapshot.h"

namespace serin::sdk {

using Metadata = std::map<std::string, std::string>;

struct Instance {
  bool operator==(const Instance&) const = default;

  // "10.0.0.7:8080" or "[fd00::7]:8080".
  std::string address() const;

  std::string ip;
  int port = 0;
  std::string cluster;
  double weight = 1;
  bool healthy = true;
  Metadata metadata;
};

// A service's enabled instances at one moment. It never changes, and copies are cheap.
class InstanceList {
 public:
  InstanceList() : InstanceList({}, {}, Source::kNone) {}
  InstanceList(std::vector<Instance> instances, Metadata metadata, Source source);

  const std::vector<Instance>& instances() const;
  // The service's metadata, as opposed to an instance's.
  const Metadata& metadata() const;
  // kRemote, kCache, or kNone if nothing has been loaded.
  Source source() const;

  // A healthy instance, at random and in proportion to its weight. Null if none has a weight.
  std::shared_ptr<const Instance> Pick() const;

 private:
  struct Content;

  std::shared_ptr<const Content> content_;
};

}  // namespace serin::sdk
