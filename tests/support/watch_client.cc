#include "tests/support/watch_client.h"

#include <stdexcept>
#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"
#include "grpcpp/channel.h"
#include "gtest/gtest.h"

#include "common/base/quote.h"
#include "common/net/rpc/channel.h"
#include "common/net/rpc/status.h"
#include "serin/client/v1/config.grpc.pb.h"
#include "tests/support/waiting.h"

namespace serin::test {

using client::v1::Report;
using client::v1::WatchRequest;
using client::v1::WatchResponse;

struct WatchClient::Stream {
  std::unique_ptr<client::v1::ConfigService::Stub> stub;
  grpc::ClientContext context;
  std::unique_ptr<grpc::ClientReaderWriter<WatchRequest, WatchResponse>> call;
  std::thread reader;
  // gRPC allows no write during or after Finish.
  absl::Mutex write_mutex;
  bool finished = false;
};

WatchClient::WatchClient(const stack::Server& replica, client::v1::Subscribe subscription,
                         std::string access_key)
    : subscription_(std::move(subscription)), access_key_(std::move(access_key)) {
  try {
    // A test of a refusal reads it from WaitForEnd; any other test's next wait reports it.
    Open(replica).IgnoreError();
  } catch (...) {
    Disconnect();
    throw;
  }
}

WatchClient::~WatchClient() { Disconnect(); }

void WatchClient::Disconnect() {
  if (!stream_) return;
  stream_->context.TryCancel();
  stream_->reader.join();
  stream_.reset();
}

absl::Status WatchClient::Reconnect(const stack::Server& replica) {
  Disconnect();
  subscription_.set_revision(revision());
  for (auto& ns : *subscription_.mutable_namespaces()) ns.set_view_id(view_id(ns.name()));
  return Open(replica);
}

absl::Status WatchClient::Open(const stack::Server& replica) {
  size_t earlier_responses = 0;
  {
    const absl::MutexLock lock(&mutex_);
    earlier_responses = responses_.size();
    ended_ = false;
  }
  stream_ = std::make_unique<Stream>();
  stream_->stub = client::v1::ConfigService::NewStub(rpc::OpenChannel(replica.address()));
  if (!access_key_.empty()) stream_->context.AddMetadata("authorization", "Bearer " + access_key_);
  stream_->call = stream_->stub->Watch(&stream_->context);
  stream_->reader = std::thread([this, &stream = *stream_] { Follow(stream); });
  SendSubscription();

  Await("an answer", [&]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) {
    return responses_.size() > earlier_responses || ended_;
  });
  const absl::MutexLock lock(&mutex_);
  if (responses_.size() > earlier_responses) return absl::OkStatus();
  return ending_.ok() ? absl::InternalError("the stream ended without an answer") : ending_;
}

void WatchClient::Resubscribe(const std::vector<std::string>& namespaces) {
  subscription_.set_revision(revision());
  subscription_.clear_namespaces();
  for (const std::string& name : namespaces) subscription_.add_namespaces()->set_name(name);
  SendSubscription();
}

void WatchClient::SendSubscription() {
  WatchRequest request;
  *request.mutable_subscribe() = subscription_;
  Send(request);
}

void WatchClient::ReportApplied(const std::string& ns) {
  SendReport(Report::OUTCOME_APPLIED, "", ns);
}

void WatchClient::ReportRejected(const std::string& reason, const std::string& ns) {
  SendReport(Report::OUTCOME_REJECTED, reason, ns);
}

void WatchClient::SendReport(Report::Outcome outcome, const std::string& reason,
                             const std::string& ns) {
  WatchRequest request;
  Report& report = *request.mutable_report();
  report.set_namespace_(NamespaceOrFirst(ns));
  report.set_view_id(view_id(ns));
  report.set_outcome(outcome);
  report.set_reason(reason);
  Send(request);
}

void WatchClient::Send(const WatchRequest& request) {
  if (!stream_) throw std::logic_error("the client is disconnected");
  const absl::MutexLock lock(&stream_->write_mutex);
  if (!stream_->finished) stream_->call->Write(request);
}

