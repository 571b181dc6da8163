#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "common/base/crypto.h"
#include "common/base/error.h"
#include "common/model/limits.h"
#include "common/model/registry/names.h"
#include "common/net/rpc/bytes.h"
#include "config-service/protocols/serin/discovery_requests.h"
#include "config-service/protocols/serin/streams.h"

namespace serin::config {
namespace {

// Keeps an instance registered, and tells its client if it has been removed all the same.
class HoldStream final : public Stream {
 public:
  HoldStream(Discovery& discovery, Origin origin)
      : discovery_(discovery), origin_(std::move(origin)) {}

  absl::Status OnRequest(const grpc::ByteBuffer& bytes) override {
    client::v1::HoldRequest request;
    if (!request.ParseFromString(rpc::FromBuffer(bytes))) {
      return Error(reasons::kInvalidField, "the request is not a HoldRequest with UTF-8 text");
    }
    if (!discovery_.replica().revision()) return FreshnessGate::NotLoaded();
    ASSIGN_OR_RETURN(subject_,
                     SubjectOf(request.caller(), request.service(), &request.instance().address(),
                               origin_, discovery_.environment()));
    RETURN_IF_ERROR(limits::CheckLength("the claim", request.claim(), limits::kTermBytes));
    internal::v1::InstanceOperation operation;
    operation.set_instance(subject_.name.str());
    operation.set_claim(request.claim().empty() ? crypto::RandomHex(16) : request.claim());
    operation.set_attempt(request.attempt());
    *operation.mutable_add()->mutable_registration() =
        RegistrationOf(request.instance(), v1::Instance::LIFETIME_STREAM);
    RETURN_IF_ERROR(registry::CheckRegistration(operation.add().registration()));
    ASSIGN_OR_RETURN(const Writer writer, discovery_.AdmitWriter(subject_.caller, subject_.name));
    NoteRegistrant(subject_.caller, writer, *operation.mutable_add());

    const std::string topic = registry::InstanceKey(subject_.name);
    // A service that is new may turn out to belong to the app of its name.
    discovery_.holders().Watch(shared_from_this(),
                               {{topic, writer.app.key()}, {topic, subject_.name.service.key()}});
    ticket_ = discovery_.forwarder().Submit(
        std::move(operation), absl::InfiniteFuture(),
        [this, alive = shared_from_this()](const auto& revision) { OnStored(revision); });
    return absl::OkStatus();
  }

  void Wake() override {
    const absl::MutexLock lock(&mutex_);
    EndIfRemoved();
  }

  void KeepAlive() override {
    const absl::MutexLock lock(&mutex_);
    if (revision_ && CanWrite()) Write(registered_);
  }

 private:
  void OnStored(const absl::StatusOr<int64_t>& revision) {
    const absl::MutexLock lock(&mutex_);
    if (!revision.ok()) EndLocked(revision.status());
    if (!CanWrite()) return;
    revision_ = *revision;
    client::v1::Registered registered;
    registered.set_revision(*revision);
    registered_ = rpc::ToBuffer(registered.SerializeAsString());
    Write(registered_);
    EndIfRemoved();
  }

  void EndIfRemoved() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    const absl::Status refusal = discovery_.AdmitWriter(subject_.caller, subject_.name).status();
    if (!refusal.ok()) EndLocked(refusal);
    if (!revision_) return;
    const auto [present, revision] = discovery_.replica().Read([this](const RegistryState& state) {
      return std::pair(state.Instance(state.KeyOf(subject_.name)) != nullptr, state.revision);
    });
    // From here on even a registry that is restored to an earlier revision is news.
    if (revision >= *revision_) revision_ = 0;
    if (!present && revision_ == 0) {
      EndLocked(Error(reasons::kNotRegistered, "the instance has been removed; register again"));
    }
  }

  void OnDone() override {
    absl::ReleasableMutexLock lock(&mutex_);
    // Its client has not left, and is expected at another replica.
    const bool dismissed = absl::IsUnavailable(ending().value_or(absl::OkStatus()));
    lock.Release();
    if (ticket_ != nullptr && !dismissed) discovery_.forwarder().Release(ticket_);
  }

  Discovery& discovery_;
  const Origin origin_;
  Subject subject_;
  Forwarder::Ticket ticket_;
  grpc::ByteBuffer registered_ ABSL_GUARDED_BY(mutex_);
  // Set once it is stored: from which revision on the replica should have the instance.
  std::optional<int64_t> revision_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

std::shared_ptr<Stream> NewHoldStream(Discovery& discovery, Origin origin) {
  return std::make_shared<HoldStream>(discovery, std::move(origin));
}

}  // namespace serin::config
