// Services, their persistent instances, and operators' overlays. Each part changes only if it has
// changed at its source and not here.

#include <map>

#include "absl/strings/escaping.h"

#include "admin-service/core/conventions.h"
#include "admin-service/operations/imports/import.h"
#include "admin-service/operations/imports/import_store.h"
#include "admin-service/registry/effects.h"
#include "admin-service/registry/registrar.h"
#include "admin-service/registry/service_access.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/to_vector.h"
#include "common/model/registry/bytes.h"
#include "common/model/registry/instance.h"
#include "common/model/registry/names.h"
#include "common/model/registry/service.h"

namespace serin::admin::imports {
namespace {

// What the source had at the last import, and has now. Either is empty if it had nothing there.
struct SourceInstance {
  ResourceName name;
  v1::Instance last;
  v1::Instance now;
};

// Whether to replace `here` with `now`. Warns if both sides have changed.
bool TakesSource(Import& import, const std::string& title, const google::protobuf::Message& last,
                 const google::protobuf::Message& now, const google::protobuf::Message& here) {
  const std::string ours = registry::StableBytes(here);
  const std::string theirs = registry::StableBytes(now);
  const std::string before = registry::StableBytes(last);
  if (ours == theirs || (before.empty() && theirs.empty())) return false;
  if (ours == before || import.request.overwrite()) return true;
  if (theirs != before) import.Warn(title, " stays as it was set here");
  return false;
}

v1::Service ImportedSettingsOf(const v1::Service& service) {
  v1::Service settings;
  *settings.mutable_metadata() = service.metadata();
  settings.set_protect_threshold(service.protect_threshold());
  settings.set_selector(service.selector());
  return settings;
}

v1::Instance PersistentPartOf(const v1::Instance::Registration& registration, bool healthy) {
  v1::Instance part;
  if (!registry::IsPersistent(registration)) return part;
  *part.mutable_registration() = registration;
  part.set_healthy(healthy);
  return part;
}

absl::Status ImportSettings(Import& import, const LockedRegistry& registry,
                            const StoredService& here, const v1::Service& last,
                            const v1::Service& now) {
  if (!TakesSource(import, Describe(here.name), last, now, ImportedSettingsOf(here.service)))
    return absl::OkStatus();
  StoredService next = here;
  *next.service.mutable_metadata() = now.metadata();
  next.service.set_protect_threshold(now.protect_threshold());
  next.service.set_selector(now.selector());
  import.Note(ReportedChange::KIND_SERVICE, here.name, "change its settings");
  ASSIGN_OR_RETURN(const StoredService saved, SaveService(registry, next));
  DeclareSettings(import.write, &here, saved);
  return absl::OkStatus();
}

// Both return what they did, or nothing.
absl::StatusOr<std::string> ImportRegistration(Import& import, Registrar& registrar,
                                               InstanceRecord& record,
                                               const SourceInstance& source) {
  v1::Instance here;
  if (record.instance)
    here = PersistentPartOf(record.instance->registration(), record.instance->healthy());
  const v1::Instance now = PersistentPartOf(source.now.registration(), source.now.healthy());
  if (!TakesSource(import, Describe(source.name),
                   PersistentPartOf(source.last.registration(), source.last.healthy()), now, here))
    return "";
  if (!now.has_registration()) {
    record = {};
    return "remove";
  }
  InstanceRecord::Registration wanted;
  *wanted.mutable_registration() = now.registration();
  ASSIGN_OR_RETURN(const auto refusal, registrar.Register(source.name, wanted, {}));
  if (refusal) return *refusal;
  record.instance.value().set_healthy(now.healthy());
  record.instance.value().set_imported(true);
  return here.has_registration() ? "change" : "add";
}

absl::StatusOr<std::string> ImportOverlay(Import& import, InstanceRecord& record,
                                          const SourceInstance& source) {
  const v1::Instance::Overlay& now = source.now.overlay();
  RETURN_IF_ERROR(registry::CheckOverlay(now));
  // One whose instance never came has expired, and was not taken off by anybody.
  const bool has_expired = !record.instance && !record.overlay && !source.now.has_registration();
  const v1::Instance::Overlay none;
  if (!TakesSource(import, "the overlay of " + Describe(source.name),
                   has_expired ? none : source.last.overlay(), now, record.overlay.value_or(none)))
    return "";
  if (now.ByteSizeLong() == 0) {
    record.overlay.reset();
    return "clear the overlay of";
  }
  if (!record.instance && source.now.has_registration()) return "";
  record.overlay = now;
  record.overlay_identity = record.instance ? record.instance->registration().identity() : "";
  return "set the overlay of";
}

absl::Status ImportInstances(Import& import, const LockedRegistry& registry,
                             const StoredService& service, const v1::ImportedService& last,
                             const v1::ImportedService& now) {
  std::map<std::string, SourceInstance> by_key;
  for (const v1::ImportedService* side : {&last, &now}) {
    for (const v1::Instance& instance : side->instances()) {
      ASSIGN_OR_RETURN(const ResourceName name, registry::ParseInstanceName(instance.name()));
      if (name.Service() != service.name)
        return Error(reasons::kInvalidField, Describe(name), " is of another service");
      SourceInstance& source = by_key[service.KeyOfInstance(name.instance)];
      source.name = service.name;
      source.name.instance = name.instance;
      (side == &last ? source.last : source.now) = instance;
    }
  }
  const auto names = ToVector(by_key, [](const auto& keyed) { return keyed.second.name; });
  ASSIGN_OR_RETURN(Registrar registrar, Registrar::Load(registry, names));
  std::vector<std::string> awaited;
  for (const auto& [key, source] : by_key) {
    InstanceRecord& record = registrar.record(key);
    ASSIGN_OR_RETURN(std::string done, ImportRegistration(import, registrar, record, source));
    record.service_id = service.id;
    ASSIGN_OR_RETURN(const std::string overlaid, ImportOverlay(import, record, source));
    if (!record.instance && source.now.has_overlay()) awaited.push_back(key);
    if (done.empty()) done = overlaid;
    if (done.empty()) continue;
    absl::StrAppend(&done, " ", source.name.instance.str());
    import.Note(ReportedChange::KIND_INSTANCE, service.name, done);
    DeclareChange(import.write, service, done + " of");
  }
  RETURN_IF_ERROR(registrar.Save());
  return KeepOverlaysForArrival(import.tx(), registry.environment_id, awaited);
}

absl::Status ImportService(Import& import, const ResourceName& name,
                           const v1::ImportedService& given) {
  v1::ImportedService now = given;
  now.DiscardUnknownFields();
  *now.mutable_service() = ImportedSettingsOf(given.service());
  RETURN_IF_ERROR(registry::CheckService(now.service()));
  const bool has_nothing = now.service().ByteSizeLong() == 0 && now.instances().empty();

  // Letter case counts in a service's name, but not in its environment's.
  const std::string key = absl::StrCat(name.env.key(), " service ", name.tenant.str(), "/",
                                       name.group.str(), "/", name.service.str());
  ASSIGN_OR_RETURN(const std::optional<std::string> stored, LoadState(import.tx(), key));
  if (!stored && has_nothing) return absl::OkStatus();
  v1::ImportedService last;
  if (std::string bytes;
      !absl::Base64Unescape(stored.value_or(""), &bytes) || !last.ParseFromString(bytes)) {
    return absl::DataLossError("the record of its last import is damaged");
  }

  ASSIGN_OR_RETURN(const LockedRegistry registry, LockedRegistry::Lock(import.write, name));
  ASSIGN_OR_RETURN(const auto stored_services,
                   StoredServices::Load(import.tx(), registry.environment_id, {name}));
  if (const StoredService* here = stored_services.Find(name, registry::Match::kExact)) {
    RETURN_IF_ERROR(ImportSettings(import, registry, *here, last.service(), now.service()));
    RETURN_IF_ERROR(ImportInstances(import, registry, *here, last, now));
  } else if (!has_nothing && (import.request.overwrite() ||
                              registry::StableBytes(last) != registry::StableBytes(now))) {
    import.Note(ReportedChange::KIND_SERVICE, name, "create");
    ASSIGN_OR_RETURN(const StoredService service,
                     CreateServiceAs(import.write, registry, name, now.service()));
    DeclareSettings(import.write, nullptr, service);
    RETURN_IF_ERROR(ImportInstances(import, registry, service, {}, now));
  }
  return SaveState(import.tx(), key, {.env = name.env},
                   absl::Base64Escape(registry::StableBytes(now)));
}

}  // namespace

absl::Status ImportResource(Import& import, const v1::ImportedService& given) {
  ASSIGN_OR_RETURN(const auto name,
                   ResourceName::Parse(given.service().name(), {NameKind::kService}));
  return Prefixed(Describe(name), ImportService(import, name, given));
}

}  // namespace serin::admin::imports
