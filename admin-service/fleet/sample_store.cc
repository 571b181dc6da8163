#include "admin-service/fleet/sample_store.h"

#include "admin-service/fleet/leases.h"
#include "common/base/macros.h"

namespace serin::admin {

absl::Status InsertSamples(
    db::Transaction& tx, int64_t environment_id,
    const google::protobuf::Map<std::string, internal::v1::TrafficSamples>& samples) {
  if (samples.empty()) return absl::OkStatus();
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO traffic_samples (environment_id, app_key, samples)
    SELECT $1, * FROM unnest($2::text[], $3::bytea[]))sql";
  std::vector<absl::string_view> apps;
  std::vector<db::Param> encoded;
  for (const auto& [app, of_app] : samples) {
    apps.emplace_back(app);
    encoded.emplace_back(db::Bytes{of_app.SerializeAsString()});
  }
  return tx.Execute(kSql, {environment_id, apps, encoded});
}

absl::StatusOr<std::vector<TimedSamples>> LoadSamples(db::Transaction& tx, int64_t environment_id,
                                                      const std::vector<std::string>& app_keys,
                                                      absl::Time from, absl::Time to) {
  constexpr absl::string_view kSql = R"sql(
    SELECT time, samples FROM traffic_samples
    WHERE environment_id = $1 AND app_key = ANY($2) AND time > $3 AND time <= $4 ORDER BY time)sql";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {environment_id, app_keys, from, to}));
  std::vector<TimedSamples> all;
  for (const db::Row& row : rows) {
    ASSIGN_OR_RETURN(auto samples, row.Parse<internal::v1::TrafficSamples>("samples"));
    all.push_back({row.Time("time"), std::move(samples)});
  }
  return all;
}

absl::Status TrimSamples(db::Transaction& tx) {
  constexpr absl::string_view kSql = R"sql(
    DELETE FROM traffic_samples WHERE ctid = ANY(ARRAY(
      SELECT ctid FROM traffic_samples WHERE time < now() - $1::interval FOR UPDATE SKIP LOCKED)))sql";
  return tx.Execute(kSql, {leases::kSamples});
}

}  // namespace serin::admin
