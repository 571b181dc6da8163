// `serin migrate apollo EXPORT.zip`.

#include "common/base/files.h"
#include "common/model/limits.h"
#include "tests/e2e/apollo/apollo_test.h"
#include "tests/e2e/apollo/zip_file.h"
#include "tests/e2e/core/stored_state.h"

namespace serin::test {
namespace {

constexpr const char* kItems = R"([
  {'id':1,'key':'timeout','value':'30','type':1,'comment':'Seconds','lineNum':4},
  {'id':2,'key':'','value':'','comment':'# Database','lineNum':1},
  {'id':3,'key':'name','value':'店铺','type':0,'lineNum':2},
  {'id':4,'key':'','value':'','comment':'','lineNum':3}])";
constexpr const char* kItemsAsText = "# Database\nname=店铺\n\n# Seconds\ntimeout=30\n";

// The export is of `shop-new`, and of `shop-base`, whose public namespace that overrides.
class ExportTest : public ApolloMoveTest {
 protected:
  static ZipEntries WholeExport() {
    return {
        {"shop-base+shop.mq.appnamespace.metadata",
         "{'id':1,'name':'shop.mq','appId':'shop-base','format':'properties','isPublic':true}"},
        {"shop-new+db.yml.appnamespace.metadata",
         "{'id':1,'name':'db.yml','appId':'shop-new','format':'yml','isPublic':false,'comment':'"
         "The database'}"},
        {"ada/shop-new/app.metadata",
         "{'id':1,'appId':'shop-new','name':'New','orgId':'T1','ownerName':'ada'}"},
        {"ada/shop-new/DEV/shop-new+default+application.properties", kItems},
        {"ada/shop-new/DEV/shop-new+default+db.yml", "[{'key':'content','value':'host: a\\r\\n'}]"},
        {"ada/shop-new/DEV/shop-new+default+shop.mq.properties", "[{'key':'queue','value':'own'}]"},
        {"ada/shop-new/DEV/eu.cluster.metadata",
         "{'id':1,'name':'eu','appId':'shop-new','parentClusterId':0,'comment':'Europe'}"},
        {"ada/shop-new/DEV/shop-new+eu+application.properties", "[]"},
        {"ada/shop-new/DEV/shop-new+eu+db.yml", ""},
        {"ada/shop-new/PRO/shop-new+default+application.properties",
         "[{'key':'timeout','value':'5'}]"},
        {"grace/shop-base/app.metadata", "{'id':2,'appId':'shop-base','name':'Base'}"},
        {"grace/shop-base/DEV/shop-base+default+shop.mq.properties",
         "[{'key':'host','value':'mq'}]"}};
  }

  void Pack(ZipEntries entries, int compression = ZIP_CM_DEFLATE) const {
    for (auto& [name, content] : entries) {
      name = ForThisApp(name);
      content = Expanded(content);
    }
    WriteZip(scratch() / "export.zip", entries, compression);
  }

  // Of all that the export could have made.
  std::string Exported() const {
    return Out(
        "rm -rf all; serin export --all all shop-new >&2; cd all; find . -type f | sort | xargs "
        "tail -n +1");
  }

  void ExpectNothingIsImported(const std::string& cause) const {
    EXPECT_THAT(Refusal(kMigrate), HasSubstr(cause));
    EXPECT_THAT(Out("serin app list"), Not(HasSubstr("shop-")));
  }

  Operator Imported() const { return In(app() + "-new"); }

  static constexpr const char* kMigrate = "serin migrate apollo export.zip";
};

