// Each stated limit, at its value and one past it.

#include <functional>
#include <string>

#include "absl/strings/str_cat.h"

#include "tests/e2e/core/stored_state.h"
#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

class LimitsTest : public StackTest {
 protected:
  // `attempt` must take `limit`, and refuse one more with a message that has `named` in it.
  void ExpectLimit(size_t limit, const std::string& named,
                   const std::function<absl::Status(size_t)>& attempt) const {
    const auto before = TableVersions(Database());
    EXPECT_THAT(attempt(limit + 1), FailsWith(reasons::kLimitExceeded, named));
    EXPECT_EQ(TableVersions(Database()), before) << "a refused write changed something";
    EXPECT_THAT(attempt(limit), IsOk());
  }

  absl::Status ImportInto(const std::string& ns, const std::string& text) const {
    auto request = Request<v1::ImportDraftRequest>("allow_missing: true");
    request.set_name(Name("dev/default/" + ns));
    request.set_text(text);
    return Try(request);
  }

  static std::string Times(size_t count, const std::string& text) {
    std::string repeated;
    for (size_t i = 0; i < count; ++i) repeated += text;
    return repeated;
  }
  // `before`, a number and `after`, for each number below `count`.
  static std::string Numbered(size_t count, const std::string& before, const std::string& after) {
    std::string text;
    for (size_t i = 0; i < count; ++i) absl::StrAppend(&text, before, i, after);
    return text;
  }

  static constexpr size_t kFourMiB = size_t{4} << 20;
};

TEST_F(LimitsTest, ANamespaceHoldsFourMiBAndItAllReachesAClient) {
  const WatchClient& client = Connect();

  ExpectLimit(kFourMiB, "4 MiB", [&](size_t bytes) {
    return ImportInto("application", "k=" + std::string(bytes - 1, 'v'));
  });
  EXPECT_THAT(Try<v1::EditDraftRequest>("name: '$ns' edits { set { key: 'x' } }"),
              FailsWith(reasons::kLimitExceeded, "4 MiB"));

  client.WaitForRevision(Publish().revision());
  EXPECT_EQ(client.Value("k").size(), kFourMiB - 1);
}

TEST_F(LimitsTest, AFileHoldsFourMiB) {
  ExpectLimit(kFourMiB, "4 MiB",
              [&](size_t bytes) { return ImportInto("notes.txt", std::string(bytes, 'x')); });
}

