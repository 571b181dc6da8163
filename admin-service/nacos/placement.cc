#include "admin-service/nacos/placement.h"

#include "admin-service/config/catalog/catalog.h"
#include "admin-service/core/lookup.h"
#include "admin-service/nacos/describe.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/nacos/entries.h"

namespace serin::admin {
namespace {

nacos::Target TargetOf(const ResourceName& name) { return {name.app, name.cluster, name.ns}; }

class Placer {
 public:
  Placer(db::Transaction& tx, const NacosStore& store, const nacos::ConfigName& config,
         nacos::Bindings bindings)
      : tx_(tx), store_(store), bindings_(std::move(bindings)), made_{.config = config} {
    made_.name.env = store.environment().name.env;
    made_.group_is_bound = bindings_.IsGroupBound(config.group);
  }

  absl::StatusOr<Placement> Run() {
    const std::optional<nacos::Bindings::Meaning> meaning = bindings_.Resolve(made_.config);
    if (meaning) RETURN_IF_ERROR(Follow(*meaning));
    const bool is_bound = meaning && meaning->config_is_bound;
    if (is_bound || made_.is_reached) {
      ASSIGN_OR_RETURN(made_.app, IfAny(FindApp(tx_, made_.name)));
    } else {
      RETURN_IF_ERROR(ChooseApp());
      RETURN_IF_ERROR(ChooseCluster());
      RETURN_IF_ERROR(ChooseNamespace());
    }
    made_.binds_config = !is_bound && (!made_.is_reached || made_.found->current_release == 0);
    if (made_.binds_config && !made_.group_is_bound) {
      ASSIGN_OR_RETURN(made_.binds_group, IsAppNewHere());
    }
    if (!made_.found) RETURN_IF_ERROR(NoteWhatIsMissing());
    return std::move(made_);
  }

 private:
  absl::Status Follow(const nacos::Bindings::Meaning& meaning) {
    made_.name = meaning.target.In(made_.name.env);
    ASSIGN_OR_RETURN(made_.found, IfAny(FindNamespace(tx_, made_.name)));
    if (!made_.found) return absl::OkStatus();
    // An override without a release is not read, and its name is the public namespace's.
    const bool is_foreign = made_.found->is_override() && made_.found->current_release == 0;
    made_.is_reached = meaning.Reaches(TargetOf(made_.found->name).spelled_key()) &&
                       (meaning.config_is_bound || !is_foreign);
    return absl::OkStatus();
  }

  absl::Status ChooseApp() {
    if (const std::optional<Id> app = bindings_.AppOf(made_.config.group)) {
      made_.name.app = *app;
      ASSIGN_OR_RETURN(made_.app, IfAny(FindApp(tx_, made_.name)));
      if (made_.group_is_bound || !made_.app || made_.app->name.app.str() == app->str())
        return absl::OkStatus();
    }
    made_.name.app = nacos::DistinctApp(made_.config.group);
    ASSIGN_OR_RETURN(made_.app, IfAny(FindApp(tx_, made_.name)));
    return absl::OkStatus();
  }

  absl::Status ChooseCluster() {
    const std::string& tenant = made_.config.tenant;
    if (const std::optional<Id> cluster = bindings_.ClusterOf(tenant)) {
      made_.name.cluster = *cluster;
      if (!made_.app || bindings_.Find(nacos::KeyOfTenant(tenant)) != nullptr)
        return absl::OkStatus();
      ASSIGN_OR_RETURN(const auto stored, IfAny(FindCluster(tx_, made_.name)));
      if (!stored || stored->name.cluster.str() == cluster->str()) return absl::OkStatus();
    }
    made_.name.cluster = nacos::DistinctCluster(tenant);
    return absl::OkStatus();
  }

  absl::Status ChooseNamespace() {
    if (const std::optional<Id> ns = nacos::NamespaceFor(made_.config.data_id)) {
      ASSIGN_OR_RETURN(const bool is_free, TryNamespace(*ns));
      // The name does not lead here, so a release is another's.
      if (is_free && (!made_.found || made_.found->current_release == 0)) return absl::OkStatus();
    }
    ASSIGN_OR_RETURN(const bool is_free, TryNamespace(nacos::DistinctNamespace(made_.config)));
    if (is_free) return absl::OkStatus();
    return Error(reasons::kAlreadyExists, "the namespace that ",
                 DescribeSource(made_.config.ToProto()),
                 " would get is taken; have an administrator bind it to another");
  }

