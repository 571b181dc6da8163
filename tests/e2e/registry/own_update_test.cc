// An application changes its own instance by `PUT instance`, as Spring's actuator does.

#include "tests/e2e/registry/nacos_http_test.h"

namespace serin::test {
namespace {

template <typename Base>
class WithOwnUpdates : public WithNacosHttp<Base> {
 protected:
  // What NamingMaintainService sends: every field, each time.
  CurlAnswer SetEnabled(bool enabled, const std::string& more = "") const {
    return this->Ask("PUT", "instance",
                     absl::StrCat(this->first_, "&groupName=DEFAULT_GROUP&clusterName=DEFAULT",
                                  "&weight=1.0&ephemeral=true&metadata={}&enabled=",
                                  enabled ? "true" : "false", more));
  }
};

class OwnUpdateTest : public WithOwnUpdates<RegistryTest> {};

TEST_F(OwnUpdateTest, TakesTheInstanceDownAndUpButNeverUndoesADrain) {
  const std::string login = "&username=" + app() + "&password=" + EnforceKey();
  EXPECT_THAT(SetEnabled(false, login), Answers(400, "is not registered"));
  EXPECT_THAT(Ask("POST", "instance", first_ + login), ok_);
  EXPECT_EQ(SetEnabled(false).status, 403);

  EXPECT_THAT(SetEnabled(false, login), ok_);
  EXPECT_EQ(Ask("PUT", "instance/beat", first_ + login).json()["code"], 10200);
  EXPECT_THAT(Listed(), Lists());
  EXPECT_FALSE(Must(GetInstance(1)).has_overlay());
  EXPECT_THAT(SetEnabled(true, login), ok_);
  EXPECT_THAT(Listed(), Lists("10.0.0.1"));

  Overlay(1, "set { enabled: false }");
  EXPECT_THAT(SetEnabled(true, login), ok_);
  EXPECT_THAT(Listed(), Lists());
}

TEST_F(OwnUpdateTest, ChangesWhatIsGivenUntilTheInstanceRegistersAgain) {
  const std::string registration = first_ + "&weight=2&metadata=zone=a";
  EXPECT_EQ(Ask("PATCH", "instance", first_ + "&weight=3").status, 404);
  EXPECT_THAT(Ask("POST", "instance", registration), ok_);

  EXPECT_THAT(Ask("PATCH", "instance", first_ + "&metadata=state=warm"), ok_);
  EXPECT_THAT(Ask("PATCH", "instance", first_ + "&weight=3"), ok_);
  EXPECT_THAT(Ask("PATCH", "instance", first_ + "&weight=-1"), Answers(400, "the weight"));
  EXPECT_THAT(Listed(), Lists("10.0.0.1 weight 3"));
  EXPECT_EQ(Hosts().at(0)["metadata"], (nlohmann::json{{"state", "warm"}, {"zone", "a"}}));

  EXPECT_THAT(Ask("POST", "instance", registration), ok_);
  EXPECT_THAT(Listed(), Lists("10.0.0.1 weight 2"));
  EXPECT_EQ(Hosts().at(0)["metadata"], (nlohmann::json{{"zone", "a"}}));
}

TEST_F(OwnUpdateTest, EndsWithTheInstance) {
  auto held = Hold(Announce(1));
  EXPECT_THAT(SetEnabled(false), ok_);
  held.reset();
  WaitUntil("the instance is removed", [&] { return !GetInstance(1).ok(); });

  held = Hold(Announce(1), 1);
  EXPECT_THAT(Listed(), Lists("10.0.0.1"));
}

class OwnUpdateOutageTest : public WithOwnUpdates<PrivateRegistryTest> {};

TEST_F(OwnUpdateOutageTest, SurvivesTheDeathOfItsStreamsReplica) {
  const auto held = Hold(Announce(1), 1);
  EXPECT_THAT(SetEnabled(false), ok_);

  replica(1).Kill();
  const auto moved = Hold(Announce(1));

  EXPECT_FALSE(Must(GetInstance(1)).enabled());
  EXPECT_THAT(SetEnabled(true), ok_);
  EXPECT_TRUE(Must(GetInstance(1)).enabled());
}

}  // namespace
}  // namespace serin::test
