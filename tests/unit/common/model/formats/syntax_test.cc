#include "common/model/formats/syntax.h"

#include <string>
#include <vector>

#include "absl/strings/substitute.h"

#include "common/model/limits.h"
#include "tests/support/status_matchers.h"

namespace serin::test {
namespace {

using std::string_literals::operator""s;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// `pattern` `count` times, with $0 counting from 1 and $1 from 0.
std::string Repeated(absl::string_view pattern, size_t count) {
  std::string text;
  for (size_t i = 0; i < count; ++i) absl::SubstituteAndAppend(&text, pattern, i + 1, i);
  return text;
}

void ExpectValid(Format format, const std::vector<std::string>& texts) {
  for (const std::string& text : texts) {
    EXPECT_THAT(Must(CheckSyntax(format, text)), IsEmpty()) << text.substr(0, 200);
  }
}

void ExpectRefused(Format format, const Reason& reason,
                   const std::vector<std::pair<std::string, std::string>>& texts_and_messages) {
  for (const auto& [text, message] : texts_and_messages) {
    EXPECT_THAT(CheckSyntax(format, text), FailsWith(reason, message)) << text.substr(0, 200);
  }
}

TEST(CheckSyntaxTest, BlankTextClearsAnyFormat) {
  for (const Format format :
       {Format::kProperties, Format::kYaml, Format::kJson, Format::kXml, Format::kText}) {
    ExpectValid(format, {"", " \t\r\n", "\uFEFF"});
  }
}

TEST(CheckSyntaxTest, AnythingIsText) { ExpectValid(Format::kText, {"{[<\\u\0"s}); }

TEST(CheckSyntaxTest, PropertiesGetTheParsersVerdict) {
  EXPECT_THAT(Must(CheckSyntax(Format::kProperties, "a\na")), ElementsAre(HasSubstr("line 2")));
  ExpectRefused(Format::kProperties, reasons::kSyntaxError, {{"\\u", "line 1"}});
}

TEST(CheckSyntaxTest, RefusesAnOversizedDocumentUnread) {
  ExpectRefused(Format::kJson, reasons::kLimitExceeded,
                {{std::string(limits::kNamespaceBytes + 1, '?'), "4 MiB"}});
}

TEST(CheckSyntaxTest, MessagesShowLittleOfTheText) {
  const std::string huge(10'000, '9');
  for (const auto& [format, text] : std::vector<std::pair<Format, std::string>>{
           {Format::kJson, "\"" + huge},
           {Format::kJson, huge},
           {Format::kYaml, "*" + huge},
           {Format::kYaml, Repeated("? \"\\e" + huge + "\"\n", 2)},
           {Format::kXml, "<a" + huge + "></b>"}}) {
    const absl::Status status = CheckSyntax(format, text).status();
    EXPECT_THAT(status, FailsWith(reasons::kSyntaxError));
    EXPECT_LT(status.message().size(), 250);
    EXPECT_EQ(status.message().find('\x1B'), absl::string_view::npos);
  }
}

TEST(CheckSyntaxTest, NamesTheCauseOfCommonSlips) {
  ExpectRefused(Format::kYaml, reasons::kSyntaxError,
                {{"a:\n\tb: 1", "line 2 is indented with a tab"},
                 {"a:\n  b:\u00A01\n  c: 2", "line 2 has U+00A0 (a no-break space)"}});
  ExpectRefused(Format::kJson, reasons::kSyntaxError,
                {{"[1, // one\n2]", "JSON has no comments"}, {"[1,\n]", "remove the comma"}});
}

TEST(YamlSyntaxTest, AcceptsOrdinaryFiles) {
  ExpectValid(Format::kYaml, {
                                 "# only a comment",
                                 "\uFEFFa: 1\r\nb: [名, 🙂]\r\n",
                                 "a: 1\n---\na: 2\n...\n",
                                 "%YAML 1.2\n%TAG !e! tag:example.com,2000:\n--- !e!x [a]",
                                 "a: &a {x: 1}\nb: &b {y: 1}\nc:\n  <<: *a\n  <<: *b\n  x: 2",
                                 "- a: a\n  b: a\n- a: {a: 1}",
                                 "a: &x [&x 1, *x]\nb: *x",
                                 "? [a]\n: 1\n? [b]\n: 2",
                                 "ref: !Ref name",
                             });
}

TEST(YamlSyntaxTest, RefusesBrokenTextWithItsPlace) {
  ExpectRefused(
      Format::kYaml, reasons::kSyntaxError,
      {{"a:\n    b: 1\n  c: 2", "line 3, column 3: not valid YAML"},
       {"a:\n\tb: 1", "line 2, column 1"},
       {"a: 1\nb: \"open\n", "starts at line 2, column 4"},
       {",", "line 1, column 1"},
       {"a: 1\n名: \x01", "line 2, column 4"},
       {"a: 1\n---\n[", "not valid YAML"},
       {"a: *b", "line 1, column 4: not valid YAML: no anchor \"b\""},
       {"a: &b 1\n---\na: *b", "line 3, column 4"},
       {"a: 1\nb: [2]\n'a': 3", "line 3, column 1: not valid YAML: key \"a\" is also on line 1"},
       {"&k a: 1\n*k : 2", "key \"a\" is also on line 1"}});
}

TEST(YamlSyntaxTest, LimitsDepthThroughAliasesToo) {
  const auto nested = [](size_t depth, absl::string_view inner) {
    return absl::StrCat(Repeated("[", depth), inner, Repeated("]", depth));
  };
  const std::string anchor = absl::StrCat("- &a ", nested(50, ""), "\n- ");
  ExpectValid(Format::kYaml, {nested(100, "x"), anchor + nested(49, "*a")});
  ExpectRefused(Format::kYaml, reasons::kLimitExceeded,
                {{nested(101, ""), "line 1, column 101: nested too deep: the limit is 100"},
                 {Repeated("- ", 101), "the limit is 100"},
                 {anchor + nested(50, "*a"), "line 2, column 53: nested too deep"},
                 {"&a [*a]", "nests without end"},
                 {std::string(4'000'000, '['), "column 101"},
                 {"# %TAG\n" + std::string(4'000'000, '{'), "column 101"}});
}

TEST(YamlSyntaxTest, LimitsWhatAliasesAdd) {
  const std::string thousand_nodes = "- &a [" + Repeated("x,", 999) + "]\n";
  ExpectValid(Format::kYaml, {thousand_nodes + Repeated("- *a\n", 1000)});
  ExpectRefused(
      Format::kYaml, reasons::kLimitExceeded,
      {{thousand_nodes + Repeated("- *a\n", 1001), "the limit is 1,000,000"},
       {"- &a0 x\n" + Repeated("- &a$0 [*a$1, *a$1]\n", 64), "alias expansion"},
       {"- &a " + std::string(64'000, 'x') + Repeated("\n- *a", 1000), "alias expansion"}});
}

TEST(YamlSyntaxTest, LimitsTagDirectives) {
  ExpectValid(Format::kYaml, {Repeated("%TAG !e! tag:e\n--- a\n...\n", 101)});
  ExpectRefused(Format::kYaml, reasons::kLimitExceeded,
                {{Repeated("%TAG !t$0! tag:t\n", 101) + "---", "line 101, column 1: too many %TAG"},
                 {"%TAG !t! " + std::string(1025, 't') + "\n---", "the limit is 1,024 bytes"}});
}

TEST(JsonSyntaxTest, AcceptsAnyOneValue) {
  ExpectValid(Format::kJson, {"\uFEFF{}\r\n", "3", R"([{"a":{"a":1}},{"a":"名\u0000"}])",
                              "123456789012345678901234567890"});
}

TEST(JsonSyntaxTest, RefusesBrokenTextWithItsPlace) {
  ExpectRefused(Format::kJson, reasons::kSyntaxError,
                {{"{\n \"名\": 1,\n}", "line 3, column 1: not valid JSON: unexpected '}'"},
                 {"[\"名\", ?]", "line 1, column 7"},
                 {"[1,\n2", "line 2, column 2"},
                 {"{} {}", "line 1, column 4"},
                 {"{}\0 rest"s, "line 1, column 3"},
                 {"// why\n{}", "line 1, column 1"},
                 {"1e999", "too large"}});
}

TEST(JsonSyntaxTest, WarnsOfARepeatedKey) {
  EXPECT_THAT(Must(CheckSyntax(Format::kJson, "{\"a\": {\"b\": 1},\n\"\\u0061\": 2}")),
              ElementsAre(HasSubstr("line 2: key \"a\" is repeated")));
}

TEST(JsonSyntaxTest, LimitsDepth) {
  ExpectValid(Format::kJson, {Repeated("[{\"a\":", 50) + "1" + Repeated("}]", 50)});
  ExpectRefused(Format::kJson, reasons::kLimitExceeded,
                {{std::string(4'000'000, '['), "line 1, column 101: nested too deep"}});
}

TEST(XmlSyntaxTest, AcceptsOrdinaryFiles) {
  ExpectValid(Format::kXml,
              {"\uFEFF<?xml version='1.0' encoding='utf-8'?>\r\n<a b='名'><![CDATA[<]]></a>",
               "<?xml version='1.0' encoding='GBK'?><a/>",
               "<!DOCTYPE a [<!ENTITY host 'db'>]><a>&host;&amp;&#x1F642;</a>"});
}

TEST(XmlSyntaxTest, DoesNotLoadExternalEntities) {
  // Loading this file, which is not XML, would be an error.
  ExpectValid(Format::kXml, {absl::Substitute("<!DOCTYPE a SYSTEM '$0' [<!ENTITY e SYSTEM '$0'>]>"
                                              "<a>&e;</a>",
                                              __FILE__)});
}

TEST(XmlSyntaxTest, RefusesBrokenTextWithItsPlace) {
  ExpectRefused(Format::kXml, reasons::kSyntaxError,
                {{"<a>\n  <b></a>", "line 2, column 8: not valid XML: mismatched tag"},
                 {"<a><b/>", "not closed"},
                 {"<a/><a/>", "line 1, column 5"},
                 {"<a b='1' b='2'/>", "duplicate attribute"},
                 {"<a>x & y</a>", "line 1, column 7"},
                 {"<a>&nbsp;</a>", "undefined entity"},
                 {"<\0a\0/\0>\0"s, "NUL"}});
}

TEST(XmlSyntaxTest, WarnsWhenTheDeclarationWouldMisleadAReader) {
  EXPECT_THAT(Must(CheckSyntax(Format::kXml, "<?xml version='1.0' encoding='GBK'?><a>名</a>")),
              ElementsAre(HasSubstr("\"GBK\"")));
}

TEST(XmlSyntaxTest, LimitsDepthAndEntities) {
  const auto with_dtd = [](absl::string_view declarations, absl::string_view body) {
    return absl::StrCat("<!DOCTYPE a [<!ENTITY e0 '", std::string(1000, 'x'), "'>", declarations,
                        "]><a>", body, "</a>");
  };
  ExpectValid(Format::kXml,
              {Repeated("<a>", 100) + Repeated("</a>", 100), with_dtd("", Repeated("&e0;", 8000))});
  ExpectRefused(Format::kXml, reasons::kLimitExceeded,
                {{Repeated("<a>", 100) + "<a/>", "line 1, column 301: nested too deep"},
                 {with_dtd(Repeated("<!ENTITY e$0 '&e$1;&e$1;'>", 40), "&e40;"), "8 MiB"},
                 {with_dtd(Repeated("<!ENTITY e$0 '&e$1;'>", 100'000), "&e100000;"), "is 256"},
                 {with_dtd("<!ATTLIST a" + Repeated(" b$0 CDATA ''", 300) + ">", ""), "is 256"}});
}

}  // namespace
}  // namespace serin::test
