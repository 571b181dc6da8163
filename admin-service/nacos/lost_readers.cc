#include "admin-service/nacos/lost_readers.h"

#include <map>
#include <set>

#include "absl/strings/match.h"
#include "absl/strings/strip.h"

#include "admin-service/fleet/lockout.h"
#include "admin-service/fleet/session_store.h"
#include "common/base/macros.h"

namespace serin::admin {
namespace {

// A namespace that live Nacos clients are served.
struct ReadByNacos {
  nacos::Target target;
  // The clients' names, by their Nacos user. That is empty for those who are none.
  std::map<std::string, std::set<std::string>> clients;
  std::vector<nacos::ConfigName> names;
};

// By Target::key.
absl::StatusOr<std::map<std::string, ReadByNacos>> LoadWhatIsRead(db::Transaction& tx,
                                                                  int64_t environment_id) {
  ASSIGN_OR_RETURN(const auto sessions, LoadServedSessions(tx, environment_id));
  std::map<std::string, ReadByNacos> by_key;
  for (const StoredSession& stored : sessions) {
    const v1::Client& client = stored.session.client();
    if (client.protocol() != v1::Client::PROTOCOL_NACOS) continue;
    absl::string_view user = client.access_key();
    if (!absl::ConsumePrefix(&user, nacos::LabelOfUser(""))) user = "";
    for (const auto& ns : stored.session.namespaces()) {
      if (ns.releases().empty()) continue;
      const absl::StatusOr<ResourceName> release = ResourceName::Parse(ns.releases(0));
      if (!release.ok()) continue;
      const nacos::Target target{release->app, release->cluster, release->ns};
      ReadByNacos& read = by_key[target.key()];
      read.target = target;
      read.clients[std::string(user)].insert(NameOfClient(client));
    }
  }
  return by_key;
}

std::vector<std::string> ClaimsOn(const nacos::Target& target) {
  return {target.key(), nacos::Target{.app = target.app}.key(),
          nacos::Target{.cluster = target.cluster}.key()};
}

// Every name that leads to `target`, and some that do not. `sources` are by what they claim.
std::vector<nacos::ConfigName> NamesThatMayReach(
    const nacos::Target& target, const std::multimap<std::string, v1::NacosName>& sources) {
  std::vector<nacos::ConfigName> names;
  std::vector<std::string> groups = {target.app.str()};
  std::vector<std::string> tenants = {target.cluster.str(), std::string(nacos::kPublicTenant)};
  for (const std::string& claim : ClaimsOn(target)) {
    for (auto [next, end] = sources.equal_range(claim); next != end; ++next) {
      const v1::NacosName& source = next->second;
      if (!source.data_id().empty()) {
        names.push_back({source.tenant(), source.group(), source.data_id()});
      } else if (!source.group().empty()) {
        groups.push_back(source.group());
      } else {
        tenants.push_back(source.tenant());
      }
    }
  }
  const std::string& ns = target.ns.str();
  for (const std::string& data_id :
       {ns, ns + ".properties", std::string(absl::StripSuffix(ns, ".txt"))}) {
    for (const std::string& tenant : tenants) {
      for (const std::string& group : groups) names.push_back({tenant, group, data_id});
    }
  }
  return names;
}

bool LeadsTo(const nacos::Bindings& bindings, const nacos::ConfigName& name,
             const nacos::Target& target) {
  const std::optional<nacos::Bindings::Meaning> meaning = bindings.Resolve(name);
  return meaning && meaning->target == target && meaning->Reaches(target.spelled_key());
}

// Whether the user may read `name` only for as long as its group is bound.
absl::StatusOr<bool> NeedsBoundGroup(db::Transaction& tx, const NacosStore& store,
                                     const std::string& user, const nacos::ConfigName& name) {
  ASSIGN_OR_RETURN(const auto stored, store.FindUser(tx, user));
  return stored && nacos::MayUseConfig(stored->user(), nacos::Action::kRead, name, true) &&
         !nacos::MayUseConfig(stored->user(), nacos::Action::kRead, name, false);
}

}  // namespace

absl::StatusOr<std::vector<std::string>> NacosClientsThatLoseBy(
    db::Transaction& tx, const NacosStore& store, absl::FunctionRef<absl::Status()> change) {
  ASSIGN_OR_RETURN(auto reads, LoadWhatIsRead(tx, store.environment().id));
  std::vector<std::string> claims;
  for (const auto& [key, read] : reads)
    std::ranges::move(ClaimsOn(read.target), std::back_inserter(claims));
  ASSIGN_OR_RETURN(const auto claiming, store.LoadClaiming(tx, claims));
  std::multimap<std::string, v1::NacosName> sources;
  for (const v1::NacosBinding& binding : claiming)
    sources.emplace(nacos::ClaimOf(binding), binding.source());
  std::vector<nacos::ConfigName> names;
  for (auto& [key, read] : reads) {
    read.names = NamesThatMayReach(read.target, sources);
    names.insert(names.end(), read.names.begin(), read.names.end());
  }

  ASSIGN_OR_RETURN(const nacos::Bindings before, store.LoadBindingsFor(tx, names));
  RETURN_IF_ERROR(change());
  ASSIGN_OR_RETURN(const nacos::Bindings after, store.LoadBindingsFor(tx, names));

  std::set<std::string> losers;
  for (const auto& [key, read] : reads) {
    for (const nacos::ConfigName& name : read.names) {
      if (!LeadsTo(before, name, read.target)) continue;
      const bool is_unbound = before.IsGroupBound(name.group) && !after.IsGroupBound(name.group);
      for (const auto& [user, clients] : read.clients) {
        bool loses = !LeadsTo(after, name, read.target);
        if (!loses && is_unbound) {
          ASSIGN_OR_RETURN(loses, NeedsBoundGroup(tx, store, user, name));
        }
        if (loses) losers.insert(clients.begin(), clients.end());
      }
    }
  }
  return std::vector(losers.begin(), losers.end());
}

}  // namespace serin::admin
