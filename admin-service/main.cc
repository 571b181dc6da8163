#include <cstdlib>
#include <string>
#include <vector>

#include "absl/flags/flag.h"
#include "absl/time/clock.h"

#include "admin-service/config/catalog/configured_environments.h"
#include "admin-service/config/catalog/replica_store.h"
#include "admin-service/config/handlers.h"
#include "admin-service/config/releases/open_api_waiver.h"
#include "admin-service/config/releases/size_guards.h"
#include "admin-service/config/schemas/conformance.h"
#include "admin-service/config/search/handlers.h"
#include "admin-service/core/migrations/migrate.h"
#include "admin-service/core/workers.h"
#include "admin-service/fleet/handlers.h"
#include "admin-service/fleet/lockout.h"
#include "admin-service/fleet/reader_guard.h"
#include "admin-service/fleet/report_store.h"
#include "admin-service/fleet/sample_store.h"
#include "admin-service/gates/handlers.h"
#include "admin-service/identity/bootstrap.h"
#include "admin-service/identity/handlers.h"
#include "admin-service/identity/password_authenticator.h"
#include "admin-service/nacos/handlers.h"
#include "admin-service/operations/handlers.h"
#include "admin-service/operations/restores/detection.h"
#include "admin-service/operations/restores/handlers.h"
#include "admin-service/operations/restores/keep_namespace.h"
#include "admin-service/outbound/handlers.h"
#include "admin-service/outbound/webhook_sender.h"
#include "admin-service/policy/handlers.h"
#include "admin-service/policy/request_scheduler.h"
#include "admin-service/registry/handlers.h"
#include "admin-service/registry/owners.h"
#include "admin-service/rollout/engine/engine.h"
#include "admin-service/rollout/engine/handlers.h"
#include "admin-service/rollout/engine/hooks.h"
#include "admin-service/rollout/engine/meters.h"
#include "admin-service/rollout/pipelines/handlers.h"
#include "admin-service/rollout/stages/kinds.h"
#include "admin-service/secrets/admission.h"
#include "admin-service/secrets/encryption.h"
#include "admin-service/secrets/handlers.h"
#include "admin-service/secrets/mark_store.h"
#include "admin-service/workloads/handlers.h"
#include "admin-service/workloads/reconcile/reconciler.h"
#include "admin-service/workloads/workload_store.h"
#include "common/base/crypto.h"
#include "common/base/error.h"
#include "common/base/files.h"
#include "common/base/runtime/flags.h"
#include "common/base/runtime/log.h"
#include "common/base/runtime/service_main.h"
#include "common/db/connection_string.h"
#include "common/db/schema.h"
#include "common/model/address.h"
#include "common/net/serve.h"
#include "common/secrets/credentials.h"
#include "common/secrets/encryption_keys.h"
#include "common/secrets/key_file.h"

ABSL_FLAG(std::string, grpc_address, "127.0.0.1:9060",
          "HOST:PORT on which to serve the portal and the config services over gRPC");
ABSL_FLAG(std::string, http_address, "127.0.0.1:8060",
          "HOST:PORT on which to serve /healthz, /readyz and /metrics");
ABSL_FLAG(std::string, database_url, "",
          "PostgreSQL, as a libpq URL such as postgresql://user:password@host/name. It may list "
          "several hosts. This service migrates the schema");
ABSL_FLAG(std::string, database_password_file, "",
          "File whose first line is the password, if --database_url has none");
ABSL_FLAG(
    bool, mutual_tls, false,
    "Require gRPC callers to present a certificate from --tls_ca_file. Needs --tls_cert_file too");
ABSL_FLAG(
    int, database_connections, 16,
    "The most PostgreSQL connections for ordinary API calls. Other work has separate connections");
ABSL_FLAG(std::string, portal_credential_file, "",
          "Required. File with the secret that the portal authenticates with: 16 or more printable "
          "characters");
ABSL_FLAG(std::string, config_credential_file, "",
          "Required. File of master secrets, one a line. `serin replica-secrets` derives config "
          "services' credentials from the last. Earlier ones stay valid, so that it can be changed "
          "without an outage");
ABSL_FLAG(std::string, secret_key_file, "",
          "Required. File with the keys that encrypt secrets and credentials, one a line. The last "
          "encrypts new values");
ABSL_FLAG(std::string, bootstrap_token_file, "",
          "File with a token for the administrator `admin`, installed the first time it is seen. "
          "Once revoked it stays revoked: to get back in, put a new token in the file and restart");
ABSL_FLAG(std::string, bootstrap_password_file, "",
          "File with a console password for `admin`, which is set only if they have none");
ABSL_FLAG(
    std::vector<std::string>, environments, {},
    "Environments to create if they are missing, separated by commas. Each is NAME, or "
    "NAME=HOST:PORT with its config service's gRPC address, which is set again at every start");
