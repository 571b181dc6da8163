#include "admin-service/outbound/endpoint_store.h"

#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

#include "admin-service/config/catalog/master_key.h"
#include "admin-service/core/lookup.h"
#include "admin-service/core/paging.h"
#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/model/limits.h"
#include "common/model/scope.h"
#include "common/secrets/key_file.h"

namespace serin::admin {
namespace {

absl::StatusOr<v1::Endpoint> DecryptedEndpointIn(const db::Row& row) {
  ASSIGN_OR_RETURN(const std::string secret, secrets::Unseal(row, "secret", row.Text("name_key")));
  const std::pair<std::string, std::string> parts =
      absl::StrSplit(secret, absl::MaxSplits('\n', 1));
  const auto& [url, headers] = parts;
  v1::Endpoint endpoint;
  endpoint.set_name(ResourceName{.endpoint = Id(row.Text("name"))}.str());
  endpoint.set_scope(row.Text("scope"));
  endpoint.set_description(row.Text("description"));
  endpoint.set_url(url);
  endpoint.set_origin(outbound::OriginOf(url).value_or(""));
  for (const absl::string_view line : absl::StrSplit(headers, '\n', absl::SkipEmpty())) {
    const std::string header(line);
    endpoint.add_headers(header);
    endpoint.add_header_names(outbound::HeaderName(header).value_or(""));
  }
  *endpoint.mutable_create_time() = ToTimestamp(row.Time("create_time"));
  endpoint.set_etag(row.Text("etag"));
  return endpoint;
}

absl::StatusOr<v1::Endpoint> EndpointIn(const db::Row& row) {
  ASSIGN_OR_RETURN(v1::Endpoint endpoint, DecryptedEndpointIn(row));
  endpoint.clear_url();
  endpoint.clear_headers();
  return endpoint;
}

bool MayUse(const ResourceName& user, const db::Row& endpoint) {
  const absl::StatusOr<Scope> scope = Scope::Parse(endpoint.Text("scope"));
  if (!scope.ok()) return false;
  return user.env.empty() ? scope->Intersect(Scope::Of(user)).has_value()
                          : scope->Covers(Scope::Of(user));
}

absl::Status NoSuchEndpoint(db::Transaction& tx, const Id& id, const ResourceName& user) {
  ASSIGN_OR_RETURN(const db::Rows rows,
                   tx.Query("SELECT name, scope FROM endpoints ORDER BY name_key", {}));
  std::vector<std::string> usable;
  for (const db::Row& row : rows) {
    if (MayUse(user, row)) usable.push_back(row.Text("name"));
  }
  return Error(reasons::kNotFound, user.target(), " has no endpoint ", id.str(), " to call",
               usable.empty() ? "" : ", only " + QuoteSome(usable),
               "; an administrator can create it, or widen its scope");
}

absl::Status CheckEndpointHeader(const std::string& line) {
  ASSIGN_OR_RETURN(const std::string name, outbound::HeaderName(line));
  for (const char* own :
       {"Content-Length", "Content-Type", "Idempotency-Key", "Transfer-Encoding"}) {
    if (absl::EqualsIgnoreCase(name, own)) {
      return Error(reasons::kInvalidField, "the header ", own, " is Serin's to set, for each call");
    }
  }
  return absl::OkStatus();
}

// $1 to $5 of the statements that write an endpoint.
absl::StatusOr<std::vector<db::Param>> ColumnsOf(db::Transaction& tx, const ResourceName& name,
                                                 const v1::Endpoint& fields) {
  RETURN_IF_ERROR(CheckTextFields(fields));
  RETURN_IF_ERROR(outbound::OriginOf(fields.url()).status());
  for (const std::string& header : fields.headers()) {
    RETURN_IF_ERROR(CheckEndpointHeader(header));
  }
  const std::string headers = absl::StrJoin(fields.headers(), "\n");
  RETURN_IF_ERROR(limits::CheckLength("the headers", headers, limits::kEndpointHeaderBytes));
  Scope scope;
  if (!fields.scope().empty()) {
    ASSIGN_OR_RETURN(scope, Scope::Parse(fields.scope()));
  }
  ASSIGN_OR_RETURN(const std::string key_id, LockMasterKey(tx));
  ASSIGN_OR_RETURN(const std::string sealed,
                   secrets::Seal(key_id, name.endpoint.key(), fields.url() + "\n" + headers));
  return std::vector<db::Param>{name.endpoint.key(), db::Bytes{sealed}, key_id, scope.str(),
                                fields.description()};
}

}  // namespace

absl::StatusOr<outbound::Request> RequestTo(db::Transaction& tx, const std::string& id,
                                            const ResourceName& user) {
  ASSIGN_OR_RETURN(const Id endpoint, Id::Parse(IdKind::kEndpoint, id));
  ASSIGN_OR_RETURN(const db::Rows rows,
                   tx.Query("SELECT * FROM endpoints WHERE name_key = $1", {endpoint.key()}));
  if (rows.empty() || !MayUse(user, rows.front())) return NoSuchEndpoint(tx, endpoint, user);
  ASSIGN_OR_RETURN(const v1::Endpoint opened, DecryptedEndpointIn(rows.front()));
  return outbound::Request{.url = opened.url(),
                           .headers = {opened.headers().begin(), opened.headers().end()}};
}

absl::StatusOr<v1::Endpoint> LockEndpoint(Write& write, const ResourceName& name) {
  // The master key is locked first, in the order that a rotation uses.
  RETURN_IF_ERROR(LockMasterKey(write.tx()).status());
  RETURN_IF_ERROR(write.tx().Execute("SELECT FROM endpoints WHERE name_key = $1 FOR UPDATE",
                                     {name.endpoint.key()}));
  write.SetAuditResource(name);
  return FindEndpoint(write.tx(), name);
}

absl::StatusOr<v1::Endpoint> FindEndpoint(db::Transaction& tx, const ResourceName& name) {
  constexpr absl::string_view kSql = "SELECT * FROM endpoints WHERE name_key = $1";
  ASSIGN_OR_RETURN(const db::Row row, FindRow(tx, name, kSql, {name.endpoint.key()}));
  return DecryptedEndpointIn(row);
}

absl::StatusOr<v1::Endpoint> InsertEndpoint(Write& write, const ResourceName& name,
                                            const v1::Endpoint& fields) {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO endpoints (name_key, secret, seal_key, scope, description, name)
    VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING RETURNING *)sql";
  ASSIGN_OR_RETURN(std::vector<db::Param> columns, ColumnsOf(write.tx(), name, fields));
  columns.emplace_back(name.endpoint.str());
  ASSIGN_OR_RETURN(const db::Row row, InsertRow(write.tx(), name, kSql, columns));
  write.SetAuditResource(name);
  return EndpointIn(row);
}

