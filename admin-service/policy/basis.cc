#include "admin-service/policy/basis.h"

#include "admin-service/config/branches/branch_store.h"
#include "admin-service/workloads/workload_store.h"
#include "common/base/macros.h"

namespace serin::admin {
namespace {

absl::StatusOr<std::string> FingerprintOfExisting(db::Transaction& tx, const ResourceName& name) {
  if (!name.workload.empty()) {
    ASSIGN_OR_RETURN(const workloads::WorkloadRecord record, workloads::FindWorkload(tx, name));
    return absl::StrCat(record.id, " ", record.desired.spec.generation());
  }
  if (name.ns.empty()) return "";
  ASSIGN_OR_RETURN(const Namespace ns, FindNamespace(tx, name));
  std::string fingerprint = absl::StrCat(ns.id, " ", ns.current_release_uid);
  if (ns.parent == nullptr) return fingerprint;
  if (ns.ended) return "";
  ASSIGN_OR_RETURN(const v1::Branch branch, LoadBranch(tx, ns));
  return absl::StrCat(fingerprint, " ", ns.parent->current_release_uid, " ", branch.etag());
}

}  // namespace

absl::StatusOr<std::string> FingerprintOf(db::Transaction& tx, const ResourceName& name) {
  absl::StatusOr<std::string> fingerprint = FingerprintOfExisting(tx, name);
  if (absl::IsNotFound(fingerprint.status())) return "";
  return fingerprint;
}

absl::Status LockResources(db::Transaction& tx, const std::vector<ResourceName>& names) {
  Write locks(tx, {}, "", "");
  std::vector<ResourceName> namespaces;
  for (const ResourceName& name : names) {
    absl::Status status;
    if (!name.workload.empty()) {
      status = workloads::LockWorkload(locks, name).status();
    } else if (!name.ns.empty()) {
      status = FindNamespace(tx, name.Namespace()).status();
      if (status.ok()) namespaces.push_back(name);
    }
    if (!absl::IsNotFound(status)) RETURN_IF_ERROR(status);
  }
  return LockInOrder(locks, namespaces);
}

}  // namespace serin::admin
