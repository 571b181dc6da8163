// What a write leaves in the database, besides its effect.

#include <algorithm>
#include <set>
#include <string>

#include "absl/strings/str_cat.h"

#include "serin/v1/endpoints.pb.h"
#include "serin/v1/freezes.pb.h"
#include "serin/v1/groups.pb.h"
#include "serin/v1/imports.pb.h"
#include "serin/v1/keys.pb.h"
#include "serin/v1/nacos.pb.h"
#include "serin/v1/registry.pb.h"
#include "serin/v1/requests.pb.h"
#include "serin/v1/restores.pb.h"
#include "serin/v1/retention.pb.h"
#include "serin/v1/rollouts.pb.h"
#include "serin/v1/schemas.pb.h"
#include "serin/v1/secrets.pb.h"
#include "serin/v1/webhooks.pb.h"
#include "tests/e2e/core/stored_state.h"
#include "tests/support/http_receiver.h"
#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

class AuditTest : public StackTest {
 protected:
  // Makes a call three times: refused, as a preview, and for real. The first leaves only its audit
  // row, the second nothing, and the last one row about this test's app, or its user or
  // environment.
  template <typename Message>
  void ExpectAudited(const std::string& text, bool names_the_app = true) {
    const std::string method = Must(rpc::MethodTaking(*Message::descriptor()))->full_name();
    SCOPED_TRACE(method);
    audited_.insert(method);
    Sql sql = Database();
    const std::string last = sql.Value("SELECT max(id) FROM audit_events");
    auto before = TableVersions(Database());
    EXPECT_THAT(As(outsider_).Try<Message>(text), FailsWith(reasons::kPermissionDenied));
    before["audit_events"] = TableVersions(Database()).at("audit_events");
    EXPECT_THAT(Try<Message>(text + " validate_only: true request_id: '$app'"), IsOk());
    EXPECT_EQ(TableVersions(Database()), before);

    ASSERT_THAT(Try<Message>(text + " request_id: '$app'"), IsOk());
    // Applying a change request makes a call of its own.
    EXPECT_THAT(
        sql.Run("SELECT kind = 'refusal', actor, method, resource FROM audit_events"
                " WHERE change_request = '' AND id > " +
                last + " ORDER BY id"),
        ElementsAre(ElementsAre("t", Not("admin"), method, ::testing::_),
                    ElementsAre("f", "admin", method, HasSubstr(names_the_app ? app() : ""))));
  }

  // Returns the `name` field of the one that was opened last.
  std::string LatestRequest() const {
    return "name: 'apps/$app/requests/" + Database().Value("SELECT max(id) FROM change_requests") +
           "'";
  }

