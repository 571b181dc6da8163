#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "google/protobuf/empty.pb.h"

#include "admin-service/config/drafts/hidden_values.h"
#include "admin-service/core/conventions.h"
#include "admin-service/core/paging.h"
#include "admin-service/identity/caller_rights.h"
#include "admin-service/operations/handlers.h"
#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/changelog/release_reader.h"
#include "common/model/api/time.h"
#include "common/model/limits.h"
#include "common/model/nacos/users.h"

namespace serin::admin {
namespace {

constexpr absl::string_view kSelectEvents = R"sql(
  SELECT id, id AS cursor, create_time, kind, actor, token, method, resource, message,
    change_request, on_behalf_of, exemptions, count, last_time,
    EXISTS (SELECT FROM apps WHERE id = e.app_id) AS app_exists,
    greatest(
      (SELECT create_time FROM environments WHERE name_key = split_part(resource_key, '/', 4)),
      (SELECT c.create_time FROM clusters c JOIN environments v ON v.id = c.environment_id
       WHERE c.app_id = e.app_id AND v.name_key = split_part(resource_key, '/', 4)
         AND c.name_key = split_part(resource_key, '/', 6)),
      (SELECT create_time FROM namespace_definitions
       WHERE id = definition_meant(e.app_id, split_part(resource_key, '/', 8))),
      e.create_time) > e.create_time AS has_namesake
  FROM audit_events e )sql";

bool MaySee(const Rights& rights, const db::Row& row) {
  const std::string resource = row.Text("resource");
  std::optional<Scope> scope;
  if (const auto name = ResourceName::Parse(resource); name.ok() && !name->app.empty()) {
    scope = Scope::Of(*name);
  } else if (const absl::StatusOr<Scope> parsed = Scope::Parse(resource); parsed.ok()) {
    scope = *parsed;
  }
  if (!scope) return rights.Allows(v1::PERMISSION_ADMINISTER, {});
  // Whoever owns a later app, environment, cluster or namespace of the same name has no claim to
  // this one's past.
  if (row.Bool("has_namesake")) scope = Scope{.app = scope->app};
  if (!row.Bool("app_exists")) scope->app = Id();
  return rights.Allows(v1::PERMISSION_MANAGE, *scope);
}

v1::AuditEvent EventIn(const db::Row& row) {
  v1::AuditEvent event;
  event.set_id(row.Int("id"));
  *event.mutable_time() = ToTimestamp(row.Time("create_time"));
  v1::AuditEvent::Kind kind = v1::AuditEvent::KIND_UNSPECIFIED;
  v1::AuditEvent::Kind_Parse("KIND_" + absl::AsciiStrToUpper(row.Text("kind")), &kind);
  event.set_kind(kind);
  event.set_actor(UserNamed(row.Text("actor")));
  event.set_on_behalf_of(row.Text("on_behalf_of"));
  event.set_count(row.Int("count"));
  if (!row.IsNull("last_time")) *event.mutable_last_time() = ToTimestamp(row.Time("last_time"));
  event.set_token(row.Text("token"));
  event.set_method(row.Text("method"));
  event.set_resource(row.Text("resource"));
  event.set_message(row.Text("message"));
  event.set_change_request(row.Text("change_request"));
  for (const absl::string_view name :
       absl::StrSplit(row.Text("exemptions"), ' ', absl::SkipEmpty())) {
    event.add_exemptions(std::string(name));
  }
  return event;
}

absl::StatusOr<v1::ListAuditEventsResponse> ListAuditEvents(
    Read& read, const v1::ListAuditEventsRequest& request) {
  // '0' comes right after '/', so that is a range of the index.
  const std::string sql = absl::StrCat(kSelectEvents, R"sql(
    WHERE id < coalesce(nullif($1, '')::bigint, 9223372036854775807)
      AND ($3 = '' OR resource_key >= $3 || '/' AND resource_key < $3 || '0')
      AND ($4 = '' OR actor_key = $4) AND ($5 = '' OR kind = $5)
      AND ($6::timestamptz IS NULL
        OR create_time >= $6 - interval '24 hours' AND coalesce(last_time, create_time) >= $6)
      AND ($7::timestamptz IS NULL OR create_time < $7)
      AND ($8 = '' OR $8 = ANY(string_to_array(exemptions, ' ')))
    ORDER BY cursor DESC LIMIT $2)sql");
  ResourceName resource;
  ResourceName actor;
  if (!request.resource().empty()) {
    ASSIGN_OR_RETURN(resource, ResourceName::Parse(request.resource()));
  }
  if (absl::string_view label = request.actor();
      absl::ConsumePrefix(&label, "users/") && absl::StartsWith(label, nacos::LabelOfUser(""))) {
    actor.user = Id(std::string(label));
  } else if (!request.actor().empty()) {
    ASSIGN_OR_RETURN(actor, ResourceName::Parse(request.actor(), {NameKind::kUser}));
  }
  if (!request.exemption().empty() &&
      std::ranges::count(kExemptionNames, request.exemption()) == 0) {
    return Error(reasons::kInvalidField, Quote(request.exemption()),
                 " is not an exemption: choose one of ", absl::StrJoin(kExemptionNames, ", "));
  }
  // This refuses a time that its type does not allow.
  RETURN_IF_ERROR(JsonForAudit(request).status());
  const auto time_if = [](bool is_set, const google::protobuf::Timestamp& time) {
    return is_set ? std::optional(rpc::FromProto(time)) : std::nullopt;
  };
  const bool any_kind = request.kind() == v1::AuditEvent::KIND_UNSPECIFIED;
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(read));
  // Which index serves depends on which of the filters are set.
  RETURN_IF_ERROR(read.tx().ExecuteScript("SET LOCAL plan_cache_mode = force_custom_plan"));
  v1::ListAuditEventsResponse page;
  ASSIGN_OR_RETURN(
      *page.mutable_next_page_token(),
      ListPage(read.tx(), request, sql,
               {resource.key(), actor.user.key(), any_kind ? "" : AuditKindName(request.kind()),
                time_if(request.has_start_time(), request.start_time()),
                time_if(request.has_end_time(), request.end_time()), request.exemption()},
               [&](const db::Row& row) {
                 if (!MaySee(rights, row)) return false;
                 *page.add_events() = EventIn(row);
                 return true;
               }));
  return page;
}

