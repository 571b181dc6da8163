#include "client/cpp/view_manager.h"

#include <stdexcept>

#include "tests/support/text_proto.h"
#include "tests/unit/client/cpp/sdk_files.h"

namespace serin::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class SdkViewManagerTest : public SdkFilesTest {
 protected:
  // Like a new process.
  void Restart() {
    views_.emplace(options_, std::make_shared<sdk::FixedValues>(), sdk::Log(Logger()),
                   [this](std::shared_ptr<const sdk::State> state) { state_ = std::move(state); });
  }

  void SetUp() override { Restart(); }

  static std::string Update(const std::string& ns, const std::string& id, const std::string& key,
                            const std::string& value, const std::string& base_id = "") {
    return absl::StrCat("updates { namespace: '", ns, "' view { id: '", id, "' base_id: '", base_id,
                        "' values { key: '", key, "' value: '", value, "' } } }");
  }

  // The reports, as "VIEW applied" or "VIEW: REASON".
  std::vector<std::string> Take(const std::string& response, bool first = false) {
    std::vector<std::string> verdicts;
    for (const auto& request :
         Must(views_->Take({Proto<client::v1::WatchResponse>(response)}, first))) {
      const client::v1::Report& report = request.report();
      const bool applied = report.outcome() == client::v1::Report::OUTCOME_APPLIED;
      verdicts.push_back(report.view_id() + (applied ? " applied" : ": ") + report.reason());
    }
    return verdicts;
  }

  sdk::Snapshot config() const { return sdk::Snapshot(state_); }
  std::filesystem::path CacheFile() const { return sdk::Cache(options_).PathOf("a"); }

  sdk::Options options_{.app = "shop",
                        .addresses = {"127.0.0.1:9080"},
                        .namespaces = {"a", "b", "c.yaml"},
                        .validator = [](const sdk::Snapshot& next) -> std::optional<std::string> {
                          if (next.GetString("pool") == "throw")
                            throw std::runtime_error("caf\xE9");
                          if (next.GetInt("pool", 0) > next.GetInt("most", 10)) return "too many";
                          return std::nullopt;
                        },
                        .cache = true,
                        .cache_directory = directory() / "cache"};
  std::shared_ptr<const sdk::State> state_;
  std::optional<sdk::ViewManager> views_;
};

TEST_F(SdkViewManagerTest, ChangesBuildOnARejectedViewAndANewStreamHearsTheVerdictAgain) {
  EXPECT_THAT(Take(Update("a", "v1", "pool", "5")), ElementsAre("v1 applied"));
  EXPECT_THAT(Take(Update("a", "v2", "pool", "50", "v1")), ElementsAre("v2: too many"));
  EXPECT_EQ(config().GetInt("pool"), 5);
  EXPECT_EQ(config().namespaces()[0].rejection, "too many");

  EXPECT_EQ(views_->Resume().namespaces(0).view_id(), "v2");
  EXPECT_THAT(Take("", /*first=*/true), ElementsAre("v2: too many"));
  EXPECT_THAT(Take(""), IsEmpty());

  EXPECT_THAT(Take(Update("a", "v3", "most", "50", "v2")), ElementsAre("v3 applied"));
  EXPECT_EQ(config().GetInt("pool"), 50);
  EXPECT_EQ(config().namespaces()[0].rejection, "");
}

TEST_F(SdkViewManagerTest, OnlyTheBadNamespaceIsBlamedAndItIsAppliedOnceItFits) {
  EXPECT_THAT(Take(Update("a", "a1", "pool", "50") + Update("b", "b1", "x", "1")),
              ElementsAre("a1: too many", "b1 applied"));
  EXPECT_THAT(Take(Update("b", "b2", "most", "60")), ElementsAre("a1 applied", "b2 applied"));
}

TEST_F(SdkViewManagerTest, AThrowingValidatorOrAFileWithoutKeysRejects) {
  EXPECT_THAT(Take(Update("a", "v1", "pool", "throw")),
              ElementsAre("v1: the validator threw: caf\uFFFD"));
  EXPECT_THAT(Take(Update("c.yaml", "c1", "content", "[a]: 1")),
              ElementsAre(HasSubstr("cannot be a key")));
}

