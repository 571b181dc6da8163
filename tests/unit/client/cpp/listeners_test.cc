#include "client/cpp/listeners.h"

#include <future>
#include <stdexcept>

#include "tests/unit/client/cpp/sdk_files.h"

namespace serin::test {
namespace {

class SdkListenersTest : public SdkFilesTest {
 protected:
  void SetUp() override { Announce(0); }

  void Announce(int number) {
    const sdk::FixedValues fixed{.overrides = {{"n", std::to_string(number)}}};
    listeners_.Announce(std::make_shared<const sdk::State>(
        std::make_shared<sdk::FixedValues>(fixed), std::vector<sdk::Layer>()));
  }

  sdk::Listeners listeners_{sdk::Log(Logger())};
};

TEST_F(SdkListenersTest, AStuckListenerHoldsUpNobodyAndThenCatchesUpWithoutAGap) {
  constexpr int kLast = 500;
  std::promise<void> unstick;
  std::promise<void> stuck_is_done;
  std::promise<void> other_is_done;
  std::string reached = "0";
  size_t calls = 0;
  const sdk::Subscription stuck = listeners_.Add(
      nullptr, [&, unstuck = unstick.get_future().share()](const sdk::ChangeEvent& event) {
        unstuck.wait();
        ++calls;
        EXPECT_EQ(event.changes.at(0).old_value, reached);
        reached = *event.changes.at(0).new_value;
        if (event.after.GetInt("n") == kLast) stuck_is_done.set_value();
      });
  const sdk::Subscription other = listeners_.Add(nullptr, [&](const sdk::ChangeEvent& event) {
    if (event.after.GetInt("n") == kLast) other_is_done.set_value();
  });

  for (int i = 1; i <= kLast; ++i) Announce(i);
  other_is_done.get_future().wait();
  unstick.set_value();
  stuck_is_done.get_future().wait();
  EXPECT_LE(calls, 2);
}

TEST_F(SdkListenersTest, AListenerThatThrowsIsLoggedAndCalledAgain) {
  std::promise<void> called;
  std::promise<void> called_again;
  const sdk::Subscription listening = listeners_.Add(nullptr, [&](const sdk::ChangeEvent& event) {
    if (event.after.GetInt("n") == 1) {
      called.set_value();
      throw std::runtime_error("oops");
    }
    called_again.set_value();
  });
  Announce(1);
  called.get_future().wait();
  Announce(2);
  called_again.get_future().wait();
  EXPECT_THAT(logged(), ::testing::HasSubstr("oops"));
}

TEST_F(SdkListenersTest, AListenerMayCancelItself) {
  std::promise<void> cancelled;
  int calls = 0;
  sdk::Subscription listening;
  listening = listeners_.Add(nullptr, [&](const sdk::ChangeEvent& /*event*/) {
    ++calls;
    listening.Cancel();
    cancelled.set_value();
  });
  Announce(1);
  Announce(2);
  cancelled.get_future().wait();
  listening.Cancel();
  EXPECT_EQ(calls, 1);
}

}  // namespace
}  // namespace serin::test
