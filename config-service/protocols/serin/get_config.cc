#include "config-service/protocols/serin/get_config.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/net/rpc/bytes.h"
#include "common/net/rpc/status.h"
#include "config-service/protocols/serin/frames.h"
#include "config-service/protocols/serin/grpc_client.h"

namespace serin::config {
namespace {

class GetConfigCall final : public CallQueue::Call {
 public:
  explicit GetConfigCall(GetConfigMethod method) : method_(std::move(method)) {
    method_.request(context_, request_, writer_, &tag_);
  }

 private:
  // Once when it arrives, and again when its answer has been sent.
  bool Proceed(int /*event*/, bool ok) override {
    if (!ok || start_) return false;
    start_ = metrics::RequestMeter::Clock::now();
    AwaitGetConfig(method_);
    if (const absl::Status status = StartFetch(); !status.ok()) Reply(status);
    return true;
  }

  absl::Status StartFetch() {
    RETURN_IF_ERROR(method_.rate.Admit(context_));
    client::v1::GetConfigRequest request;
    if (!request.ParseFromString(rpc::FromBuffer(request_))) {
      return Error(reasons::kInvalidField, "the request is not a GetConfigRequest with UTF-8 text");
    }
    FetchRequest fetch;
    ASSIGN_OR_RETURN(
        fetch.requester,
        RequesterOf(request.client(),
                    Origin::Of(context_, /*with_address=*/request.client().ip().empty()),
                    method_.delivery.environment()));
    // Its stream speaks for such a client.
    if (request.has_stream()) fetch.requester.tracked = false;
    ASSIGN_OR_RETURN(fetch.ns, NamespaceAskedFor(request.namespace_()));
    held_view_id_ = request.view_id();
    method_.delivery.Fetch(std::move(fetch), request.revision(),
                           [this](const absl::StatusOr<FetchResult>& result) { Reply(result); });
    return absl::OkStatus();
  }

  void Reply(const absl::StatusOr<FetchResult>& result) {
    grpc::ByteBuffer response;
    if (result.ok()) {
      const auto view = result->view->id() == held_view_id_ ? nullptr : result->view;
      response = FrameGetConfigResponse(view.get(), result->revision);
      unread_ = method_.delivery.Sending(view, [this] { context_.TryCancel(); });
    }
    method_.meter.Count(metrics::OutcomeOf(result.status()), start_);
    writer_.Finish(response, rpc::ToGrpc(result.status()), &tag_);
  }

  const GetConfigMethod method_;
  grpc::ServerContext context_;
  grpc::ByteBuffer request_;
  GetConfigMethod::Writer writer_{&context_};
  CallQueue::Tag tag_{this};
  std::optional<metrics::RequestMeter::Clock::time_point> start_;
  std::string held_view_id_;
  net::SlowReaders::Reading unread_;
};

}  // namespace

void AwaitGetConfig(const GetConfigMethod& method) {
  method.queue.Adopt(std::make_unique<GetConfigCall>(method));
}

}  // namespace serin::config
