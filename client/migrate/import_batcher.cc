#include "client/migrate/import_batcher.h"

#include "common/base/macros.h"
#include "common/model/limits.h"

namespace serin::cli {

absl::Status ImportBatcher::Add(v1::ImportedNamespace ns) {
  // Each request is one transaction, which holds up other changes to what exists.
  constexpr size_t kUsualBytes = 8 * limits::kMiB;
  constexpr size_t kUsualSteps = 2000;
  const size_t bytes = ns.ByteSizeLong();
  const size_t steps = 1 + ns.served().releases_size();
  if (steps_ > 0 && (bytes_ + bytes > kUsualBytes || steps_ + steps > kUsualSteps)) {
    RETURN_IF_ERROR(send_(request_));
    request_.clear_namespaces();
    bytes_ = steps_ = 0;
  }
  bytes_ += bytes;
  steps_ += steps;
  *request_.add_namespaces() = std::move(ns);
  return absl::OkStatus();
}

}  // namespace serin::cli
