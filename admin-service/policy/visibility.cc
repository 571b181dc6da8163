#include "admin-service/policy/visibility.h"

#include "admin-service/config/catalog/namespaces.h"
#include "admin-service/config/drafts/hidden_values.h"
#include "admin-service/core/conventions.h"
#include "admin-service/core/lookup.h"
#include "admin-service/identity/caller_rights.h"
#include "common/base/error.h"
#include "common/changelog/release_reader.h"

namespace serin::admin {
namespace {

using StoredDiff = internal::v1::StoredChangeRequest::Diff;

std::string OriginIn(const google::protobuf::Map<std::string, std::string>& origins,
                     const std::string& key) {
  return origins.contains(key) ? origins.at(key) : "";
}

// Of `ids`, those that were written in the namespace of `target`, or come from another app.
absl::StatusOr<std::vector<int64_t>> WithoutOtherClusters(db::Transaction& tx,
                                                          const ResourceName& target,
                                                          const std::vector<int64_t>& ids) {
  constexpr absl::string_view kSql = R"sql(
    SELECT v.id FROM config_values v LEFT JOIN apps a ON a.id = v.app_id
    WHERE v.id = ANY($1) AND (v.namespace_id = $2 OR a.name_key <> $3) ORDER BY v.key)sql";
  const absl::StatusOr<Namespace> ns = FindNamespace(tx, target.Namespace());
  if (!absl::IsNotFound(ns.status())) RETURN_IF_ERROR(ns.status());
  return QueryEach<int64_t>(tx, kSql, {ids, ns.ok() ? ns->id : 0, target.app.key()},
                            [](const db::Row& row) { return row.Int("id"); });
}

absl::Status LoadDiff(db::Transaction& tx, const Rights& rights, bool is_open,
                      const StoredDiff& stored, v1::ChangeRequest::Effect& shown) {
  if (stored.old_value_ids().empty() && stored.new_value_ids().empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const ResourceName target, ResourceName::Parse(shown.target()));
  // A role on a cluster shows the default one's values only while it follows them, and a request
  // stays open only while what it shows is current.
  const ResourceName fallback{target.app, target.env, DefaultCluster(), target.ns};
  const bool hides_fallback =
      !is_open && !target.ns.empty() && !rights.Allows(v1::PERMISSION_VIEW, Scope::Of(fallback));
  const auto load = [&](const auto& stored_ids) -> absl::StatusOr<Content> {
    std::vector<int64_t> ids(stored_ids.begin(), stored_ids.end());
    if (hides_fallback) {
      ASSIGN_OR_RETURN(ids, WithoutOtherClusters(tx, target, ids));
    }
    return changelog::ReadValues(tx, ids);
  };
  ASSIGN_OR_RETURN(const Content before, load(stored.old_value_ids()));
  ASSIGN_OR_RETURN(const Content after, load(stored.new_value_ids()));
  const Format format = FormatOf(target.ns.str());
  if (const KeyDiff by_key(format, RefsTo(before), RefsTo(after)); by_key.is_by_key()) {
    for (auto& change : Redacted(format, by_key))
      *shown.mutable_diff()->add_key_changes() = std::move(change);
  }
  for (const Change& change : Compare(RefsTo(before), RefsTo(after))) {
    auto& added = *shown.mutable_diff()->add_changes() = Redacted(format, change);
    if (change.before != nullptr)
      added.set_old_origin(OriginIn(stored.old_origins(), change.key()));
    if (change.after != nullptr) added.set_new_origin(OriginIn(stored.new_origins(), change.key()));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status RequireOnAll(const Rights& rights, v1::Permission permission,
                          const RequestRecord& record) {
  for (const Scope& scope : record.scopes()) {
    if (!rights.Allows(v1::PERMISSION_BROWSE, scope)) {
      // The usual refusal would name the target.
      return Error(reasons::kPermissionDenied, "permission denied: this needs a role on all that ",
                   Describe(record.name), " changes");
    }
    RETURN_IF_ERROR(rights.Require(permission, scope));
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::ChangeRequest> ShowRequest(const Read& read, const RequestRecord& record) {
  v1::ChangeRequest shown = record.request();
  shown.set_name(record.name.str());
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(read));
  for (int i = 0; i < record.stored.diffs_size(); ++i) {
    RETURN_IF_ERROR(LoadDiff(read.tx(), rights, record.is_open(), record.stored.diffs(i),
                             *shown.mutable_effects(i)));
  }
  return shown;
}

}  // namespace serin::admin
