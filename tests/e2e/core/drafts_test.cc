// Editing, reviewing, importing and exporting.

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"

#include "tests/support/concurrently.h"
#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;

class DraftsTest : public StackTest {
 protected:
  v1::ExportDraftResponse Export(const std::string& place = "") const {
    return Must(
        Call<v1::ExportDraftResponse, v1::ExportDraftRequest>("name: '" + Name(place) + "'"));
  }

  // `fields` are the rest of the request.
  absl::Status TryToImport(const std::string& text, const std::string& place,
                           const std::string& fields = "") const {
    auto request = Request<v1::ImportDraftRequest>(fields);
    request.set_name(Name(place));
    request.set_text(text);
    return Try(request);
  }

  static constexpr const char* kYaml = "dev/default/db.yaml";
};

TEST_F(DraftsTest, ClientsSeeNothingUntilItIsPublished) {
  Set({{"k", "1"}});
  EXPECT_THAT(ServedBy(replica(), LatestRevision()), FailsWith(reasons::kNotPublished));

  Publish();
  Set({{"k", "2"}});
  EXPECT_EQ(Served(), (Values{{"k", "1"}}));
}

TEST_F(DraftsTest, APublishBoundToAReviewDoesNotShipALaterEdit) {
  Release({{"k", "1"}});
  Set({{"k", "reviewed"}});
  const auto review = Must(Call<v1::DiffResponse, v1::DiffRequest>("name: '$ns'"));
  ASSERT_EQ(review.changes_size(), 1);
  EXPECT_EQ(review.changes(0).old_value(), "1");
  EXPECT_EQ(review.changes(0).new_value(), "reviewed");
  const std::string publish = "name: '$ns' etag: '" + review.etag() + "'";
  EXPECT_THAT(Try<v1::PublishRequest>(publish + " validate_only: true"), IsOk());

  As(NewUser(v1::ROLE_EDITOR)).Set({{"colleagues", "unreviewed"}});

  EXPECT_THAT(Try<v1::PublishRequest>(publish), FailsWith(reasons::kStaleEtag));
  EXPECT_EQ(Served(), (Values{{"k", "1"}}));
}

TEST_F(DraftsTest, AStalePageCannotOverwriteNewerWork) {
  Release({{"k", "1"}});
  const std::string page = "name: '$ns' etag: '" + Export().etag() + "' ";
  Release({{"k", "newer"}});
  const auto stale = FailsWith(reasons::kStaleEtag);

  EXPECT_THAT(Try<v1::ImportDraftRequest>(page + "text: 'k=stale'"), stale);
  EXPECT_THAT(Try<v1::EditDraftRequest>(page + "edits { unset: 'k' }"), stale);
  EXPECT_THAT(Try<v1::DiscardDraftRequest>(page), stale);
  EXPECT_EQ(DraftValues(), (Values{{"k", "newer"}}));
}

TEST_F(DraftsTest, SimultaneousEditsAllLandUnlessTheyShareAnEtag) {
  Concurrently(10, [&](int editor) { return Set({{absl::StrCat("k", editor), "1"}}); });
  EXPECT_EQ(DraftValues().size(), 10);

  const std::string etag = "etag: '" + Export().etag() + "'";
  const auto results = Concurrently(
      10, [&](int editor) { return TryToImport(absl::StrCat("k=", editor), "", etag); });
  EXPECT_THAT(results, Contains(FailsWith(reasons::kStaleEtag)).Times(9));
}

TEST_F(DraftsTest, ABatchOfEditsIsAppliedInOrderOrNotAtAll) {
  const std::string edits = R"(name: '$ns'
      edits { set { key: 'a' value: '1' } } edits { unset: 'a' }
      edits { set { key: 'b' value: '1' } } edits { set { key: 'b' value: '2' } })";

  EXPECT_THAT(Try<v1::EditDraftRequest>(edits + " edits { unset: 'a' }"),
              FailsWith(reasons::kKeyNotFound));
  EXPECT_EQ(DraftValues(), Values());
  EXPECT_THAT(Try<v1::EditDraftRequest>(edits), IsOk());
  EXPECT_EQ(DraftValues(), (Values{{"b", "2"}}));
}

TEST_F(DraftsTest, KeysKeepTheirOrderAndComments) {
  Import("# Pools\n\n# How many.\nz=1\nm=2\na=3\n# The end\n");

  Set({{"z", "10"}, {"b", "4"}});
  Unset("m");

  EXPECT_EQ(Export().text(), "# Pools\n\n# How many.\nz=10\na=3\nb=4\n# The end\n");
}

TEST_F(DraftsTest, EditingAsTextLeavesEveryOtherValueByteForByte) {
  Values values = {{"regex", R"(^\d+\n\\$)"},           {"lines", "one\r\ntwo\nthree\r"},
                   {"path", R"(C:\users\new\)"},        {"a=b:c #d", "=e:f #g !h"},
                   {"#not a comment", "  padded\t "},   {"nul", std::string("a\0b", 3)},
                   {"xml", R"(<a href="b">\u0041</a>)"}};
  Set(values);
  EXPECT_FALSE(Import(Export().text()).changed());

  const v1::DraftUpdate update = Import(Export().text() + "another=1\n");
  Publish();

  EXPECT_THAT(update.changes().added(), ElementsAre("another"));
  values["another"] = "1";
  EXPECT_EQ(Served(), values);
}

