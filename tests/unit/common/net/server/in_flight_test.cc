#include "common/net/server/in_flight.h"

#include <vector>

#include "gtest/gtest.h"

namespace serin::net {
namespace {

TEST(InFlightTest, UrgentCallsHaveRoomOfTheirOwnBesidesTheOrdinary) {
  InFlight in_flight;
  std::vector<InFlight::Permit> held;
  const auto admit_all = [&](const std::string& user, bool urgent) {
    const size_t before = held.size();
    while (auto permit = in_flight.AdmitCall(user, urgent).value_or(nullptr))
      held.push_back(std::move(permit));
    return held.size() - before;
  };

  EXPECT_EQ(admit_all("ada", /*urgent=*/true), 512 + 64);
  EXPECT_EQ(admit_all("bob", /*urgent=*/false), 512);
  EXPECT_EQ(admit_all("eve", /*urgent=*/false), 0);
  EXPECT_EQ(admit_all("eve", /*urgent=*/true), 64);
}

}  // namespace
}  // namespace serin::net
