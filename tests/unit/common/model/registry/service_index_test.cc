#include "common/model/registry/service_index.h"

#include <string>
#include <vector>

#include "absl/strings/str_split.h"

#include "common/model/registry/names.h"
#include "tests/support/status_matchers.h"

namespace serin::test {
namespace {

using registry::Match;

// Names are written TENANT/GROUP/SERVICE.
class ServiceIndexTest : public ::testing::Test {
 protected:
  static ResourceName Name(const std::string& text) {
    const std::vector<std::string> parts = absl::StrSplit(text, '/');
    return Must(registry::ServiceName(Id("dev"), parts.at(0), parts.at(1), parts.at(2)));
  }
  // Returns its key.
  std::string Add(const std::string& text, bool case_sensitive = true) {
    v1::Service service;
    service.set_name(Name(text).str());
    service.set_case_sensitive(case_sensitive);
    std::string key = index_.KeyForNew(Name(text));
    index_.Put(key, service);
    return key;
  }
  std::string Found(const std::string& text, Match match = Match::kOrOtherCase) const {
    const auto* entry = index_.Find(Name(text), match);
    return entry == nullptr ? "none" : entry->tenant + "/" + entry->group + "/" + entry->service;
  }

  registry::ServiceIndex index_;
};

TEST_F(ServiceIndexTest, FallsBackOnlyToTheOneOtherSpellingInTheTenant) {
  for (const char* name : {"t/g/pay", "T/g/Pay", "t/g/pay!", "t/g/pa"}) Add(name);
  EXPECT_EQ(Found("t/G/Pay"), "t/g/pay");
  EXPECT_EQ(Found("t/G/Pay", Match::kExact), "none");
  EXPECT_EQ(Found("T/g/pa"), "none");

  Add("t/G/pay");
  EXPECT_EQ(Found("t/G/pay"), "t/G/pay");
  EXPECT_EQ(Found("t/G/Pay"), "none");
  EXPECT_THAT(index_.IdsIn(Name("t/g/any")), ::testing::ElementsAre("pa", "pay", "pay!"));
}

TEST_F(ServiceIndexTest, ASpellingKeepsItsKeyWhenTheFirstGoes) {
  const std::string first = Add("t/g/Pay");
  const std::string second = Add("t/g/pay");
  EXPECT_EQ(first, "t/g/pay");
  EXPECT_EQ(registry::SharedKeyOf(second), first);

  index_.Remove(first);
  EXPECT_EQ(Found("t/g/Pay"), "t/g/pay");
  EXPECT_EQ(Add("t/g/PAY"), first);
  EXPECT_EQ(index_.Find(Name("t/g/pay"), Match::kExact)->key, second);
}

TEST_F(ServiceIndexTest, AServiceThatIsNotCaseSensitiveAnswersToEverySpelling) {
  Add("t/g/Pay", /*case_sensitive=*/false);
  EXPECT_EQ(Found("T/G/pay", Match::kExact), "t/g/Pay");
  EXPECT_THAT(index_.IdsIn(Name("T/G/any")), ::testing::ElementsAre("Pay"));
}

}  // namespace
}  // namespace serin::test
