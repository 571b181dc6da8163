#include "common/model/registry/service_index.h"

#include <algorithm>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

#include "common/base/crypto.h"
#include "common/model/registry/names.h"

namespace serin::registry {
namespace {

// No name has a space, and it sorts before every character that one can have.
constexpr char kBeforeDigest = ' ';

bool IsInTenant(const ServiceIndex::Entry& entry, const ResourceName& name) {
  return !entry.case_sensitive || entry.tenant == name.tenant.str();
}

bool IsInGroup(const ServiceIndex::Entry& entry, const ResourceName& name) {
  return IsInTenant(entry, name) && (!entry.case_sensitive || entry.group == name.group.str());
}

}  // namespace

ResourceName ServiceIndex::Entry::Respelled(ResourceName name) const {
  name.tenant = Id(tenant);
  name.group = Id(group);
  name.service = Id(service);
  return name;
}

void ServiceIndex::Put(const std::string& key, const v1::Service& service) {
  const ResourceName name = ResourceName::Parse(service.name()).value_or(ResourceName());
  entries_[key] = {key, name.tenant.str(), name.group.str(), name.service.str(),
                   service.case_sensitive()};
}

const ServiceIndex::Entry* ServiceIndex::Find(const ResourceName& name, Match match) const {
  const std::vector<const Entry*> spellings = SpellingsOf(name);
  for (const Entry* entry : spellings) {
    if (!entry->case_sensitive) return entry;
    if (IsInGroup(*entry, name) && entry->service == name.service.str()) return entry;
  }
  return match == Match::kOrOtherCase && spellings.size() == 1 ? spellings.front() : nullptr;
}

std::vector<const ServiceIndex::Entry*> ServiceIndex::SpellingsOf(const ResourceName& name) const {
  const std::string key = ServiceKey(name);
  std::vector<const Entry*> spellings;
  for (auto at = entries_.lower_bound(key); at != entries_.end() && SharedKeyOf(at->first) == key;
       ++at) {
    if (IsInTenant(at->second, name)) spellings.push_back(&at->second);
  }
  return spellings;
}

std::string ServiceIndex::KeyForNew(const ResourceName& name) const {
  constexpr size_t kDigestBytes = 8;
  std::string key = ServiceKey(name);
  if (!entries_.contains(key)) return key;
  const std::string digest = crypto::Sha256(
      absl::StrCat(name.tenant.str(), "/", name.group.str(), "/", name.service.str()));
  return key + kBeforeDigest + absl::BytesToHexString(digest.substr(0, kDigestBytes));
}

std::vector<std::string> ServiceIndex::IdsIn(const ResourceName& group) const {
  // Without a service's id, a key is the start of all those in its group.
  const std::string prefix = ServiceKey({.tenant = group.tenant, .group = group.group});
  std::vector<std::string> ids;
  for (auto at = entries_.lower_bound(prefix);
       at != entries_.end() && absl::StartsWith(at->first, prefix); ++at) {
    if (IsInGroup(at->second, group)) ids.push_back(at->second.service);
  }
  std::ranges::sort(ids);
  return ids;
}

absl::string_view SharedKeyOf(absl::string_view key) {
  return key.substr(0, key.find(kBeforeDigest));
}

std::string KeyAfterSpellings(const ResourceName& name) {
  return ServiceKey(name) + static_cast<char>(kBeforeDigest + 1);
}

}  // namespace serin::registry