TEST_F(DraftsTest, AFileIsServedAndExportedByteForByte) {
  for (const auto& [ns, text] : Values{{"a.yaml", "# c\r\nre:   '\\d\\n'\r\n---\r\nb: 1"},
                                       {"a.json", "{ \"re\" : \"\\\\n\",\t\"n\": 1.50 }\n\n"},
                                       {"a.xml", "<a  b='c=d:#'>\\n&amp;</a>\r\n"},
                                       {"a.txt", "  {not: [parsed\\"}}) {
    Must(TryToImport(text, "dev/default/" + ns, "allow_missing: true"));
    Publish("dev/default/" + ns);

    EXPECT_EQ(Export("dev/default/" + ns).text(), text);
    EXPECT_EQ(Served("", ns), (Values{{"content", text}}));
  }
}

TEST_F(DraftsTest, BrokenYamlIsRefusedWithItsPositionOnEveryWritePath) {
  const std::string broken = R"(db:\n  pool: 8\n host: x\n)";
  CreateNamespace("db.yaml");
  Import("db: good\n", kYaml);
  const std::string branch = CreateBranch(std::string(kYaml) + "@gray").name();
  const auto refused = FailsWith(reasons::kSyntaxError, "line 3");

  for (const std::string& name : {Name(kYaml), branch}) {
    EXPECT_THAT(
        Try<v1::ImportDraftRequest>(absl::StrCat("name: '", name, "' text: '", broken, "'")),
        refused);
    EXPECT_THAT(Try<v1::EditDraftRequest>(absl::StrCat(
                    "name: '", name, "' edits { set { key: 'content' value: '", broken, "' } }")),
                refused);
  }
  EXPECT_THAT(
      Try<v1::ImportDraftRequest>("name: '$ns.yml' allow_missing: true text: '" + broken + "'"),
      refused);

  EXPECT_EQ(Export(kYaml).text(), "db: good\n");
  EXPECT_EQ(DraftValues(branch), Values());
  EXPECT_THAT(Try<v1::GetNamespaceRequest>("name: '$ns.yml'"), FailsWith(reasons::kNotFound));
}

TEST_F(DraftsTest, TheSameTextAgainChangesNothingAndEmptyTextClears) {
  CreateNamespace("db.yaml");
  const std::string etag = Import("pool: 8\n", kYaml).etag();
  Publish(kYaml);

  EXPECT_EQ(Import("pool: 8\n", kYaml).etag(), etag);
  EXPECT_TRUE(Publish(kYaml).unchanged());
  EXPECT_EQ(Served("", "db.yaml"), (Values{{"content", "pool: 8\n"}}));

  EXPECT_TRUE(Import("", kYaml).changed());
  Must(Try<v1::PublishRequest>("force: true name: '" + Name(kYaml) + "'"));
  EXPECT_EQ(Served("", "db.yaml"), (Values{{"content", ""}}));
}

TEST_F(DraftsTest, EmptyTextClearsPropertiesButMergingKeepsWhatTheTextLacks) {
  Release({{"a", "1"}, {"b", "1"}});

  Must(TryToImport("b=2", "", "merge: true"));
  EXPECT_EQ(DraftValues(), (Values{{"a", "1"}, {"b", "2"}}));

  Import("");
  Must(Try<v1::PublishRequest>("name: '$ns' force: true"));
  EXPECT_EQ(Served(), Values());
}

TEST_F(DraftsTest, TextThatTheDatabaseCannotHoldIsRefusedRatherThanCut) {
  for (const char* edit : {R"(key: 'a\0b')", R"(key: 'a' comment: 'b\0c')"}) {
    EXPECT_THAT(Try<v1::EditDraftRequest>(absl::StrCat("name: '$ns' edits { set { ", edit, " } }")),
                FailsWith(reasons::kInvalidText))
        << edit;
  }
  EXPECT_THAT(Try<v1::PublishRequest>(R"(name: '$ns' message: 'a\0b')"),
              FailsWith(reasons::kInvalidText));
  EXPECT_EQ(DraftValues(), Values());
}

// Its services run in the C locale, and are told to speak Latin-1 to PostgreSQL.
class DraftsInALegacyLocaleTest : public PrivateStackTest {
 protected:
  DraftsInALegacyLocaleTest() {
    for (stack::Server& server : stack().servers()) {
      if (&server == &postgres()) continue;
      server.command().environment.insert({{"LC_ALL", "C"}, {"PGCLIENTENCODING", "LATIN1"}});
    }
  }
};

TEST_F(DraftsInALegacyLocaleTest, ChineseAndEmojiKeepTheirBytes) {
  const WatchClient& client = Connect();

  Must(Try<v1::EditDraftRequest>(
      "name: '$ns' edits { set { key: '问候👋' value: '你好🌏' comment: '注释📝' } }"));
  Must(Try<v1::PublishRequest>("name: '$ns' message: '发布🚀'"));

  client.WaitFor("问候👋", "你好🌏");
  const auto file = Must(Call<v1::ExportDraftResponse, v1::ExportDraftRequest>("name: '$ns'"));
  EXPECT_EQ(file.text(), "# 注释📝\n问候👋=你好🌏\n");
  EXPECT_EQ(History().at(0).message(), "发布🚀");
  EXPECT_EQ(Database().Value("SELECT message FROM releases"), "发布🚀");
}

}  // namespace
}  // namespace serin::test
