#include "tests/e2e/guards/guard_test.h"

namespace serin::test {
namespace {

using GroupTest = GuardTest;

TEST_F(GroupTest, AMemberHasItsRolesFromJoiningUntilLeaving) {
  const Operator member = User(v1::ROLE_VIEWER);
  const std::string user = NameOf(member).substr(std::string("users/").size());
  const auto may_publish = [&] { return member.Try<v1::PublishRequest>("name: '$ns'").ok(); };
  Out("serin group create shop; serin grant add group:shop --role releaser --on shop/dev");
  EXPECT_FALSE(may_publish());

  Out("serin group add shop " + user);
  EXPECT_TRUE(may_publish());
  EXPECT_THAT(Out("serin grant list --on shop"), HasSubstr("group:shop"));

  Out("serin group remove shop " + user);
  EXPECT_FALSE(may_publish());

  EXPECT_THAT(Refusal("serin group add shop " + user + " nobody"),
              HasSubstr("user nobody not found"));
  EXPECT_FALSE(may_publish());

  Out("serin group delete shop; serin group create shop " + user);
  EXPECT_FALSE(may_publish());
}

using PrivateGroupTest = WithGuards<PrivateStackTest>;

TEST_F(PrivateGroupTest, TheLastAdministratorCannotLeaveTheGroupThatMakesThemOne) {
  Out("serin group create ops admin; serin grant add group:ops --role administrator;"
      "serin grant remove admin --role administrator");

  for (const char* command : {"serin group remove ops admin", "serin group delete ops",
                              "serin grant remove group:ops --role administrator"}) {
    EXPECT_THAT(Refusal(command), HasSubstr("administrator"));
  }
  EXPECT_THAT(Out("serin whoami"), HasSubstr("administrator"));
}

}  // namespace
}  // namespace serin::test