void WatchClient::Follow(Stream& stream) {
  for (WatchResponse response; stream.call->Read(&response);) {
    const absl::MutexLock lock(&mutex_);
    for (const WatchResponse::Update& update : response.updates()) Apply(update);
    responses_.push_back(response);
  }
  const absl::MutexLock write_lock(&stream.write_mutex);
  stream.finished = true;
  const absl::Status status = rpc::FromGrpc(stream.call->Finish());
  const absl::MutexLock lock(&mutex_);
  ended_ = true;
  ending_ = status;
}

void WatchClient::Apply(const WatchResponse::Update& update) {
  Held& held = held_[update.namespace_()];
  const client::v1::View& view = update.view();
  if (view.base_id().empty()) {
    held.values.clear();
  } else {
    EXPECT_EQ(view.base_id(), held.view_id) << "a delta from a view that the client does not hold";
  }
  for (const std::string& key : view.deleted_keys()) {
    EXPECT_EQ(held.values.erase(key), 1) << "a delta deletes " << key << ", which is not there";
  }
  for (const auto& [key, value] : view.values()) held.values[key] = value;
  held.view_id = view.id();
  held.history.push_back(held.values);
}

std::string WatchClient::NamespaceOrFirst(const std::string& ns) const {
  return ns.empty() && !subscription_.namespaces().empty() ? subscription_.namespaces(0).name()
                                                           : ns;
}

const WatchClient::Held& WatchClient::HeldFor(const std::string& ns) const {
  static const Held kNothing;
  const auto held = held_.find(NamespaceOrFirst(ns));
  return held == held_.end() ? kNothing : held->second;
}

Values WatchClient::values(const std::string& ns) const {
  const absl::MutexLock lock(&mutex_);
  return HeldFor(ns).values;
}

std::string WatchClient::Value(const std::string& key, const std::string& ns) const {
  return ValueIn(values(ns), key);
}

std::string WatchClient::view_id(const std::string& ns) const {
  const absl::MutexLock lock(&mutex_);
  return HeldFor(ns).view_id;
}

int64_t WatchClient::revision() const {
  const absl::MutexLock lock(&mutex_);
  return responses_.empty() ? 0 : responses_.back().revision();
}

std::vector<WatchResponse> WatchClient::responses() const {
  const absl::MutexLock lock(&mutex_);
  return responses_;
}

std::vector<Values> WatchClient::ViewsSeen(const std::string& ns) const {
  const absl::MutexLock lock(&mutex_);
  return HeldFor(ns).history;
}

std::vector<std::string> WatchClient::ValuesSeen(const std::string& key,
                                                 const std::string& ns) const {
  std::vector<std::string> seen;
  for (const Values& view : ViewsSeen(ns)) {
    std::string value = ValueIn(view, key);
    if (seen.empty() || seen.back() != value) seen.push_back(std::move(value));
  }
  return seen;
}

void WatchClient::WaitFor(const std::string& key, const std::string& value,
                          const std::string& ns) const {
  Await(absl::StrCat(key, "=", Quote(value)), [&]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) {
    return ValueIn(HeldFor(ns).values, key) == value;
  });
}

void WatchClient::WaitForView(const std::string& id, const std::string& ns) const {
  Await("view " + Quote(id),
        [&]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) { return HeldFor(ns).view_id == id; });
}

void WatchClient::WaitForRevision(int64_t at_least) const {
  Await(absl::StrCat("revision ", at_least), [&]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) {
    return !responses_.empty() && responses_.back().revision() >= at_least;
  });
}

absl::Status WatchClient::WaitForEnd() const {
  Await("the end of the stream", [&]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) { return ended_; });
  const absl::MutexLock lock(&mutex_);
  return ending_;
}

void WatchClient::Await(const std::string& what, absl::FunctionRef<bool()> condition) const {
  const absl::MutexLock lock(&mutex_);
  const auto settled = [&]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) { return condition() || ended_; };
  mutex_.AwaitWithTimeout(absl::Condition(&settled), kPatience);
  if (condition()) return;
  throw std::runtime_error(absl::StrCat(
      "client ", Quote(identity().id()), " waited in vain for ", what,
      ended_ ? "; its stream ended with " + ending_.ToString() : "", "; its last response was ",
      responses_.empty() ? "none" : Shorten(responses_.back().ShortDebugString(), 2000)));
}

}  // namespace serin::test