TEST_F(LimitsTest, ANamespaceHoldsTwentyThousandKeysAndABranchCannotTakeItPast) {
  ExpectLimit(20'000, "20,000 keys",
              [&](size_t keys) { return ImportInto("application", Numbered(keys, "k", "=v\n")); });
  Publish();
  EXPECT_EQ(Served().size(), 20'000);

  CreateBranch();
  Set({{"one more", "v"}}, "@gray");
  EXPECT_THAT(Try<v1::PublishRequest>("name: '$ns/branches/gray'"),
              FailsWith(reasons::kLimitExceeded, "20,000 keys"));
}

TEST_F(LimitsTest, AKeyIsAtMost1024Bytes) {
  ExpectLimit(1024, "1,024", [&](size_t bytes) {
    return Try<v1::EditDraftRequest>("name: '$ns' edits { set { key: '" + Times(bytes, "a") +
                                     "' } }");
  });
  ExpectLimit(1024, "1,024", [&](size_t bytes) {
    return ImportInto("application", Times(512, "é") + Times(bytes - 1024, "a") + "=v");
  });
}

TEST_F(LimitsTest, FilesNestAHundredDeep) {
  for (const char* ns : {"deep.json", "deep.yaml"}) {
    ExpectLimit(100, "100", [&](size_t depth) {
      return ImportInto(ns, Times(depth, "[") + Times(depth, "]"));
    });
  }
  ExpectLimit(100, "100", [&](size_t depth) {
    return ImportInto("deep.xml", Times(depth, "<a>") + Times(depth, "</a>"));
  });
}

TEST_F(LimitsTest, AFileHasAQuarterOfAMillionValuesWithItsAliasesPutIn) {
  const auto import = [&](size_t values) {
    return ImportInto("aliases.yaml", absl::StrCat("- &thousand [&one x,", Times(999, "x,"), "]\n",
                                                   Times((values / 1000) - 1, "- *thousand\n"),
                                                   Times(values % 1000, "- *one\n")));
  };
  ExpectLimit(250'000, "250,000", import);
  EXPECT_THAT(import(1'002'000), FailsWith(reasons::kLimitExceeded, "1,000,000"));
}

TEST_F(LimitsTest, ANamespaceHasSixteenActiveBranches) {
  for (int i = 1; i <= 16; ++i) CreateBranch(absl::StrCat("@b", i));

  EXPECT_THAT(Try<v1::CreateBranchRequest>("parent: '$ns'"),
              FailsWith(reasons::kLimitExceeded, "16"));
  Abandon("@b1");
  EXPECT_THAT(Try<v1::CreateBranchRequest>("parent: '$ns'"), IsOk());
}

TEST_F(LimitsTest, ABranchHasAHundredRulesWithTenThousandTermsOf256Bytes) {
  CreateBranch();
  const auto set_rules = [&](const std::string& rules) {
    return Try<v1::SetBranchRulesRequest>("name: '$ns/branches/gray' " + rules);
  };

  ExpectLimit(100, "100",
              [&](size_t rules) { return set_rules(Times(rules, "rules { percent: 1 } ")); });
  ExpectLimit(10'000, "10,000", [&](size_t terms) {
    return set_rules("rules { ips: '10.0.0.1' } rules { " +
                     Numbered(terms - 1, "client_ids: 'web-", "' ") + "}");
  });
  ExpectLimit(256, "256", [&](size_t bytes) {
    return set_rules("rules { labels: '" + Times(bytes, "a") + "' }");
  });
}

TEST_F(LimitsTest, MessagesAndDescriptionsAre4096BytesAndARequestId256) {
  ExpectLimit(4096, "4,096", [&](size_t bytes) {
    return Try<v1::PublishRequest>("name: '$ns' message: '" + Times(bytes, "a") + "'");
  });
  ExpectLimit(4096, "4,096", [&](size_t bytes) {
    return Try<v1::UpdateAppRequest>("app { name: 'apps/$app' description: '" + Times(bytes, "a") +
                                     "' }");
  });
  ExpectLimit(256, "256", [&](size_t bytes) {
    return Try<v1::DiscardDraftRequest>("name: '$ns' request_id: '$app" +
                                        Times(bytes - app().size(), "a") + "'");
  });
}

// Otherwise the audit trail would keep text of any size.
TEST_F(LimitsTest, AMessageIsLimitedEvenIfThereIsNothingToPublish) {
  Publish();

  ExpectLimit(4096, "4,096", [&](size_t bytes) {
    return Try<v1::PublishRequest>("name: '$ns' message: '" + Times(bytes, "a") + "'");
  });
}

TEST_F(LimitsTest, ATokenHasAHundredLimits) {
  ExpectLimit(100, "100", [&](size_t count) {
    return Try<v1::CreateTokenRequest>(
        "parent: 'users/admin' token_id: '$app' token { " +
        Numbered(count, "limits { role: ROLE_VIEWER scope: 'apps/*/envs/dev/clusters/c", "' } ") +
        "}");
  });
}

TEST_F(LimitsTest, AClientHas64Labels) {
  const int64_t revision = Publish().revision();

  ExpectLimit(64, "64", [&](size_t labels) {
    return ServedBy(replica(), revision, Numbered(labels, "labels: 'l", "' ")).status();
  });
}

class LimitsOfAYoungDatabaseTest : public PrivateStackTest {};

TEST_F(LimitsOfAYoungDatabaseTest, ALargeImportDoesNotReadEveryValueForEachKey) {
  Release({{"k", "first"}});
  Sql sql = Database();
  sql.Run("ANALYZE");
  // PostgreSQL settles on a plan after five uses.
  for (int i = 0; i < 10; ++i) Release({{"k", absl::StrCat(i)}});
  Values large;
  for (int i = 0; i < 2000; ++i) large[absl::StrCat("k", i)] = "v";

  Release(large);

  // A connection reports its counts when it closes, at the latest.
  admin().Stop();
  const auto count = [&](const std::string& what) {
    return std::stoll(
        sql.Value("SELECT " + what + " FROM pg_stat_user_tables WHERE relname = 'config_values'"));
  };
  WaitUntil("the import is counted", [&] { return count("n_tup_ins") > 2000; });
  EXPECT_LT(count("seq_tup_read"), 100 * 2000);
}

}  // namespace
}  // namespace serin::test
