#include "absl/strings/match.h"

#include "tests/e2e/files/file_test.h"

namespace serin::test {
namespace {

using MisreadingTest = FileTest;

TEST_F(MisreadingTest, AnotherFormatIsRefusedByItsNameOrItsLook) {
  const std::string dotenv = "PASS=\"two words\"\nDEBUG=false #off\nexport REGION=north\n";
  EXPECT_THAT(NotImported(dotenv, "sample.env"), HasSubstr("is dotenv"));
  EXPECT_THAT(NotImported("a = 1\n", "app.properties.toml"), HasSubstr("is TOML"));
  EXPECT_THAT(NotImported("A=1\n", "prod.env.local"), HasSubstr("is dotenv"));
  EXPECT_THAT(NotImported("a: 1\n", "application.yml.j2"), HasSubstr("is YAML"));
  EXPECT_THAT(NotImported("a = 1\n", "php.ini"), HasSubstr("is INI"));
  EXPECT_THAT(NotImported(dotenv, "settings"), HasSubstr("line 3 looks like dotenv"));
  EXPECT_THAT(NotImported("[db]\nhost = a\n", "settings"), HasSubstr("INI or TOML"));
  EXPECT_THAT(NotImported(kShopFile, "settings"), HasSubstr("looks like YAML"));
  EXPECT_THAT(Refused("serin namespace create shop app.toml"), HasSubstr("app.toml.txt"));
  EXPECT_THAT(DraftValues(), IsEmpty());

  EXPECT_THAT(Imported(dotenv, "app.properties"),
              AllOf(HasSubstr("looks like dotenv"), HasSubstr("quotes are part of the value"),
                    HasSubstr("starts no comment")));
  EXPECT_EQ(Sh("serin namespace create shop env.txt >&2; serin import shop/dev/default/env.txt "
               "sample.env >&2; serin export shop/dev/default/env.txt"),
            dotenv);
}

TEST_F(MisreadingTest, ErrorsNameTheCharacterAndAWayOut) {
  EXPECT_THAT(NotImported("name: @build.name@\n"), AllOf(HasSubstr("\"@\""), HasSubstr("quote")));
  EXPECT_THAT(NotImported("name: {{ app_name }}\nport: 80\n"), HasSubstr("line 1"));
  EXPECT_THAT(NotImported("{\"a\":\u00A01}", "web.json"), HasSubstr("U+00A0"));
  EXPECT_THAT(Imported("time\u200Bout=1\n", "app.properties"), HasSubstr("U+200B"));
}

TEST_F(MisreadingTest, ABlockThatStartsWithATabIsRefusedWithAWayToWriteIt) {
  EXPECT_THAT(NotImported("script: |\n  \tfirst\n  second\n"), HasSubstr("|2"));
  Imported("script: |2\n  \tfirst\n  second\n");
  EXPECT_EQ(Sh("serin publish $T >&2; serin get $T script"), "\tfirst\nsecond\n\n");
}

TEST_F(MisreadingTest, PropertiesInAYamlFileGetAWarning) {
  EXPECT_THAT(Imported("server.port=80\npool=8\n"), HasSubstr("looks like properties"));
}

TEST_F(MisreadingTest, AScalarThatJavaReadsOtherwiseGetsAWarningAndMustFitTheSchemaBothWays) {
  EXPECT_THAT(Imported("country: NO\n"), HasSubstr("\"country\", which is NO, as false; quote it"));
  Must(TrySchema("properties: {country: {type: string}}", "application.yml"));
  EXPECT_THAT(Refused("serin publish $T"), HasSubstr("as Java and Go read it"));

  EXPECT_THAT(Imported("country: SE\n"), Not(HasSubstr("Java")));
  EXPECT_THAT(Sh("serin set $T country=NO >&2; serin publish $T >&2; serin get $T"),
              ::testing::MatchesRegex("country: ['\"]NO['\"]\n"));
}

struct SavedFile {
  const char* name;
  const char* ns;
  const char* text;
};

class SavedFileTest : public FileTest, public ::testing::WithParamInterface<SavedFile> {};

TEST_P(SavedFileTest, ReadsTheSameHoweverItWasSaved) {
  const std::string target = absl::StrCat("shop/dev/default/", GetParam().ns);
  const bool has_keys = !absl::EndsWith(target, ".xml") && !absl::EndsWith(target, ".txt");
  const auto read = [&](const std::string& filter, const std::string& options = "") {
    WriteFile("clean", GetParam().text);
    Sh(absl::StrCat("(", filter, ") <clean >", GetParam().name, "; serin import shop/dev ",
                    GetParam().name, options, "; serin publish ", target));
    const std::string got =
        Sh(has_keys ? absl::StrCat("serin get ", target, " a; serin get ", target, " b")
                    : "serin get " + target);
    return has_keys
               ? got
               : absl::StrReplaceAll(absl::StripTrailingAsciiWhitespace(got), {{"\r\n", "\n"}});
  };
  const std::string clean = read("cat");
  EXPECT_THAT(clean, HasSubstr("é"));
  for (const char* filter :
       {R"(sed 's/$/\r/')", R"(printf '\xef\xbb\xbf'; sed 's/$/\r/')", "head -c -1"}) {
    EXPECT_EQ(read(filter), clean) << filter;
  }
  EXPECT_EQ(read("iconv -f UTF-8 -t UTF-16", " --encoding UTF-16"), clean);
  EXPECT_THAT(Refused(absl::StrCat("serin import shop/dev ", GetParam().name)),
              HasSubstr("UTF-16"));
}

INSTANTIATE_TEST_SUITE_P(
    EveryFormat, SavedFileTest,
    ::testing::Values(SavedFile{"app.properties", "application", "a=1\\\n  2\nb=é\n"},
                      SavedFile{"f.yml", "f.yml", "a: |\n  1\n  2\nb: é\n"},
                      SavedFile{"f.json", "f.json", "{\"a\": 1,\n \"b\": \"é\"}\n"},
                      SavedFile{"f.xml", "f.xml", "<a>\né</a>\n"},
                      SavedFile{"f.txt", "f.txt", "a\né\n"}),
    [](const auto& info) { return std::to_string(info.index); });

}  // namespace
}  // namespace serin::test