TEST_F(ExportTest, ThingsAreMatchedByNameKeepTheirMetadataAndStayInTheirEnvironments) {
  // Row 1 is some other app's here, as it is this app's in the export.
  Release({{"timeout", "untouched"}});
  Pack(WholeExport());
  const auto before = TableVersions(Database());
  EXPECT_THAT(
      Out(kMigrate + std::string(" --dry-run")),
      AllOf(HasSubstr("app shop-new: create\n"), HasSubstr("cluster shop-new/dev/eu: create\n"),
            HasSubstr("draft shop-new/dev: 2 added"),
            HasSubstr("2 apps, 3 namespaces, 1 cluster, 5 drafts.")));
  EXPECT_EQ(TableVersions(Database()), before);

  const Outcome outcome = Attempt(kMigrate);

  EXPECT_THAT(outcome.err, AllOf(HasSubstr("drafts only"), HasSubstr("PRO goes to prod"),
                                 HasSubstr("Importing: 50% of 2 apps")));
  EXPECT_EQ(outcome.out, "Changed 2 apps, 3 namespaces, 1 cluster, 5 drafts.\n");
  EXPECT_EQ(Out("serin export shop-new/dev"), kItemsAsText);
  EXPECT_EQ(Out("serin export shop-new/dev/default/db.yml"), "host: a\r\n");
  EXPECT_EQ(Imported().DraftValues("prod"), (Values{{"timeout", "5"}}));
  EXPECT_THAT(Imported().History(), IsEmpty());
  ExpectIncludes(Answer("GET apps/shop-new/envclusters"),
                 "[{'clusters':['default','eu']},{'clusters':['default']}]");
  ExpectIncludes(Answer("GET apps/shop-new"), "{'name':'New','orgId':'T1','ownerName':'ada'}");
  EXPECT_EQ(DraftValues(), (Values{{"timeout", "untouched"}}));

  // Types and comments outlast a text edit, a discard, a rollback and a copy.
  const auto expect_kept = [&](const std::string& environment) {
    ExpectIncludes(Answer("GET envs/" + environment +
                          "/apps/shop-new/clusters/default/namespaces/application/items/timeout"),
                   "{'value':'30','type':1,'comment':'Seconds'}");
  };
  Out("serin publish shop-new/dev; serin export shop-new/dev | sed s/店铺/x/ | serin import "
      "shop-new/dev -");
  expect_kept("DEV");
  Out("serin unset shop-new/dev timeout; serin discard shop-new/dev");
  expect_kept("DEV");
  Out("serin unset shop-new/dev timeout; serin publish shop-new/dev; serin rollback shop-new/dev");
  expect_kept("DEV");
  Must(Try<v1::CopyKeysRequest>("name: '" + Imported().Name("prod") + "' source: '" +
                                Imported().Name() + "' keys: 'timeout'"));
  expect_kept("PRO");
}

TEST_F(ExportTest, OneMadeOnWindowsOrPackedAgainGivesTheSame) {
  Pack(WholeExport());
  Out(kMigrate);
  const std::string clean = Exported();
  Out("serin app delete shop-new; serin app delete shop-base");

  ZipEntries entries{
      {"__MACOSX/export/._ada", "x"}, {"export\\Thumbs.db", "x"}, {"notes.docx", "x"}};
  for (const auto& [name, content] : WholeExport()) {
    entries.emplace_back(
        "export\\" + absl::StrReplaceAll(name, {{"/", "\\"}, {"grace", "\xB5\xEA"}}),
        absl::StrReplaceAll(content, {{"店铺", "\xB5\xEA\xC6\xCC"}, {"\n", "\r\n"}}));
  }
  Pack(entries);

  ExpectNothingIsImported("--encoding");
  EXPECT_THAT(Notes(kMigrate + std::string(" --encoding gbk")),
              HasSubstr("left out: \"notes.docx\"\n"));
  EXPECT_EQ(Exported(), clean);
}

TEST_F(ExportTest, AClustersExportHasNoMetadataAndGoesWhereItIsSent) {
  const Operator owner = NewApp();
  owner.CreatePublicNamespace(app() + ".mq");
  Pack(
      {{"shop/UAT/shop+eu+application.properties", std::string("\xEF\xBB\xBF") + kItems},
       {"shop/UAT/shop+eu+shop.mq.properties", "[{'key':'k','value':'1'},{'key':'k','value':'2'}]"},
       {"shop/UAT/shop+eu+old.json", "[{'key':'content','value':'{a: 1} // Lenient'}]"}});
  EXPECT_THAT(Refusal(kMigrate), HasSubstr("serin env create uat"));

  EXPECT_THAT(
      Notes(kMigrate + std::string(" --env uat=dev --publish")),
      AllOf(HasSubstr("has \"k\" more than once"), HasSubstr("old.json is not valid JSON")));

  EXPECT_EQ(Served("cluster: 'eu'"), (Values{{"name", "店铺"}, {"timeout", "30"}}));
  EXPECT_EQ(Served("cluster: 'eu'", app() + ".mq"), (Values{{"k", "2"}}));
  EXPECT_EQ(Served("cluster: 'eu'", "old.json"), (Values{{"content", "{a: 1} // Lenient"}}));
  EXPECT_TRUE(
      Must(Call<v1::Namespace, v1::GetNamespaceRequest>("name: '" + Name("dev/eu/$app.mq") + "'"))
          .is_override());
}

