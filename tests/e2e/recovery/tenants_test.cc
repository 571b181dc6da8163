// What one tenant does must not keep another from a rollback.

#include <unistd.h>

#include <cstring>
#include <future>

#include "common/db/pool.h"
#include "common/net/client/http_call.h"
#include "serin/v1/endpoints.pb.h"
#include "serin/v1/gates.pb.h"
#include "tests/e2e/production/production_test.h"
#include "tests/support/http_receiver.h"
#include "tests/support/loads.h"

namespace serin::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using Times = Load::Times;

class TenantsTest : public ProductionTest {
 protected:
  void SetUp() override {
    ProductionTest::SetUp();
    Release({{"timeout", "30"}});
    Release({{"timeout", "bad"}});
  }

  void ExpectTheWayBackIsOpen() {
    const WatchClient& client = Connect();
    EXPECT_EQ(History().size(), 2);
    Rollback();
    client.WaitFor("timeout", "30");
  }

  int Backends(const std::string& condition) const {
    return std::stoi(Database().Value(
        "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'serin-admin' AND " +
        condition));
  }

  // Begins a transaction. `condition` is on the apps' names.
  static void LockNamespacesOfApps(Sql& holder, const std::string& condition) {
    holder.Run(
        "BEGIN; SELECT FROM namespaces n JOIN clusters c ON c.id = cluster_id JOIN apps a ON "
        "a.id = c.app_id WHERE a.name " +
        condition + " FOR UPDATE OF n");
  }

  static absl::Status Edit(const Operator& tenant, int value) {
    return tenant.Try<v1::EditDraftRequest>(
        absl::StrCat("name: '$ns' edits { set { key: 'a' value: '", value, "' } }"));
  }

  // Has the admin service connect as a role that PostgreSQL allows only so many connections.
  void LimitConnectionsTo(int connections) const {
    Database().Run(absl::StrCat(
        "CREATE ROLE limited LOGIN BYPASSRLS PASSWORD 'limited' CONNECTION LIMIT ", connections,
        "; GRANT ALL ON SCHEMA public TO limited; GRANT ALL ON ALL TABLES IN SCHEMA public TO "
        "limited; GRANT ALL ON ALL SEQUENCES IN SCHEMA public TO limited"));
    RestartWith(admin(),
                {"--database_url=postgresql://limited:limited@" + postgres().address() + "/serin"});
    StartAll();
  }

  // The flag that leads a service through a PgBouncer in this mode.
  std::string StartPgBouncer(const std::string& mode, int sessions = 20) {
    const std::string url = stack().database_url();
    const size_t user = url.find("//") + 2;
    const size_t password = url.find(':', user) + 1;
    const std::string database = postgres().address();
    const std::string port = pooler_port_.address().substr(pooler_port_.address().rfind(':') + 1);
    const std::string settings = WriteFile(
        "pgbouncer.ini",
        absl::StrCat(
            "[databases]\nserin = host=127.0.0.1 port=", database.substr(database.rfind(':') + 1),
            " user=", url.substr(user, password - 1 - user),
            " password=", url.substr(password, url.find('@') - password),
            "\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = ", port,
            "\nunix_socket_dir =\nauth_type = any\ndefault_pool_size = ", sessions,
            "\npool_mode = ", mode, geteuid() == 0 ? "\nuser = nobody\n" : "\n"));
    pooler_.emplace(Arguments{SourceFile("build/pgbouncer/pgbouncer"), settings});
    pooler_->WaitForOutput("process up");
    return "--database_url=postgresql://any@" + pooler_port_.address() + "/serin";
  }

 private:
  const stack::Port pooler_port_ = Must(stack::Port::Reserve(0));
  std::optional<Program> pooler_;
};

TEST_F(TenantsTest, CallsThatWaitForAnEndpointHoldNoConnection) {
  constexpr int kCalls = 96;
  HttpReceiver prometheus;
  prometheus.Hold();
  const Operator noisy = NewApp();
  Out("serin endpoint create slow " + prometheus.url() + " --on " + noisy.app());

  Load gates(kCalls, Times::kOnce, [&](int i) {
    return noisy.Try<v1::CreateGateRequest>(
        absl::StrCat("parent: 'apps/$app' gate_id: 'g", i,
                     "' gate { kind: KIND_PROMETHEUS endpoint: 'slow' query: 'up' max: 1 }"));
  });

  prometheus.WaitFor(kCalls);
  EXPECT_LT(gates.done(), kCalls / 2) << "they took turns";
  ExpectTheWayBackIsOpen();
  prometheus.Release();
  EXPECT_THAT(gates.End(), ElementsAre(Pair("ENDPOINT_FAILED", kCalls)));
}

