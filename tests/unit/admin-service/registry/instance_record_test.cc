#include "admin-service/registry/instance_record.h"

#include <string>
#include <utility>
#include <vector>

#include "common/model/registry/names.h"
#include "tests/support/status_matchers.h"
#include "tests/support/text_proto.h"

namespace serin::test {
namespace {

class InstanceRecordTest : public ::testing::Test {
 protected:
  absl::Status Register(const std::string& registration, admin::StreamRef stream_ref = {}) {
    return record_.Register(
        name_, Proto<admin::InstanceRecord::Registration>("registration {" + registration + "}"),
        std::move(stream_ref));
  }
  v1::Instance Shown() const { return record_.Show(name_); }

  const ResourceName name_ = Must(
      registry::ParseInstanceName("envs/e/tenants/t/groups/g/services/s/instances/10.0.0.7:80"));
  admin::InstanceRecord record_;
};

TEST_F(InstanceRecordTest, OnlyTheStreamThatHoldsAnInstanceRemovesIt) {
  Must(Register("", {"claim", 2, "b"}));
  for (const admin::StreamRef& other :
       {admin::StreamRef{"claim", 1, "b"}, admin::StreamRef{"claim", 2, "a"},
        admin::StreamRef{"other", 2, "b"}, admin::StreamRef{}}) {
    record_.Disconnect(other);
    EXPECT_TRUE(record_.instance.has_value());
  }
  record_.Disconnect({"claim", 2, "b"});
  EXPECT_FALSE(record_.instance.has_value());
}

TEST_F(InstanceRecordTest, ADelayedAttemptDoesNotReplaceALaterOne) {
  Must(Register("weight: 2", {"claim", 2, "b"}));
  EXPECT_THAT(Register("weight: 1", {"claim", 1, "a"}), FailsWith(reasons::kNotRegistered));
  EXPECT_EQ(Shown().weight(), 2);
  EXPECT_THAT(Register("weight: 3", {"another", 0, "a"}), IsOk());
}

TEST_F(InstanceRecordTest, AnOverlayWinsFieldByFieldUntilAnotherIdentityComes) {
  Must(Register("identity: 'a' weight: 2"));
  Must(record_.EditOverlay(Proto<v1::OverlayEdit>("set { enabled: false }")));
  const std::string etag = record_.Etag();
  record_.RemoveInstance();

  Must(Register("identity: 'a' weight: 3"));
  EXPECT_FALSE(Shown().enabled());
  EXPECT_EQ(Shown().weight(), 3);
  EXPECT_EQ(record_.Etag(), etag);

  Must(Register("identity: 'b'"));
  EXPECT_TRUE(Shown().enabled());
  EXPECT_NE(record_.Etag(), etag);
}

TEST_F(InstanceRecordTest, AnOwnUpdateOutlastsOnlyAStreamThatRepeatsItsRegistration) {
  struct Case {
    std::string registration;
    admin::StreamRef from;
    bool stays_down;
  };
  for (const auto& [registration, from, stays_down] :
       std::vector<Case>{{"weight: 2", {"claim", 2, "a"}, true},
                         {"weight: 2", {"other", 0, "b"}, true},
                         {"weight: 3", {"claim", 2, "a"}, false},
                         {"weight: 2 identity: 'next'", {"other", 0, "b"}, false},
                         {"weight: 2", {"other", 0, "a"}, false},
                         {"weight: 2", {}, false}}) {
    record_.RemoveInstance();
    Must(Register("weight: 2", {"claim", 1, "a"}));
    Must(record_.Update(name_, Proto<v1::Instance::Overlay>("weight: 3")));
    Must(record_.Update(name_, Proto<v1::Instance::Overlay>("enabled: false")));
    Must(Register(registration, from));
    EXPECT_EQ(Shown().enabled(), !stays_down) << registration << from.claim << from.replica_id;
  }
}

TEST_F(InstanceRecordTest, AnOwnUpdateReplacesTheKeysOfTheLastAndKeepsToTheLimit) {
  const auto update = [this](const std::string& key, const std::string& value) {
    v1::Instance::Overlay fields;
    (*fields.mutable_metadata())[key] = value;
    return record_.Update(name_, fields);
  };
  EXPECT_THAT(update("a", "1"), FailsWith(reasons::kNotFound));
  Must(Register("metadata { key: 'own' value: '" + std::string(3000, 'x') + "' }"));
  Must(update("a", "1"));
  Must(update("b", "2"));
  EXPECT_THAT(update("c", std::string(3000, 'x')), FailsWith(reasons::kLimitExceeded));
  EXPECT_THAT(Shown().metadata(),
              ::testing::UnorderedElementsAre(::testing::Key("own"), ::testing::Key("b")));
}

TEST_F(InstanceRecordTest, ARefusedEditLeavesTheOverlayWhole) {
  Must(Register(""));
  Must(record_.EditOverlay(Proto<v1::OverlayEdit>("set { weight: 5 }")));
  EXPECT_THAT(record_.EditOverlay(Proto<v1::OverlayEdit>("clear: true set { weight: nan }")),
              FailsWith(reasons::kInvalidField, "weight"));
  EXPECT_EQ(Shown().weight(), 5);
}

TEST_F(InstanceRecordTest, RegisteringAgainKeepsAPersistentInstancesHealthAndLifetime) {
  Must(record_.Register(name_,
                        Proto<admin::InstanceRecord::Registration>(
                            "registration { lifetime: LIFETIME_PERSISTENT } unhealthy: true"),
                        {}));
  Must(Register("lifetime: LIFETIME_PERSISTENT"));
  EXPECT_FALSE(Shown().healthy());
  EXPECT_THAT(Register("lifetime: LIFETIME_HEARTBEAT"), FailsWith(reasons::kAlreadyExists));
}

}  // namespace
}  // namespace serin::test