absl::StatusOr<google::protobuf::Empty> RecordRefusal(
    InternalWrite& write, const internal::v1::RecordRefusalRequest& request) {
  RETURN_IF_ERROR(AuditRefusal(write.tx(), request));
  return google::protobuf::Empty();
}

}  // namespace

absl::StatusOr<v1::AuditEvent> GetAuditEvent(Read& read, const v1::GetAuditEventRequest& request) {
  db::Transaction& tx = read.tx();
  const std::string sql = absl::StrCat("SELECT * FROM (", kSelectEvents, R"sql(WHERE id = $1) event,
    LATERAL (SELECT request, old_value_ids, new_value_ids FROM audit_events WHERE id = $1) more)sql");
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(read));
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(sql, {request.id()}));
  if (rows.empty() || !MaySee(rights, rows.front())) {
    return Error(reasons::kNotFound, "audit event ", request.id(),
                 " not found among those of what you own");
  }
  const db::Row& row = rows.front();
  v1::AuditEvent event = EventIn(row);
  event.set_request(row.Text("request"));
  ASSIGN_OR_RETURN(const Content before, changelog::ReadValues(tx, row.Ints("old_value_ids")));
  ASSIGN_OR_RETURN(const Content after, changelog::ReadValues(tx, row.Ints("new_value_ids")));
  const Format format =
      FormatOf(ResourceName::Parse(event.resource()).value_or(ResourceName()).ns.str());
  for (auto& change : Redacted(format, KeyDiff(format, RefsTo(before), RefsTo(after)))) {
    v1::DiffResponse::Change& shown = *event.add_changes() = std::move(change);
    if (shown.has_old_value()) {
      shown.set_old_value(Shorten(shown.old_value(), limits::kDescriptionBytes));
    }
    if (shown.has_new_value()) {
      shown.set_new_value(Shorten(shown.new_value(), limits::kDescriptionBytes));
    }
  }
  return event;
}

void AddAuditHandlers(Router& router) {
  router.AddAll(ListAuditEvents, GetAuditEvent, RecordRefusal);
}

}  // namespace serin::admin
