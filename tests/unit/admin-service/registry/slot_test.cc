#include "admin-service/registry/slot.h"

#include <string>
#include <utility>

#include "common/model/registry/names.h"
#include "tests/support/status_matchers.h"
#include "tests/support/text_proto.h"

namespace serin::test {
namespace {

class SlotTest : public ::testing::Test {
 protected:
  absl::Status Register(const std::string& registration, admin::Holder holder = {}) {
    return slot_.Register(name_,
                          Proto<admin::Slot::Registration>("registration {" + registration + "}"),
                          std::move(holder));
  }
  v1::Instance Shown() const { return slot_.Show(name_); }

  const ResourceName name_ = Must(
      registry::ParseInstanceName("envs/e/tenants/t/groups/g/services/s/instances/10.0.0.7:80"));
  admin::Slot slot_;
};

TEST_F(SlotTest, OnlyTheStreamThatHoldsAnInstanceRemovesIt) {
  Must(Register("", {"claim", 2, "b"}));
  for (const admin::Holder& other : {admin::Holder{"claim", 1, "b"}, admin::Holder{"claim", 2, "a"},
                                     admin::Holder{"other", 2, "b"}, admin::Holder{}}) {
    slot_.Disconnect(other);
    EXPECT_TRUE(slot_.instance.has_value());
  }
  slot_.Disconnect({"claim", 2, "b"});
  EXPECT_FALSE(slot_.instance.has_value());
}

TEST_F(SlotTest, ADelayedAttemptDoesNotReplaceALaterOne) {
  Must(Register("weight: 2", {"claim", 2, "b"}));
  EXPECT_THAT(Register("weight: 1", {"claim", 1, "a"}), FailsWith(reasons::kNotRegistered));
  EXPECT_EQ(Shown().weight(), 2);
  EXPECT_THAT(Register("weight: 3", {"another", 0, "a"}), IsOk());
}

TEST_F(SlotTest, AnOverlayWinsFieldByFieldUntilAnotherIdentityComes) {
  Must(Register("identity: 'a' weight: 2"));
  Must(slot_.EditOverlay(Proto<v1::OverlayEdit>("set { enabled: false }")));
  const std::string etag = slot_.Etag();
  slot_.Vacate();

  Must(Register("identity: 'a' weight: 3"));
  EXPECT_FALSE(Shown().enabled());
  EXPECT_EQ(Shown().weight(), 3);
  EXPECT_EQ(slot_.Etag(), etag);

  Must(Register("identity: 'b'"));
  EXPECT_TRUE(Shown().enabled());
  EXPECT_NE(slot_.Etag(), etag);
}

TEST_F(SlotTest, ARefusedEditLeavesTheOverlayWhole) {
  Must(Register(""));
  Must(slot_.EditOverlay(Proto<v1::OverlayEdit>("set { weight: 5 }")));
  EXPECT_THAT(slot_.EditOverlay(Proto<v1::OverlayEdit>("clear: true set { weight: nan }")),
              FailsWith(reasons::kInvalidField, "weight"));
  EXPECT_EQ(Shown().weight(), 5);
}

TEST_F(SlotTest, RegisteringAgainKeepsAPersistentInstancesHealthAndLifetime) {
  Must(slot_.Register(name_,
                      Proto<admin::Slot::Registration>(
                          "registration { lifetime: LIFETIME_PERSISTENT } unhealthy: true"),
                      {}));
  Must(Register("lifetime: LIFETIME_PERSISTENT"));
  EXPECT_FALSE(Shown().healthy());
  EXPECT_THAT(Register("lifetime: LIFETIME_HEARTBEAT"), FailsWith(reasons::kAlreadyExists));
}

}  // namespace
}  // namespace serin::test
