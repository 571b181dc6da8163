#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

#include "common/model/resource_name.h"
#include "serin/v1/registry.pb.h"

namespace serin::registry {

enum class Match : uint8_t {
  // The service that a registration under the name goes to.
  kExact,
  // That one or, if there is none, the tenant's only one whose name differs just in letter case.
  kOrOtherCase,
};

// The one rule for which of an environment's services a name means, and for the keys under which
// they are stored. The first service of a name has its ServiceKey. One that differs from it only in
// letter case has that key, a space and a digest of its spelling.
class ServiceIndex {
 public:
  struct Entry {
    // `name` with the tenant, group and service spelled as this service has them.
    ResourceName Respelled(ResourceName name) const;

    std::string key;
    std::string tenant;
    std::string group;
    std::string service;
    bool case_sensitive = false;
  };

  void Put(const std::string& key, const v1::Service& service);
  void Remove(const std::string& key) { entries_.erase(key); }

  // Each takes the name of a service, or of an instance of it. Find gives null if there is none.
  const Entry* Find(const ResourceName& name, Match match) const;
  // The services of its tenant that have this name in any letter case.
  std::vector<const Entry*> SpellingsOf(const ResourceName& name) const;
  std::string KeyForNew(const ResourceName& name) const;

  // The ids of the services in a group of a tenant, in order.
  std::vector<std::string> IdsIn(const ResourceName& group) const;

 private:
  std::map<std::string, Entry> entries_;
};

// The ServiceKey of the service that is stored under `key`.
absl::string_view SharedKeyOf(absl::string_view key);
// The keys of all spellings of a name are from its ServiceKey up to, but not including, this.
std::string KeyAfterSpellings(const ResourceName& name);

}  // namespace serin::registry
