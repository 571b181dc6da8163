#include "common/model/nacos/bindings.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/nacos/entries.h"

namespace serin::nacos {
namespace {

absl::StatusOr<std::string> BoundId(IdKind kind, const std::string& text, bool is_needed) {
  if (text.empty() == is_needed) {
    return Error(reasons::kInvalidField, "a tenant is bound to a cluster, a group to an app, ",
                 "and a config to an app, a cluster and a namespace");
  }
  if (text.empty()) return "";
  ASSIGN_OR_RETURN(const Id id, Id::Parse(kind, text));
  return id.str();
}

void AddToCount(absl::flat_hash_map<std::string, int>& counts, const std::string& key, int change) {
  counts[key] += change;
  if (counts[key] == 0) counts.erase(key);
}

}  // namespace

absl::StatusOr<v1::NacosName> CheckedSource(const v1::NacosName& source) {
  const bool is_config = !source.data_id().empty();
  if (!is_config && source.tenant().empty() == source.group().empty())
    return Error(reasons::kInvalidField, "name a tenant, a group, or a config by its dataId");
  ASSIGN_OR_RETURN(const ConfigName name, ConfigName::From(source.tenant(), source.group(),
                                                           is_config ? source.data_id() : "-"));
  v1::NacosName checked = is_config ? name.ToProto() : source;
  checked.DiscardUnknownFields();
  return checked;
}

absl::StatusOr<v1::NacosBinding> CheckedBinding(const v1::NacosBinding& binding) {
  v1::NacosBinding checked;
  ASSIGN_OR_RETURN(*checked.mutable_source(), CheckedSource(binding.source()));
  const v1::NacosName& source = checked.source();
  ASSIGN_OR_RETURN(*checked.mutable_app(),
                   BoundId(IdKind::kApp, binding.app(), !source.group().empty()));
  ASSIGN_OR_RETURN(*checked.mutable_cluster(),
                   BoundId(IdKind::kCluster, binding.cluster(), !source.tenant().empty()));
  ASSIGN_OR_RETURN(*checked.mutable_namespace_(),
                   BoundId(IdKind::kNamespace, binding.namespace_(), !source.data_id().empty()));
  return checked;
}

std::string ClaimOf(const v1::NacosBinding& binding) {
  return Target{Id(binding.app()), Id(binding.cluster()), Id(binding.namespace_())}.key();
}

bool Bindings::Meaning::Reaches(absl::string_view spelled_key) const {
  if (config_is_bound) return true;
  const std::vector<absl::string_view> ids = absl::StrSplit(spelled_key, '/');
  return ids.size() == 3 && (app_is_bound || ids[0] == target.app.str()) &&
         (cluster_is_bound || ids[1] == target.cluster.str()) && ids[2] == target.ns.str();
}

void Bindings::Put(const v1::NacosBinding& binding) {
  std::string key = KeyOfSource(binding.source());
  Erase(key);
  Count(binding, 1);
  by_key_.emplace(std::move(key), binding);
}

void Bindings::Erase(absl::string_view key) {
  if (const auto erased = by_key_.extract(key)) Count(erased.mapped(), -1);
}

const v1::NacosBinding* Bindings::Find(absl::string_view key) const {
  const auto found = by_key_.find(key);
  return found == by_key_.end() ? nullptr : &found->second;
}

void Bindings::Count(const v1::NacosBinding& binding, int change) {
  AddToCount(claims_, ClaimOf(binding), change);
  if (binding.app().empty() || binding.only_config()) return;
  const std::string app = absl::AsciiStrToLower(binding.app());
  AddToCount(groups_of_apps_[app], binding.source().group(), change);
  if (groups_of_apps_[app].empty()) groups_of_apps_.erase(app);
}

std::optional<Id> Bindings::AppOf(absl::string_view group) const {
  if (const v1::NacosBinding* bound = Find(KeyOfGroup(group))) return Id(bound->app());
  const std::optional<Id> app = AppFor(group);
  return app && !IsClaimed(Target{.app = *app}.key()) ? app : std::nullopt;
}

std::optional<Id> Bindings::ClusterOf(absl::string_view tenant) const {
  if (const v1::NacosBinding* bound = Find(KeyOfTenant(tenant))) return Id(bound->cluster());
  const std::optional<Id> cluster = ClusterFor(tenant);
  return cluster && !IsClaimed(Target{.cluster = *cluster}.key()) ? cluster : std::nullopt;
}

std::optional<Bindings::Meaning> Bindings::Resolve(const ConfigName& name) const {
  if (const v1::NacosBinding* bound = Find(KeyOfConfig(name))) {
    return Meaning{
        {Id(bound->app()), Id(bound->cluster()), Id(bound->namespace_())}, true, true, true};
  }
  const std::optional<Id> app = AppOf(name.group);
  const std::optional<Id> cluster = ClusterOf(name.tenant);
  const std::optional<Id> ns = NamespaceFor(name.data_id);
  if (!app || !cluster || !ns) return std::nullopt;
  const Meaning meaning{.target = {*app, *cluster, *ns},
                        .app_is_bound = IsGroupBound(name.group),
                        .cluster_is_bound = Find(KeyOfTenant(name.tenant)) != nullptr};
  return IsClaimed(meaning.target.key()) ? std::nullopt : std::optional(meaning);
}

bool Bindings::IsGroupBound(absl::string_view group) const {
  return by_key_.contains(KeyOfGroup(group));
}

bool Bindings::IsFromNacos(const Id& app) const {
  const auto groups = groups_of_apps_.find(app.key());
  return groups != groups_of_apps_.end() &&
         std::ranges::any_of(groups->second,
                             [this](const auto& group) { return IsGroupBound(group.first); });
}

}  // namespace serin::nacos
