#include "config-service/core/discovery/listing.h"

#include <array>

#include "absl/hash/hash.h"

#include "common/model/registry/bytes.h"
#include "common/model/registry/host.h"
#include "serin/client/v1/discovery.pb.h"

namespace serin::config {
namespace {

// Callers choose their clusters and labels, so there may be any number of selections.
constexpr size_t kMostListingsKept = 64;

}  // namespace

void Listing::Encode() const {
  absl::call_once(encoded_, [this] {
    client::v1::InstanceList list;
    for (const auto& [instance, weight, healthy] : selected_.picks) {
      client::v1::Instance& listed = *list.add_instances();
      // Serin's clients add the brackets themselves.
      listed.mutable_address()->set_ip(std::string(registry::WithoutBrackets(instance->ip())));
      listed.mutable_address()->set_port(instance->port());
      listed.mutable_address()->set_cluster(instance->cluster());
      listed.set_weight(weight);
      listed.set_healthy(healthy);
      *listed.mutable_metadata() = instance->metadata();
      listed.set_persistent(registry::IsPersistent(instance->registration()));
    }
    *list.mutable_metadata() = settings_->service.metadata();
    list.set_protected_(selected_.is_protected);
    const std::string bytes = registry::StableBytes(list);
    digest_ = absl::Hash<std::string>()(bytes);
    bytes_ = grpc::Slice(bytes);
  });
}

grpc::ByteBuffer Listing::Frame(int64_t revision) const {
  Encode();
  // Messages that follow each other read as one.
  client::v1::InstanceList rest;
  rest.set_revision(revision);
  const std::array<grpc::Slice, 2> slices{bytes_, grpc::Slice(rest.SerializeAsString())};
  return {slices.data(), slices.size()};
}

absl::string_view Listing::shared_bytes() const {
  Encode();
  return {reinterpret_cast<const char*>(bytes_.begin()), bytes_.size()};
}

size_t Listing::digest() const {
  Encode();
  return digest_;
}

std::shared_ptr<const std::string> Listing::Json(absl::FunctionRef<std::string()> encode) const {
  absl::call_once(json_made_, [&] { json_ = std::make_shared<const std::string>(encode()); });
  return json_;
}

std::shared_ptr<const Listing> Roster::List(const Selection& selection) const {
  std::string key = selection.KeyUnder(settings_->selector);
  const absl::MutexLock lock(&mutex_);
  if (const auto kept = listings_.find(key); kept != listings_.end()) return kept->second;
  if (listings_.size() == kMostListingsKept) listings_.erase(listings_.begin());
  return listings_[std::move(key)] =
             std::make_shared<const Listing>(settings_, Select(*settings_, instances_, selection));
}

}  // namespace serin::config
