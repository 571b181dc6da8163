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
  Origin origin;
  Client client;
  Id ns;
  std::string held_view_id;
  int64_t revision = 0;
  // Whether it counts as a client.
  bool tracked = false;
};

absl::StatusOr<Question> ReadQuestion(const grpc::ByteBuffer& bytes, Origin origin,
                                      const Id& environment) {
  client::v1::GetConfigRequest request;
  if (!request.ParseFromString(rpc::FromBuffer(bytes))) {
    return Error(reasons::kInvalidField, "the request is not a GetConfigRequest with UTF-8 text");
  }
  Question question{.origin = std::move(origin),
                    .held_view_id = request.view_id(),
                    .revision = request.revision(),
                    .tracked = !request.client().observer() && !request.has_stream()};
  RETURN_IF_ERROR(CheckEnvironment(request.client().environment(), environment));
  ASSIGN_OR_RETURN(question.client, ClientOf(request.client(), question.origin));
  ASSIGN_OR_RETURN(question.ns, NamespaceAskedFor(request.namespace_()));
  return question;
}

absl::Status Answer(Delivery& delivery, const Question& question, grpc::ByteBuffer& response) {
  Layers layers;
  int64_t revision = 0;
  const auto resolve = [&](const State& state) {
    absl::StatusOr<std::string> key = Delivery::Admit(
        state, question.client, [&](auto secret) { return question.origin.Proves(secret); });
    if (key.ok()) layers = state.directory.Resolve(question.client, question.ns, !key->empty());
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
  return absl::OkStatus();
}

// Raw methods, so that replies can share their bytes.
class GrpcService final
    : public ConfigService::WithRawCallbackMethod_GetConfig<
          ConfigService::WithRawCallbackMethod_Watch<
              ConfigService::WithCallbackMethod_ListReplicas<ConfigService::Service>>> {
 public:
  explicit GrpcService(Delivery& delivery) : delivery_(delivery) {}

 private:
  grpc::ServerUnaryReactor* GetConfig(grpc::CallbackServerContext* context,
                                      const grpc::ByteBuffer* request,
                                      grpc::ByteBuffer* response) override {
    grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
    absl::StatusOr<Question> question =
        ReadQuestion(*request, Origin::Of(*context), delivery_.replica.environment());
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
    return StartWatchStream(delivery_, Origin::Of(*context));
  }

  grpc::ServerUnaryReactor* ListReplicas(grpc::CallbackServerContext* context,
                                         const client::v1::ListReplicasRequest* /*request*/,
                                         client::v1::ListReplicasResponse* response) override {
    for (std::string& address : delivery_.peers.GrpcAddresses()) {
      response->add_addresses(std::move(address));
    }
    grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
    reactor->Finish(grpc::Status::OK);
    return reactor;
  }

  Delivery& delivery_;
};

}  // namespace

std::unique_ptr<grpc::Service> NewGrpcService(Delivery& delivery) {
  return std::make_unique<GrpcService>(delivery);
}

}  // namespace serin::config
