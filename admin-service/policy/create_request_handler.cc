#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"

#include "admin-service/core/lookup.h"
#include "admin-service/identity/caller_rights.h"
#include "admin-service/policy/capture.h"
#include "admin-service/policy/handlers.h"
#include "admin-service/policy/lifecycle.h"
#include "admin-service/policy/visibility.h"
#include "admin-service/registry/service_store.h"
#include "common/base/error.h"
#include "common/model/api/time.h"
#include "common/model/limits.h"

namespace serin::admin {
namespace {

absl::Status CheckTerms(const v1::CreateChangeRequestRequest& terms, absl::Time now) {
  constexpr absl::Duration kFurthest = absl::Hours(24 * limits::kScheduleDays);
  RETURN_IF_ERROR(CheckTextFields(terms));
  if (absl::StripAsciiWhitespace(terms.reason()).empty()) {
    return Error(reasons::kInvalidField, "a change request needs a reason");
  }
  if (terms.has_schedule_time()) {
    if (terms.emergency()) return Error(reasons::kInvalidField, "an emergency cannot be scheduled");
    const absl::Time time = rpc::FromProto(terms.schedule_time());
    if (time <= now || time > now + kFurthest) {
      return Error(reasons::kInvalidField, "the time must be after now, which is ",
                   TimeInWords(now), ", and within ", limits::kScheduleDays, " days");
    }
  }
  const absl::Duration stay = rpc::FromProto(terms.revert_after());
  if (terms.has_revert_after() && (stay < absl::Seconds(1) || stay > kFurthest)) {
    return Error(reasons::kInvalidField, "a revert must come between 1 second and ",
                 limits::kScheduleDays, " days later");
  }
  return absl::OkStatus();
}

// Refuses now what is already known to fail at the scheduled time, when nobody may be watching.
absl::Status CheckCanApplyOnSchedule(const Read& read, const RequestRecord& record) {
  const absl::Time time = rpc::FromProto(record.request().schedule_time());
  RETURN_IF_ERROR(Prefixed("at that time", CheckNotFrozen(read.tx(), record.targets(), time)));
  ASSIGN_OR_RETURN(const db::Rows expired,
                   read.tx().Query("SELECT FROM tokens WHERE id = $1 AND expire_time <= $2",
                                   {read.actor().token_id, time}));
  if (expired.empty()) return absl::OkStatus();
  return Error(reasons::kInvalidField,
               "it will be applied with this token, which expires before then; use another");
}

void SetTerms(const Read& read, const v1::CreateChangeRequestRequest& terms, absl::Time now,
              internal::v1::StoredChangeRequest& stored) {
  *stored.mutable_requester() = IdentityOf(read.actor());
  v1::ChangeRequest& request = *stored.mutable_request();
  request.set_state(v1::ChangeRequest::STATE_PENDING);
  request.set_reason(terms.reason());
  request.set_requester(UserNamed(read.actor().user));
  request.set_emergency(terms.emergency());
  *request.mutable_create_time() = ToTimestamp(now);
  if (terms.has_schedule_time()) *request.mutable_schedule_time() = terms.schedule_time();
  if (terms.has_revert_after()) *request.mutable_revert_after() = terms.revert_after();
}

// Whether any effect is on `app`, or none is on any app.
bool ConcernsApp(const v1::ChangeRequest& request, const Id& app) {
  absl::flat_hash_set<Id> apps;
  for (const v1::ChangeRequest::Effect& effect : request.effects()) {
    apps.insert(ResourceName::Parse(effect.target()).value_or(ResourceName()).app);
  }
  apps.erase(Id());
  return apps.empty() || apps.contains(app);
}

// Nacos's bindings and users belong to no app, so a request for one is filed under the app that is
// being bound, or else the first that came from Nacos, or else the first of all. That decides only
// its name: who may see and approve it goes by its effect, which is on the environment.
absl::StatusOr<ResourceName> AppToFileUnder(db::Transaction& tx, const v1::Action& action,
                                            const Id& env) {
  constexpr absl::string_view kSql = R"sql(
    SELECT name FROM apps a
    ORDER BY name_key <> $1, NOT EXISTS (
      SELECT FROM nacos_entries WHERE app_key = a.name_key
        AND environment_id = (SELECT id FROM environments WHERE name_key = $2)), name_key
    LIMIT 1)sql";
  const Id bound =
      Id::Parse(IdKind::kApp, action.set_nacos_binding().binding().app()).value_or(Id());
  ASSIGN_OR_RETURN(const auto apps, QueryColumn(tx, "name", kSql, {bound.key(), env.key()}));
  if (!apps.empty()) return ResourceName{.app = Id(apps.front())};
  return Error(reasons::kNotFound, "a change request belongs to an app, and there is none yet");
}

// The app that `resource`, which `action` is about, belongs to or is about to.
absl::StatusOr<ResourceName> AppOf(db::Transaction& tx, const v1::Action& action,
                                   const ResourceName& resource) {
  if (resource.kind() == NameKind::kEnvironment) return AppToFileUnder(tx, action, resource.env);
  if (resource.service.empty()) return ResourceName{.app = resource.app};
  std::string app = (action.has_create_service() ? action.create_service().service()
                                                 : action.update_service().service())
                        .app();
  if (app.empty()) {
    const absl::StatusOr<StoredService> found = FindService(tx, resource);
    if (!absl::IsNotFound(found.status())) RETURN_IF_ERROR(found.status());
    app = found.ok() ? found->service.app() : resource.service.str();
  }
  if (app.empty()) {
    return Error(reasons::kServiceHasNoApp, "a change request belongs to an app, and ",
                 Describe(resource.Service()), " has none; give the service an app first");
  }
  ASSIGN_OR_RETURN(const Id id, Id::Parse(IdKind::kApp, app));
  return ResourceName{.app = id};
}

absl::StatusOr<RequestRecord> Open(Write& write, const v1::CreateChangeRequestRequest& terms,
                                   const ActionExecutor& executor) {
  ASSIGN_OR_RETURN(const absl::Time now, DatabaseTime(write.tx()));
  RETURN_IF_ERROR(CheckTerms(terms, now));
  const v1::Action action = WithoutDirectCallFields(terms.action());
  ASSIGN_OR_RETURN(const ResourceName resource, executor.ResourceOf(action));
  ASSIGN_OR_RETURN(const ResourceName parent,
                   terms.parent() == "apps/*"
                       ? AppOf(write.tx(), action, resource)
                       : ResourceName::Parse(terms.parent(), {NameKind::kApp}));
  absl::Status elsewhere =
      Error(reasons::kInvalidField, "the action is not about ", Describe(parent));
  // A service's name does not say whose it is, but its effects do.
  if (!resource.app.empty() && resource.app != parent.app) return elsewhere;
  ASSIGN_OR_RETURN(auto stored, Capture(write, executor, action, terms));
  if (stored.request().effects().empty() &&
      (terms.has_schedule_time() || terms.has_revert_after())) {
    return Error(reasons::kInvalidField, "there is nothing to schedule: this changes nothing that ",
                 "clients get, or only takes a change back");
  }
  if (!resource.service.empty() && !ConcernsApp(stored.request(), parent.app)) return elsewhere;
  stored.set_resource(resource.str());
  SetTerms(write, terms, now, stored);
  ASSIGN_OR_RETURN(const AppRecord app, FindApp(write.tx(), parent));
  return InsertRequest(write.tx(), app, std::move(stored));
}

absl::StatusOr<v1::ChangeRequest> CreateChangeRequest(Write& write,
                                                      const v1::CreateChangeRequestRequest& terms,
                                                      const ActionExecutor& executor) {
  db::Transaction& tx = write.tx();
  ASSIGN_OR_RETURN(RequestRecord record, Open(write, terms, executor));
  write.SetAuditResource(record.name);
  if (terms.emergency()) {
    ASSIGN_OR_RETURN(const Rights rights, RightsOf(write));
    RETURN_IF_ERROR(RequireOnAll(rights, v1::PERMISSION_EMERGENCY, record));
  }
  if (terms.has_schedule_time()) RETURN_IF_ERROR(CheckCanApplyOnSchedule(write, record));
  RETURN_IF_ERROR(Reassess(tx, record));

  ActionResult done;
  if (record.request().state() == v1::ChangeRequest::STATE_APPROVED && !terms.has_schedule_time()) {
    ASSIGN_OR_RETURN(done, Apply(tx, executor, record));
  } else {
    RETURN_IF_ERROR(EmitRequestEvent(tx, record, "opened", write.actor().user, ""));
  }
  RETURN_IF_ERROR(SaveRequest(tx, record));
  ASSIGN_OR_RETURN(v1::ChangeRequest shown, ShowRequest(write, record));
  if (done.reply != nullptr) shown.mutable_reply()->PackFrom(*done.reply);
  return shown;
}

}  // namespace

void AddCreateRequestHandler(Router& router, const ActionExecutor& executor) {
  router.Add(CreateChangeRequest, executor);
}

}  // namespace serin::admin
