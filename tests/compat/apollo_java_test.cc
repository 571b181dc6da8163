#include <deque>
#include <string>

#include "absl/strings/match.h"

#include "common/model/files/outline.h"
#include "common/model/files/readers.h"
#include "tests/compat/java.h"
#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

constexpr const char* kYaml = "dev/default/application.yml";

std::string WithMerges(int count) {
  std::string text = "defaults: &d {retries: 2}\n";
  for (int i = 0; i < count; ++i) absl::StrAppend(&text, "route", i, ": {<<: *d}\n");
  return text;
}

class ApolloJavaTest : public StackTest {
 protected:
  void SetUp() override {
    StackTest::SetUp();
    CreateNamespace("application.yml");
    Import("db:\n  password: old\ntimeout: 30\n", kYaml);
    Publish(kYaml);
  }

  // Given the config service, it asks no meta server.
  Program& StartClient(const std::string& label) {
    Served("observer: true", "application.yml");
    const std::string address = "http://" + replica().http_address();
    Program& client = clients_.emplace_back(JavaCommand(
        "ApolloClient.java",
        {"app.id=" + app(), "apollo.config-service=" + address, "apollo.meta=" + address,
         "apollo.label=" + label, "apollo.cache-dir=" + (scratch() / label).native(),
         "apollo.longPollingInitialDelayInMills=0", "host.ip=127.0.0.1",
         "apollo.path.server.properties=" + WriteFile("server.properties", "")}));
    client.WaitForOutput("{db.password=old, timeout=30}\n");
    return client;
  }

  void AwaitWatcher() const {
    WaitUntil("it is seen to watch", [&] {
      return absl::StrContains(Serin({"clients", app() + "/" + kYaml, "--json"}).out,
                               "\"watching\":true");
    });
  }

 private:
  std::deque<Program> clients_;
};

TEST_F(ApolloJavaTest, GetsAOneKeyGrayReleaseWhileTheParentChangesAnotherKey) {
  Program& canary = StartClient("canary");
  Program& regular = StartClient("regular");

  StartGray({{"timeout", "5"}}, "labels: 'canary'", std::string(kYaml) + "@gray");
  canary.WaitForOutput("{db.password=old, timeout=5}\n");
  Release({{"db.password", "new"}}, kYaml);
  canary.WaitForOutput("{db.password=new, timeout=5}\n");
  regular.WaitForOutput("{db.password=new, timeout=30}\n");
  EXPECT_THAT(regular.out(), ::testing::Not(HasSubstr("timeout=5")));

  Promote(std::string(kYaml) + "@gray");
  regular.WaitForOutput("{db.password=new, timeout=5}\n");
}

TEST_F(ApolloJavaTest, AFileThatItCannotLoadIsRefusedWhileItReadsAndAWarningOtherwise) {
  const std::vector<std::string> files{"password: !vault abc\n", WithMerges(60)};
  const auto publish = [&](const std::string& text, const std::string& more = "") {
    Import(text, kYaml);
    return Call<v1::ReleaseOutcome, v1::PublishRequest>("validate_only: true name: '" +
                                                        Name(kYaml) + "' " + more);
  };
  for (const std::string& text : files)
    EXPECT_THAT(Must(publish(text)).warnings(), Contains(HasSubstr("cannot load")));

  StartClient("regular");
  AwaitWatcher();
  for (const std::string& text : files) {
    EXPECT_THAT(publish(text), FailsWith(reasons::kInUse, "Java client cannot load"));
    EXPECT_TRUE(publish(text, "force: true").ok());
  }
  EXPECT_THAT(Must(publish("a: 1\n---\nspring.profiles: prod\na: 2\n")).warnings(),
              Contains(HasSubstr("merge the sections of all profiles")));
}

TEST(JavaYamlTest, SerinKnowsWhatApollosClientCannotLoad) {
  const std::vector<std::string> texts{WithMerges(50),
                                       WithMerges(51),
                                       "a: !vault x",
                                       "a: !!str 1",
                                       "a: !!int x",
                                       "a: !!int 3",
                                       "a: !!float 1",
                                       "a: !!binary aGk=",
                                       "a: !!set {x}",
                                       "a: !!java.util.Date {}",
                                       "a: !!timestamp x",
                                       "a: ! x",
                                       "a: <<",
                                       "a: '<<'",
                                       R"(a: "\/")",
                                       R"(a: "\\/")",
                                       "~: 1",
                                       "'~': 1",
                                       "on: 1\nyes: 2",
                                       "on: 1\n'yes': 2",
                                       "1: a\n0x1: b",
                                       "a:\tb",
                                       "a: [x,\ty]",
                                       "a: x\ty",
                                       "a: 'x'\t# c",
                                       "a: =",
                                       "a: 1\n---\na: 2"};
  const std::vector<Reading> java = ReadWithJava("ReadYaml.java", texts);
  ASSERT_EQ(java.size(), texts.size());
  for (size_t i = 0; i < texts.size(); ++i) {
    const absl::StatusOr<Outline::Ref> outline = Outline::Of(Format::kYaml, texts[i]);
    EXPECT_EQ(outline.ok() && WhyJavaCannotLoad(**outline).empty(), java[i].has_value())
        << texts[i];
  }
}

}  // namespace
}  // namespace serin::test
