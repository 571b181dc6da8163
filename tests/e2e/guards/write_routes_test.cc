// Tries every write route against each guard. Those of workloads take a cluster, so they are in
// tests/e2e/workloads/guard_rails_test.cc.

#include <functional>
#include <set>

#include "serin/v1/imports.pb.h"
#include "serin/v1/nacos.pb.h"
#include "serin/v1/registry.pb.h"
#include "tests/e2e/guards/guard_test.h"

namespace serin::test {
namespace {

// Think twice before adding one: each of these must be unable to give clients other values.
bool CannotAdvance(const rpc::Method& method) {
  const std::set<std::string> services{"AccessService",   "GroupService",      "EnvironmentService",
                                       "FreezeService",   "SchemaService",     "WebhookService",
                                       "EndpointService", "GateService",       "PipelineService",
                                       "DraftService",    "KubernetesService", "WorkloadService",
                                       "StrategyService", "MetricsService"};
  const std::set<std::string> methods{
      // These make something that has no release yet.
      "CreateApp", "UpdateApp", "CreateCluster", "CreateNamespaceDefinition", "CreateOverride",
      "CreateBranch",
      // These go back, or steer a rollout that was cleared when it started.
      "AbandonBranch", "CloseChangeRequest", "AbortRollout", "PauseRollout", "ResumeRollout",
      "JudgeRollout",
      // These change nothing that is served.
      "RevealSecrets", "RotateSecretKey", "DeleteOldRecords", "DeleteUnusedValues",
      // Only an upgrade leaves anything for this to change.
      "RequireWholeReleases",
      // These are exempt.
      "RevokeAccessKey", "DeleteNacosUser", "ResolveRestore"};
  return services.contains(method.service()->name()) || methods.contains(method.name());
}

class WriteRoutesTest : public GuardTest {
 protected:
  // Release 1 of the namespace and of @gray have a pool of 0, and so have their drafts.
  void SetUp() override {
    GuardTest::SetUp();
    for (const char* pool : {"0", "2", "3"}) Release({{"pool", pool}});
    CreateBranch();
    Release({{"pool", "0"}}, "@gray");
    rollout_ = StartPipeline("stages: [type: approval]");
    Must(Try<v1::AbortRolloutRequest>("name: '" + rollout_ + "'"));
    AwaitEnd(rollout_);
    SetRules({"labels: 'canary'"});
    Release({{"pool", "5"}}, "@gray");
    Set({{"pool", "0"}});
    CreateNamespace("db");
    Set({{"host", "db-1"}}, "dev/default/db");
    Must(Try<v1::SavePipelineRequest>("name: 'apps/$app/pipelines/p' " + Source(kPipeline)));
  }

  template <typename Message>
  void NoteTried() {
    tried_.insert(Must(rpc::MethodTaking(*Message::descriptor()))->name());
  }

  // As the administrator, who has every permission.
  template <typename Message>
  void ExpectStopped(const std::string& text) {
    NoteTried<Message>();
    const auto request = Request<Message>(text);
    SCOPED_TRACE(request.GetTypeName() + " " + text);
    const int64_t revision = LatestRevision();
    EXPECT_THAT(Try(request), FailsWith(reason_));

    // The same call as a change request.
    NoteTried<v1::CreateChangeRequestRequest>();
    for (int i = 0; i < v1::Action::descriptor()->field_count(); ++i) {
      const auto* field = v1::Action::descriptor()->field(i);
      if (field->message_type() != Message::descriptor()) continue;
      expect_of_request_(TryOpen(*this, field->name() + " { " + text + " }", terms_));
      ++requests_;
    }
    EXPECT_EQ(LatestRevision(), revision);
    EXPECT_EQ(requests_, ++calls_) << "a change request cannot carry it";
  }

  void TryMergingAndImporting() {
    const Values edits = DraftValues();
    Must(Try<v1::DiscardDraftRequest>("name: '$ns'"));
    ExpectStopped<v1::MergeBranchRequest>("name: '$ns/branches/gray' force: true");
    Set(edits);
    // No change request can carry one.
    NoteTried<v1::ImportDataRequest>();
    const std::string draft =
        "overwrite: true force: true namespaces { draft { name: '$ns' items { key: 'pool' value: "
        "'0' } } ";
    for (const char* rest :
         {"} publish: true",
          "served { releases { id: 1 entries { key: 'pool' value: '0' } } } }"}) {
      EXPECT_THAT(Try<v1::ImportDataRequest>(draft + rest), FailsWith(reason_));
    }
  }

