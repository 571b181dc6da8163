#include "nlohmann/json.hpp"

#include "tests/e2e/registry/registry_test.h"

namespace serin::test {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;

class CliRegistryTest : public RegistryTest {
 protected:
  // `serin NOUN VERB SERVICE/ENV REST...`.
  Outcome On(Arguments words) const {
    words.insert(words.begin() + 2, app() + "/dev");
    return Serin(words);
  }
  std::string Done(const Arguments& words) const {
    const Outcome outcome = On(words);
    EXPECT_EQ(outcome.exit_code, 0) << outcome;
    return outcome.out;
  }
  void ExpectRefused(const Arguments& words, const std::string& complaint) const {
    const Outcome outcome = On(words);
    EXPECT_NE(outcome.exit_code, 0) << outcome;
    EXPECT_THAT(outcome.err, HasSubstr(complaint));
  }
};

TEST_F(CliRegistryTest, ShowsWhichLayerEachValueComesFrom) {
  const auto held = Hold(Announce(1, "weight: 2 metadata { key: 'zone' value: 'a' }"));

  EXPECT_THAT(Done({"instance", "update", "10.0.0.1:80", "--weight", "5", "--metadata", "t=x=y"}),
              HasSubstr("Updated 10.0.0.1:80:DEFAULT of " + app() + "/dev, at revision "));

  EXPECT_THAT(Listed(), Lists("10.0.0.1 weight 5"));
  EXPECT_EQ(Done({"instance", "list"}),
            "INSTANCE             HEALTHY  ENABLED  WEIGHT  LIFETIME  METADATA\n"
            "10.0.0.1:80:DEFAULT  yes      yes      5*      stream    t=x=y*, zone=a\n");
  EXPECT_THAT(Done({"instance", "show", "10.0.0.1:80"}),
              AllOf(ContainsRegex("weight +5 +operator +2\n"),
                    ContainsRegex("metadata.zone +a +instance *\n")));
  const auto json = nlohmann::json::parse(Done({"instance", "list", "--json"})).at(0);
  EXPECT_EQ(json["overlay"]["weight"], 5);

  Done({"instance", "update", "10.0.0.1:80", "--reset", "weight", "--reset", "metadata.t"});
  EXPECT_FALSE(Must(GetInstance(1)).has_overlay());
}

TEST_F(CliRegistryTest, DrainsAndUndrains) {
  const auto held = Hold(Announce(1));

  Done({"instance", "drain", "10.0.0.1:80"});
  EXPECT_THAT(Listed(), Lists());
  EXPECT_THAT(Done({"instance", "list"}), HasSubstr(" no* "));

  Done({"instance", "undrain", "10.0.0.1:80:DEFAULT"});
  EXPECT_THAT(Listed(), Lists("10.0.0.1"));
}

TEST_F(CliRegistryTest, UpdatesOnlyTheGivenFieldsOfAService) {
  const std::string selector = "CONSUMER.label.zone = PROVIDER.label.zone";
  Done({"service", "create", "--metadata", "a=1", "--metadata", "b=2", "--selector", selector});

  Done({"service", "update", "--protect-threshold", "0.5", "--split", "v=a:b:12.5%"});
  Done({"service", "update", "--metadata", "c=3", "--unset", "a"});

  EXPECT_THAT(Done({"service", "show"}),
              AllOf(HasSubstr(" b=2, c=3\n"), HasSubstr(" 0.5\n"), HasSubstr(selector),
                    HasSubstr(" 12.5% to v=a:b\n"), ContainsRegex("App: +" + app())));
  Done({"service", "update", "--protect-threshold", "0", "--split", "none", "--selector", ""});
  const v1::Service service = Must(GetService());
  EXPECT_EQ(service.protect_threshold(), 0);
  EXPECT_FALSE(service.has_split());
  EXPECT_EQ(service.selector(), "");
}

TEST_F(CliRegistryTest, KeepsPersistentInstancesInAnyTenant) {
  const auto in_tenant = [&](Arguments words) {
    words.insert(words.end(), {"--tenant", app(), "--group", "db"});
    return words;
  };
  Done(in_tenant({"instance", "add", "[fd00::7]:5432:eu", "--weight", "3"}));
  Done(in_tenant({"instance", "update", "fd00::7:5432:eu", "--healthy", "no"}));

  EXPECT_THAT(Serin({"service", "list", "dev", "--tenant", app()}).out,
              ContainsRegex("\n" + app() + "/dev +" + app() + " +db +" + app() + " +0 of 1\n$"));
  ExpectRefused(in_tenant({"service", "delete"}), "`serin instance list SERVICE/ENV` shows them");
  Done(in_tenant({"instance", "delete", "[fd00::7]:5432:eu"}));
  Done(in_tenant({"service", "delete"}));
  ExpectRefused(in_tenant({"service", "show"}), "service not found: " + app());
}

TEST_F(CliRegistryTest, AMistakeIsExplainedAndChangesNothing) {
  const auto held = Hold(Announce(1));
  const std::string at = "10.0.0.1:80";

  ExpectRefused({"instance", "update", at}, "nothing to update");
  ExpectRefused({"instance", "update", at, "--weight", "heavy"}, "--weight: \"heavy\" is not a");
  ExpectRefused({"instance", "update", at, "--weight=-1"}, "must be from 0 to 10000");
  ExpectRefused({"instance", "update", at, "--enabled", "maybe"}, "write yes or no");
  ExpectRefused({"instance", "update", at, "--metadata", "zone"}, "is not NAME=VALUE");
  ExpectRefused({"instance", "update", at, "--reset", "zone"}, "metadata.KEY");
  ExpectRefused({"instance", "drain", "10.0.0.1"}, "write one like 10.0.0.7:8080");
  ExpectRefused({"instance", "drain", "10.0.0.1:81"}, "`serin instance list SERVICE/ENV`");
  ExpectRefused({"instance", "drain", at, "--etag", "old"}, "has changed since etag");
  ExpectRefused({"instance", "delete", at}, "serin instance drain");
  ExpectRefused({"service", "update", "--protect-threshold", "50"}, "must be from 0 to 1");
  ExpectRefused({"service", "update", "--selector", "zone=a"}, "takes only terms like");
  ExpectRefused({"service", "update", "--split", "version=2"}, "KEY=VALUE:PERCENT");
  EXPECT_THAT(Serin({"service", "show", app()}).err, HasSubstr("write SERVICE/ENV"));

  EXPECT_FALSE(Must(GetInstance(1)).has_overlay());
}

TEST_F(CliRegistryTest, AnInstanceCannotSteerTheTerminal) {
  const auto held =
      Hold(Announce(1, R"(identity: '\033[2J' metadata { key: 'k\n' value: '\033[2J' })"));

  EXPECT_THAT(Done({"instance", "list"}) + Done({"instance", "show", "10.0.0.1:80"}),
              AllOf(HasSubstr("\\u001b[2J"), ::testing::Not(HasSubstr("\033"))));
}

}  // namespace
}  // namespace serin::test
