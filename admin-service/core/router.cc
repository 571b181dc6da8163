#include "admin-service/core/router.h"

#include <optional>
#include <utility>

#include "absl/time/clock.h"

#include "common/base/crypto.h"
#include "common/base/error.h"
#include "common/base/runtime/call_log.h"
#include "common/base/runtime/log.h"
#include "common/net/rpc/internal_headers.h"
#include "common/net/rpc/request.h"
#include "common/net/rpc/request_id.h"
#include "common/secrets/credentials.h"
#include "serin/internal/v1/portal.pb.h"
#include "serin/v1/requests.pb.h"

namespace serin::admin {
namespace {

bool IsManagement(const rpc::Method& method) {
  return method.file()->package() == rpc::kManagementPackage;
}

// Every other internal method is for the config service.
bool IsForPortal(const rpc::Method& method) {
  return IsManagement(method) || method.file() == internal::v1::Identity::descriptor()->file();
}

std::string ResourceOf(const rpc::Method& method, const rpc::Message& request) {
  const absl::StatusOr<Policy> policy = Policy::Of(method);
  return policy.ok() ? policy->ResourceIn(request) : "";
}

std::string EnvironmentIn(const rpc::Message& request) {
  const auto* field = request.GetDescriptor()->FindFieldByName("environment");
  return field == nullptr ? "" : request.GetReflection()->GetString(request, field);
}

// A method for config replicas whose request names no environment is open to none of them.
absl::Status CheckIsOwnEnvironment(const std::optional<Id>& proved, const rpc::Message& request) {
  if (!proved) return absl::InternalError("the call has no environment");
  ASSIGN_OR_RETURN(const Id named, Id::Parse(IdKind::kEnvironment, EnvironmentIn(request)));
  if (proved->empty() || *proved == named) return absl::OkStatus();
  return Error(reasons::kServiceCredential, "this credential is for the config replicas of ",
               proved->str(), ", not of ", named.str());
}

}  // namespace

Router::Router(Pools& pools, ServiceCredentials credentials)
    : pools_(pools), credentials_(std::move(credentials)) {}

template <typename Context>
absl::Status Router::RegisterPlain(const Type& request, const Type& reply, db::Access access,
                                   const Erased<Context>& handler) {
  const auto route = [&reply, access, handler](
                         const Call& call,
                         const rpc::Message& message) -> absl::StatusOr<std::string> {
    const std::unique_ptr<rpc::Message> answer = rpc::NewMessage(reply);
    RETURN_IF_ERROR(call.Transact(access, [&](db::Transaction& tx) {
      Context context(tx, call.actor);
      return handler(context, message, *answer);
    }));
    return answer->SerializeAsString();
  };
  if (access == db::Access::kWrite) return RegisterUnaudited(request, reply, route);
  ASSIGN_OR_RETURN(const rpc::Method* method, rpc::MethodTaking(request));
  return AddRoute(*method, reply, route);
}

absl::Status Router::RegisterUnaudited(const Type& request, const Type& reply, const Route& route) {
  ASSIGN_OR_RETURN(const rpc::Method* method, rpc::MethodTaking(request));
  if (IsManagement(*method)) {
    return absl::InternalError(method->full_name() + " must take a Write, so that it is audited");
  }
  return AddRoute(*method, reply, route);
}

absl::Status Router::Register(const Type& request, const Type& reply, const Erased<Read>& handler) {
  return RegisterPlain(request, reply, db::Access::kSnapshot, handler);
}

absl::Status Router::Register(const Type& request, const Type& reply,
                              const Erased<InternalWrite>& handler) {
  return RegisterPlain(request, reply, db::Access::kWrite, handler);
}

absl::Status Router::Register(const Type& request, const Type& reply,
                              const Erased<Write>& handler) {
  ASSIGN_OR_RETURN(const rpc::Method* method, rpc::MethodTaking(request));
  ASSIGN_OR_RETURN(const Mutation mutation, Mutation::Of(*method, handler, credentials_.portal));
  mutations_.emplace(method, mutation);
  return AddRoute(*method, reply, [this, mutation](const Call& call, const rpc::Message& message) {
    static const rpc::Method* const kCreateRequest =
        *rpc::MethodTaking(*v1::CreateChangeRequestRequest::descriptor());
    return mutation.Run(call, message, MutationOf(*kCreateRequest));
  });
}

absl::Status Router::AddRoute(const rpc::Method& method, const Type& reply, const Route& route) {
  if (method.output_type() != &reply) {
    return absl::InternalError(method.full_name() + "'s handler returns the wrong message");
  }
  if (!routes_.emplace(&method, route).second) {
    return absl::InternalError(method.full_name() + " has two handlers");
  }
  return absl::OkStatus();
}

absl::Status Router::AttachTo(rpc::Server& server) {
  RETURN_IF_ERROR(registration_error_);
  for (const absl::string_view package : {rpc::kManagementPackage, rpc::kInternalPackage}) {
    const std::vector<const rpc::Method*> methods = rpc::MethodsIn(package);
    for (const rpc::Method* method : methods) {
      if (!routes_.contains(method)) {
        return absl::InternalError(method->full_name() + " has no handler");
      }
    }
    const auto answer = [this](rpc::IncomingCall& call) {
      absl::StatusOr<std::string> reply = Dispatch(call);
      const absl::Status& status = reply.status();
      LOG_IF(ERROR, absl::IsInternal(status) || absl::IsDataLoss(status))
          << "request " << rpc::RequestId::Current() << ": " << call.method().full_name() << ": "
          << status.message();
      return reply;
    };
    server.AddMethods(methods, answer, slow_readers_);
  }
  return absl::OkStatus();
}

absl::StatusOr<Actor> Router::Admit(const rpc::IncomingCall& call) const {
  const std::string shown(call.Header(rpc::kServiceCredentialHeader));
  if (IsForPortal(call.method())
          ? !crypto::SecretsEqual(shown, credentials_.portal)
          : !secrets::EnvironmentProvedBy(credentials_.config, shown).has_value()) {
    return Error(reasons::kServiceCredential,
                 "the admin service answers only Serin's other services; call the portal");
  }
  if (!IsManagement(call.method())) return Actor{};
  internal::v1::Identity identity;
  if (!identity.ParseFromString(call.Header(rpc::kCallerHeader)) ||
      (identity.user_id() == 0 &&
       (identity.nacos_user().empty() || !IsForNacosUsers(call.method())))) {
    return Error(reasons::kUnauthenticated, "the call does not say whom it is for");
  }
  return ActorOf(identity);
}

Call Router::MakeCall(const rpc::IncomingCall& incoming, const Actor& actor,
                      const rpc::Message& request) const {
  const rpc::Method& method = incoming.method();
  const auto in = [&](db::Pool& pool, std::string tenant) {
    return Call{actor, incoming.deadline(), pool, std::move(tenant)};
  };
  if (const auto* refusal = dynamic_cast<const internal::v1::RecordRefusalRequest*>(&request)) {
    return in(pools_.calls, UserNamed(refusal->identity().user()));
  }
  if (!IsForPortal(method)) return in(pools_.reports, EnvironmentIn(request));
  if (!IsManagement(method)) return in(pools_.authentication, "");
  const absl::StatusOr<Policy> policy = Policy::Of(method);
  const std::string app = policy.ok() ? policy->AppIn(request) : "";
  return in(IsUrgent(method) ? pools_.urgent : pools_.calls,
            app.empty() ? UserNamed(actor.user) : app);
}

absl::StatusOr<std::string> Router::Dispatch(rpc::IncomingCall& call) {
  ASSIGN_OR_RETURN(const Actor actor, Admit(call));
  const rpc::Method& method = call.method();
  if (!IsManagement(method)) {
    ASSIGN_OR_RETURN(const std::string bytes, call.Receive());
    ASSIGN_OR_RETURN(const auto request, rpc::ParseRequest(method, bytes));
    return Answer(call, actor, *request);
  }
  ASSIGN_OR_RETURN(const auto admitted, in_flight_.AdmitCall(actor.user, IsUrgent(method)));
  ASSIGN_OR_RETURN(
      std::string bytes,
      call.ReceiveWithinBudget(in_flight_, actor.user, {IsLarge(method), IsUrgent(method)}));
  ASSIGN_OR_RETURN(const rpc::Request request,
                   rpc::ParseWithinBudget(in_flight_, actor.user, method, bytes, call.deadline()));
  std::string().swap(bytes);
  return Answer(call, actor, *request.message);
}

absl::StatusOr<std::string> Router::Answer(const rpc::IncomingCall& call, const Actor& actor,
                                           const rpc::Message& request) const {
  if (!IsForPortal(call.method())) {
    RETURN_IF_ERROR(
        CheckIsOwnEnvironment(secrets::EnvironmentProvedBy(
                                  credentials_.config, call.Header(rpc::kServiceCredentialHeader)),
                              request));
  }
  const Call routed = MakeCall(call, actor, request);
  absl::StatusOr<std::string> reply = routes_.at(&call.method())(routed, request);
  if (IsRefusal(reply.status())) Audit(reply.status(), call.method(), routed, request);
  if (IsManagement(call.method()) && rpc::IsWorthLogging(call.method(), reply.status())) {
    LogCall({rpc::RequestId::Current(), actor.user, call.method().full_name(),
             ResourceOf(call.method(), request)},
            reply.status());
  }
  return reply;
}

// In a transaction of its own, since the call's was rolled back, and not by the caller's deadline.
void Router::Audit(const absl::Status& refusal, const rpc::Method& method, const Call& call,
                   const rpc::Message& request) const {
  const Actor& actor = call.actor;
  internal::v1::RecordRefusalRequest record;
  *record.mutable_identity() = IdentityOf(actor);
  record.set_method(method.full_name());
  record.set_resource(ResourceOf(method, request));
  record.set_message(std::string(refusal.message()));
  const absl::Status status = call.pool.Transact(
      db::Access::kWrite, absl::Now() + absl::Seconds(5),
      [&record](db::Transaction& tx) { return AuditRefusal(tx, record); }, call.tenant);
  LOG_IF(WARNING, !status.ok()) << "cannot audit a refusal of " << method.full_name() << " for "
                                << actor.user << ": " << status.message();
}

}  // namespace serin::admin