TEST_F(ExportTest, OneFromBeforeApollo2HoldsEachNamespacesOwnText) {
  const std::string like_items = R"([{"key":"content","value":"a list of its own"}])";
  CreatePublicNamespace(app() + ".mq");
  Pack({{"ada/shop/DEV/shop+default+shop.mq.properties", "host=mq\nqueue=shared\n"},
        {"ada/shop/DEV/shop+default+application.properties", ""},
        {"ada/shop-new/DEV/shop-new+default+application.properties",
         "[0]=first\r\n=\r\nurl=http\\://a/?b\\=c\r\nname=店铺\r\ntwo\\ lines=a\\nb\r\n"},
        {"ada/shop-new/DEV/shop-new+default+shop.mq.properties", "queue=own\n"},
        {"ada/shop-new/DEV/shop-new+default+db.yml", "# Main\r\nhost: a\r\n"},
        {"ada/shop-new/DEV/shop-new+default+list.json", like_items},
        {"ada/shop-new/DEV/shop-new+eu+application.properties", "=\n"},
        {"ada/shop-new/DEV/shop-new+eu+db.yml", ""}});

  EXPECT_THAT(Notes(kMigrate + std::string(" --publish")), HasSubstr("before Apollo 2.0"));

  EXPECT_EQ(
      Imported().Resolved("", "dev/eu"),
      (Values{
          {"[0]", "first"}, {"url", "http://a/?b=c"}, {"name", "店铺"}, {"two lines", "a\nb"}}));
  EXPECT_EQ(Imported().Resolved("", "dev/eu/db.yml"),
            (Values{{"content", "# Main\r\nhost: a\r\n"}}));
  EXPECT_EQ(Imported().Resolved("", "dev/default/list.json"), (Values{{"content", like_items}}));
  EXPECT_EQ(Imported().Resolved("", "dev/default/" + app() + ".mq"),
            (Values{{"host", "mq"}, {"queue", "own"}}));
  EXPECT_EQ(Out(kMigrate), "There is nothing to change.\n");
}

TEST_F(ExportTest, ListsOfItemsAreNeverTakenForTextAndAnOlderDownloadIsRefusedByName) {
  Pack({{"again/shop-new/DEV/shop-new+default+other.properties", "timeout=5"},
        {"again/shop-new/DEV/shop-new+default+application.properties", kItems}});
  ExpectNothingIsImported("other.properties\": it is not JSON");

  Pack({{"shop-new/DEV/shop-new+default+application.properties", ""}});
  ExpectNothingIsImported("it is not a list");

  WriteFile("export.zip", "timeout = 5\npool = 8\nname = a single namespace\n");
  ExpectNothingIsImported("Apollo 1.6 and older export no zip file");
}

TEST_F(ExportTest, PublishingLeavesEmptyDraftsAloneSoThatClustersStillFollowTheDefault) {
  Pack(WholeExport());
  Out(kMigrate + std::string(" --publish --env DEV"));

  EXPECT_EQ(Imported().Resolved("", "dev/eu").at("timeout"), "30");
  EXPECT_EQ(Imported().Resolved("", "dev/default/" + app() + ".mq"),
            (Values{{"host", "mq"}, {"queue", "own"}}));
  EXPECT_THAT(Imported().DraftValues("prod"), IsEmpty());
}

TEST_F(ExportTest, ASecondRunBringsWhatChangedThereAndKeepsWhatChangedHere) {
  ZipEntries entries = WholeExport();
  Pack(entries);
  Out(kMigrate + std::string(" --publish"));
  Imported().Set({{"timeout", "mine"}, {"added", "here"}});
  EXPECT_EQ(Out(kMigrate), "There is nothing to change.\n");

  entries[3].second = "[{'key':'timeout','value':'theirs'},{'key':'new','value':'1'}]";
  Pack(entries);
  EXPECT_THAT(Notes(kMigrate + std::string(" --publish")),
              AllOf(HasSubstr("keeps its own edit of \"timeout\""),
                    HasSubstr("shop-new/dev/default/application is not published")));
  EXPECT_EQ(Imported().DraftValues(),
            (Values{{"timeout", "mine"}, {"added", "here"}, {"new", "1"}}));
  EXPECT_THAT(Imported().History(), SizeIs(1));

  EXPECT_EQ(Json(kMigrate + std::string(" --publish --overwrite --json")).at("changes"),
            (nlohmann::json{{"draft", 1}, {"release", 1}}));
  EXPECT_EQ(Imported().Resolved(), (Values{{"timeout", "theirs"}, {"new", "1"}}));
}

