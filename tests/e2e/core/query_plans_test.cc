#include <cstdint>
#include <vector>

#include "absl/time/clock.h"

#include "common/db/pool.h"
#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

using QueryPlansTest = StackTest;

TEST_F(QueryPlansTest, ALongArrayIsNeverSearchedByThePlanThatShortOnesShare) {
  db::Database database(stack().database_url(), "test");
  db::Pool pool(database, {});
  Must(pool.Transact(db::Access::kSnapshot, absl::Now() + kPatience, [](db::Transaction& tx) {
    constexpr absl::string_view kSql = "SELECT cardinality($1::bigint[]) AS n";
    const auto run_with = [&](int64_t elements) {
      const std::vector<int64_t> array(static_cast<size_t>(elements));
      EXPECT_EQ(Must(tx.Query(kSql, {array})).at(0).Int("n"), elements);
    };
    const auto uses_of_the_shared_plan = [&] {
      return Must(tx.Query("SELECT generic_plans FROM pg_prepared_statements WHERE statement = $1",
                           {kSql}))
          .at(0)
          .Int("generic_plans");
    };
    for (int i = 0; i < 10; ++i) run_with(1);
    const int64_t uses = uses_of_the_shared_plan();
    EXPECT_GT(uses, 0);

    run_with(20'000);

    EXPECT_EQ(uses_of_the_shared_plan(), uses);
    return absl::OkStatus();
  }));
}

}  // namespace
}  // namespace serin::test