ABSL_FLAG(std::vector<std::string>, open_environments, {},
          "Which of --environments to create open to clients without an access key. Changes no "
          "existing environment");
ABSL_FLAG(std::string, advertise_grpc_address, "",
          "HOST:PORT at which other admin replicas reach this one; by default --grpc_address. Set "
          "it if there are several and they listen on 0.0.0.0 or [::]");
ABSL_FLAG(absl::Duration, instance_grace, absl::Seconds(30),
          "How long registered instances have to reconnect after their config replica is lost, "
          "from 3s to 1h. Give every admin replica the same value");
ABSL_FLAG(absl::Duration, overlay_retention, absl::Minutes(10),
          "How long an operator's overrides, such as a weight or a drain, are kept after their "
          "instance has gone. Give every admin replica the same value");
ABSL_FLAG(std::string, kubeconfig, "",
          "A kubeconfig, whose contexts are the Kubernetes clusters that apps can be bound to");
ABSL_FLAG(std::string, service_account_dir, "/var/run/secrets/kubernetes.io/serviceaccount",
          "In a pod, the directory with the service account's token and ca.crt, which give access "
          "to the cluster `in-cluster`");

namespace serin::admin {
namespace {

absl::StatusOr<OwnerOptions> ReadOwnerOptions(const CommonSettings& settings) {
  OwnerOptions options{.self = {crypto::RandomHex(8), absl::GetFlag(FLAGS_advertise_grpc_address)}};
  const bool is_given = !options.self.address.empty();
  if (!is_given) options.self.address = absl::GetFlag(FLAGS_grpc_address);
  RETURN_IF_ERROR(Prefixed(is_given ? "--advertise_grpc_address" : "--grpc_address",
                           CheckGrpcAddress(options.self.address)));
  options.self.address = settings.Advertised(options.self.address);
  options.tls = settings.to_admin;
  // A replica that is only busy may miss a report or two.
  ASSIGN_OR_RETURN(options.grace, TimeFlag(FLAGS_instance_grace, absl::Seconds(3), absl::Hours(1)));
  ASSIGN_OR_RETURN(options.retention,
                   TimeFlag(FLAGS_overlay_retention, absl::Seconds(1), absl::Hours(24 * 365)));
  return options;
}

absl::StatusOr<ServiceCredentials> ReadCredentials() {
  ServiceCredentials credentials;
  ASSIGN_OR_RETURN(credentials.portal, ReadSecretFile("portal_credential_file",
                                                      absl::GetFlag(FLAGS_portal_credential_file)));
  const std::string path = absl::GetFlag(FLAGS_config_credential_file);
  const absl::StatusOr<std::string> masters =
      path.empty() ? absl::InvalidArgumentError("required; name a file that holds a random secret")
                   : secrets::ReadMasterCredentials(path);
  RETURN_IF_ERROR(Prefixed("--config_credential_file", masters.status()));
  credentials.config = *masters;
  if (secrets::EnvironmentProvedBy(credentials.config, credentials.portal)) {
    return absl::InvalidArgumentError("the portal's and the config service's secrets must differ");
  }
  return credentials;
}

absl::Status UseMasterKeys() {
  const std::string path = absl::GetFlag(FLAGS_secret_key_file);
  if (!files::Exists(path)) {
    return absl::InvalidArgumentError(absl::StrCat(
        "--secret_key_file: ", path.empty() ? "required" : "there is no " + files::QuotePath(path),
        ". If this installation has no key yet, make one with `(umask 077; openssl rand -hex 32 > ",
        path.empty() ? "secret-keys" : path,
        ")`, and back it up. Config replicas need it too. The database has not been touched"));
  }
  RETURN_IF_ERROR(secrets::UseKeyFile(path));
  ASSIGN_OR_RETURN(const std::vector<std::string> ids, secrets::KeyIds());
  for (const std::string& id : ids) {
    if (secrets::EnvironmentOf(id).empty()) continue;
    return absl::InvalidArgumentError(
        "--secret_key_file: it is a config replica's, not the admin service's");
  }
  return absl::OkStatus();
}

kube::Clusters::Settings ClusterSettings() {
  const auto variable = [](const char* name) {
    return std::string(absl::NullSafeStringView(std::getenv(name)));
  };
  return {.kubeconfig = absl::GetFlag(FLAGS_kubeconfig),
          .service_host = variable("KUBERNETES_SERVICE_HOST"),
          .service_port = variable("KUBERNETES_SERVICE_PORT"),
          .service_account = absl::GetFlag(FLAGS_service_account_dir)};
}

absl::Status SetUpDatabase(db::Transaction& tx) {
  RETURN_IF_ERROR(Migrate(tx));
  RETURN_IF_ERROR(SetUpEncryption(tx));
  if (const std::string path = absl::GetFlag(FLAGS_bootstrap_token_file); !path.empty()) {
    ASSIGN_OR_RETURN(const std::string token, ReadSecretFile("bootstrap_token_file", path));
    RETURN_IF_ERROR(InstallBootstrapToken(tx, token));
  }
  if (const std::string path = absl::GetFlag(FLAGS_bootstrap_password_file); !path.empty()) {
    ASSIGN_OR_RETURN(const std::string password, ReadSecretFile("bootstrap_password_file", path));
    RETURN_IF_ERROR(InstallBootstrapPassword(tx, password));
  }
  for (const std::string& setting : absl::GetFlag(FLAGS_environments)) {
    RETURN_IF_ERROR(Prefixed(
        "--environments", EnsureEnvironment(tx, setting, absl::GetFlag(FLAGS_open_environments))));
  }
  return absl::OkStatus();
}

// PostgreSQL may be starting too. CANCELLED after a stop signal.
absl::Status AwaitSetUp(db::Pool& pool) {
  do {
    absl::Status status = db::AsSettingsError(
        pool.Transact(db::Access::kWrite, absl::InfiniteFuture(), SetUpDatabase));
    if (!absl::IsUnavailable(status) && !HasReason(status, reasons::kDatabaseConflict)) {
      return status;
    }
    LOG_EVERY_N(WARNING, 40) << "waiting: " << status.message();
  } while (!WaitForStopSignal(absl::Milliseconds(250)));
  return absl::CancelledError();
}

absl::Status GuardRemoval(Write& write, const std::vector<ResourceName>& namespaces) {
  RETURN_IF_ERROR(GuardRollouts(write, namespaces));
  RETURN_IF_ERROR(workloads::GuardCanaries(write, namespaces));
  if (namespaces.empty()) return absl::OkStatus();
  // They are all one app's: deleting another's overrides takes `force`.
  ASSIGN_OR_RETURN(const bool is_waived, IsWaivedForOpenApi(write, namespaces.front()));
  return GuardLiveClients(write, namespaces, is_waived ? namespaces.front().app : Id());
}

absl::Status BeforeDeletion(Write& write, const AppRecord& app) {
  RETURN_IF_ERROR(StopSharingWith(write, app));
  return UnbindFromNacos(write, app);
}

absl::StatusOr<Openness> FindOpenness(db::Transaction& tx, const AppRecord& app,
                                      const EnvironmentRecord& env) {
  ASSIGN_OR_RETURN(const Admission admission, Admission::Load(tx, app, env));
  return admission.openness();
}

void AddHandlers(Router& router, const Publisher& publisher, const RemovalGuard& removal_guard,
                 const DeletionHook& deletion_hook, const StageRegistry& stages) {
  static const NacosAuthenticator kAuthenticateNacosUser = AuthenticateNacosUser;
  AddTokenHandlers(router, kAuthenticateNacosUser);
  AddGrantHandlers(router);
  AddGroupHandlers(router);
  static const RefusedAppsFinder kFindRefusedApps = FindRefusedApps;
  AddEnvironmentHandlers(router, kFindRefusedApps);
  AddAppHandlers(router, removal_guard, deletion_hook);
  AddClusterHandlers(router, removal_guard);
  AddDefinitionHandlers(router, removal_guard);
  AddNamespaceHandlers(router, removal_guard);
  AddKeyHandlers(router);
  AddDraftHandlers(router);
  AddPublishHandler(router, publisher);
  AddRollbackHandler(router, publisher);
  AddCopyHandler(router);
  AddHistoryHandlers(router);
  AddDiffHandler(router);
  AddResolveHandler(router);
  AddBranchHandlers(router, publisher);
  AddClientHandlers(router);
  AddServiceHandlers(router);
  AddInstanceHandlers(router);
  AddNacosBindingHandlers(router);
  AddNacosUserHandlers(router);
  static const OpennessFinder kFindOpenness = FindOpenness;
  AddNacosConfigHandlers(router, publisher, kFindOpenness);
  AddEndpointHandlers(router);
  AddGateHandlers(router);
  AddMetricsHandlers(router);
  AddPipelineHandlers(router, stages);
  AddStrategyHandlers(router, stages);
  AddRolloutHandlers(router, stages, publisher);
  AddFreezeHandlers(router);
  AddSchemaHandlers(router);
  AddSecretHandlers(router);
  AddSearchHandler(router);
  AddKeyHistoryHandler(router);
  AddAuditHandlers(router);
  AddWebhookHandlers(router);
  AddRetentionHandlers(router);
  router.Add(ListConfigReplicas);
  restores::AddHandlers(router);
  imports::AddHandler(router, publisher);
}

absl::Status RunService() {
  std::optional<StageRegistry> registry;
  const Publisher publisher({GuardServedSize, GuardSchema, GuardApolloReaders,
                             WaivedForOpenApi(GuardAgainstDrasticChange)},
                            FindLockedOut, restores::KeepIfLost, HooksFor(registry));
  ASSIGN_OR_RETURN(StageRegistry kinds, StageRegistry::Of(AllStageKinds(publisher)));
  const StageRegistry& stages = registry.emplace(std::move(kinds));
  ASSIGN_OR_RETURN(const ServiceCredentials credentials, ReadCredentials());
  RETURN_IF_ERROR(UseMasterKeys());
  ASSIGN_OR_RETURN(const CommonSettings settings, CommonSettings::Read());
  if (absl::GetFlag(FLAGS_mutual_tls) && (!settings.certificates || !settings.authorities)) {
    return absl::InvalidArgumentError("--mutual_tls: it needs --tls_cert_file and --tls_ca_file");
  }
  ASSIGN_OR_RETURN(const OwnerOptions owner_options, ReadOwnerOptions(settings));
  const kube::Clusters clusters(ClusterSettings());
  RETURN_IF_ERROR(Prefixed("--kubeconfig", clusters.List().status()));
  const int connections = absl::GetFlag(FLAGS_database_connections);
  if (connections < 1) return absl::InvalidArgumentError("--database_connections: at least 1");
  ASSIGN_OR_RETURN(const std::string database_url,
                   db::WithPasswordFrom(absl::GetFlag(FLAGS_database_password_file),
                                        absl::GetFlag(FLAGS_database_url)));
  db::Database database(database_url, "serin-admin");
  Pools pools(database, connections);
  // For setting up, and then for saying whether the service is ready.
  db::Pool pool(database, {.urgent = true});

  const http::ServerOptions http{.address = absl::GetFlag(FLAGS_http_address)};
  const absl::Status set_up = StayLiveDuring(settings, http, [&pool] { return AwaitSetUp(pool); });
  if (!set_up.ok()) return absl::IsCancelled(set_up) ? absl::OkStatus() : set_up;

  const RemovalGuard removal_guard = GuardRemoval;
  const DeletionHook deletion_hook = BeforeDeletion;
  Owners owners(pools.registry, owner_options, credentials.config);
  const workloads::ClusterReader cluster_reader(clusters, SystemClock());
  PasswordAuthenticator authenticator(database);
  Router router(pools, credentials);
  router.Add(&Owners::Report, owners);
  router.Add(&PasswordAuthenticator::SignIn, authenticator);
  AddUserHandlers(router, authenticator);
  AddHandlers(router, publisher, removal_guard, deletion_hook, stages);
  workloads::AddBindingHandlers(router, clusters);
  workloads::AddWorkloadHandlers(router, publisher, cluster_reader);
  const ActionExecutor executor(router, publisher);
  AddCreateRequestHandler(router, executor);
  AddReviewHandlers(router, executor);
  rpc::Server server;
  RETURN_IF_ERROR(router.AttachTo(server));
  // The address is for whoever reads the leases; the rest tells this process from the last one.
  Engine engine(database, stages, absl::GetFlag(FLAGS_grpc_address) + "/" + owner_options.self.id);
  const Workers workers(
      database,
      {engine.queue(),
       workloads::WorkloadReconciliation(pools.workloads, publisher, cluster_reader),
       RequestSchedule(pools.requests, executor), WebhookDeliveries(pools.webhooks),
       Periodically("overdue config replicas", pools.timers, absl::Milliseconds(200),
                    restores::EpochTimer(SystemClock())),
       Periodically("departed clients", pools.timers, absl::Seconds(5), TrimDepartedClients),
       Periodically("old samples", pools.timers, absl::Seconds(30), TrimSamples)});
  const auto reach_database = [&pool] {
    return pool.Transact(db::Access::kSnapshot, absl::Now() + absl::Seconds(5),
                         [](db::Transaction& tx) -> absl::Status {
                           RETURN_IF_ERROR(db::ReadSchemaVersion(tx).status());
                           return MeterLiveRollouts(tx);
                         });
  };
  return Serve(server, settings,
               {.grpc_address = absl::GetFlag(FLAGS_grpc_address),
                .require_client_certificate = absl::GetFlag(FLAGS_mutual_tls),
                .http = http,
                .check_ready = reach_database});
}

}  // namespace
}  // namespace serin::admin

int main(int argc, char** argv) {
  return serin::ServiceMain(argc, argv,
                            "Serin's admin service: enforces every rule and makes every write.",
                            serin::admin::RunService);
}
