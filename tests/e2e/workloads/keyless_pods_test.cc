#include "serin/v1/keys.pb.h"
#include "tests/e2e/workloads/pairing_test.h"

namespace serin::test {
namespace {

using KeylessPodsTest = PairingTest;

TEST_F(KeylessPodsTest, ACanarysPodsGetTheirBranchAndCountAlthoughTheyLackTheAppsKey) {
  Prepare("16");
  Must(Try<v1::CreateAccessKeyRequest>(
      "parent: 'apps/$app/envs/dev' access_key { mode: MODE_OBSERVE }"));

  const Outcome outcome = Attempt(kStart + " --steps 50 --bake 1s --wait");

  EXPECT_EQ(outcome.exit_code, 0) << outcome;
  EXPECT_EQ(Served().at("pool"), "16");
  ExpectEachImageSawOnlyItsOwn("16");
}

}  // namespace
}  // namespace serin::test
