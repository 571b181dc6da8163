#include "config-service/protocols/nacos/grpc/connection.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/strip.h"

#include "common/base/macros.h"
#include "common/net/rpc/bytes.h"
#include "config-service/protocols/nacos/grpc/connections.h"

namespace serin::config::nacos_api {
namespace {

// In seconds, as in Nacos. Clients call after 5 without traffic.
constexpr int kSilenceBeforeDetection = 20;
constexpr int kLongestSilence = 25;

// `k=v` for each of the user's own, and the bare value of the gray label.
std::vector<std::string> LabelsIn(const wire::ConnectionSetupRequest& setup) {
  std::vector<std::string> labels;
  for (const auto& [prefixed, value] : setup.labels()) {
    absl::string_view key = prefixed;
    if (!absl::ConsumePrefix(&key, "app_")) continue;
    const bool is_gray = key == "nacos.config.gray.label" || key == "nacos_config_gray_label";
    labels.push_back(is_gray ? value : absl::StrCat(key, "=", value));
  }
  std::erase(labels, "");
  std::ranges::sort(labels);
  return labels;
}

}  // namespace

Connection::Connection(Backend& backend, Connections& connections, Origin origin)
    : backend_(backend), connections_(connections), origin_(std::move(origin)) {}

std::shared_ptr<Connection> Connection::self() {
  return std::static_pointer_cast<Connection>(shared_from_this());
}

absl::Status Connection::OnRequest(const grpc::ByteBuffer& request) {
  NoteSignOfLife();
  ASSIGN_OR_RETURN(const Message message, ParsePayload(rpc::FromBuffer(request)));
  const bool is_first = listens_ == nullptr;
  if (const auto* setup = std::get_if<wire::ConnectionSetupRequest>(&message.body)) {
    if (is_first) RETURN_IF_ERROR(SetUp(message, *setup));
  } else if (const auto* answer = std::get_if<wire::Acknowledgement>(&message.body)) {
    if (!is_first) subscriptions_->Acknowledge(answer->request_id());
  }
  const absl::MutexLock lock(&mutex_);
  ReadNext();
  return absl::OkStatus();
}

absl::Status Connection::SetUp(const Message& message, const wire::ConnectionSetupRequest& setup) {
  ASSIGN_OR_RETURN(client_, Client::From({.labels = LabelsIn(setup)}));
  const absl::StatusOr<IpAddress> stated = IpAddress::Parse(message.metadata.client_ip());
  client_.ip = stated.ok() ? *stated : origin_.address;
  const std::shared_ptr<Line> line = self();
  listens_ = std::make_shared<Listens>(line, backend_.delivery);
  subscriptions_ =
      std::make_shared<Subscriptions>(line, backend_.discovery, backend_.delivery.clock());
  holdings_ = std::make_shared<Holdings>(line, backend_.discovery);
  {
    const absl::MutexLock lock(&mutex_);
    is_set_up_ = true;
    owes_abilities_ = setup.has_ability_table();
  }
  connections_.Add(self());
  Flush();
  return absl::OkStatus();
}

absl::Status Connection::OnEndOfRequests() {
  End(absl::OkStatus());
  return absl::OkStatus();
}

void Connection::OnDone() {
  if (listens_ == nullptr) return;
  connections_.Remove(*this);
  absl::ReleasableMutexLock lock(&mutex_);
  const absl::Status why = ending().value_or(absl::OkStatus());
  lock.Release();
  // Once the replica is stopping, a client's calls go elsewhere, so it may leave before its turn.
  const bool is_moving = absl::IsUnavailable(why) || connections_.is_closed();
  listens_->End(is_moving ? NacosSessions::Ending::kExpectedElsewhere
                          : NacosSessions::Ending::kLeft);
  subscriptions_->End();
  holdings_->End(/*has_left=*/!is_moving);
}

void Connection::NoteSignOfLife() { silence_ = 0; }

void Connection::Tick() {
  const int silence = ++silence_;
  if (silence > kLongestSilence) {
    Abort(absl::DeadlineExceededError("the client has not answered"));
    return;
  }
  if (silence == kSilenceBeforeDetection) {
    const absl::MutexLock lock(&mutex_);
    owes_detection_ = true;
    OnWritable();
  }
  listens_->Tick();
  subscriptions_->Tick();
  holdings_->Tick();
}

void Connection::Flush() {
  const absl::MutexLock lock(&mutex_);
  OnWritable();
}

// Never with a ConnectResetRequest. Java would reconnect for each, and then close the first new
// connection, with any instances that it had registered on that.
void Connection::Close() { Dismiss(); }

void Connection::OnWritable() {
  if (!is_set_up_ || !CanWrite()) return;
  const std::optional<Push> push = NextPush();
  if (!push) return;
  Write(FramePayload(push->type, push->json));
  if (!push->note) return;
  NoteUnread([&push](const net::SlowReaders::Disconnect& disconnect) {
    return std::vector{push->note(disconnect)};
  });
}

std::optional<Push> Connection::NextPush() {
  const std::string id = absl::StrCat(++pushes_);
  if (std::exchange(owes_abilities_, false)) {
    Json fields = PushFields(id);
    fields["abilityTable"] = {{"supportPersistentInstanceByGrpc", true}};
    return Push{"SetupAckRequest", {Dump(fields)}};
  }
  if (std::exchange(owes_detection_, false))
    return Push{"ClientDetectionRequest", {Dump(PushFields(id))}};
  if (std::optional<Push> change = listens_->NextPush(id)) return change;
  return subscriptions_->NextPush(id);
}

}  // namespace serin::config::nacos_api