absl::StatusOr<v1::Endpoint> SaveEndpoint(Write& write, const ResourceName& name,
                                          const v1::Endpoint& fields) {
  constexpr absl::string_view kSql = R"sql(
    UPDATE endpoints SET secret = $2, seal_key = $3, scope = $4, description = $5,
      etag = new_etag()
    WHERE name_key = $1 RETURNING *)sql";
  ASSIGN_OR_RETURN(const std::vector<db::Param> columns, ColumnsOf(write.tx(), name, fields));
  ASSIGN_OR_RETURN(const db::Row row, FindRow(write.tx(), name, kSql, columns));
  return EndpointIn(row);
}

absl::StatusOr<v1::ListEndpointsResponse> ListEndpoints(Read& read,
                                                        const v1::ListEndpointsRequest& request) {
  constexpr absl::string_view kSql =
      "SELECT *, name_key AS cursor FROM endpoints WHERE name_key > $1 ORDER BY cursor LIMIT $2";
  return ListEveryRow(read.tx(), request, kSql, {}, &v1::ListEndpointsResponse::mutable_endpoints,
                      EndpointIn);
}

absl::Status RemoveEndpoint(Write& write, const ResourceName& name) {
  constexpr absl::string_view kUsers = R"sql(
    SELECT concat_ws('/', a.name, g.name) AS gate FROM gates g LEFT JOIN apps a ON a.id = g.app_id
    WHERE endpoint_key = $1 ORDER BY gate)sql";
  RETURN_IF_ERROR(LockEndpoint(write, name).status());
  ASSIGN_OR_RETURN(const std::vector<std::string> gates,
                   QueryColumn(write.tx(), "gate", kUsers, {name.endpoint.key()}));
  if (!gates.empty()) {
    return Error(reasons::kInUse, Describe(name), " is used by the gate ", QuoteSome(gates),
                 "; change or delete that first");
  }
  ASSIGN_OR_RETURN(const db::Rows webhooks,
                   write.tx().Query("SELECT name FROM webhooks WHERE endpoint_key = $1 LIMIT 1",
                                    {name.endpoint.key()}));
  if (!webhooks.empty()) {
    return Error(reasons::kInUse, Describe(name), " is used by the webhook ",
                 webhooks.front().Text("name"), "; delete that first");
  }
  ASSIGN_OR_RETURN(
      const std::vector<std::string> environments,
      QueryColumn(write.tx(), "name", "SELECT name FROM environments WHERE metrics_key = $1",
                  {name.endpoint.key()}));
  if (!environments.empty()) {
    return Error(reasons::kInUse, Describe(name), " has the metrics of the environment ",
                 QuoteSome(environments), "; change that first");
  }
  return write.tx().Execute("DELETE FROM endpoints WHERE name_key = $1", {name.endpoint.key()});
}

}  // namespace serin::admin
