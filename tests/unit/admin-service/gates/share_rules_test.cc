#include "admin-service/gates/share_rules.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace serin::admin {
namespace {

TEST(ShareRulesTest, AClientStaysLeftOutUntilItHasSaidGoodbye) {
  internal::v1::WatchMemory watch;
  watch.add_shares()->set_percent(25);
  (*watch.mutable_fleet()->mutable_clients())["web-1"];
  v1::Client client;
  client.set_id("web-1");
  std::vector<verdict::Member> members{{.name = "web-1", .share = 0, .hash = 0, .shown = &client}};

  EXPECT_THAT(RulesFor(watch, members, {}).at(0).DebugString(), ::testing::HasSubstr("web-1"));

  members[0].said_goodbye = true;
  EXPECT_THAT(RulesFor(watch, members, {}).at(0).DebugString(),
              ::testing::Not(::testing::HasSubstr("web-1")));
}

}  // namespace
}  // namespace serin::admin