TEST_F(TenantsTest, CallsThatWaitForALockHoldUpNobodyElseAndThenGoThrough) {
  constexpr int kTenants = 24;
  std::vector<Operator> noisy;
  noisy.reserve(kTenants);
  for (int i = 0; i < kTenants; ++i) noisy.push_back(NewApp());
  Sql holder = Database();
  LockNamespacesOfApps(holder, "<> '" + app() + "'");

  Load edits(2 * kTenants, Times::kOnce, [&](int i) { return Edit(noisy[i % kTenants], i); });

  WaitUntil("some wait", [&] { return Backends("wait_event_type = 'Lock'") >= 4; });
  ExpectTheWayBackIsOpen();
  Release({{"timeout", "10"}});
  EXPECT_EQ(edits.done(), 0);
  holder.Run("COMMIT");
  EXPECT_THAT(edits.End(), ElementsAre(Pair("OK", 2 * kTenants)));
}

TEST_F(TenantsTest, AFloodOfJsonCallsAndOfRollbacksLeavesRoomForAnother) {
  constexpr int kCalls = 48;
  const Operator noisy = NewApp();
  const std::string token = noisy.NewUser(v1::ROLE_OWNER);
  Sql holder = Database();
  LockNamespacesOfApps(holder, "= '" + noisy.app() + "'");

  Load rollbacks(kCalls, Times::kOnce, [&](int /*thread*/) {
    PostJson(portal(), token, "/serin.v1.ReleaseService/Rollback",
             R"({"name":")" + noisy.Name() + R"("})");
    return absl::OkStatus();
  });

  WaitUntil("some wait", [&] { return Backends("wait_event_type = 'Lock'") >= 2; });
  EXPECT_EQ(PostJson(portal(), stack().token(), "/serin.v1.AccessService/GetCaller", "{}"), 200);
  ExpectTheWayBackIsOpen();
  EXPECT_EQ(rollbacks.done(), 0);
  holder.Run("COMMIT");
}

TEST_F(TenantsTest, RollbacksThatQueueBehindEachOtherGoBackOnce) {
  Release({{"timeout", "worse"}});
  Sql holder = Database();
  holder.Run("BEGIN; SELECT FROM namespaces FOR UPDATE");
  Load rollbacks(6, Times::kOnce,
                 [&](int /*thread*/) { return Try<v1::RollbackRequest>("name: '$ns'"); });
  WaitUntil("they have waited past their first timeout", [&] {
    return Backends("wait_event_type = 'Lock' AND xact_start < now() - interval '1.1 seconds'") > 0;
  });
  holder.Run("COMMIT");

  EXPECT_THAT(rollbacks.End(), ElementsAre(Pair("OK", 1), Pair("STALE_RELEASE", 5)));
}

TEST_F(TenantsTest, WhenPostgresHasNoMoreConnectionsCallsShareThoseThatAreOpen) {
  LimitConnectionsTo(2);

  Load edits(200, Times::kOnce, [&](int i) { return Edit(*this, i); });

  EXPECT_THAT(edits.End(), ElementsAre(Pair("OK", 200)));
  ExpectTheWayBackIsOpen();
}

TEST_F(TenantsTest, SoDoChangesOfPasswords) {
  std::vector<Operator> users;
  std::vector<std::string> names;
  for (int i = 0; i < 4; ++i) {
    names.push_back(Must(users.emplace_back(As(NewUser(v1::ROLE_VIEWER)))
                             .Call<v1::Caller>(v1::GetCallerRequest()))
                        .user());
    Must(Try<v1::SetPasswordRequest>("name: '" + names.back() + "' password: 'the first one'"));
  }
  LimitConnectionsTo(2);

  Load changes(4, Times::kOnce, [&](int i) {
    return users[i].Try<v1::SetPasswordRequest>(
        "name: '" + names[i] + "' current_password: 'the first one' password: 'the second one'");
  });

  EXPECT_THAT(changes.End(), ElementsAre(Pair("OK", 4)));
}

