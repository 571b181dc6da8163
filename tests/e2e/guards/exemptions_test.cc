// Nothing changes what replicas serve unless it is cleared, or is on the list of exemptions.

#include <regex>
#include <string>
#include <vector>

#include "admin-service/core/mutation.h"
#include "common/db/pool.h"
#include "common/model/api/methods.h"
#include "serin/v1/catalog.pb.h"
#include "serin/v1/registry.pb.h"
#include "tests/e2e/guards/guard_test.h"

namespace serin::test {
namespace {

// Runs a new handler as the admin service runs each of its own. It deletes the app's release of
// `application` in dev from the change log, after whatever it is told to declare.
class NewMethodTest : public GuardTest {
 protected:
  absl::Status CallAfter(const std::function<void(admin::Write&)>& declare) const {
    const int64_t dev =
        std::stoll(Database().Value("SELECT id FROM environments WHERE name = 'dev'"));
    const auto handler = [&](admin::Write& write, const rpc::Message& /*request*/,
                             rpc::Message& /*reply*/) {
      declare(write);
      write.Announce(Subject("dev"), dev, {changelog::kReleases, app() + "/default/application"});
      return absl::OkStatus();
    };
    const auto request = Request<v1::UpdateAppRequest>("app { name: 'apps/$app' }");
    const admin::Mutation method = Must(admin::Mutation::Of(
        *Must(rpc::MethodTaking(*v1::UpdateAppRequest::descriptor())), handler, "key"));
    db::Database database(stack().database_url(), "test");
    db::Pool pool(database, {});
    return method.Run({{}, absl::Now() + kPatience, pool}, request, method).status();
  }

  ResourceName Subject(const std::string& place) const {
    return Must(ResourceName::Parse(Name(place)));
  }

  std::function<void(admin::Write&)> EffectOn(const std::string& place) const {
    return [name = Subject(place)](admin::Write& write) {
      write.Affects({admin::Effect::Kind::kRemoval, name, "delete it"});
    };
  }
};

TEST_F(NewMethodTest, OneThatChangesServedStateWithoutDeclaringItIsRefused) {
  Release({{"pool", "8"}});
  const int64_t revision = LatestRevision();

  EXPECT_THAT(CallAfter([](admin::Write& /*write*/) {}).ToString(),
              HasSubstr("without declaring it"));
  EXPECT_THAT(CallAfter(EffectOn("prod")).ToString(), HasSubstr("without declaring it"));
  Freeze();
  EXPECT_THAT(CallAfter(EffectOn("dev")), FailsWith(reasons::kFrozen));
  EXPECT_EQ(LatestRevision(), revision);
  EXPECT_EQ(Served(), (Values{{"pool", "8"}}));

  LiftFreezes();
  EXPECT_THAT(CallAfter(EffectOn("dev")), IsOk());
  EXPECT_THAT(ServedBy(replica(), LatestRevision()), FailsWith(reasons::kNotPublished));
}

TEST(ExemptionListTest, TheManualPrintsExactlyTheOnesThatExist) {
  const std::string page = Must(files::ReadFile(SourceFile("docs/reference/approvals.md")));
  const size_t start = page.find("## Exemptions");
  const std::string section = page.substr(start, page.find("\n## ", start) - start);
  const std::regex row(R"(\n\| `([a-z-]+)` \|)");
  const std::vector<std::string> printed(
      std::sregex_token_iterator(section.begin(), section.end(), row, 1),
      std::sregex_token_iterator());
  EXPECT_THAT(printed, ::testing::ElementsAreArray(admin::kExemptionNames));
}

class ExemptionTest : public GuardTest {
 protected:
  void Lock() const {
    RequireApprovals(1);
    Freeze();
  }

  std::string LatestExemptions(const std::string& resource) const {
    return Out("serin audit list " + resource +
               " --kind change --limit 1 --json | jq -j '.[0].exemptions[]'");
  }

