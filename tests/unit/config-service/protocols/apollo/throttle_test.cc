#include "config-service/protocols/apollo/throttle.h"

#include "gtest/gtest.h"

namespace serin::config::apollo {
namespace {

class ApolloThrottleTest : public testing::Test {
 protected:
  bool Delays(const Throttle::Repeat& repeat) { return throttle_.ShouldDelay(repeat, now_); }

  Throttle throttle_;
  absl::Time now_ = absl::UnixEpoch();
};

TEST_F(ApolloThrottleTest, DelaysOnlyTheConnectionThatRepeatsItself) {
  for (int i = 0; i < 1000; ++i) ASSERT_EQ(Delays({1, 1, 1}), i >= Throttle::kRepeatsPerConnection);
  EXPECT_FALSE(Delays({.question = 1, .answer = 1, .connection = 2}));
  EXPECT_FALSE(Delays({.question = 1, .answer = 2, .connection = 1}));
  EXPECT_FALSE(Delays({.question = 2, .answer = 1, .connection = 1}));
}

TEST_F(ApolloThrottleTest, DelaysAnAddressThatRepeatsItselfOverNewConnections) {
  for (uint64_t i = 0; i < 1000; ++i)
    ASSERT_EQ(Delays({1, 1, i}), i >= Throttle::kRepeatsPerAddress);
}

TEST_F(ApolloThrottleTest, ForgetsAfterTheWindow) {
  for (int i = 0; i < Throttle::kRepeatsPerConnection; ++i) Delays({1, 1, 1});
  now_ += Throttle::kWindow;
  EXPECT_FALSE(Delays({1, 1, 1}));
}

}  // namespace
}  // namespace serin::config::apollo