TEST_F(TenantsTest, AnAbortAndARollbackNeedNoOrdinaryCall) {
  CreateBranch();
  Release({{"timeout", "worse"}}, "@gray");
  Out("serin rollout start " + app() + "/dev@gray --steps 100 --bake 1h");
  const WatchClient& client = Connect();
  client.WaitFor("timeout", "worse");
  const Operator noisy = NewApp();
  Sql holder = Database();
  LockNamespacesOfApps(holder, "= '" + noisy.app() + "'");
  Load edits(512, Times::kOnce, [&](int i) {
    // The probe below may have its place for a moment.
    absl::Status status = Edit(noisy, i);
    while (HasReason(status, reasons::kOverloaded)) status = Edit(noisy, i);
    return status;
  });
  WaitUntil("the user may make no more", [&] {
    return HasReason(Try<v1::GetAppRequest>("name: 'apps/$app'"), reasons::kOverloaded);
  });

  Out("serin rollout abort " + app() + "/dev");
  EXPECT_THAT(Out("serin rollback --dry-run " + app() + "/dev"), HasSubstr("timeout"));

  client.WaitFor("timeout", "bad");
  holder.Run("COMMIT");
}

TEST_F(TenantsTest, AnExceptionCostsThePoolNothing) {
  db::Database database(stack().database_url(), "test");
  db::Pool pool(database, {.size = 1});
  const auto transact = [&](db::Work work) {
    return pool.Transact(db::Access::kWrite, absl::Now() + kPatience, work);
  };

  const absl::Status thrown = transact([](db::Transaction& tx) -> absl::Status {
    Must(tx.ExecuteScript("CREATE TABLE lost ()"));
    throw std::runtime_error("s3cret");
  });

  EXPECT_TRUE(absl::IsInternal(thrown));
  EXPECT_THAT(thrown.ToString(), testing::Not(HasSubstr("s3cret")));
  EXPECT_THAT(
      transact([](db::Transaction& tx) { return tx.ExecuteScript("CREATE TABLE lost ()"); }),
      IsOk());
}

TEST_F(TenantsTest, AnOutsideCallIsRefusedInATransactionAndMadeOnceBesideIt) {
  const HttpReceiver receiver;
  db::Database database(stack().database_url(), "test");
  db::Pool pool(database, {});
  const auto call = [&] { return outbound::Post({.url = receiver.url()}).status(); };

  Must(pool.Transact(db::Access::kWrite, absl::Now() + kPatience,
                     [&](db::Transaction& tx) -> absl::Status {
                       EXPECT_TRUE(absl::IsInternal(call()));
                       ASSIGN_OR_RETURN(const auto* answer, tx.CallOutside<absl::Status>("", call));
                       return *answer;
                     }));

  EXPECT_EQ(receiver.requests().size(), 1);
}

TEST_F(TenantsTest, PgBouncerInTransactionModeIsRefusedByName) {
  const std::string through_pooler = StartPgBouncer("transaction");
  for (stack::Server* service : {&admin(), &replica()}) {
    service->Stop();
    EXPECT_THAT(RefusalOf(*service, {through_pooler, "--database_password_file="}),
                HasSubstr("PgBouncer in transaction mode"));
  }
}

TEST_F(TenantsTest, PgBouncerInSessionModeWorks) {
  const std::string through_pooler = StartPgBouncer("session");
  for (stack::Server* service : {&admin(), &replica()}) {
    RestartWith(*service, {through_pooler, "--database_password_file="});
  }
  StartAll();
  ExpectTheWayBackIsOpen();
}

// PgBouncer keeps a connection waiting where PostgreSQL would refuse it.
TEST_F(TenantsTest, WhenPgBouncerHasNoMoreSessionsACallTakesTheFirstThatIsFree) {
  db::Database database(StartPgBouncer("session", /*sessions=*/2).substr(strlen("--database_url=")),
                        "test");
  std::optional<db::Database::Lease> first =
      Must(database.Take({.deadline = absl::Now() + kPatience}));

  const db::Database::Lease kept = Must(database.Take({.deadline = absl::Now() + kPatience}));

  // Sooner than an attempt to connect gives up.
  const absl::Time deadline = absl::Now() + absl::Seconds(4);
  auto second =
      std::async(std::launch::async, [&] { return database.Take({.deadline = deadline}); });
  ASSERT_EQ(second.wait_for(std::chrono::milliseconds(100)), std::future_status::timeout);
  first.reset();

  EXPECT_THAT(second.get().status(), IsOk());
  EXPECT_LT(absl::Now(), deadline);
}

}  // namespace
}  // namespace serin::test
