// Takes the same random steps in the real services and in a reference model. The steps are the same
// on every run; --gtest_random_seed=N explores others.

#include <algorithm>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

#include "tests/e2e/core/reference_model.h"
#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

// Applies each step to one app and to the model, and expects the same verdict of both.
class RandomWalk {
 public:
  RandomWalk(Operator user, uint32_t seed) : user_(std::move(user)), random_(seed) {}

  const reference::Model& model() const { return model_; }
  std::string steps() const { return absl::StrJoin(steps_, "\n"); }
  // Such as "promote on named: OK", and each verdict by itself.
  const std::set<std::string>& outcomes() const { return outcomes_; }

  // Changes what clients are served at most once.
  void TakeStep() {
    branch_ = OneOf({"", "", "", "gray", "gray", "blue", "green"});
    // Most steps on a branch that is not there would teach nothing.
    const bool missing = !model_.DraftOf(branch_);
    const size_t roll = Below(branch_.empty() ? 14 : 21);
    if (missing ? Below(5) > 0 : roll == 20) {
      CreateBranch();
    } else if (roll < 7) {
      Edit();
      if (Below(2) == 0) Publish();
    } else if (roll < 10) {
      Publish();
    } else if (roll < 13) {
      Rollback();
    } else if (roll < 14) {
      Compare<v1::DiscardDraftRequest>("discard", "", model_.Discard(branch_));
    } else if (roll < 17) {
      SetRules();
    } else if (roll < 19) {
      Promote();
    } else {
      Compare<v1::AbandonBranchRequest>("abandon", "", model_.Abandon(branch_));
    }
    if (const std::optional<Values> draft = model_.DraftOf(branch_)) {
      EXPECT_EQ(user_.DraftValues("@" + branch_), *draft);
    }
  }

 private:
  // The standard's distributions differ between libraries, and a seed must not.
  size_t Below(size_t limit) { return random_() % limit; }
  std::string OneOf(const std::vector<std::string>& choices) {
    return choices[Below(choices.size())];
  }

  void Edit() {
    const std::string key = OneOf({"a", "b", "B"});
    const size_t roll = Below(6);
    if (roll == 0) {
      Compare<v1::EditDraftRequest>("unset", "edits { unset: '" + key + "' }",
                                    model_.Unset(branch_, key));
    } else if (roll == 1 && !branch_.empty()) {
      Compare<v1::EditDraftRequest>("inherit", "edits { inherit: '" + key + "' }",
                                    model_.Forget(branch_, key));
    } else {
      const std::string value = OneOf({"", "1", "2", "3"});
      Compare<v1::EditDraftRequest>(
          "set", absl::StrCat("edits { set { key: '", key, "' value: '", value, "' } }"),
          model_.Set(branch_, key, value));
    }
  }

  void Publish() { Compare<v1::PublishRequest>("publish", "force: true", model_.Publish(branch_)); }

  void Rollback() {
    const size_t target = Below(2) == 0 ? 0 : 1 + Below(branch_.empty() ? 8 : 2);
    Compare<v1::RollbackRequest>(target == 0 ? "rollback" : "rollback to",
                                 absl::StrCat("force: true to_release: ", target),
                                 model_.Rollback(branch_, target));
  }

  void CreateBranch() {
    const auto request =
        user_.Request<v1::CreateBranchRequest>("parent: '$ns' branch_id: '" + branch_ + "'");
    Record("create", "", user_.Try(request), model_.CreateBranch(branch_));
    if (Below(4) > 0) SetRules();
  }

  void SetRules() {
    std::vector<reference::Rule> rules(Below(4));
    std::string text;
    for (reference::Rule& rule : rules) {
      const size_t roll = Below(4);
      if (roll == 0) {
        rule.client_id = OneOf({"web-1", "web-2", "web-3"});
        absl::StrAppend(&text, "rules { client_ids: '", rule.client_id, "' } ");
      } else if (roll == 1) {
        rule.label = OneOf({"canary", "beta"});
        absl::StrAppend(&text, "rules { labels: '", rule.label, "' } ");
      } else if (roll == 2) {
        rule.network = 1 + static_cast<int>(Below(2));
        absl::StrAppend(&text, "rules { ips: '10.", rule.network, ".0.0/16' } ");
      } else {
        rule.everyone = Below(3) > 0;
        absl::StrAppend(&text, "rules { percent: ", rule.everyone ? 100 : 0, " } ");
      }
    }
    Compare<v1::SetBranchRulesRequest>("rules", text, model_.SetRules(branch_, rules));
  }

  void Promote() {
    const bool force = Below(4) == 0;
    Compare<v1::PromoteBranchRequest>("promote", force ? "force: true" : "",
                                      model_.Promote(branch_, force));
  }

  template <typename Message>
  void Compare(const std::string& verb, const std::string& fields,
               const reference::Verdict& expected) {
    auto request = user_.Request<Message>(fields);
    request.set_name(user_.Name("@" + branch_));
    Record(verb, fields, user_.Try(request), expected);
  }

