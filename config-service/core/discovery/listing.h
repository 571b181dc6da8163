#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/base/call_once.h"
#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/synchronization/mutex.h"
#include "grpcpp/support/byte_buffer.h"

#include "config-service/core/discovery/selection.h"

namespace serin::config {

// One answer to a query, encoded once for all who get it. Thread-safe.
class Listing {
 public:
  Listing(std::shared_ptr<const ServiceSettings> settings, Selected selected)
      : settings_(std::move(settings)), selected_(std::move(selected)) {}

  // Has no name if the service is not known.
  const v1::Service& service() const { return settings_->service; }
  const Selected& selected() const { return selected_; }

  // A serin.client.v1.InstanceList.
  grpc::ByteBuffer Frame(int64_t revision) const;
  // The part of every frame that they share.
  absl::string_view shared_bytes() const;
  // Equal for listings whose frames differ only in their revision.
  size_t digest() const;

  // What `encode` makes of it the first time this is called.
  std::shared_ptr<const std::string> Json(absl::FunctionRef<std::string()> encode) const;

 private:
  void Encode() const;

  const std::shared_ptr<const ServiceSettings> settings_;
  const Selected selected_;
  mutable absl::once_flag encoded_;
  mutable grpc::Slice bytes_;
  mutable size_t digest_ = 0;
  mutable absl::once_flag json_made_;
  mutable std::shared_ptr<const std::string> json_;
};

// A service and its instances as of one change, and the listings made of them. Thread-safe.
class Roster {
 public:
  Roster(std::shared_ptr<const ServiceSettings> settings, std::vector<SharedInstance> instances)
      : settings_(std::move(settings)), instances_(std::move(instances)) {}

  std::shared_ptr<const Listing> List(const Selection& selection) const;

 private:
  const std::shared_ptr<const ServiceSettings> settings_;
  const std::vector<SharedInstance> instances_;
  mutable absl::Mutex mutex_;
  mutable absl::flat_hash_map<std::string, std::shared_ptr<const Listing>> listings_
      ABSL_GUARDED_BY(mutex_);
};

}  // namespace serin::config
