#include "absl/strings/ascii.h"
#include "google/protobuf/empty.pb.h"

#include "admin-service/config/catalog/records.h"
#include "admin-service/core/lookup.h"
#include "admin-service/core/paging.h"
#include "admin-service/identity/caller_rights.h"
#include "admin-service/policy/handlers.h"
#include "common/base/error.h"
#include "common/model/api/time.h"
#include "common/model/limits.h"
#include "serin/v1/freezes.pb.h"

namespace serin::admin {
namespace {

v1::Freeze FreezeIn(const Id& env, const db::Row& row) {
  v1::Freeze freeze;
  freeze.set_name(ResourceName{.env = env, .freeze = row.Int("id")}.str());
  *freeze.mutable_start_time() = ToTimestamp(row.Time("start_time"));
  *freeze.mutable_end_time() = ToTimestamp(row.Time("end_time"));
  freeze.set_reason(row.Text("reason"));
  freeze.set_creator(UserNamed(row.Text("creator")));
  return freeze;
}

absl::StatusOr<v1::Freeze> CreateFreeze(Write& write, const v1::CreateFreezeRequest& request) {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO freezes (environment_id, start_time, end_time, reason, creator)
    VALUES ($1, $2, $3, $4, $5) RETURNING *)sql";
  const v1::Freeze& fields = request.freeze();
  ASSIGN_OR_RETURN(const auto parent,
                   ResourceName::Parse(request.parent(), {NameKind::kEnvironment}));
  ASSIGN_OR_RETURN(const EnvironmentRecord env, FindEnvironment(write.tx(), parent));
  RETURN_IF_ERROR(CheckTextFields(fields));
  if (absl::StripAsciiWhitespace(fields.reason()).empty()) {
    return Error(reasons::kInvalidField, "give a reason, for those whom the freeze stops");
  }
  ASSIGN_OR_RETURN(const absl::Time now, DatabaseTime(write.tx()));
  const absl::Time start = std::max(now, rpc::FromProto(fields.start_time()));
  const absl::Time end = rpc::FromProto(fields.end_time());
  if (end <= start || end > now + absl::Hours(24 * limits::kScheduleDays)) {
    return Error(reasons::kInvalidField, "a freeze must end after it starts, at ",
                 TimeInWords(start), ", and within ", limits::kScheduleDays, " days");
  }
  ASSIGN_OR_RETURN(const db::Rows rows, write.tx().Query(kSql, {env.id, start, end, fields.reason(),
                                                                write.actor().user}));
  write.SetAuditResource({.env = env.name.env, .freeze = rows.at(0).Int("id")});
  return FreezeIn(env.name.env, rows.at(0));
}

absl::StatusOr<v1::ListFreezesResponse> ListFreezes(Read& read,
                                                    const v1::ListFreezesRequest& request) {
  constexpr absl::string_view kSql = R"sql(
    SELECT f.*, f.id AS cursor, e.name AS env FROM freezes f JOIN environments e ON e.id = environment_id
    WHERE f.id > ('0' || $1)::bigint AND $3 IN ('', e.name_key) AND end_time > now()
    ORDER BY cursor LIMIT $2)sql";
  ResourceName parent;
  if (!request.parent().empty()) {
    ASSIGN_OR_RETURN(parent, ResourceName::Parse(request.parent(), {NameKind::kEnvironment}));
    RETURN_IF_ERROR(RequirePermission(read, v1::PERMISSION_BROWSE, parent));
    RETURN_IF_ERROR(FindEnvironment(read.tx(), parent).status());
  }
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(read));
  v1::ListFreezesResponse page;
  ASSIGN_OR_RETURN(*page.mutable_next_page_token(),
                   ListPage(read.tx(), request, kSql, {parent.env.key()}, [&](const db::Row& row) {
                     const Id env(row.Text("env"));
                     if (!rights.Allows(v1::PERMISSION_BROWSE, {.env = env})) return false;
                     *page.add_freezes() = FreezeIn(env, row);
                     return true;
                   }));
  return page;
}

absl::StatusOr<google::protobuf::Empty> DeleteFreeze(Write& write,
                                                     const v1::DeleteFreezeRequest& request) {
  constexpr absl::string_view kSql = R"sql(
    DELETE FROM freezes f USING environments e
    WHERE e.id = environment_id AND e.name_key = $1 AND f.id = $2 RETURNING true)sql";
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(request.name(), {NameKind::kFreeze}));
  RETURN_IF_ERROR(FindRow(write.tx(), name, kSql, {name.env.key(), name.freeze}).status());
  write.SetAuditResource(name);
  return google::protobuf::Empty();
}

}  // namespace

void AddFreezeHandlers(Router& router) { router.AddAll(CreateFreeze, ListFreezes, DeleteFreeze); }

}  // namespace serin::admin