  void Record(const std::string& verb, const std::string& fields, const absl::Status& status,
              const reference::Verdict& expected) {
    steps_.push_back(absl::StrCat(verb, " @", branch_, " ", fields, " -> ", expected));
    EXPECT_EQ(status.ok() ? "OK" : ReasonOf(status), expected) << status;
    const std::string kind = branch_ == "gray" ? "unnamed" : "named";
    outcomes_.insert(absl::StrCat(verb, " on ", branch_.empty() ? "parent" : kind, ": ", expected));
    outcomes_.insert(expected);
  }

  Operator user_;
  std::mt19937 random_;
  reference::Model model_;
  // The one that the current step is on.
  std::string branch_;
  std::vector<std::string> steps_;
  std::set<std::string> outcomes_;
};

class ModelTest : public StackTest {
 protected:
  struct Reader {
    reference::Client client;
    const WatchClient* stream;
    // What the model has served it, from before the first step.
    std::vector<Values> views = {{}};
  };

  std::vector<Reader> ConnectReaders(const Operator& user) {
    std::vector<Reader> readers;
    for (const reference::Client& client : std::vector<reference::Client>{
             {"web-1", "canary", 1}, {"web-2", "beta", 1}, {"web-3", "canary", 2}, {"x", "y", 3}}) {
      readers.push_back(
          {client, &Connect(absl::StrCat("app: '", user.app(), "' id: '", client.id, "' labels: '",
                                         client.label, "' ip: '10.", client.network, ".0.1'"))});
    }
    return readers;
  }

  // By Resolve, by GetConfig on both replicas, and on its stream.
  void ExpectServed(const Operator& user, const WatchClient& stream,
                    const std::optional<Values>& expected) const {
    const client::v1::Client& identity = stream.identity();
    SCOPED_TRACE(identity.id());
    const auto resolved = user.Call<v1::ResolveResponse, v1::ResolveRequest>(
        absl::StrCat("name: '$ns' client_id: '", identity.id(), "' labels: '", identity.labels(0),
                     "' ip: '", identity.ip(), "'"));
    client::v1::GetConfigRequest request;
    *request.mutable_client() = identity;
    request.set_revision(resolved.ok() ? resolved->revision() : LatestRevision());

    if (!expected) {
      EXPECT_THAT(resolved, FailsWith(reasons::kNotPublished));
      for (const rpc::Channel& replica : replicas_) {
        EXPECT_THAT(replica.Call<client::v1::GetConfigResponse>(request),
                    FailsWith(reasons::kNotPublished));
      }
      stream.WaitForView("");
      return;
    }
    ASSERT_THAT(resolved, IsOk());
    Values values;
    for (const auto& entry : resolved->entries()) values[entry.key()] = entry.value();
    EXPECT_EQ(values, *expected);
    for (const rpc::Channel& replica : replicas_) {
      const auto response = Must(replica.Call<client::v1::GetConfigResponse>(request));
      EXPECT_EQ(ValuesOf(response.view()), *expected);
      EXPECT_EQ(response.view().id(), resolved->view_id());
    }
    stream.WaitForView(resolved->view_id());
    EXPECT_EQ(stream.values(), *expected);
  }

  static std::vector<Values> WithoutRepeats(std::vector<Values> views) {
    views.erase(std::unique(views.begin(), views.end()), views.end());
    return views;
  }

  const std::vector<rpc::Channel> replicas_ = {rpc::Channel(replica(0).address()),
                                               rpc::Channel(replica(1).address())};
};

TEST_F(ModelTest, EveryClientIsServedWhatTheReferenceModelSays) {
  const uint32_t first_seed = GTEST_FLAG_GET(random_seed) * 4;
  std::set<std::string> outcomes;
  for (uint32_t seed = first_seed; seed < first_seed + 4; ++seed) {
    const Operator user = NewApp();
    std::vector<Reader> readers = ConnectReaders(user);
    RandomWalk walk(user, seed);
    for (int step = 0; step < 120; ++step) {
      walk.TakeStep();
      for (Reader& reader : readers) {
        const std::optional<Values> expected = walk.model().ServedTo(reader.client);
        ExpectServed(user, *reader.stream, expected);
        reader.views.push_back(expected.value_or(Values()));
      }
      ASSERT_FALSE(HasFailure()) << "with seed " << seed << ", after:\n" << walk.steps();
    }
    for (const Reader& reader : readers) {
      EXPECT_EQ(WithoutRepeats(reader.stream->ViewsSeen()), WithoutRepeats(reader.views))
          << reader.client.id << " passed through a view that was not meant for it";
    }
    outcomes.insert(walk.outcomes().begin(), walk.outcomes().end());
  }

  // The standing seeds must reach every kind of step and refusal.
  if (first_seed != 0) return;
  EXPECT_THAT(outcomes,
              ::testing::IsSupersetOf(
                  {"rollback on parent: OK", "rollback to on parent: OK", "rollback on unnamed: OK",
                   "rollback to on named: OK", "promote on unnamed: OK", "promote on named: OK",
                   "abandon on unnamed: OK", "abandon on named: OK", "inherit on named: OK",
                   "BRANCH_EXISTS", "BRANCH_ENDED", "KEY_NOT_FOUND", "NOTHING_TO_PROMOTE",
                   "NO_EARLIER_RELEASE", "PROMOTE_CONFLICT"}));
}

}  // namespace
}  // namespace serin::test
