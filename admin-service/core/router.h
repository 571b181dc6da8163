#pragma once

#include <functional>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"

#include "admin-service/core/context.h"
#include "admin-service/core/mutation.h"
#include "admin-service/core/pools.h"
#include "common/base/macros.h"
#include "common/net/rpc/server.h"

namespace serin::admin {

// The secrets with which the portal and the config service authenticate to the admin service.
struct ServiceCredentials {
  std::string portal;
  std::string config;
};

// Sends each call to its handler, once the calling service has proved that the method is for it.
//
// A handler's signature says it all: its request type picks the method, and it takes a Read to
// query or a Write to mutate. Anything else it takes is passed to Add, and must outlive the router.
//
//   absl::StatusOr<v1::App> GetApp(Read& read, const v1::GetAppRequest& request);
//   router.Add(GetApp);
class Router {
 public:
  Router(Pools& pools, ServiceCredentials credentials);

  template <typename Context, typename Request, typename Reply, typename... Extra>
  void Add(absl::StatusOr<Reply> (*handler)(Context&, const Request&, const Extra&...),
           const Extra&... extra) {
    const Erased<Context> erased = [handler, &extra...](Context& context,
                                                        const rpc::Message& request,
                                                        rpc::Message& reply) -> absl::Status {
      ASSIGN_OR_RETURN(static_cast<Reply&>(reply),
                       handler(context, static_cast<const Request&>(request), extra...));
      return absl::OkStatus();
    };
    registration_error_.Update(Register(*Request::descriptor(), *Reply::descriptor(), erased));
  }

  // Adds several handlers that take nothing else.
  template <typename... Handler>
  void AddAll(Handler... handlers) {
    (Add(handlers), ...);
  }

  // For an internal method whose handler makes transactions of its own, or none.
  template <typename Object, typename Request, typename Reply>
  void Add(absl::StatusOr<Reply> (Object::*handler)(const Request&, absl::Time deadline),
           Object& object) {
    const Route route = [handler, &object](
                            const Call& call,
                            const rpc::Message& request) -> absl::StatusOr<std::string> {
      ASSIGN_OR_RETURN(const Reply reply,
                       (object.*handler)(static_cast<const Request&>(request), call.deadline));
      return reply.SerializeAsString();
    };
    registration_error_.Update(
        RegisterUnaudited(*Request::descriptor(), *Reply::descriptor(), route));
  }

  // `method`'s handler must take a Write.
  const Mutation& MutationOf(const rpc::Method& method) const { return mutations_.at(&method); }

  // Fails unless every management and internal method has exactly one handler that fits it.
  absl::Status AttachTo(rpc::Server& server);

 private:
  template <typename Context>
  using Erased = std::function<absl::Status(Context&, const rpc::Message&, rpc::Message&)>;
  using Type = google::protobuf::Descriptor;
  using Route = std::function<absl::StatusOr<std::string>(const Call&, const rpc::Message&)>;

  absl::Status Register(const Type& request, const Type& reply, const Erased<Read>& handler);
  absl::Status Register(const Type& request, const Type& reply, const Erased<Write>& handler);
  absl::Status Register(const Type& request, const Type& reply,
                        const Erased<InternalWrite>& handler);
  template <typename Context>
  absl::Status RegisterPlain(const Type& request, const Type& reply, db::Access access,
                             const Erased<Context>& handler);
  absl::Status RegisterUnaudited(const Type& request, const Type& reply, const Route& route);
  absl::Status AddRoute(const rpc::Method& method, const Type& reply, const Route& route);

  absl::StatusOr<Actor> Admit(const rpc::IncomingCall& call) const;
  absl::StatusOr<std::string> Dispatch(rpc::IncomingCall& call);
  absl::StatusOr<std::string> Answer(const rpc::IncomingCall& call, const Actor& actor,
                                     const rpc::Message& request) const;
  Call MakeCall(const rpc::IncomingCall& incoming, const Actor& actor,
                const rpc::Message& request) const;
  void Audit(const absl::Status& refusal, const rpc::Method& method, const Call& call,
             const rpc::Message& request) const;

  Pools& pools_;
  ServiceCredentials credentials_;
  absl::flat_hash_map<const rpc::Method*, Route> routes_;
  absl::flat_hash_map<const rpc::Method*, Mutation> mutations_;
  absl::Status registration_error_;
  net::InFlight in_flight_;
  net::SlowReaders slow_readers_;
};

}  // namespace serin::admin
