#include "tests/e2e/registry/registry_test.h"

namespace serin::test {
namespace {

class RegistrationTest : public RegistryTest {};

TEST_F(RegistrationTest, AnInstanceLivesAsLongAsItsStream) {
  const auto subscriber = At(replica(1)).Subscribe();
  subscriber->WaitFor(Lists());

  const auto held = Hold(Announce(1, "weight: 3"));
  subscriber->WaitFor(Lists("10.0.0.1 weight 3"));
  EXPECT_THAT(Listed(), Lists("10.0.0.1 weight 3"));

  held->Cancel();
  subscriber->WaitFor(Lists());
  EXPECT_THAT(GetInstance(1), FailsWith(reasons::kNotFound));
}

}  // namespace
}  // namespace serin::test