  void ExpectGuardRailsAudited() {
    ExpectAudited<v1::CreateGroupRequest>("group_id: '$app'");
    ExpectAudited<v1::ChangeGroupMembersRequest>("name: 'groups/$app' add: 'users/admin'");
    ExpectAudited<v1::DeleteGroupRequest>("name: 'groups/$app'");
    ExpectAudited<v1::SetSchemaRequest>("name: 'apps/$app/namespaces/application' text: '{}'");
    ExpectAudited<v1::DeleteSchemaRequest>("name: 'apps/$app/namespaces/application'");
    ExpectAudited<v1::CopyKeysRequest>("name: '" + Name("prod") + "' source: '$ns' keys: 'k'");

    CreatePublicNamespace(app());
    const std::string shared = "name: '" + Name("dev/default/$app") + "' ";
    ExpectAudited<v1::MarkSecretsRequest>(shared + "keys: 'k'");
    ExpectAudited<v1::ShareSecretsRequest>(shared + "reader: 'apps/$app'");
    ExpectAudited<v1::UnshareSecretsRequest>(shared + "reader: 'apps/$app'");
    ExpectAudited<v1::RequireWholeReleasesRequest>(shared);
    ExpectAudited<v1::UnmarkSecretsRequest>(shared + "keys: 'k'");
    ExpectAudited<v1::RevealSecretsRequest>("name: '$ns' keys: 'k'");
    ExpectAudited<v1::RotateSecretKeyRequest>("", /*names_the_app=*/false);

    Must(Try<v1::CreateEnvironmentRequest>(
        "environment_id: '$app' environment { required_approvals: 1 }"));
    const std::string open =
        "parent: 'apps/$app' reason: 'r' action { publish { name: '" + Name("$app") + "' } }";
    ExpectAudited<v1::CreateFreezeRequest>(
        absl::StrCat("parent: 'envs/$app' freeze { reason: 'r' end_time { seconds: ",
                     absl::ToUnixSeconds(absl::Now()) + 3600, " } }"));
    ExpectAudited<v1::CreateChangeRequestRequest>(open);
    ExpectAudited<v1::CloseChangeRequestRequest>(LatestRequest());
    Must(As(NewUser(v1::ROLE_RELEASER)).Try<v1::CreateChangeRequestRequest>(open));
    ExpectAudited<v1::ApproveChangeRequestRequest>(LatestRequest());
    ExpectAudited<v1::DeleteFreezeRequest>("name: 'envs/$app/freezes/" +
                                           Database().Value("SELECT max(id) FROM freezes") + "'");
    ExpectAudited<v1::ApplyChangeRequestRequest>(LatestRequest());
    Must(Try<v1::UpdateEnvironmentRequest>(
        "environment { name: 'envs/$app' } update_mask { paths: 'required_approvals' }"));
    Must(Try<v1::DeleteEnvironmentRequest>("name: 'envs/$app' force: true"));
  }

  void ExpectNacosAudited() {
    const std::string dev = "parent: 'envs/dev' ";
    const std::string config = dev + "config { group: '$app' data_id: 'a.txt' }";
    ExpectAudited<v1::PublishNacosConfigRequest>(config + " content: 'a'");
    ExpectAudited<v1::RemoveNacosConfigRequest>(config);

    const std::string group = "source { group: '$app-alias' }";
    ExpectAudited<v1::SetNacosBindingRequest>(
        dev + "force: true binding { app: '$app' " + group + " }", /*names_the_app=*/false);
    ExpectAudited<v1::DeleteNacosBindingRequest>(dev + "force: true " + group,
                                                 /*names_the_app=*/false);

    ExpectAudited<v1::CreateNacosUserRequest>(dev + "user { user: '$app' }",
                                              /*names_the_app=*/false);
    ExpectAudited<v1::UpdateNacosUserRequest>(
        dev + "user { user: '$app' permissions { resource: ':$app:*' read: true } }",
        /*names_the_app=*/false);
    ExpectAudited<v1::DeleteNacosUserRequest>(dev + "user: '$app'", /*names_the_app=*/false);
  }

  // Until then it changes tables by itself.
  void AwaitRest(const std::string& rollout) const {
    WaitUntil(rollout + " awaits a judgment or has ended", [&] {
      const v1::Rollout shown = Must(Call<v1::Rollout, v1::GetRolloutRequest>(rollout));
      return shown.has_end_time() ||
             std::ranges::any_of(shown.stages(), &v1::Rollout::Stage::awaits_judgment);
    });
  }

  const std::string outsider_ = NewApp().NewUser(v1::ROLE_VIEWER);
  std::set<std::string> audited_;
};

