#include "admin-service/calls/router.h"

#include <optional>
#include <utility>

#include "absl/time/clock.h"

#include "common/crypto/crypto.h"
#include "common/keys/credentials.h"
#include "common/program/call_log.h"
#include "common/program/log.h"
#include "common/rpc/internal_headers.h"
#include "common/rpc/request_id.h"
#include "common/status/error.h"
#include "serin/internal/v1/portal.pb.h"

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

// A method for config replicas whose request names no environment is open to none of them.
absl::Status CheckIsOwnEnvironment(const std::optional<Id>& proved, const rpc::Message& request) {
  const auto* field = request.GetDescriptor()->FindFieldByName("environment");
  if (field == nullptr || !proved) return absl::InternalError("the call has no environment");
  ASSIGN_OR_RETURN(const Id named, Id::Parse(IdKind::kEnvironment,
                                             request.GetReflection()->GetString(request, field)));
  if (proved->empty() || *proved == named) return absl::OkStatus();
  return Error(reasons::kServiceCredential, "this credential is for the config replicas of ",
               proved->str(), ", not of ", named.str());
}

}  // namespace

Router::Router(db::Pool& pool, ServiceCredentials credentials)
    : pool_(pool), credentials_(std::move(credentials)) {}

template <typename Context>
absl::Status Router::RegisterPlain(const Type& request, const Type& reply, db::Access access,
                                   const Erased<Context>& handler) {
  const auto route = [this, &reply, access, handler](
                         const Actor& actor, const rpc::Message& message,
                         absl::Time deadline) -> absl::StatusOr<std::string> {
    const std::unique_ptr<rpc::Message> answer = rpc::NewMessage(reply);
    RETURN_IF_ERROR(pool_.Transact(access, deadline, [&](db::Transaction& tx) {
      Context context(tx, actor);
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
                              const Erased<Upkeep>& handler) {
  return RegisterPlain(request, reply, db::Access::kWrite, handler);
}

absl::Status Router::Register(const Type& request, const Type& reply,
                              const Erased<Write>& handler) {
  ASSIGN_OR_RETURN(const rpc::Method* method, rpc::MethodTaking(request));
  ASSIGN_OR_RETURN(const Mutation mutation, Mutation::Of(*method, handler, credentials_.portal));
  mutations_.emplace(method, mutation);
  return AddRoute(
      *method, reply,
      [this, mutation](const Actor& actor, const rpc::Message& message, absl::Time deadline) {
        return mutation.Run(pool_, actor, message, deadline);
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

absl::Status Router::AttachTo(rpc::Server& server) const {
  RETURN_IF_ERROR(mistakes_);
  for (const absl::string_view package : {rpc::kManagementPackage, rpc::kInternalPackage}) {
    const std::vector<const rpc::Method*> methods = rpc::MethodsIn(package);
    for (const rpc::Method* method : methods) {
      if (!routes_.contains(method)) {
        return absl::InternalError(method->full_name() + " has no handler");
      }
    }
    server.AddMethods(methods, [this](const rpc::Incoming& call) {
      absl::StatusOr<std::string> reply = Dispatch(call);
      const absl::Status& status = reply.status();
      LOG_IF(ERROR, absl::IsInternal(status) || absl::IsDataLoss(status))
          << "request " << rpc::RequestId::Current() << ": " << call.method.full_name() << ": "
          << status.message();
      return reply;
    });
  }
  return absl::OkStatus();
}

absl::StatusOr<Actor> Router::Admit(const rpc::Incoming& call) const {
  const std::string shown(call.header(rpc::kServiceCredentialHeader));
  if (IsForPortal(call.method)
          ? !crypto::SecretsEqual(shown, credentials_.portal)
          : !keys::EnvironmentProvedBy(credentials_.config, shown).has_value()) {
    return Error(reasons::kServiceCredential,
                 "the admin service answers only Serin's other services; call the portal");
  }
  if (!IsManagement(call.method)) return Actor{};
  internal::v1::Identity identity;
  if (!identity.ParseFromString(call.header(rpc::kCallerHeader)) || identity.user_id() == 0) {
    return Error(reasons::kUnauthenticated, "the call does not say whom it is for");
  }
  return ActorOf(identity);
}

absl::StatusOr<std::string> Router::Dispatch(const rpc::Incoming& call) const {
  ASSIGN_OR_RETURN(const Actor actor, Admit(call));
  ASSIGN_OR_RETURN(const auto request, rpc::ParseRequest(call.method, call.request));
  if (!IsForPortal(call.method)) {
    RETURN_IF_ERROR(CheckIsOwnEnvironment(
        keys::EnvironmentProvedBy(credentials_.config, call.header(rpc::kServiceCredentialHeader)),
        *request));
  }
  absl::StatusOr<std::string> reply = routes_.at(&call.method)(actor, *request, call.deadline);
  if (IsRefusal(reply.status())) Audit(reply.status(), call.method, actor, *request);
  if (IsManagement(call.method) && rpc::IsWorthLogging(call.method, reply.status())) {
    LogCall({rpc::RequestId::Current(), actor.user, call.method.full_name(),
             ResourceOf(call.method, *request)},
            reply.status());
  }
  return reply;
}

// In a transaction of its own, since the call's was rolled back, and not by the caller's deadline.
void Router::Audit(const absl::Status& refusal, const rpc::Method& method, const Actor& actor,
                   const rpc::Message& request) const {
  internal::v1::RecordRefusalRequest record;
  *record.mutable_identity() = IdentityOf(actor);
  record.set_method(method.full_name());
  record.set_resource(ResourceOf(method, request));
  record.set_message(std::string(refusal.message()));
  const absl::Status status =
      pool_.Transact(db::Access::kWrite, absl::Now() + absl::Seconds(5),
                     [&record](db::Transaction& tx) { return AuditRefusal(tx, record); });
  LOG_IF(WARNING, !status.ok()) << "cannot audit a refusal of " << method.full_name() << " for "
                                << actor.user << ": " << status.message();
}

}  // namespace serin::admin
