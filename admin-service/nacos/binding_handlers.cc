#include "google/protobuf/empty.pb.h"

#include "admin-service/core/lookup.h"
#include "admin-service/identity/caller_rights.h"
#include "admin-service/nacos/handlers.h"
#include "admin-service/nacos/lost_readers.h"
#include "admin-service/nacos/store.h"
#include "common/base/error.h"
#include "common/base/quote.h"

namespace serin::admin {
namespace {

absl::Status ChangeBindings(Write& write, const NacosStore& store, bool force,
                            absl::FunctionRef<absl::Status()> change) {
  if (force) return change();
  ASSIGN_OR_RETURN(const auto clients, NacosClientsThatLoseBy(write.tx(), store, change));
  if (clients.empty()) return absl::OkStatus();
  return Error(reasons::kInUse,
               "live Nacos clients may lose a config that they read: ", QuoteSome(clients),
               "; what is bound answers to no other name, so bind the name that they use first, ",
               "or force it");
}

absl::StatusOr<v1::ListNacosBindingsResponse> ListNacosBindings(
    Read& read, const v1::ListNacosBindingsRequest& request) {
  ASSIGN_OR_RETURN(const auto env, ResourceName::Parse(request.parent(), {NameKind::kEnvironment}));
  ASSIGN_OR_RETURN(const NacosStore store, NacosStore::Find(read.tx(), env));
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(read));
  v1::ListNacosBindingsResponse page;
  const auto add = [&](const v1::NacosBinding& binding) {
    const nacos::Target target{Id(binding.app()), Id(binding.cluster()), Id(binding.namespace_())};
    if (!rights.Allows(v1::PERMISSION_BROWSE, Scope::Of(target.In(env.env)))) return false;
    *page.add_bindings() = binding;
    return true;
  };
  ASSIGN_OR_RETURN(*page.mutable_next_page_token(), store.ListBindings(read.tx(), request, add));
  return page;
}

absl::StatusOr<v1::NacosBinding> SetNacosBinding(Write& write,
                                                 const v1::SetNacosBindingRequest& request) {
  ASSIGN_OR_RETURN(const auto env, ResourceName::Parse(request.parent(), {NameKind::kEnvironment}));
  ASSIGN_OR_RETURN(v1::NacosBinding binding, nacos::CheckedBinding(request.binding()));
  ASSIGN_OR_RETURN(const NacosStore store, NacosStore::Lock(write, env));
  if (!binding.namespace_().empty()) {
    ASSIGN_OR_RETURN(const bool is_from_nacos, store.IsAppFromNacos(write.tx(), Id(binding.app())));
    binding.set_only_config(!is_from_nacos);
  }
  RETURN_IF_ERROR(ChangeBindings(write, store, request.force(),
                                 [&] { return store.PutBinding(write, binding); }));
  return binding;
}

absl::StatusOr<google::protobuf::Empty> DeleteNacosBinding(
    Write& write, const v1::DeleteNacosBindingRequest& request) {
  ASSIGN_OR_RETURN(const auto env, ResourceName::Parse(request.parent(), {NameKind::kEnvironment}));
  ASSIGN_OR_RETURN(const v1::NacosName source, nacos::CheckedSource(request.source()));
  ASSIGN_OR_RETURN(const NacosStore store, NacosStore::Lock(write, env));
  RETURN_IF_ERROR(ChangeBindings(write, store, request.force(),
                                 [&] { return store.RemoveBinding(write, source); }));
  return google::protobuf::Empty();
}

}  // namespace

absl::Status UnbindFromNacos(Write& write, const AppRecord& app) {
  ASSIGN_OR_RETURN(
      const std::vector<std::string> environments,
      QueryColumn(write.tx(), "name", "SELECT name FROM environments ORDER BY id", {}));
  for (const std::string& env : environments) {
    ASSIGN_OR_RETURN(const NacosStore store, NacosStore::Find(write.tx(), {.env = Id(env)}));
    RETURN_IF_ERROR(store.UnbindApp(write, app.name.app));
  }
  return absl::OkStatus();
}

void AddNacosBindingHandlers(Router& router) {
  router.AddAll(ListNacosBindings, SetNacosBinding, DeleteNacosBinding);
}

}  // namespace serin::admin
