#include "admin-service/config/branches/narrowing.h"

#include "serin/v1/branches.pb.h"
#include "tests/support/status_matchers.h"
#include "tests/support/text_proto.h"

namespace serin::test {
namespace {

bool Narrows(const std::string& before, const std::string& next) {
  return admin::PicksNoMore(Proto<v1::Branch>(next).rules(), Proto<v1::Branch>(before).rules());
}

TEST(NarrowingTest, FewerTermsOrASmallerShareNarrow) {
  const std::string before =
      "rules { percent: 10 labels: ['a', 'b'] } rules { client_ids: 'c' ips: '10.0.0.0/8' }";
  for (const char* next :
       {"", "rules { percent: 10 }", "rules { labels: 'b' client_ids: 'c' }",
        "rules { ips: ['10.1.0.0/16', '10.2.3.4'] }", "rules { app: 'shop' percent: 5 }"}) {
    EXPECT_TRUE(Narrows(before, next)) << next;
  }
  for (const char* next : {"rules { percent: 10.01 }", "rules { labels: 'c' }",
                           "rules { client_ids: 'a' }", "rules { ips: '10.0.0.0/7' }",
                           "rules { ips: '::/0' }", "rules { percent: 1 } rules { labels: 'A' }"}) {
    EXPECT_FALSE(Narrows(before, next)) << next;
  }
}

TEST(NarrowingTest, ARuleForOneAppCoversNoOther) {
  const std::string before = "rules { app: 'Shop' percent: 100 }";
  EXPECT_TRUE(Narrows(before, "rules { app: 'shop' labels: 'any' }"));
  EXPECT_FALSE(Narrows(before, "rules { app: 'till' percent: 1 }"));
  EXPECT_FALSE(Narrows(before, "rules { percent: 1 }"));
}

TEST(NarrowingTest, DroppingAnExceptionWidens) {
  const std::string before = "rules { percent: 100 except: ['a', 'b'] }";
  EXPECT_TRUE(Narrows(before, "rules { percent: 50 except: ['a', 'b', 'c'] }"));
  EXPECT_FALSE(Narrows(before, "rules { percent: 50 except: 'a' }"));
  EXPECT_FALSE(Narrows(before, "rules { client_ids: 'a' }"));
}

}  // namespace
}  // namespace serin::test
