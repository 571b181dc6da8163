#include "admin-service/registry/liveness.h"

#include <string>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace serin::test {
namespace {

class LivenessTest : public ::testing::Test {
 protected:
  using Health = admin::Liveness::Health;

  LivenessTest() { liveness_.RecordReport("up", now_); }

  void Track(const std::string& key, bool healthy = true, std::string replica_id = "") {
    admin::InstanceRecord record;
    record.instance.emplace().set_healthy(healthy);
    record.stream_ref.replica_id = std::move(replica_id);
    liveness_.Track(key, record);
  }
  // The replica "up" reports every second.
  void Listen(int seconds) {
    for (int i = 0; i < seconds; ++i) liveness_.RecordReport("up", now_ += absl::Seconds(1));
  }
  std::vector<admin::Liveness::Transition> DueTransitions() {
    return liveness_.DueTransitions(true, 100);
  }
  static auto Only(const std::string& key, Health health) {
    return testing::ElementsAre(admin::Liveness::Transition{key, health});
  }

  absl::Time now_ = absl::UnixEpoch();
  admin::Liveness liveness_{absl::Seconds(20)};
};

TEST_F(LivenessTest, ASilentInstanceTurnsUnhealthyAndIsThenRemoved) {
  Track("a");
  Listen(15);
  EXPECT_THAT(DueTransitions(), testing::IsEmpty());
  Listen(1);
  EXPECT_THAT(DueTransitions(), Only("a", Health::kUnhealthy));
  Track("a", false);
  Listen(14);
  EXPECT_THAT(DueTransitions(), testing::IsEmpty());
  Listen(1);
  EXPECT_THAT(DueTransitions(), Only("a", Health::kRemoved));
}

TEST_F(LivenessTest, AHeartbeatIsNewsOnlyFromAnUnhealthyInstance) {
  Track("well");
  Track("ill", false);
  Listen(20);
  for (const char* key : {"well", "ill", "unknown"}) liveness_.RecordHeartbeat(key);
  EXPECT_THAT(DueTransitions(), Only("ill", Health::kHealthy));
  Track("ill");
  EXPECT_FALSE(liveness_.has_revivals());
}

TEST_F(LivenessTest, TimeInWhichNobodyListenedIsNoSilence) {
  Track("beating");
  Track("streaming", true, "other");
  Listen(10);
  now_ += absl::Hours(1);
  Listen(5);
  EXPECT_THAT(DueTransitions(), testing::IsEmpty());
}

TEST_F(LivenessTest, ADeadReplicasInstancesHaveTheGraceToMove) {
  Track("moves", true, "dead");
  Track("stays", true, "dead");
  Listen(20);
  EXPECT_THAT(DueTransitions(), testing::IsEmpty());
  Track("moves", true, "up");
  Listen(1);
  EXPECT_THAT(DueTransitions(), Only("stays", Health::kRemoved));
}

}  // namespace
}  // namespace serin::test
