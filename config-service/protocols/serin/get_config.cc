#include "config-service/protocols/serin/get_config.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/resource_name.h"
#include "common/net/rpc/bytes.h"
#include "common/net/rpc/status.h"
#include "config-service/protocols/serin/frames.h"
#include "config-service/protocols/serin/grpc_client.h"

namespace serin::config {
namespace {

struct Question {
  Origin origin;
  Client client;
  Id ns;
  std::string held_view_id;
  int64_t revision = 0;
  // Whether it counts as a client.
  bool tracked = false;
};

absl::StatusOr<Question> ReadQuestion(const grpc::ByteBuffer& bytes,
                                      const grpc::ServerContext& context, const Id& environment) {
  client::v1::GetConfigRequest request;
  if (!request.ParseFromString(rpc::FromBuffer(bytes))) {
    return Error(reasons::kInvalidField, "the request is not a GetConfigRequest with UTF-8 text");
  }
  Question question{.origin = Origin::Of(context, /*with_address=*/request.client().ip().empty()),
                    .held_view_id = request.view_id(),
                    .revision = request.revision(),
                    .tracked = !request.client().observer() && !request.has_stream()};
  RETURN_IF_ERROR(CheckEnvironment(request.client().environment(), environment));
  ASSIGN_OR_RETURN(question.client, ClientOf(request.client(), question.origin));
  ASSIGN_OR_RETURN(question.ns, NamespaceAskedFor(request.namespace_()));
  return question;
}

// Returns the view that `response` has, if any.
absl::StatusOr<std::shared_ptr<const View>> Answer(Delivery& delivery, const Question& question,
                                                   grpc::ByteBuffer& response) {
  Layers layers;
  int64_t revision = 0;
  const auto resolve = [&](const State& state) -> absl::StatusOr<std::string> {
    const auto proves = [&](auto secret) { return question.origin.Proves(secret); };
    ASSIGN_OR_RETURN(std::string key, Delivery::Admit(state, question.client, proves));
    ASSIGN_OR_RETURN(layers, state.directory.Resolve(question.client, question.ns, !key.empty()));
    revision = state.revision;
    return key;
  };
  ASSIGN_OR_RETURN(const std::string access_key, delivery.replica.Read(resolve));
  const std::shared_ptr<const View> view = delivery.views.Get(layers);
  if (view == nullptr) {
    const ResourceName name{question.client.app, delivery.replica.environment(),
                            question.client.cluster, question.ns};
    return Error(reasons::kNotPublished, "nothing has been published for ", name.target());
  }
  if (question.tracked) {
    delivery.tracker.Fetched({question.client, v1::Client::PROTOCOL_GRPC, access_key, question.ns,
                              view->id(), layers, revision});
  }
  const bool held = view->id() == question.held_view_id;
  response = FrameGetConfigResponse(held ? std::nullopt : std::optional(view->Whole()), revision);
  return held ? nullptr : view;
}

class GetConfigCall final : public CallQueue::Call {
 public:
  explicit GetConfigCall(const GetConfigMethod& method) : method_(method) {
    method.request(context_, request_, writer_, &tag_);
  }

 private:
  // Once when it arrives, and again when its answer has been sent.
  bool Proceed(int /*event*/, bool ok) override {
    if (!ok || start_) return false;
    start_ = metrics::RequestMeter::Clock::now();
    AwaitGetConfig(method_);
    const absl::Status admitted = method_.delivery.rate.Admit(context_);
    question_ = !admitted.ok()
                    ? admitted
                    : ReadQuestion(request_, context_, method_.delivery.replica.environment());
    if (question_.ok()) {
      method_.delivery.gate.Await(question_->revision,
                                  [this](const absl::Status& fresh) { Reply(fresh); });
    } else {
      Reply(question_.status());
    }
    return true;
  }

  void Reply(const absl::Status& so_far) {
    grpc::ByteBuffer response;
    const auto view = so_far.ok() ? Answer(method_.delivery, *question_, response) : so_far;
    const absl::Status& status = view.status();
    if (view.ok()) unread_ = method_.delivery.Sending(*view, [this] { context_.TryCancel(); });
    method_.meter.Count(metrics::OutcomeOf(status), start_);
    writer_.Finish(response, rpc::ToGrpc(status), &tag_);
  }

  const GetConfigMethod& method_;
  grpc::ServerContext context_;
  grpc::ByteBuffer request_;
  GetConfigMethod::Writer writer_{&context_};
  CallQueue::Tag tag_{this};
  std::optional<metrics::RequestMeter::Clock::time_point> start_;
  absl::StatusOr<Question> question_;
  net::SlowReaders::Reading unread_;
};

}  // namespace

void AwaitGetConfig(const GetConfigMethod& method) {
  method.queue.Adopt(std::make_unique<GetConfigCall>(method));
}

}  // namespace serin::config
