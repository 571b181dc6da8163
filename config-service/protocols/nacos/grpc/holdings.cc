#include "config-service/protocols/nacos/grpc/holdings.h"

#include <utility>

#include "common/base/macros.h"
#include "common/model/limits.h"
#include "common/model/registry/names.h"

namespace serin::config::nacos_api {
namespace {

// Returns what `count` operations each call. `done` gets each refusal, or success after the last.
Forwarder::Done WhenAllAreDone(size_t count, Holdings::Done done) {
  const auto left = std::make_shared<std::atomic<size_t>>(count);
  return [left, done = std::move(done)](const absl::StatusOr<int64_t>& revision) {
    if (!revision.ok() || --*left == 0) done(revision.status());
  };
}

std::vector<Topic> TopicsOf(const std::vector<Holdings::Instance>& instances,
                            const Writer& writer) {
  std::vector<Topic> topics;
  for (const Holdings::Instance& instance : instances) {
    const std::string key = registry::InstanceKey(instance.name);
    // A service that is new may turn out to belong to the app of its name.
    topics.insert(topics.end(), {{key, writer.app.key()}, {key, instance.name.service.key()}});
  }
  return topics;
}

}  // namespace

absl::Status Holdings::Replace(const Caller& caller, const ResourceName& service,
                               const std::vector<Instance>& instances, Done done) {
  for (const Instance& instance : instances)
    RETURN_IF_ERROR(registry::CheckRegistration(instance.registration));
  Writer writer;
  // Leaving takes no more right than closing the connection would.
  if (!instances.empty()) {
    ASSIGN_OR_RETURN(writer, discovery_.AdmitWriter(caller, service));
  }

  const absl::MutexLock lock(&mutex_);
  if (has_ended_) return absl::UnavailableError("the connection has ended");
  const auto found = services_.find(service.str());
  const size_t count =
      count_ + instances.size() - (found == services_.end() ? 0 : found->second.instances.size());
  RETURN_IF_ERROR(
      limits::CheckCount("instances of a connection", count, limits::kServicesPerNacosConnection));
  count_ = count;
  InService& in_service = services_[service.str()];
  // Java's timer can repeat a registration whose caller is still waiting.
  const std::shared_ptr<Done> overtaken = in_service.done.lock();
  const auto own = std::make_shared<Done>(std::move(done));
  std::vector<Held> before = std::exchange(in_service, {caller, service, {}, own}).instances;
  if (instances.empty() && before.empty()) {
    services_.erase(service.str());
    (*own)(absl::OkStatus());
    return absl::OkStatus();
  }

  const Forwarder::Done one_is_done = WhenAllAreDone(instances.size() + (before.empty() ? 0 : 1),
                                                     [own, overtaken](const absl::Status& status) {
                                                       if (overtaken != nullptr)
                                                         (*overtaken)(status);
                                                       (*own)(status);
                                                     });
  for (const auto& [name, registration] : instances) {
    Held& held = in_service.instances.emplace_back(Held{name});
    held.operation.set_instance(name.str());
    held.operation.set_claim(claim_);
    *held.operation.mutable_add()->mutable_registration() = registration;
    NoteRegistrant(caller, writer, *held.operation.mutable_add());
    Submit(held, one_is_done);
  }
  // After the new ones, so that an address which stays is never missing: its old attempt's
  // disconnect then does nothing.
  for (Held& held : before) Release(held);
  if (!before.empty()) {
    // Operations are applied in order, so one of those disconnects again tells when all are.
    internal::v1::InstanceOperation last = before.back().operation;
    last.mutable_disconnect();
    discovery_.forwarder().Submit(std::move(last), absl::Now() + absl::Seconds(8), one_is_done);
  }
  if (instances.empty()) {
    services_.erase(service.str());
    interests_.Erase(service.str());
  } else {
    interests_.Set(shared_from_this(), service.str(), TopicsOf(instances, writer));
  }
  return absl::OkStatus();
}

void Holdings::Submit(Held& held, Forwarder::Done done) {
  // A refusal that its client has heard is final. One that it has not is tried again at a change.
  constexpr int64_t kAlwaysReached = 1;
  held.operation.set_attempt(++attempts_);
  held.revision = std::make_shared<std::atomic<int64_t>>(0);
  held.ticket = discovery_.forwarder().Submit(
      held.operation, absl::InfiniteFuture(),
      [revision = held.revision, needs_review = needs_review_,
       done = std::move(done)](const absl::StatusOr<int64_t>& stored) {
        *revision = stored.value_or(done ? 0 : kAlwaysReached);
        if (stored.ok()) *needs_review = true;
        if (done) done(stored);
      });
}

void Holdings::Release(Held& held) {
  if (held.ticket != nullptr) discovery_.forwarder().Release(std::exchange(held.ticket, nullptr));
}

void Holdings::Review(InService& in_service) {
  const absl::Status admitted =
      discovery_.AdmitWriter(in_service.caller, in_service.service).status();
  // The replica has stopped serving, and its clients are being sent to another.
  if (absl::IsUnavailable(admitted)) return;
  const int64_t reached = discovery_.replica().revision().value_or(0);
  for (Held& held : in_service.instances) {
    const int64_t stored = *held.revision;
    if (!admitted.ok()) {
      Release(held);
    } else if (held.ticket == nullptr) {
      Submit(held, nullptr);
    } else if (stored != 0 && reached >= stored) {
      // From here on even a registry that is restored to an earlier revision is news.
      *held.revision = 1;
      if (!discovery_.Find(held.name).ok()) Submit(held, nullptr);
    }
  }
}

void Holdings::WakeFor(const Topics& changed) {
  const absl::MutexLock lock(&mutex_);
  for (const std::string& service : interests_.ConcernedBy(changed)) Review(services_.at(service));
}

void Holdings::Tick() {
  if (needs_review_->exchange(false)) Wake();
}

void Holdings::End(bool has_left) {
  const absl::MutexLock lock(&mutex_);
  has_ended_ = true;
  interests_.End(shared_from_this());
  for (auto& [spelling, in_service] : std::exchange(services_, {})) {
    for (Held& held : in_service.instances) {
      if (has_left) Release(held);
    }
  }
}

}  // namespace serin::config::nacos_api