  void TryReleasesAndRollouts() {
    const std::string gray = "'$ns/branches/gray'";
    ExpectStopped<v1::PublishRequest>("name: '$ns'");
    ExpectStopped<v1::PublishRequest>("name: '$ns' force: true");
    ExpectStopped<v1::PublishRequest>("name: '" + Name("dev/default/db") +
                                      "' others { name: '$ns' }");
    ExpectStopped<v1::PublishRequest>("name: " + gray);
    ExpectStopped<v1::RollbackRequest>("name: '$ns' to_release: 1 force: true");
    ExpectStopped<v1::SetBranchRulesRequest>("name: " + gray + " rules { percent: 1 }");
    ExpectStopped<v1::PromoteBranchRequest>("name: " + gray + " force: true");
    TryMergingAndImporting();
    TryNacosPublish();
    ExpectStopped<v1::StartRolloutRequest>("target: " + gray +
                                           " steps { percents: 100 liveness_only: true }");
    ExpectStopped<v1::StartRolloutRequest>("target: " + gray + " pipeline: 'p'");
    ExpectStopped<v1::StartRolloutRequest>("target: " + gray + " " + Source(kPipeline));
    ExpectStopped<v1::RetryRolloutRequest>("name: '" + rollout_ + "'");
  }

  void PrepareRemovals() {
    CreateCluster("eu");
    Release({{"pool", "9"}}, "dev/eu");
    Publish("dev/default/db");
    const Operator owner = NewApp();
    owner.CreatePublicNamespace(owner.app());
    override_ = Name("dev/default/" + owner.app());
    CreateOverride(override_);
    Release({{"k", "v"}}, override_);
    Connect("id: 'keyless'");
    AwaitListed("keyless", app() + "/dev");
    Set({{"pool", "6"}}, "@gray");
  }

  void PrepareAccessAndRegistry() {
    shared_ = Name("dev/default/" + app());
    CreatePublicNamespace(app());
    Must(Try<v1::MarkSecretsRequest>("name: '" + shared_ + "' keys: 'password'"));
    Release({{"password", "hunter2"}}, shared_);
    reader_ = "apps/" + NewApp().app();
    Must(Try<v1::ShareSecretsRequest>("name: '" + shared_ + "' reader: '" + reader_ + "'"));
    key_ = Must(Call<v1::CreateAccessKeyResponse, v1::CreateAccessKeyRequest>(
                    "parent: 'apps/$app/envs/dev' access_key { mode: MODE_OBSERVE }"))
               .access_key()
               .name();
    Out("serin instance add shop/dev 10.0.0.7:80; serin service create shop-idle/dev --app shop");
    Out("serin nacos user create dev shop; serin nacos binding set dev --tenant shop --cluster "
        "shop");
  }

  void TryAccess() {
    const std::string secrets = "name: '" + shared_ + "' ";
    ExpectStopped<v1::UnmarkSecretsRequest>(secrets + "keys: 'password'");
    ExpectStopped<v1::ShareSecretsRequest>(secrets + "reader: 'apps/" + NewApp().app() + "'");
    ExpectStopped<v1::UnshareSecretsRequest>(secrets + "reader: '" + reader_ + "'");
    ExpectStopped<v1::UpdateAccessKeyRequest>("access_key { name: '" + key_ +
                                              "' mode: MODE_ENFORCE }");
    ExpectStopped<v1::DeleteAccessKeyRequest>("name: '" + key_ + "'");
    ExpectStopped<v1::SetAppAccessRequest>("name: 'apps/$app/envs/dev' force: true");
    // No change request can carry one, since its reply has the secret.
    NoteTried<v1::CreateAccessKeyRequest>();
    EXPECT_THAT(Try<v1::CreateAccessKeyRequest>("parent: 'apps/$app/envs/dev'"),
                FailsWith(reason_));
  }

  void TryRegistry() {
    const std::string service = "'envs/dev/tenants/public/groups/DEFAULT_GROUP/services/$app";
    const std::string instance = service + "/instances/10.0.0.7:80:DEFAULT' ";
    const std::string split = "split { key: 'version' value: '2' percent: 90 }";
    ExpectStopped<v1::CreateServiceRequest>("name: " + service + "-new' service { app: '$app' " +
                                            split + " }");
    ExpectStopped<v1::UpdateServiceRequest>("service { name: " + service + "' " + split + " }");
    ExpectStopped<v1::DeleteServiceRequest>("name: " + service + "-idle'");
    ExpectStopped<v1::CreateInstanceRequest>("name: " + service +
                                             "/instances/10.0.0.8:80:DEFAULT'");
    ExpectStopped<v1::UpdateInstanceRequest>("name: " + instance + "edit { set { weight: 100 } }");
    ExpectStopped<v1::BatchUpdateInstancesRequest>("parent: " + service +
                                                   "' all: true edit { set { weight: 100 } }");
    ExpectStopped<v1::DeleteInstanceRequest>("name: " + instance);
  }