TEST_F(AuditTest, EveryMutationAndRefusalLeavesOneRowAndAPreviewLeavesNothing) {
  const std::string grant = "grant { grantee: 'users/$app' role: ROLE_VIEWER scope: 'apps/$app' }";
  ExpectAudited<v1::CreateUserRequest>("user_id: '$app'");
  ExpectAudited<v1::UpdateUserRequest>("user { name: 'users/$app' email: 'a@example.com' }");
  ExpectAudited<v1::SetPasswordRequest>("name: 'users/$app' password: 'long enough'");
  ExpectAudited<v1::GrantRoleRequest>(grant);
  ExpectAudited<v1::RevokeRoleRequest>(grant);
  ExpectAudited<v1::CreateTokenRequest>("parent: 'users/$app' token_id: 'ci'");
  ExpectAudited<v1::RevokeTokenRequest>("name: 'users/$app/tokens/ci'");
  ExpectAudited<v1::DeleteUserRequest>("name: 'users/$app'");

  ExpectAudited<v1::CreateEnvironmentRequest>("environment_id: '$app'");
  ExpectAudited<v1::UpdateEnvironmentRequest>("environment { name: 'envs/$app' description: 'd' }");
  ExpectAudited<v1::DeleteEnvironmentRequest>("name: 'envs/$app'");
  ExpectAudited<v1::CreateAppRequest>("app_id: '$app-2'");
  ExpectAudited<v1::UpdateAppRequest>("app { name: 'apps/$app-2' description: 'd' }");
  ExpectAudited<v1::CreateClusterRequest>("parent: 'apps/$app/envs/dev' cluster_id: 'eu'");
  ExpectAudited<v1::DeleteClusterRequest>("name: 'apps/$app/envs/dev/clusters/eu'");
  ExpectAudited<v1::CreateNamespaceDefinitionRequest>(
      "parent: 'apps/$app-2' namespace_id: '$app' definition { is_public: true }");
  ExpectAudited<v1::CreateOverrideRequest>("name: '" + Name("dev/default/$app") + "'");
  ExpectAudited<v1::DeleteOverrideRequest>("name: '" + Name("dev/default/$app") + "'");
  ExpectAudited<v1::DeleteNamespaceDefinitionRequest>("name: 'apps/$app-2/namespaces/$app'");
  ExpectAudited<v1::DeleteAppRequest>("name: 'apps/$app-2'");

  ExpectAudited<v1::CreateAccessKeyRequest>("parent: 'apps/$app/envs/dev'");
  const std::string key = Must(Call<v1::ListAccessKeysResponse, v1::ListAccessKeysRequest>(
                                   "parent: 'apps/$app/envs/dev'"))
                              .access_keys()
                              .at(0)
                              .name();
  ExpectAudited<v1::UpdateAccessKeyRequest>("access_key { name: '" + key + "' }");
  ExpectAudited<v1::DeleteAccessKeyRequest>("name: '" + key + "'");
  const auto leaked = Must(Call<v1::CreateAccessKeyResponse, v1::CreateAccessKeyRequest>(
      "parent: 'apps/$app/envs/dev'"));
  ExpectAudited<v1::RevokeAccessKeyRequest>("reason: 'why' name: '" + leaked.access_key().name() +
                                            "'");
  ExpectAudited<v1::SetAppAccessRequest>("name: 'apps/$app/envs/dev' open: true");

  Release({{"k", "1"}});
  ExpectAudited<v1::EditDraftRequest>("name: '$ns' edits { unset: 'k' }");
  ExpectAudited<v1::DiscardDraftRequest>("name: '$ns'");
  ExpectAudited<v1::ImportDraftRequest>("name: '$ns' text: 'k=2'");
  ExpectAudited<v1::PublishRequest>("name: '$ns'");
  ExpectAudited<v1::RollbackRequest>("name: '$ns'");
  CreateNamespace("db.yml");
  Release({{"k", "1"}}, "dev/default/db.yml");
  CreateBranch("dev/default/db.yml@old");
  const std::string old_branch = "name: '" + Name("dev/default/db.yml@old") + "'";
  Must(Try<v1::ImportDraftRequest>(old_branch + " text: 'k: 2' whole_file: true"));
  ExpectAudited<v1::SplitDraftRequest>(old_branch);
  ExpectAudited<v1::CreateBranchRequest>("parent: '$ns'");
  ExpectAudited<v1::SetBranchRulesRequest>("name: '$ns/branches/gray' rules { percent: 1 }");
  ExpectAudited<v1::AbandonBranchRequest>("name: '$ns/branches/gray'");
  StartGray({{"k", "3"}}, "percent: 1");
  ExpectAudited<v1::MergeBranchRequest>("name: '$ns/branches/gray' keep_branch: true");
  ExpectAudited<v1::PromoteBranchRequest>("name: '$ns/branches/gray'");
  ExpectAudited<v1::ImportDataRequest>("", /*names_the_app=*/false);
  ExpectAudited<v1::ResolveRestoreRequest>("app: 'apps/$app' resolution: RESOLUTION_KEEP");
  ExpectAudited<v1::DeleteOldRecordsRequest>("kind: KIND_RELEASES", /*names_the_app=*/false);
  ExpectAudited<v1::DeleteUnusedValuesRequest>("", /*names_the_app=*/false);

  ExpectGuardRailsAudited();

  const HttpReceiver receiver;
  ExpectAudited<v1::CreateEndpointRequest>("endpoint_id: '$app' endpoint { url: '" +
                                           receiver.url() + "' scope: 'apps/$app' }");
  ExpectAudited<v1::UpdateEndpointRequest>("endpoint { name: 'endpoints/$app' description: 'd' }");
  ExpectAudited<v1::CreateGateRequest>(
      "parent: 'apps/$app' gate_id: 'g' gate { kind: KIND_WEBHOOK endpoint: '$app' } force: true");
  ExpectAudited<v1::UpdateGateRequest>(
      "gate { name: 'apps/$app/gates/g' description: 'd' } force: true");
  ExpectAudited<v1::DeleteGateRequest>("name: 'apps/$app/gates/g'");
  ExpectAudited<v1::SetAppSeriesRequest>(
      "name: 'apps/$app' series { requests: 'a_total' errors: 'b_total' }");
  ExpectAudited<v1::CreateStrategyRequest>("strategy_id: '$app'");
  ExpectAudited<v1::UpdateStrategyRequest>("strategy { name: 'strategies/$app' description: 'd' }");
  ExpectAudited<v1::DeleteStrategyRequest>("name: 'strategies/$app'");
  ExpectAudited<v1::CreateWebhookRequest>("webhook_id: '$app' webhook { endpoint: '$app' }");
  ExpectAudited<v1::PingWebhookRequest>("name: 'webhooks/$app'");
  WaitUntil("the ping has arrived", [&] {
    return !Database().Run("SELECT FROM webhook_deliveries WHERE delivered").empty();
  });
  ExpectAudited<v1::DeleteWebhookRequest>("name: 'webhooks/$app'");
  ExpectAudited<v1::DeleteEndpointRequest>("name: 'endpoints/$app'");

  const std::string service = "envs/dev/tenants/public/groups/DEFAULT_GROUP/services/$app";
  const std::string instance = "name: '" + service + "/instances/10.0.0.1:80:DEFAULT'";
  ExpectAudited<v1::CreateServiceRequest>("name: '" + service + "'");
  ExpectAudited<v1::UpdateServiceRequest>("service { name: '" + service +
                                          "' protect_threshold: 0.5 }");
  ExpectAudited<v1::CreateInstanceRequest>(instance);
  ExpectAudited<v1::UpdateInstanceRequest>(instance + " edit { set { weight: 2 } }");
  ExpectAudited<v1::BatchUpdateInstancesRequest>("parent: '" + service +
                                                 "' all: true edit { set { weight: 3 } }");
  ExpectAudited<v1::DeleteInstanceRequest>(instance);
  ExpectAudited<v1::DeleteServiceRequest>("name: '" + service + "'");

  const std::string rollout = "name: 'apps/$app/envs/dev/rollouts/1'";
  ExpectAudited<v1::SavePipelineRequest>(
      "name: 'apps/$app/pipelines/p' source { text: 'stages: [type: approval, type: approval]' }");
  ExpectAudited<v1::StartRolloutRequest>("target: 'apps/$app/envs/dev' pipeline: 'p'");
  AwaitRest(rollout);
  ExpectAudited<v1::DeletePipelineRequest>("name: 'apps/$app/pipelines/p'");
  ExpectAudited<v1::PauseRolloutRequest>(rollout);
  ExpectAudited<v1::ResumeRolloutRequest>(rollout);
  ExpectAudited<v1::JudgeRolloutRequest>(rollout + " decision: DECISION_APPROVE");
  AwaitRest(rollout);
  ExpectAudited<v1::AbortRolloutRequest>(rollout);
  ExpectAudited<v1::RetryRolloutRequest>(rollout);
  Must(Try<v1::AbortRolloutRequest>("name: 'apps/$app/envs/dev/rollouts/2'"));

  ExpectNacosAudited();

  for (const rpc::Method* method : rpc::MethodsIn(rpc::kManagementPackage)) {
    if (method->input_type()->FindFieldByName("validate_only") == nullptr) continue;
    // These take a cluster, so ClusterAccessTest has them.
    const std::string& owner = method->service()->name();
    if (owner == "WorkloadService" || owner == "KubernetesService") continue;
    EXPECT_TRUE(audited_.contains(method->full_name())) << "add a call of " << method->name();
  }
}

