#pragma once

#include "serin/v1/restores.pb.h"
#include "tests/e2e/guards/guard_test.h"
#include "tests/e2e/production/production_test.h"
#include "tests/support/backup.h"

namespace serin::test {

class RestoreTest : public WithGuards<PrivateStackTest> {
 protected:
  void BackUp() { backup_ = DumpDatabase(stack().database_url()); }
  const std::string& backup() const { return backup_; }

  // Under running services, once the replicas have all that is to be lost.
  void Restore() {
    AwaitReplicas();
    RestoreDatabase(stack().database_url(), backup_);
    AwaitDifferences();
  }

  // Each environment's replicas report by themselves, so one may be done before another has begun.
  void AwaitDifferences() const {
    constexpr const char* kSql = R"sql(
      SELECT bool_and(has_content) AND bool_or(e.name_key = 'dev')
        AND NOT EXISTS (SELECT FROM unchecked_environments)
      FROM restore_differences JOIN environments e ON e.id = environment_id
      WHERE entry_group <> 'paused')sql";
    WaitUntil("the replicas have handed over what is lost",
              [&] { return Database().Value(kSql) == "t"; });
  }

  void ExpectNothingDiffersOn(const stack::Server& server) const {
    EXPECT_EQ(Out("serin restore status --json"), "[]\n");
    EXPECT_TRUE(Eventually([&] { return Metric(server, "serin_lost_entries") == 0; }));
  }
  void ExpectNothingDiffers() const {
    for (const size_t i : {0, 1}) ExpectNothingDiffersOn(replica(i));
  }

  // For a replica that may have been withheld. `/readyz` would not do: it is up to a second old.
  Values ServedOnceCurrent(const stack::Server& server) const {
    const int64_t revision = LatestRevision();
    WaitUntil("it serves the latest revision", [&] { return ServedBy(server, revision).ok(); });
    return Must(ServedBy(server, revision));
  }

  // What a replica serves once it has started with no memory.
  Values ServedAfresh(const std::string& client = "", const std::string& ns = "application") const {
    replica(1).Stop();
    ForgetSnapshotOf(replica(1));
    Start(replica(1));
    return Must(ServedBy(replica(1), LatestRevision(), client, ns));
  }

  static void ForgetSnapshotOf(stack::Server& server) {
    server.command().arguments.emplace_back("--snapshot_dir=");
  }

  // Returns its secret.
  std::string NewKey(const std::string& flags = "") const {
    std::string secret = Out("serin key create shop/dev " + flags);
    secret.pop_back();
    return secret;
  }

  static std::string LastIdOf(const std::string& name) { return name.substr(name.rfind('/') + 1); }
  std::string KeyId(size_t index) const {
    return LastIdOf(Json("serin key list shop/dev --json").at(index).at("name"));
  }

  // As a client with that key, once the replicas have every write.
  Outcome GetWith(const std::string& secret, const std::string& key) const {
    AwaitReplicas();
    return Attempt(absl::StrCat("SERIN_CACHE=off SERIN_ACCESS_KEY=", secret,
                                " serin run shop/dev --config ", replica().address(),
                                " -- printenv ", key));
  }

 private:
  std::string backup_;
};

// The backup has `old_`, and replicas have `new_`.
class LostReleaseTest : public RestoreTest {
 protected:
  void SetUp() override {
    RestoreTest::SetUp();
    Release({{"password", "old"}, {"steady", "yes"}});
    BackUp();
    Release({{"password", "new"}, {"added", "1"}});
  }

  // Returns once the admin service has noticed, and changes go through again.
  void RestartPostgres() const {
    postgres().Stop();
    Start(postgres());
    AwaitEpoch();
  }
  void AwaitEpoch() const {
    WaitUntil("the epoch has been checked", [&] {
      return Database().Value("SELECT count(*) FROM unchecked_environments") == "0";
    });
  }

  const Values old_{{"password", "old"}, {"steady", "yes"}};
  const Values new_{{"password", "new"}, {"steady", "yes"}, {"added", "1"}};
};

class LateReplicaTest : public LostReleaseTest {
 protected:
  // Leaves the first replica stopped, with a snapshot of what is served now, and the other gone.
  void SetUp() override {
    LostReleaseTest::SetUp();
    replica(1).Stop();
    replica(0).command().arguments.push_back("--snapshot_dir=" +
                                             (scratch() / "snapshots").string());
    replica(0).Stop();
    Start(replica(0));
    replica(0).Stop();
  }

  // Leaves the second replica stopped too, with a snapshot of what is served now.
  void SnapshotTheSecond() const {
    replica(1).command().arguments.push_back("--snapshot_dir=" + (scratch() / "second").string());
    Start(replica(1));
    replica(1).Stop();
  }

  void AwaitRevisionOn(const stack::Server& server) const {
    WaitUntil("it has the latest revision", [&] {
      return Metric(server, "serin_revision{stream=\"config\"}") ==
             static_cast<double>(LatestRevision());
    });
  }

  std::string CountAlarms() const {
    return Database().Value("SELECT count(*) FROM audit_events WHERE method = 'restore.detected'");
  }
};

}  // namespace serin::test