  // False if the id is another spelling's, another name's, or another app's public namespace's.
  absl::StatusOr<bool> TryNamespace(const Id& ns) {
    made_.name.ns = ns;
    made_.found.reset();
    ASSIGN_OR_RETURN(const bool is_claimed, store_.IsClaimed(tx_, TargetOf(made_.name).key()));
    if (is_claimed) return false;
    ASSIGN_OR_RETURN(const auto own, IfAny(FindDefinition(tx_, made_.name)));
    if (own) {
      ASSIGN_OR_RETURN(made_.found, IfAny(FindNamespace(tx_, made_.name)));
      return own->name.ns.str() == ns.str();
    }
    ASSIGN_OR_RETURN(const auto shared, IfAny(FindPublicDefinition(tx_, ns)));
    return !shared;
  }

  // Apps belong to all environments, so one that a Nacos user's publish made in another is new here
  // until it has a release.
  absl::StatusOr<bool> IsAppNewHere() {
    constexpr absl::string_view kSql = R"sql(
      SELECT FROM apps WHERE id = $1 AND starts_with(creator, $3) AND NOT EXISTS (
        SELECT FROM clusters c JOIN namespaces n ON n.cluster_id = c.id
        WHERE c.app_id = $1 AND c.environment_id = $2 AND n.current_release > 0))sql";
    if (!made_.app) return true;
    return ReturnsAnyRow(tx_, kSql,
                         {made_.app->id, store_.environment().id, nacos::LabelOfUser("")});
  }

  absl::Status NoteWhatIsMissing() {
    made_.adds_cluster = made_.name.cluster != DefaultCluster();
    made_.adds_definition = made_.name.ns != DefaultNamespace();
    if (made_.app && made_.adds_cluster) {
      ASSIGN_OR_RETURN(const auto cluster, IfAny(FindCluster(tx_, made_.name)));
      made_.adds_cluster = !cluster;
    }
    if (made_.app && made_.adds_definition) {
      ASSIGN_OR_RETURN(const auto definition, IfAny(FindDefinition(tx_, made_.name)));
      made_.adds_definition = !definition;
    }
    return absl::OkStatus();
  }

  db::Transaction& tx_;
  const NacosStore& store_;
  nacos::Bindings bindings_;
  Placement made_;
};

}  // namespace

absl::StatusOr<Placement> Placement::Of(db::Transaction& tx, const NacosStore& store,
                                        const nacos::ConfigName& name) {
  ASSIGN_OR_RETURN(nacos::Bindings bindings, store.LoadBindingsFor(tx, {name}));
  return Placer(tx, store, name, std::move(bindings)).Run();
}

absl::Status Placement::Prepare(Write& write, const NacosStore& store) const {
  ASSIGN_OR_RETURN(Catalog catalog, Catalog::Lock(write));
  if (!app) RETURN_IF_ERROR(catalog.AddApp(name.app, {}).status());
  if (adds_cluster)
    RETURN_IF_ERROR(catalog.AddCluster({name.app, name.env, name.cluster}, {}).status());
  if (adds_definition)
    RETURN_IF_ERROR(catalog.AddDefinition({.app = name.app, .ns = name.ns}, {}).status());

  v1::NacosBinding binding;
  binding.set_app(name.app.str());
  binding.mutable_source()->set_group(config.group);
  if (binds_group) RETURN_IF_ERROR(store.PutBinding(write, binding));
  *binding.mutable_source() = config.ToProto();
  binding.set_cluster(name.cluster.str());
  binding.set_namespace_(name.ns.str());
  ASSIGN_OR_RETURN(const bool is_from_nacos, store.IsAppFromNacos(write.tx(), name.app));
  binding.set_only_config(!is_from_nacos);
  return binds_config ? store.PutBinding(write, binding) : absl::OkStatus();
}

}  // namespace serin::admin