TEST_F(AuditTest, AWriteThatIsRefusedHalfwayLeavesNothing) {
  const Operator reader = NewApp();
  CreatePublicNamespace(app());
  reader.CreateOverride("dev/default/" + app());
  const auto before = TableVersions(Database());

  EXPECT_THAT(Try<v1::DeleteAppRequest>("name: 'apps/$app' request_id: '$app'"),
              FailsWith(reasons::kInUse));
  EXPECT_THAT(Try<v1::ImportDraftRequest>("name: '$ns.json' allow_missing: true text: '{'"),
              FailsWith(reasons::kSyntaxError));

  EXPECT_EQ(TableVersions(Database()), before);
}

TEST_F(AuditTest, ARowNamesTheTokenRefersToTheValuesAndOutlivesItsApp) {
  Release({{"k", "before"}});
  const Operator editor = As(NewUser(v1::ROLE_EDITOR));
  const std::string user = Must(editor.Call<v1::Caller>(v1::GetCallerRequest())).user();
  editor.Set({{"k", "after"}});
  Must(Try<v1::DeleteAppRequest>("name: 'apps/$app' force: true"));

  const Sql::Rows rows = Database().Run(absl::StrCat(R"sql(
    SELECT token, resource, encode(old.value, 'escape'), encode(new.value, 'escape')
    FROM audit_events
    JOIN config_values old ON old.id = ANY(old_value_ids)
    JOIN config_values new ON new.id = ANY(new_value_ids)
    WHERE 'users/' || actor = ')sql",
                                                     user, "'"));

  EXPECT_THAT(rows, ElementsAre(ElementsAre("test", Name(), "before", "after")));
}

TEST_F(AuditTest, AValueIsKeptInOneTableAndInNoLog) {
  const std::string secret = UniqueId("secret");
  const std::string repeatable = " request_id: '$app'";
  Must(Try<v1::ImportDraftRequest>("name: '$ns' text: 'a=" + secret + "1\\na=" + secret + "2'" +
                                   repeatable));
  Publish();
  Must(Try<v1::EditDraftRequest>("name: '$ns' edits { set { key: 'a' value: '" + secret + "3' } }" +
                                 repeatable));
  Must(Try<v1::PublishRequest>("name: '$ns'" + repeatable));
  Must(Try<v1::RollbackRequest>("name: '$ns'" + repeatable));
  StartGray({{"a", secret + "3"}}, "percent: 100");
  Must(Try<v1::PromoteBranchRequest>("name: '$ns/branches/gray'" + repeatable));
  ASSERT_EQ(Served(), (Values{{"a", secret + "3"}}));

  EXPECT_THAT(TablesHolding(Database(), secret), ElementsAre("config_values"));
  for (const stack::Server& server : stack().servers()) {
    EXPECT_THAT(Must(files::ReadFile(server.log())), Not(HasSubstr(secret))) << server.name();
  }
}

}  // namespace
}  // namespace serin::test