  // No change request can carry one, since Nacos's clients cannot wait for it.
  void TryNacosPublish() {
    const std::string config =
        "parent: 'envs/dev' config { group: '$app' data_id: 'application.properties' } ";
    NoteTried<v1::PublishNacosConfigRequest>();
    EXPECT_THAT(Try<v1::PublishNacosConfigRequest>(config + "content: 'pool=0'"),
                FailsWith(reason_));
  }

  void TryNacosAccess() {
    const std::string user =
        "parent: 'envs/dev' user { permissions { resource: '*:*:*' read: true } user: '$app";
    ExpectStopped<v1::SetNacosBindingRequest>(
        "parent: 'envs/dev' binding { source { group: '$app' } app: 'other' }");
    ExpectStopped<v1::DeleteNacosBindingRequest>("parent: 'envs/dev' source { tenant: '$app' }");
    ExpectStopped<v1::UpdateNacosUserRequest>(user + "' }");
    // No change request can carry one, since its reply has the password.
    NoteTried<v1::CreateNacosUserRequest>();
    EXPECT_THAT(Try<v1::CreateNacosUserRequest>(user + "-new' }"), FailsWith(reason_));
  }

  void TryRemovals() {
    ExpectStopped<v1::DeleteAppRequest>("name: 'apps/$app' force: true");
    ExpectStopped<v1::DeleteClusterRequest>("name: 'apps/$app/envs/dev/clusters/eu' force: true");
    ExpectStopped<v1::DeleteNamespaceDefinitionRequest>(
        "name: 'apps/$app/namespaces/db' force: true");
    ExpectStopped<v1::DeleteOverrideRequest>("name: '" + override_ + "' force: true");
    NoteTried<v1::RemoveNacosConfigRequest>();
    EXPECT_THAT(Try<v1::RemoveNacosConfigRequest>(
                    "parent: 'envs/dev' config { group: '$app' data_id: 'db.properties' }"),
                FailsWith(reason_));
    ExpectStopped<v1::MarkSecretsRequest>("name: '$ns' keys: 'pool' force: true");
    // Even with no live client, since one may be starting.
    ExpectStopped<v1::MarkSecretsRequest>("name: '" + Name("dev/default/db") + "' keys: 'host'");
  }

  // The last approval of a request, and a try at applying it.
  void ExpectApprovalDoesNotHelp(const v1::ChangeRequest& request) {
    NoteTried<v1::ApproveChangeRequestRequest>();
    NoteTried<v1::ApplyChangeRequestRequest>();
    const int64_t revision = LatestRevision();
    EXPECT_FALSE(Approve(request).has_apply_time());
    EXPECT_THAT(ActOn<v1::ApplyChangeRequestRequest>(request, *this), Not(IsOk()));
    EXPECT_EQ(LatestRevision(), revision);
  }

  void ExpectEveryRouteWasTried() const {
    for (const rpc::Method* method : rpc::MethodsIn(rpc::kManagementPackage)) {
      if (method->input_type()->FindFieldByName("validate_only") == nullptr) continue;
      EXPECT_TRUE(CannotAdvance(*method) || tried_.contains(method->name()))
          << "try " << method->name();
    }
    EXPECT_EQ(Served().at("pool"), "3");
  }

  static constexpr const char* kPipeline = "stages: [{type: gray, percent: 100}, type: promote]";
  Reason reason_ = reasons::kApprovalRequired;
  std::string terms_;
  std::function<void(const absl::StatusOr<v1::ChangeRequest>&)> expect_of_request_ =
      [this](const auto& request) { EXPECT_THAT(request, FailsWith(reason_)); };
  std::set<std::string> tried_;

