#include "config-service/delivery/grpc_service.h"

#include <utility>

#include "common/model/resource_name.h"
#include "common/rpc/bytes.h"
#include "common/rpc/status.h"
#include "common/status/error.h"
#include "common/status/macros.h"
#include "config-service/delivery/frames.h"
#include "config-service/delivery/grpc_client.h"
#include "config-service/delivery/watch_stream.h"
#include "serin/client/v1/config.grpc.pb.h"

namespace serin::config {
namespace {

using client::v1::ConfigService;

struct Question {
  Client client;
  Id ns;
  std::string held_view_id;
  int64_t revision = 0;
};

absl::StatusOr<Question> ReadQuestion(const grpc::ByteBuffer& bytes, const std::string& peer) {
  client::v1::GetConfigRequest request;
  if (!request.ParseFromString(rpc::FromBuffer(bytes))) {
    return Error(reasons::kInvalidField, "the request is not a GetConfigRequest with UTF-8 text");
  }
  Question question{.held_view_id = request.view_id(), .revision = request.revision()};
  ASSIGN_OR_RETURN(question.client, ClientOf(request.client(), peer));
  ASSIGN_OR_RETURN(question.ns, NamespaceAskedFor(request.namespace_()));
  return question;
}

absl::Status Answer(Delivery& delivery, const Question& question, grpc::ByteBuffer& response) {
  const auto [layers, revision] = delivery.replica.Read([&question](const State& state) {
    return std::pair(state.directory.Resolve(question.client, question.ns), state.revision);
  });
  const std::shared_ptr<const View> view = delivery.views.Get(layers);
  if (view == nullptr) {
    const ResourceName name{question.client.app, delivery.replica.environment(),
                            question.client.cluster, question.ns};
    return Error(reasons::kNotPublished, "nothing has been published for ", name.target());
  }
  const bool held = view->id() == question.held_view_id;
  response = FrameGetConfigResponse(held ? std::nullopt : std::optional(view->Whole()), revision);
  return absl::OkStatus();
}

// Raw methods, so that replies can share their bytes.
class GrpcService final : public ConfigService::WithRawCallbackMethod_GetConfig<
                              ConfigService::WithRawCallbackMethod_Watch<ConfigService::Service>> {
 public:
  explicit GrpcService(Delivery& delivery) : delivery_(delivery) {}

 private:
  grpc::ServerUnaryReactor* GetConfig(grpc::CallbackServerContext* context,
                                      const grpc::ByteBuffer* request,
                                      grpc::ByteBuffer* response) override {
    grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
    absl::StatusOr<Question> question = ReadQuestion(*request, context->peer());
    if (!question.ok()) {
      reactor->Finish(rpc::ToGrpc(question.status()));
      return reactor;
    }
    const int64_t revision = question->revision;
    delivery_.gate.Await(revision, [this, reactor, response,
                                    asked = *std::move(question)](const absl::Status& fresh) {
      reactor->Finish(rpc::ToGrpc(fresh.ok() ? Answer(delivery_, asked, *response) : fresh));
    });
    return reactor;
  }

  grpc::ServerBidiReactor<grpc::ByteBuffer, grpc::ByteBuffer>* Watch(
      grpc::CallbackServerContext* context) override {
    return StartWatchStream(delivery_, context->peer());
  }

  Delivery& delivery_;
};

}  // namespace

std::unique_ptr<grpc::Service> NewGrpcService(Delivery& delivery) {
  return std::make_unique<GrpcService>(delivery);
}

}  // namespace serin::config