  // Opens a request with `command`, and has it approved.
  void GetApproved(const std::string& command) const {
    const Outcome opened = Attempt(command + " --reason why --json");
    ASSERT_EQ(opened.exit_code, 3) << opened;
    const std::string number = LastIdOf(nlohmann::json::parse(opened.out).at("name"));
    EXPECT_THAT(
        Out("serin request approve shop " + number + " --token " + NewUser(v1::ROLE_RELEASER)),
        HasSubstr("is applied"));
  }

  static std::string LastIdOf(const std::string& name) { return name.substr(name.rfind('/') + 1); }

  std::string FirstKey() const {
    return LastIdOf(Json("serin key list shop/dev --json").at(0).at("name"));
  }

  client::v1::Subscribe Subscription() const {
    auto subscribe =
        Request<client::v1::Subscribe>("client { app: '$app' id: 'web-1' } namespaces {}");
    subscribe.set_revision(LatestRevision());
    return subscribe;
  }
};

TEST_F(ExemptionTest, DeletingAKeyWaitsButRevokingALeakedOneDoesNotAndIsAuditedSo) {
  Release({{"pool", "8"}});
  const std::string leaked = Out("serin key create shop/dev | tr -d '\\n'");
  const std::string key = "shop/dev " + FirstKey();
  const WatchClient thief(replica(), Subscription(), leaked);
  Lock();

  EXPECT_THAT(Refusal("serin key delete " + key), HasSubstr("can be revoked at once"));
  EXPECT_THAT(Refusal("serin key update " + key + " --mode disabled"), HasSubstr("change request"));
  EXPECT_THAT(Refusal("serin key update " + key + " --mode observe"), HasSubstr("change request"));
  EXPECT_THAT(Refusal("serin key revoke " + key), HasSubstr("needs a reason"));
  Out("serin key update " + key + " --description 'only words'");

  const std::string replacement = Out("serin key create shop/dev | tr -d '\\n'");
  EXPECT_EQ(LatestExemptions("shop"), "add-key");
  Out("serin key revoke " + key + " --reason 'It was in a log'");

  EXPECT_THAT(thief.WaitForEnd(), FailsWith(reasons::kAccessKeyNeeded));
  EXPECT_EQ(WatchClient(replica(), Subscription(), replacement).Value("pool"), "8");
  const std::vector<v1::AuditEvent> revoked = Audited("exemption: 'revoke-key'");
  ASSERT_THAT(revoked, SizeIs(1));
  EXPECT_EQ(revoked[0].message(), "It was in a log");
  EXPECT_THAT(Out("serin audit list shop --limit 1"), HasSubstr("change (revoke-key)"));
}

TEST_F(ExemptionTest, AKeyThatClosesAnOpenAppIsEnforcedByARequest) {
  Release({{"pool", "8"}});
  const WatchClient& keyless = Connect();
  RequireApprovals(1);

  EXPECT_THAT(Refusal("serin key create shop/dev"), HasSubstr("observe mode"));
  Out("serin key create shop/dev --mode observe");
  EXPECT_EQ(Served().at("pool"), "8");
  GetApproved("serin key update shop/dev " + FirstKey() + " --mode enforce");

  EXPECT_THAT(keyless.WaitForEnd(), FailsWith(reasons::kAccessKeyNeeded));
  EXPECT_EQ(LatestExemptions("shop/dev"), "");
}

TEST_F(ExemptionTest, ADisabledKeyComesBackOnlyByARequest) {
  Out("serin key create shop/dev --mode disabled; serin key create shop/dev");
  RequireApprovals(1);

  GetApproved("serin key update shop/dev " + FirstKey() + " --mode enforce");
}

TEST_F(ExemptionTest, AnAppIsNotOpenedByNameAheadOfItsEnvironmentsClosing) {
  RequireApprovals(1);

  EXPECT_THAT(Refusal("serin app open shop/dev"), HasSubstr("change request"));
}

TEST_F(ExemptionTest, DeletingAnAppThatHasOnlyKeysWaitsToo) {
  Out("serin key create shop/dev");
  Freeze();

  EXPECT_THAT(Refusal("serin app delete shop"), HasSubstr("frozen"));
}

TEST_F(ExemptionTest, AnEnvironmentInUseIsNotDeletedPastItsGuards) {
  const std::string env = UniqueId("env");
  const std::string remove = "serin env delete --force " + env;
  Out("serin env create " + env);
  Release({{"pool", "8"}}, env);

  Out("serin freeze create " + env + " --until 1h --reason sale");
  EXPECT_THAT(Refusal(remove), AllOf(HasSubstr("frozen"), Not(HasSubstr("--emergency"))));
  LiftFreezes();
  Out("serin env update " + env + " --required-approvals 1");
  EXPECT_THAT(Refusal(remove), HasSubstr("needs no approvals"));
  Out("serin env update " + env + " --required-approvals 0; " + remove);
}

TEST_F(ExemptionTest, ASplitWaitsButDrainingDoesNotAndIsAuditedSo) {
  const std::string instance = " shop/dev 10.0.0.7:8080";
  const std::string service = "envs/dev/tenants/public/groups/DEFAULT_GROUP/services/shop";
  Out("serin instance add" + instance + " --weight 4");
  Lock();

  for (const char* quick : {"drain", "undrain"}) {
    Out(absl::StrCat("serin instance ", quick, instance));
    EXPECT_EQ(LatestExemptions(service), "drain");
  }
  Out("serin instance update" + instance + " --weight 1; serin instance update" + instance +
      " --reset weight");
  for (const char* slow : {" --weight 5", " --metadata version=2"}) {
    EXPECT_THAT(Refusal("serin instance update" + instance + slow), HasSubstr("change request"));
  }
  EXPECT_THAT(Refusal("serin service update shop/dev --split version=2:90"),
              HasSubstr("change request"));

  LiftFreezes();
  GetApproved("serin service update shop/dev --split version=2:90");
  EXPECT_THAT(Out("serin service show shop/dev"), HasSubstr("90% to version=2"));
}

TEST_F(ExemptionTest, ARequestForAServiceShowsTheChangeAndGoesStaleIfTheServiceChanges) {
  Out("serin service create shop-api/dev --app shop");
  RequireApprovals(1);
  const std::string action =
      "update_service { service { name: 'envs/dev/tenants/public/groups/"
      "DEFAULT_GROUP/services/$app-api' split { key: 'version' value: '2' percent: 90 } } }";
  const v1::ChangeRequest request = Open(action);
  EXPECT_THAT(request.effects(0).detail(), HasSubstr("percent: 90"));
  EXPECT_THAT(
      NewApp().Try<v1::CreateChangeRequestRequest>("parent: 'apps/$app' reason: 'why' action { " +
                                                   request.action().ShortDebugString() + " }"),
      FailsWith(reasons::kInvalidField, "is not about"));

  Out("serin service update shop-api/dev --protect-threshold 0.5 --emergency --reason why");

  EXPECT_EQ(Approve(request).state(), v1::ChangeRequest::STATE_STALE);
}

TEST_F(ExemptionTest, AServiceOfNoAppIsGivenOneByARequest) {
  Out("serin service create shop-stray/dev");
  RequireApprovals(1);
  EXPECT_THAT(Refusal("serin service update shop-stray/dev --protect-threshold 0.5 --reason why"),
              HasSubstr("--app APP"));

  const Outcome opened =
      Attempt("serin service update shop-stray/dev --app shop --reason why --json");
  ASSERT_EQ(opened.exit_code, 3) << opened;
  const std::string approve =
      "serin request approve shop " + LastIdOf(nlohmann::json::parse(opened.out).at("name"));
  EXPECT_THAT(Refusal(approve + " --token " + NewUser(v1::ROLE_RELEASER)),
              HasSubstr("permission denied"));
  EXPECT_THAT(Out(approve + " --token " + NewUser(v1::ROLE_RELEASER, "apps/*/envs/dev")),
              HasSubstr("is applied"));
}

TEST_F(ExemptionTest, WhatNoClientCanSeeYetDoesNotWait) {
  Lock();

  Out(R"(serin namespace create shop shop-common --public
    echo hunter2 | serin secret set shop/dev/default/shop-common password
    serin branch create shop/dev; serin set shop/dev@gray pool=9; serin publish shop/dev@gray)");
  EXPECT_EQ(LatestExemptions("shop"), "unseen");
  EXPECT_THAT(Refusal("serin secret share shop/dev/default/shop-common " + NewApp().app()),
              HasSubstr("change request"));
  Out("serin branch abandon shop/dev@gray");
  EXPECT_EQ(LatestExemptions("shop"), "narrow");
  Out("serin namespace delete shop shop-common");
}

class UndoWindowTest : public GuardTest {
 protected:
  void AgeReleasesBy(const std::string& interval) const {
    Database().Run("UPDATE releases SET create_time = create_time - interval '" + interval +
                   "' WHERE namespace_id IN (SELECT n.id FROM namespaces n"
                   " JOIN clusters c ON c.id = cluster_id JOIN apps a ON a.id = c.app_id"
                   " WHERE a.name = '" +
                   app() + "')");
  }
};

TEST_F(UndoWindowTest, AfterADayAnUndoWaitsForEveryGuard) {
  Release({{"password", "old"}});
  Release({{"password", "much longer"}});
  const std::string undo = "name: '$ns'";
  Must(TrySchema("properties: {password: {minLength: 8}}"));
  Freeze();
  AgeReleasesBy("23 hours 50 minutes");
  EXPECT_THAT(
      Must(Call<v1::ReleaseOutcome, v1::RollbackRequest>(undo + " validate_only: true")).warnings(),
      IsEmpty());

  AgeReleasesBy("11 minutes");

  EXPECT_THAT(Try<v1::RollbackRequest>(undo), FailsWith(reasons::kSchemaViolation));
  Must(TrySchema("{}"));
  EXPECT_THAT(Try<v1::RollbackRequest>(undo),
              FailsWith(reasons::kFrozen, "older than the undo window"));
  LiftFreezes();
  RequireApprovals(1);
  EXPECT_THAT(Try<v1::RollbackRequest>(undo), FailsWith(reasons::kApprovalRequired));
  Approve(Open("rollback { " + undo + " }"));
  EXPECT_EQ(Served().at("password"), "old");
}

TEST_F(UndoWindowTest, ItHoldsForAClustersFirstReleaseAndForABranch) {
  Release({{"pool", "1"}});
  CreateCluster("eu");
  Release({{"pool", "2"}}, "dev/eu");
  StartGray({{"pool", "3"}}, "percent: 50");
  Release({{"pool", "4"}}, "@gray");
  AgeReleasesBy("400 days");
  Freeze();

  for (const char* place : {"dev/eu", "@gray"}) {
    EXPECT_THAT(Try<v1::RollbackRequest>("name: '" + Name(place) + "'"),
                FailsWith(reasons::kFrozen))
        << place;
  }
}

TEST_F(UndoWindowTest, EachEnvironmentHasItsOwn) {
  const std::string env = UniqueId("env");
  Out("serin env create " + env + " --undo-window 7d");
  Release({{"pool", "1"}}, env);
  Release({{"pool", "2"}}, env);
  AgeReleasesBy("6 days");
  Out("serin env update " + env + " --required-approvals 1 --undo-window 5d");
  EXPECT_THAT(Refusal("serin rollback shop/" + env), HasSubstr("undo window"));

  Out("serin env update " + env + " --undo-window 7d; serin rollback shop/" + env);

  EXPECT_THAT(Audited("exemption: 'undo'"), SizeIs(1));
  EXPECT_THAT(Refusal("serin env update " + env + " --undo-window 400d"), HasSubstr("366 days"));
  Out("serin env update " + env + " --required-approvals 0; serin env delete --force " + env);
}

}  // namespace
}  // namespace serin::test