TEST_F(ExportTest, ADamagedEntryIsNamedAndNothingIsImported) {
  const std::string name = "PRO/shop-new+default+application.properties\": ";
  ZipEntries entries = WholeExport();
  for (const auto& [content, cause] : ZipEntries{
           {"[{'key':'k',", name + "it is not JSON"},
           {"timeout=5", name + "it is not JSON"},
           {"{'key':'k'}", name + "it is not a list"},
           {"", name + "it is not a list"},
           {"[{'name':'k','val':'v'}]", name + "item 1 has no key"},
           {"[{'key':''},{'key':['k']}]", name + "item 2"},
           {"[{'key':'" + std::string(2000, 'k') + "'}]", "shop-new/prod/default/application: "}}) {
    entries[9].second = content;
    Pack(entries);
    ExpectNothingIsImported(cause);
  }

  Pack(WholeExport(), ZIP_CM_STORE);
  const std::string whole = Must(files::ReadFile(scratch() / "export.zip"));
  WriteFile("export.zip", absl::StrReplaceAll(whole, {{R"("value":"5")", R"("value":"6")"}}));
  ExpectNothingIsImported(name + "CRC error");
  EXPECT_THAT(Out(kMigrate + std::string(" --dry-run --skip shop-new")), HasSubstr("1 app,"));
  WriteFile("export.zip", whole.substr(0, whole.size() / 2));
  ExpectNothingIsImported("not a whole one");
}

TEST_F(ExportTest, AppsThatCannotBothComeAreFoundBeforeEitherDoes) {
  ZipEntries entries = WholeExport();
  entries.emplace_back("shop-new+shop.mq.appnamespace.metadata",
                       "{'name':'shop.mq','appId':'shop-new'}");
  Pack(entries);
  ExpectNothingIsImported("which is also a public namespace of shop-base");

  entries.back() = {"ada/shop-new/DEV/shop-new+default+notes.txt", "[{'key':'a','value':'1'}]"};
  Pack(entries);
  ExpectNothingIsImported("file, which cannot have the key \"a\"");
}

TEST_F(ExportTest, AnArchiveThatUnpacksToTooMuchIsRefusedUnread) {
  // A central record has the unpacked size 24 bytes in.
  const auto claim_size = [&](uint32_t bytes) {
    std::string file = Must(files::ReadFile(scratch() / "export.zip"));
    for (size_t at = file.find("PK\x01\x02"); at != std::string::npos;
         at = file.find("PK\x01\x02", at + 1)) {
      for (size_t i = 0; i < 4; ++i) file[at + 24 + i] = static_cast<char>(bytes >> (8 * i));
    }
    WriteFile("export.zip", file);
  };
  ZipEntries entries;
  for (int i = 0; i < 129; ++i)
    entries.emplace_back(absl::StrCat("shop-new/DEV/shop-new+default+n", i),
                         "[" + std::string(100, ' ') + "]");
  Pack(entries);

  claim_size(limits::kMessageBytes + 1);
  ExpectNothingIsImported("+n0\" unpacks to more than the limit of 32 MiB");
  claim_size(limits::kMessageBytes);
  ExpectNothingIsImported("limit of 4096 MiB");
  claim_size(2);
  ExpectNothingIsImported("+n0\": ");
}

TEST_F(ExportTest, AnArchiveOfTooManyEntriesIsRefused) {
  ZipEntries entries(limits::kArchiveEntries + 1);
  for (size_t i = 0; i < entries.size(); ++i) entries[i].first = absl::StrCat(i);
  WriteZip(scratch() / "export.zip", entries, ZIP_CM_STORE);

  ExpectNothingIsImported("entries");
}

TEST_F(ExportTest, GuardRailsStopItBeforeAnythingIsImported) {
  Pack(WholeExport());
  RequireApprovals(1);

  EXPECT_THAT(Refusal(kMigrate + std::string(" --publish")),
              AllOf(HasSubstr("nothing was imported"), HasSubstr("change request")));
  EXPECT_THAT(Refusal(kMigrate + (" --token " + NewUser(v1::ROLE_OWNER, "apps/*"))),
              HasSubstr("administrator"));
  EXPECT_THAT(Out("serin app list"), Not(HasSubstr("shop-")));
  EXPECT_THAT(Out(kMigrate), HasSubstr("5 drafts"));
}

}  // namespace
}  // namespace serin::test