TEST_F(SdkViewManagerTest, ARollbackIsNotLostToALaterReleaseThatIsRejected) {
  Take(Update("a", "bad", "pool", "1"));
  std::vector<client::v1::WatchResponse> backlog;
  for (const char* pool : {"2", "5", "50", "7", "50", "60"})
    backlog.push_back(Proto<client::v1::WatchResponse>(
        Update("a", absl::StrCat("v", backlog.size()), "pool", pool)));

  const auto reports = Must(views_->Take(backlog, /*first=*/false));

  EXPECT_EQ(config().GetInt("pool"), 5) << "7 was taken back";
  EXPECT_EQ(reports.at(0).report().view_id(), "v5");
  EXPECT_EQ(reports.at(0).report().reason(), "too many");
}

TEST_F(SdkViewManagerTest, NorIsOneThatHasMetTrouble) {
  bool is_troubled = true;
  options_.validator = [&, judge = options_.validator](const sdk::Snapshot& next) {
    if (is_troubled && next.GetInt("pool") == 5) throw sdk::TryAgain("no room");
    return judge(next);
  };
  Take(Update("a", "bad", "pool", "1"));
  Take(Update("a", "rollback", "pool", "5"));
  EXPECT_THAT(Take(Update("a", "broken", "pool", "50")), ElementsAre("broken: too many"));
  EXPECT_THAT(views_->Retry(), IsEmpty());
  ASSERT_TRUE(views_->has_retries());

  is_troubled = false;
  views_->Retry();

  EXPECT_EQ(config().GetInt("pool"), 5);
  EXPECT_EQ(config().namespaces()[0].rejection, "too many");
  EXPECT_FALSE(views_->has_retries());
}

TEST_F(SdkViewManagerTest, ButItIsDroppedOnceAnotherNamespaceMakesTheNewestFit) {
  bool is_troubled = true;
  options_.validator = [&, judge = options_.validator](const sdk::Snapshot& next) {
    if (is_troubled && (next.GetInt("pool") == 5 || next.GetInt("most") == 100))
      throw sdk::TryAgain("no room");
    return judge(next);
  };
  Take(Update("a", "bad", "pool", "1"));
  Take(Update("a", "rollback", "pool", "5"));
  EXPECT_THAT(Take(Update("a", "newest", "pool", "50")), ElementsAre("newest: too many"));
  Take(Update("b", "roomy", "most", "100"));

  is_troubled = false;
  views_->Retry();

  EXPECT_EQ(config().GetInt("pool"), 50);
  EXPECT_FALSE(views_->has_retries());
}

TEST_F(SdkViewManagerTest, ARollbackToWhatWasRejectedStillTakesBackWhatFollowedIt) {
  Take(Update("a", "good", "pool", "5"));
  Take(Update("a", "broken", "pool", "50"));

  for (const char* id : {"rollback", "rollback", "another rollback"}) {
    Must(views_->Take({Proto<client::v1::WatchResponse>(Update("a", "bad", "pool", "1")),
                       Proto<client::v1::WatchResponse>(Update("a", id, "pool", "50"))},
                      /*first=*/false));
    EXPECT_EQ(config().GetInt("pool"), 5) << id;
    EXPECT_FALSE(views_->has_retries());
  }
}

TEST_F(SdkViewManagerTest, TroubleIsNoVerdictAndIsRetriedUntilThereIsOne) {
  bool is_troubled = true;
  options_.validator = [&](const sdk::Snapshot& /*next*/) -> std::optional<std::string> {
    if (is_troubled) throw sdk::TryAgain("no room");
    return std::nullopt;
  };
  const auto reports = Must(views_->Take(
      {Proto<client::v1::WatchResponse>(Update("a", "v1", "pool", "5"))}, /*first=*/true));
  EXPECT_EQ(reports.at(0).trouble().reason(), "no room");
  EXPECT_EQ(config().namespaces()[0].rejection, "");
  EXPECT_THAT(views_->Retry(), IsEmpty());

  is_troubled = false;
  EXPECT_EQ(views_->Retry().at(0).report().outcome(), client::v1::Report::OUTCOME_APPLIED);
  EXPECT_EQ(config().GetInt("pool"), 5);
  EXPECT_FALSE(views_->has_retries());
}