 private:
  std::string rollout_;
  std::string override_;
  std::string shared_;
  std::string reader_;
  std::string key_;
  int calls_ = 0;
  int requests_ = 0;
};

TEST_F(WriteRoutesTest, NoneGetsPastApprovals) {
  PrepareRemovals();
  PrepareAccessAndRegistry();
  RequireApprovals(2);
  expect_of_request_ = [](const absl::StatusOr<v1::ChangeRequest>& request) {
    EXPECT_EQ(Must(request).state(), v1::ChangeRequest::STATE_PENDING);
  };

  TryReleasesAndRollouts();
  TryRemovals();
  TryAccess();
  TryNacosAccess();
  TryRegistry();
  ExpectApprovalDoesNotHelp(Open());
  ExpectEveryRouteWasTried();
}

TEST_F(WriteRoutesTest, NoneGetsPastAFreeze) {
  PrepareRemovals();
  PrepareAccessAndRegistry();
  Freeze();
  reason_ = reasons::kFrozen;

  TryReleasesAndRollouts();
  TryRemovals();
  TryAccess();
  TryNacosAccess();
  TryRegistry();
  RequireApprovals(1);
  ExpectApprovalDoesNotHelp(Open());
  ExpectEveryRouteWasTried();
}

TEST_F(WriteRoutesTest, NoneGetsPastASchemaEvenInAnEmergency) {
  RequireApprovals(1);
  const v1::ChangeRequest from_before_the_schema = Open();
  Must(TrySchema("properties: {pool: {type: integer, minimum: 1}}"));
  ExpectApprovalDoesNotHelp(from_before_the_schema);
  RequireApprovals(0);
  // Going back is the one way to a branch that breaks its schema.
  Rollback("@gray");
  Set({{"other", "1"}}, "@gray");
  reason_ = reasons::kSchemaViolation;
  terms_ = "emergency: true";

  TryReleasesAndRollouts();
  // These bring no new values.
  tried_.insert({"DeleteApp",          "DeleteCluster",     "DeleteNamespaceDefinition",
                 "DeleteOverride",     "MarkSecrets",       "UnmarkSecrets",
                 "ShareSecrets",       "UnshareSecrets",    "CreateAccessKey",
                 "UpdateAccessKey",    "DeleteAccessKey",   "SetAppAccess",
                 "CreateService",      "UpdateService",     "DeleteService",
                 "CreateInstance",     "UpdateInstance",    "BatchUpdateInstances",
                 "DeleteInstance",     "RemoveNacosConfig", "SetNacosBinding",
                 "DeleteNacosBinding", "CreateNacosUser",   "UpdateNacosUser"});
  ExpectEveryRouteWasTried();
}

TEST_F(WriteRoutesTest, GoingBackWaitsForNoGuard) {
  Abandon();
  Release({{"pool", "0"}});
  Release({{"pool", "4"}});
  StartGray({{"pool", "5"}}, "percent: 50 ips: '10.0.0.0/8'", "@wide");
  CreateBranch("@rolling");
  Release({{"pool", "6"}}, "@rolling");
  const std::string rollout =
      StartPipeline("stages: [{type: gray, labels: [new]}, type: approval]", "@rolling");
  WaitUntil("the rollout has clients", [&] { return Resolved("labels: 'new'").at("pool") == "6"; });
  Must(TrySchema("properties: {pool: {minimum: 1}}"));
  RequireApprovals(1);
  Freeze();

  Must(Try<v1::AbortRolloutRequest>("name: '" + rollout + "'"));
  EXPECT_EQ(AwaitEnd(rollout).status(), v1::Rollout::STATUS_CANCELED);
  Rollback();
  SetRules({"percent: 10", "ips: '10.1.2.3'"}, "@wide");
  SetRules({}, "@wide");
  Abandon("@wide");

  EXPECT_EQ(Served("labels: 'new' ip: '10.1.2.3'").at("pool"), "0");
  // Anything older is a publish like any other, and so is undoing the undoing.
  EXPECT_THAT(Try<v1::RollbackRequest>("name: '$ns'"), FailsWith(reasons::kApprovalRequired));
  EXPECT_THAT(Try<v1::RollbackRequest>("name: '$ns' to_release: 5"),
              FailsWith(reasons::kApprovalRequired));
}

TEST_F(WriteRoutesTest, ValuesPublishedToABranchWithoutRulesCannotBeRolledBackIntoView) {
  RequireApprovals(1);
  CreateBranch("@quiet");
  Release({{"pool", "unreviewed"}}, "@quiet");
  Release({{"pool", "7"}}, "@quiet");
  Approve(Open("set_branch_rules { name: '$ns/branches/quiet' rules { percent: 100 } }"));
  ASSERT_EQ(Served("id: 'web-1'").at("pool"), "7");

  EXPECT_THAT(Try<v1::RollbackRequest>("name: '$ns/branches/quiet'"),
              FailsWith(reasons::kApprovalRequired, "only by losing its rules"));
}

}  // namespace
}  // namespace serin::test
