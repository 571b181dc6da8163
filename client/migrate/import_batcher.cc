#include "client/migrate/import_batcher.h"

#include "common/base/macros.h"
#include "common/model/limits.h"

namespace serin::cli {

absl::Status ImportBatcher::Add(v1::ImportedNamespace ns) {
  v1::ImportDataRequest part;
  *part.add_namespaces() = std::move(ns);
  return Add(part);
}

absl::Status ImportBatcher::Add(const v1::ImportDataRequest& part) {
  // Each request is one transaction, which holds up other changes to what exists.
  constexpr size_t kUsualBytes = 8 * limits::kMiB;
  constexpr size_t kUsualSteps = 2000;
  const size_t bytes = part.ByteSizeLong();
  size_t steps = 1 + part.definitions_size() + part.nacos_bindings_size();
  for (const v1::ImportedNamespace& ns : part.namespaces())
    steps += ns.served().releases_size() + ns.served().versions_size();
  for (const v1::ImportedService& service : part.services()) steps += service.instances_size();
  if (steps_ > 0 && (bytes_ + bytes > kUsualBytes || steps_ + steps > kUsualSteps))
    RETURN_IF_ERROR(Finish());
  bytes_ += bytes;
  steps_ += steps;
  parts_.MergeFrom(part);
  return absl::OkStatus();
}

absl::Status ImportBatcher::Finish() {
  v1::ImportDataRequest batch = std::exchange(parts_, {});
  bytes_ = steps_ = 0;
  batch.MergeFrom(request_);
  return batch.ByteSizeLong() == 0 ? absl::OkStatus() : send_(batch);
}

}  // namespace serin::cli