TEST_F(SdkViewManagerTest, TheCursorStaysPutWhenChangesCannotBeApplied) {
  Take(Update("a", "v1", "pool", "5") + " revision: 1");
  const auto stray = Proto<client::v1::WatchResponse>(
      Update("b", "b1", "x", "1") + Update("a", "v3", "pool", "7", "v2") + " revision: 3");
  EXPECT_FALSE(views_->Take({stray}, /*first=*/false).ok());
  EXPECT_EQ(config().GetInt("pool"), 5);
  EXPECT_EQ(views_->Resume().revision(), 1);
  EXPECT_EQ(views_->Resume().namespaces(0).view_id(), "");
  EXPECT_EQ(views_->Resume().namespaces(1).view_id(), "");

  Take("revision: 4");
  EXPECT_EQ(views_->Resume().revision(), 4);
}

TEST_F(SdkViewManagerTest, ARestartDuringABadReleaseGetsTheLastGoodOne) {
  Take(Update("a", "v1", "pool", "5") + " revision: 7");
  Take(Update("a", "v2", "pool", "50") + " revision: 8");
  Restart();
  EXPECT_EQ(views_->Resume().revision(), 7);
  EXPECT_THAT(Take(Update("a", "v2", "pool", "50", "v1"), /*first=*/true),
              ElementsAre("v2: too many"));
  EXPECT_EQ(config().GetInt("pool"), 5);
  EXPECT_EQ(config().namespaces()[0].source, sdk::Source::kCache);
  EXPECT_EQ(config().namespaces()[0].rejection, "too many");
}

TEST_F(SdkViewManagerTest, TheCacheIsPrivateAndKeepsAnyText) {
  Take(Update("a", "v1", "k\\n=", "\\000é\\r\\n"));
  using std::filesystem::perms;
  EXPECT_EQ(std::filesystem::status(CacheFile()).permissions(),
            perms::owner_read | perms::owner_write);
  EXPECT_EQ(std::filesystem::status(CacheFile().parent_path()).permissions(), perms::owner_all);
  Restart();
  views_->FallBackToCache();
  EXPECT_EQ(config().GetString("k\n="), std::string("\0é\r\n", 5));
}

TEST_F(SdkViewManagerTest, ADamagedOrNewerCacheIsIgnoredWithAWarning) {
  Take(Update("a", "v1", "pool", "5"));
  const std::string whole = Must(files::ReadFile(CacheFile()));
  std::string altered = whole;
  altered.replace(altered.find("\"5\""), 3, "\"6\"");
  for (const std::string& content : {std::string(), whole.substr(0, whole.size() / 2), altered,
                                     "serin-cache 3" + whole.substr(13)}) {
    const size_t logged_before = logged().size();
    Must(files::WritePrivateFile(CacheFile(), content));
    Restart();
    views_->FallBackToCache();
    EXPECT_EQ(config().GetString("pool"), std::nullopt);
    EXPECT_THAT(logged().substr(logged_before), HasSubstr("ignoring the cache"));
  }
}

TEST_F(SdkViewManagerTest, ClientsThatMayBeServedDifferentlyShareNoCache) {
  const std::filesystem::path first = CacheFile();
  options_.labels = {"canary"};
  EXPECT_NE(CacheFile(), first);
  options_.labels = {};
  options_.addresses = {"127.0.0.1:9081"};
  EXPECT_NE(CacheFile(), first);

  options_.environment = "prod";
  const std::filesystem::path named = CacheFile();
  options_.addresses = {"127.0.0.1:9082"};
  EXPECT_EQ(CacheFile(), named);
}

TEST_F(SdkViewManagerTest, ACacheNameKeepsTheCacheWhenTheNamespacesChange) {
  const std::filesystem::path first = CacheFile();
  options_.namespaces = {"a"};
  EXPECT_NE(CacheFile(), first);

  options_.cache_name = "checkout";
  const std::filesystem::path named = CacheFile();
  options_.namespaces = {"a", "b"};
  EXPECT_EQ(CacheFile(), named);
}

TEST_F(SdkViewManagerTest, ACacheThatCannotBeWrittenCostsOnlyAWarning) {
  options_.cache_directory = Write("a-file", "");
  Restart();
  EXPECT_THAT(Take(Update("a", "v1", "pool", "5")), ElementsAre("v1 applied"));
  EXPECT_THAT(logged(), HasSubstr("cannot cache a, and will try again: "));
}

}  // namespace
}  // namespace serin::test
