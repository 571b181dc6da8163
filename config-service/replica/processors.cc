#include "config-service/replica/processors.h"

#include <utility>

#include "common/changelog/decode.h"
#include "common/status/macros.h"

namespace serin::config {
namespace {

absl::StatusOr<Update> PreparePublicNamespaces(db::Transaction& /*tx*/,
                                               std::vector<changelog::Entry> entries,
                                               const State& /*state*/) {
  std::vector<std::pair<std::string, Id>> owners;
  for (changelog::Entry& entry : entries) {
    ASSIGN_OR_RETURN(Id owner, changelog::DecodePublicOwner(entry));
    owners.emplace_back(std::move(entry.key), std::move(owner));
  }
  return [owners = std::move(owners)](State& state, Audiences& audiences) {
    for (const auto& [ns, owner] : owners) {
      if (owner.empty()) {
        state.directory.ErasePublic(ns);
      } else {
        state.directory.PutPublic(ns, owner);
      }
      audiences.insert({.ns = ns});
    }
  };
}

absl::StatusOr<Update> PrepareReleases(db::Transaction& tx, std::vector<changelog::Entry> entries,
                                       const State& known) {
  ASSIGN_OR_RETURN(auto states, changelog::DecodeReleases(tx, entries, known.directory));
  return [entries = std::move(entries), states = std::move(states)](State& state,
                                                                    Audiences& audiences) mutable {
    for (size_t i = 0; i < entries.size(); ++i) {
      const std::string& key = entries[i].key;
      if (auto& served = states[i]) {
        state.directory.Put(key, *std::move(served));
      } else {
        state.directory.Erase(key);
      }
      Audience audience{std::string(Directory::NamespaceIn(key)),
                        std::string(Directory::AppIn(key))};
      const Id* owner = state.directory.PublicOwner(audience.ns);
      if (owner != nullptr && owner->key() == audience.app) audience.app.clear();
      audiences.insert(std::move(audience));
    }
  };
}

}  // namespace

std::vector<Processor> ConfigProcessors() {
  return {{changelog::kPublicNamespaces, PreparePublicNamespaces},
          {changelog::kReleases, PrepareReleases}};
}

}  // namespace serin::config
