#include "admin-service/workloads/observe/pods.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace serin::admin::workloads {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

class FetchingTest : public ::testing::Test {
 protected:
  FetchStatus Among(std::vector<BranchClient> clients) {
    clients_ = std::move(clients);
    return FetchStatusOf({&first_, &second_}, clients_);
  }

 private:
  const Json first_{{"metadata", {{"name", "a"}}}, {"status", {{"podIP", "10.0.0.1"}}}};
  const Json second_{{"metadata", {{"name", "b"}}}};
  std::vector<BranchClient> clients_;
};

TEST_F(FetchingTest, APodHasFetchedWhenAClientOfItsNameOrAddressHas) {
  EXPECT_THAT(Among({{.id = "a", .live = true}}).waiting, ElementsAre("a", "b"));
  EXPECT_THAT(Among({{.ip = "10.0.0.1", .has_release = true}}).waiting, ElementsAre("b"));
  EXPECT_THAT(Among({{.id = "a", .has_release = true}, {.id = "b", .has_release = true}}).waiting,
              IsEmpty());
}

TEST_F(FetchingTest, TwoClientsOfOnePodDoNotSpeakForAnother) {
  EXPECT_THAT(Among({{.id = "a", .live = true, .has_release = true},
                     {.id = "sidecar", .ip = "10.0.0.1", .live = true, .has_release = true}})
                  .waiting,
              ElementsAre("b"));
}

TEST_F(FetchingTest, AClientOfNoPodCountsForOneWhileItIsLive) {
  const BranchClient own{.id = "a", .has_release = true};
  EXPECT_THAT(Among({own, {.id = "x", .live = true, .has_release = true}}).waiting, IsEmpty());
  EXPECT_THAT(Among({own, {.id = "x", .has_release = true}}).waiting, ElementsAre("b"));
  EXPECT_EQ(Among({{.id = "x", .rejects = true}}).rejecting, nullptr);
  EXPECT_NE(Among({{.id = "b", .rejects = true}}).rejecting, nullptr);
}

}  // namespace
}  // namespace serin::admin::workloads
