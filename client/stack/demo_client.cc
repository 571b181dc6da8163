#include "client/stack/demo_client.h"

#include <algorithm>
#include <utility>

#include "absl/strings/numbers.h"
#include "grpcpp/channel.h"

#include "common/net/rpc/channel.h"
#include "common/net/rpc/status.h"

namespace serin::stack {
namespace {

client::v1::Report Validate(const std::string& key, const std::string& value) {
  client::v1::Report report;
  if (int number = 0; absl::SimpleAtoi(value, &number)) {
    report.set_outcome(client::v1::Report::OUTCOME_APPLIED);
  } else {
    report.set_outcome(client::v1::Report::OUTCOME_REJECTED);
    report.set_reason(key + " must be a whole number");
  }
  return report;
}

}  // namespace

DemoClient::DemoClient(const std::string& config_address, client::v1::Client identity,
                       std::string key)
    : identity_(std::move(identity)),
      key_(std::move(key)),
      stub_(client::v1::ConfigService::NewStub(rpc::OpenChannel(config_address))),
      follower_([this] { Follow(); }) {}

DemoClient::~DemoClient() {
  context_.TryCancel();
  follower_.join();
}

std::vector<std::string> DemoClient::ValuesSeen() const {
  const absl::MutexLock lock(&mutex_);
  return values_seen_;
}

absl::Status DemoClient::StreamStatus() const {
  const absl::MutexLock lock(&mutex_);
  return stream_status_;
}

void DemoClient::Follow() {
  // Now and then a first attempt to connect fails, even on loopback.
  context_.set_wait_for_ready(true);
  const auto stream = stub_->Watch(&context_);
  client::v1::WatchRequest request;
  *request.mutable_subscribe()->mutable_client() = identity_;
  request.mutable_subscribe()->add_namespaces()->set_name("application");
  request.mutable_subscribe()->set_will_report(true);
  stream->Write(request);

  for (client::v1::WatchResponse response; stream->Read(&response);) {
    for (const client::v1::WatchResponse::Update& update : response.updates()) {
      if (!update.has_view()) continue;
      client::v1::Report& report = *request.mutable_report();
      report = Validate(key_, Receive(update.view()));
      report.set_namespace_(update.namespace_());
      report.set_view_id(update.view().id());
      stream->Write(request);
    }
  }
  const absl::Status status = rpc::FromGrpc(stream->Finish());
  const absl::MutexLock lock(&mutex_);
  stream_status_ = status.ok() ? absl::UnavailableError("the server ended the stream") : status;
}

std::string DemoClient::Receive(const client::v1::View& view) {
  const auto entry = view.values().find(key_);
  const bool listed = entry != view.values().end();
  const bool deleted = std::ranges::count(view.deleted_keys(), key_) > 0;
  const absl::MutexLock lock(&mutex_);
  if (!view.base_id().empty() && !listed && !deleted) return values_seen_.back();
  std::string value = listed ? entry->second : "";
  if (values_seen_.empty() || values_seen_.back() != value) values_seen_.push_back(value);
  return value;
}

}  // namespace serin::stack
