#include <utility>

#include "absl/strings/strip.h"

#include "common/base/macros.h"
#include "common/changelog/decode.h"
#include "common/model/nacos/entries.h"
#include "config-service/core/replica/replica.h"
#include "serin/internal/v1/change_log.pb.h"

namespace serin::config {
namespace {

using Update = Replica::Update;

absl::StatusOr<Update> PreparePublicNamespaces(Source& /*source*/,
                                               std::vector<changelog::Entry> entries,
                                               const State& /*state*/) {
  std::vector<std::pair<std::string, Id>> owners;
  for (changelog::Entry& entry : entries) {
    ASSIGN_OR_RETURN(Id owner, changelog::DecodePublicOwner(entry));
    owners.emplace_back(std::move(entry.key), std::move(owner));
  }
  return [owners = std::move(owners)](State& state, Topics& topics) {
    for (const auto& [ns, owner] : owners) {
      if (owner.empty()) {
        state.directory.ErasePublic(ns);
      } else {
        state.directory.PutPublic(ns, owner);
      }
      topics.insert({.ns = ns});
    }
  };
}

absl::StatusOr<Update> PrepareReleases(Source& source, std::vector<changelog::Entry> entries,
                                       const State& known) {
  ASSIGN_OR_RETURN(auto states, source.Namespaces(entries, known.directory));
  return [entries = std::move(entries), states = std::move(states)](State& state,
                                                                    Topics& topics) mutable {
    for (size_t i = 0; i < entries.size(); ++i) {
      const std::string& key = entries[i].key;
      if (auto& served = states[i]) {
        state.directory.Put(key, *std::move(served));
      } else {
        state.directory.Erase(key);
      }
      state.revisions[key] = entries[i].revision;
      Topic topic{std::string(Directory::NamespaceIn(key)), std::string(Directory::AppIn(key))};
      const Id* owner = state.directory.PublicOwner(topic.ns);
      if (owner != nullptr && owner->key() == topic.app) topic.app.clear();
      topics.insert(std::move(topic));
    }
  };
}

struct AppAccess {
  std::string app;
  std::vector<AccessKey> keys;
  std::optional<bool> open;
  int64_t revision = 0;
};

absl::StatusOr<AppAccess> LoadAppAccess(Source& source, changelog::Entry entry) {
  ASSIGN_OR_RETURN(const auto listed, changelog::DataOf<internal::v1::AccessKeys>(entry));
  AppAccess access{.app = std::move(entry.key), .revision = entry.revision};
  if (listed.has_open()) access.open = listed.open();
  for (const internal::v1::AccessKeys::Key& key : listed.keys()) {
    ASSIGN_OR_RETURN(std::string secret, source.SecretOfAccessKey(key.id()));
    access.keys.push_back({key.id(), std::move(secret), key.enforced()});
  }
  return access;
}

absl::StatusOr<Update> PrepareAccessKeys(Source& source, std::vector<changelog::Entry> entries,
                                         const State& /*state*/) {
  std::vector<AppAccess> apps;
  for (changelog::Entry& entry : entries) {
    ASSIGN_OR_RETURN(apps.emplace_back(), LoadAppAccess(source, std::move(entry)));
  }
  return [apps = std::move(apps)](State& state, Topics& topics) {
    for (const auto& [app, keys, open, revision] : apps) {
      state.access.keys_by_app.erase(app);
      state.access.open_by_app.erase(app);
      if (!keys.empty()) state.access.keys_by_app[app] = keys;
      if (open) state.access.open_by_app[app] = *open;
      state.revisions[app] = revision;
      topics.insert({.app = app});
      if (!state.directory.SetHasAccessKeys(app, !keys.empty())) continue;
      // Their rollouts now pick other clients, in every app.
      for (std::string& ns : state.directory.PublicNamespacesOf(app)) {
        topics.insert({.ns = std::move(ns)});
      }
    }
  };
}

absl::StatusOr<Update> PrepareSettings(Source& /*source*/, std::vector<changelog::Entry> entries,
                                       const State& /*state*/) {
  ASSIGN_OR_RETURN(const auto settings,
                   changelog::DataOf<internal::v1::EnvironmentSettings>(entries.back()));
  return [required = settings.require_access_key()](State& state, Topics& topics) {
    if (std::exchange(state.access.key_required, required) != required) topics.insert(Topic{});
  };
}

void NoteBinding(const std::string& key, const v1::NacosBinding* binding, Topics& topics) {
  if (binding == nullptr) return;
  if (binding->namespace_().empty()) {
    topics.insert({.ns = kNacosRulesTopic});
    return;
  }
  const std::string app = Id(binding->app()).key();
  topics.insert({.ns = key});
  // Those who reach its namespace by the rule, or may now.
  topics.insert({Id(binding->namespace_()).key(), app});
}

void ApplyNacosEntry(const std::string& key, const internal::v1::NacosEntry& entry,
                     NacosRules& rules, Topics& topics) {
  if (absl::string_view user = key; absl::ConsumePrefix(&user, nacos::KeyOfUser(""))) {
    rules.users.erase(user);
    if (entry.has_user()) rules.users[user] = entry.user();
    topics.insert({.ns = kNacosRulesTopic});
    return;
  }
  NoteBinding(key, rules.bindings.Find(key), topics);
  rules.bindings.Erase(key);
  if (entry.has_binding()) rules.bindings.Put(entry.binding());
  NoteBinding(key, rules.bindings.Find(key), topics);
}

absl::StatusOr<Update> PrepareNacos(Source& /*source*/, std::vector<changelog::Entry> entries,
                                    const State& /*state*/) {
  std::vector<std::pair<std::string, internal::v1::NacosEntry>> changes;
  for (changelog::Entry& entry : entries) {
    ASSIGN_OR_RETURN(auto data, changelog::DataOf<internal::v1::NacosEntry>(entry));
    changes.emplace_back(std::move(entry.key), std::move(data));
  }
  return [changes = std::move(changes)](State& state, Topics& topics) {
    for (const auto& [key, entry] : changes) ApplyNacosEntry(key, entry, state.nacos, topics);
  };
}

void KeepReleases(const State& state, Image& image) {
  image.releases = state.directory.CurrentReleases();
}

void KeepAccessKeys(const State& state, Image& image) {
  for (const auto& [app, keys] : state.access.keys_by_app) {
    for (const AccessKey& key : keys) image.access_key_secrets[key.id] = key.secret;
  }
}

}  // namespace

std::vector<Replica::Processor> ConfigProcessors() {
  return {{changelog::kPublicNamespaces, PreparePublicNamespaces},
          {changelog::kReleases, PrepareReleases, KeepReleases},
          {changelog::kAccessKeys, PrepareAccessKeys, KeepAccessKeys},
          {changelog::kSettings, PrepareSettings},
          {changelog::kNacos, PrepareNacos}};
}

}  // namespace serin::config
