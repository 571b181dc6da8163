#include "admin-service/core/workers.h"

#include <atomic>

#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

class WorkersTest : public StackTest {
 protected:
  void WakeUp() {
    Must(pool_.Transact(db::Access::kWrite, absl::Now() + kPatience,
                        [&](db::Transaction& tx) { return admin::WakeWorkers(tx, app()); }));
  }

  db::Database database_{stack().database_url(), "test"};
  db::Pool pool_{database_, {.size = 2}};
  std::atomic<int> claims_ = 0;
};

// A queue that nothing wakes looks once a second, so this many looks would outlast the wait.
TEST_F(WorkersTest, ATransactionWakesAQueue) {
  const auto claim = [this](db::Transaction& /*tx*/) {
    ++claims_;
    return admin::DueWork{.next_due = absl::Hours(1)};
  };
  const admin::Workers workers(database_, {{.name = app(), .pool = pool_, .claim = claim}});

  WaitUntil("it has looked often", [&] {
    WakeUp();
    return claims_ > 2 * absl::ToInt64Seconds(kPatience);
  });
}

TEST_F(WorkersTest, AJobDoesNotRunTwiceAtOnceAndIsToldToStop) {
  std::atomic<int> runs = 0;
  const auto run = [&runs](const std::stop_token& stop) {
    ++runs;
    WaitUntil("the job is told to stop", [&] { return stop.stop_requested(); });
    return absl::OkStatus();
  };
  const auto claim = [&](db::Transaction& /*tx*/) {
    ++claims_;
    return admin::DueWork{.jobs = {{7, run}}};
  };
  {
    const admin::Workers workers(database_,
                                 {{.name = app(), .pool = pool_, .claim = claim, .threads = 3}});
    WaitUntil("the job has been found again", [&] { return claims_ > 3 && runs > 0; });
  }
  EXPECT_EQ(runs, 1);
}

}  // namespace
}  // namespace serin::test
