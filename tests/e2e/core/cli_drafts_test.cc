#include "tests/e2e/core/cli_test.h"

namespace serin::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

using CliDraftsTest = CommandLineTest<StackTest>;

TEST_F(CliDraftsTest, APropertiesFileComesBackWithItsComments) {
  const std::string file =
      "# How long to wait.\ntimeout=30\n\n# 问候\ngreeting=你好 🚀\nre=a\\\\n\n";
  WriteFile("app.properties", file);
  EXPECT_EQ(Out("serin import shop/dev app.properties"),
            "Updated the draft of shop/dev.\n  3 added: \"timeout\", \"greeting\", \"re\"\n");
  EXPECT_EQ(Out("LC_ALL=C serin export shop/dev"), file);
  EXPECT_EQ(Out("serin export shop/dev | serin import shop/dev -"),
            "The draft of shop/dev is unchanged.\n");
}

TEST_F(CliDraftsTest, ImportSaysWhatItWouldRemoveAndWarnsOfRepeatedKeys) {
  Set({{"old", "1"}});
  WriteFile("java.security", "k=1\nk=2\n");
  const Outcome dry = Attempt("serin import shop/dev java.security --dry-run");
  EXPECT_THAT(dry.out, AllOf(HasSubstr("Would update"), HasSubstr("1 removed: \"old\"")));
  EXPECT_THAT(dry.err, AllOf(HasSubstr("warning: "), HasSubstr("\"k\"")));
  Out("serin import shop/dev java.security --merge");
  EXPECT_EQ(DraftValues(), (Values{{"k", "2"}, {"old", "1"}}));
}

TEST_F(CliDraftsTest, AYamlFileGetsItsOwnNamespaceAndKeepsItsBytes) {
  const std::string yaml = "# pool\r\nsize:   8\r\nname: x";
  WriteFile("conf/application.yml", yaml);
  EXPECT_THAT(Out("serin import shop/dev conf/application.yml"),
              HasSubstr("Created shop/dev/default/application.yml"));
  Out("serin publish shop/dev/default/application.yml");
  EXPECT_EQ(Out("serin export shop/dev/default/application.yml"), yaml);
  EXPECT_EQ(Out("serin export shop/dev/default/application.yml --release 1"), yaml);
  EXPECT_EQ(Out("serin get shop/dev/default/application.yml"), yaml);
}

TEST_F(CliDraftsTest, ABadFileIsNamedAndChangesNothing) {
  Set({{"k", "1"}});
  WriteFile("old.properties", "a=1\nb=caf\xe9\n");
  WriteFile("bad.json", "{\n\"a\": ,}");
  EXPECT_THAT(Refusal("serin import shop/dev old.properties"),
              AllOf(HasSubstr("old.properties"), HasSubstr("line 2"), HasSubstr("--encoding")));
  EXPECT_THAT(Refusal("serin import shop/dev bad.json"),
              AllOf(HasSubstr("bad.json"), HasSubstr("line 2")));
  EXPECT_THAT(Refusal("serin import shop/dev /dev/zero"), HasSubstr("4 MiB"));
  EXPECT_THAT(Refusal("serin import shop/dev missing.properties"), HasSubstr("No such file"));
  EXPECT_EQ(DraftValues(), (Values{{"k", "1"}}));
  EXPECT_THAT(Out("serin namespace list shop"), Not(HasSubstr("bad.json")));

  Out("serin import shop/dev old.properties --encoding latin1");
  EXPECT_EQ(DraftValues().at("b"), "café");
}

TEST_F(CliDraftsTest, SetTakesValuesAsWrittenAndAllOrNone) {
  Out(R"(serin set shop/dev 'url=a=b\n' empty= --comment why)");
  Refusal("serin set shop/dev new=1 oops");
  Refusal("serin unset shop/dev url nope");
  EXPECT_EQ(DraftValues(), (Values{{"url", "a=b\\n"}, {"empty", ""}}));
  EXPECT_THAT(Out("serin export shop/dev"), HasSubstr("# why\nempty=\n"));
}

TEST_F(CliDraftsTest, DiscardReturnsToTheRelease) {
  Release({{"k", "1"}});
  Out("serin set shop/dev k=2 j=3; serin discard shop/dev");
  EXPECT_EQ(DraftValues(), (Values{{"k", "1"}}));
}

TEST_F(CliDraftsTest, AnExportThatCannotBeWrittenFails) {
  Set({{"k", "1"}});
  EXPECT_THAT(Refusal("serin export shop/dev > /dev/full"), HasSubstr("No space left"));
}

}  // namespace
}  // namespace serin::test
