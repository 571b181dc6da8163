// Each preview is compared with what config replicas serve before and after the change.

#include "tests/e2e/guards/guard_test.h"

namespace serin::test {
namespace {

class PreviewsTest : public GuardTest {
 protected:
  v1::DiffResponse DiffOf(const std::string& name, const std::string& more = "") const {
    return Must(Call<v1::DiffResponse, v1::DiffRequest>("name: '" + name + "' " + more));
  }

  // By key: "old -> new", with "none" for a missing value.
  static Values ChangesIn(const v1::DiffResponse& diff) {
    Values changes;
    for (const auto& change : diff.changes()) {
      changes[change.key()] =
          absl::StrCat(change.has_old_value() ? change.old_value() : "none", " -> ",
                       change.has_new_value() ? change.new_value() : "none");
    }
    return changes;
  }

  // The same, for what `change` does to a client.
  Values SeenBy(const std::string& client, const std::string& ns,
                absl::FunctionRef<void()> change) const {
    Values before = ServedBy(replica(), LatestRevision(), client, ns).value_or(Values());
    change();
    Values after = Served(client, ns);
    for (const auto& [key, value] : before) after.emplace(key, "none");
    Values changes;
    for (const auto& [key, value] : after) {
      const std::string& old = before.emplace(key, "none").first->second;
      if (old != value) changes[key] = absl::StrCat(old, " -> ", value);
    }
    return changes;
  }

  void PublishCommon() const {
    owner_.CreateApp();
    owner_.CreatePublicNamespace(common_id_);
    owner_.Release({{"host", "db"}, {"pool", "8"}}, common_);
    CreateOverride(common_);
  }

  static constexpr const char* kInEu = "cluster: 'eu'";
  const Operator owner_ = In(UniqueId("owner"));
  const std::string common_id_ = owner_.app() + ".common";
  const std::string common_ = "dev/default/" + common_id_;
};

TEST_F(PreviewsTest, AClustersFirstPublishShowsTheKeysThatItsClientsLose) {
  Release({{"timeout", "30"}, {"pool", "8"}, {"host", "db"}});
  CreateCluster("eu");
  Set({{"timeout", "5"}, {"host", "db"}}, "dev/eu");
  const Values expected{{"timeout", "30 -> 5"}, {"pool", "8 -> none"}};

  const v1::DiffResponse diff = DiffOf(Name("dev/eu"));
  EXPECT_EQ(ChangesIn(diff), expected);
  EXPECT_EQ(diff.changes(0).old_origin(), Name() + "/releases/1");
  EXPECT_THAT(diff.edited_keys(), UnorderedElementsAre("timeout", "host"));
  EXPECT_THAT(Out("serin diff shop/dev/eu"),
              AllOf(HasSubstr("-pool=8\n"), HasSubstr("from release 1 of shop/dev")));
  EXPECT_EQ(SeenBy(kInEu, "application", [&] { Publish("dev/eu"); }), expected);

  // History goes on showing what happened then.
  Release({{"later", "1"}});
  EXPECT_EQ(ChangesIn(DiffOf(Name("dev/eu") + "/releases/1")), expected);
  const Operator local = User(v1::ROLE_VIEWER, "apps/$app/envs/dev/clusters/eu");
  EXPECT_EQ(ChangesIn(Must(local.Call<v1::DiffResponse, v1::DiffRequest>(
                "name: '" + Name("dev/eu") + "/releases/1'"))),
            (Values{{"timeout", "none -> 5"}, {"host", "none -> db"}}));
}

TEST_F(PreviewsTest, AnEndedRequestHidesTheDefaultClustersValuesFromAViewerOfAnother) {
  Release({{"timeout", "30"}, {"pool", "8"}});
  CreateCluster("eu");
  Set({{"timeout", "5"}}, "dev/eu");
  const Operator local = User(v1::ROLE_VIEWER, "apps/$app/envs/dev/clusters/eu");
  const Operator approver = User(v1::ROLE_OWNER);
  RequireApprovals(1);
  const auto request = Open("publish { name: '" + Name("dev/eu") + "' }");
  const auto seen_by = [&request](const Operator& viewer) {
    const auto shown = Must(viewer.Call<v1::ChangeRequest, v1::GetChangeRequestRequest>(
        "name: '" + request.name() + "'"));
    return ChangesIn(shown.effects(0).diff());
  };
  const Values whole{{"timeout", "30 -> 5"}, {"pool", "8 -> none"}};
  EXPECT_EQ(seen_by(local), whole);

  Must(ActOn<v1::ApproveChangeRequestRequest>(request, approver));

  EXPECT_EQ(seen_by(local), (Values{{"timeout", "none -> 5"}}));
  EXPECT_EQ(seen_by(approver), whole);
}

TEST_F(PreviewsTest, APromotionShowsEveryKeyIfTheParentWasNeverPublished) {
  StartGray({{"a", "1"}, {"b", "2"}}, "labels: 'canary'");
  Release({{"c", "3"}}, "@gray");
  const Values expected{{"a", "none -> 1"}, {"b", "none -> 2"}, {"c", "none -> 3"}};

  EXPECT_EQ(ChangesIn(DiffOf(Name("@gray") + "/releases/2", "against_parent: true")), expected);
  EXPECT_EQ(SeenBy("", "application", [&] { Promote(); }), expected);
}

TEST_F(PreviewsTest, APromotionShowsWhatAClusterThatFollowsTheDefaultLoses) {
  Release({{"timeout", "30"}, {"pool", "8"}});
  CreateCluster("eu");
  StartGray({{"timeout", "5"}}, "labels: 'canary'", "dev/eu@gray");
  const Values expected{{"timeout", "30 -> 5"}, {"pool", "8 -> none"}};

  EXPECT_EQ(ChangesIn(DiffOf(Name("dev/eu@gray") + "/releases/1", "against_parent: true")),
            expected);
  EXPECT_EQ(SeenBy(kInEu, "application", [&] { Promote("dev/eu@gray"); }), expected);
  EXPECT_THAT(Try<v1::DiffRequest>("name: '$ns' against_parent: true"),
              FailsWith(reasons::kInvalidField, "not a branch"));
}

TEST_F(PreviewsTest, AnOverrideIsComparedWithTheOwnersValues) {
  PublishCommon();
  const std::string origin = owner_.Name(common_) + "/releases/1";
  Set({{"pool", "2"}}, common_);
  v1::DiffResponse diff = DiffOf(Name(common_));
  EXPECT_EQ(ChangesIn(diff), (Values{{"pool", "8 -> 2"}}));
  EXPECT_EQ(diff.changes(0).old_origin(), origin);
  EXPECT_EQ(SeenBy("", common_id_, [&] { Publish(common_); }), ChangesIn(diff));

  // Its last key goes without force.
  Unset("pool", common_);
  diff = DiffOf(Name(common_));
  EXPECT_EQ(ChangesIn(diff), (Values{{"pool", "2 -> 8"}}));
  EXPECT_EQ(diff.changes(0).new_origin(), origin);
  EXPECT_EQ(SeenBy("", common_id_, [&] { Publish(common_); }), ChangesIn(diff));
}

TEST_F(PreviewsTest, ARequestToRemoveAnOverrideShowsTheOwnersValuesComingBack) {
  PublishCommon();
  Release({{"pool", "2"}, {"mine", "1"}}, common_);
  RequireApprovals(1);
  const Values expected{{"pool", "2 -> 8"}, {"mine", "1 -> none"}};

  const auto request = Open("delete_override { name: '" + Name(common_) + "' force: true }");

  EXPECT_EQ(ChangesIn(request.effects(0).diff()), expected);
  EXPECT_EQ(request.effects(0).diff().changes(0).new_origin(),
            owner_.Name(common_) + "/releases/1");
  EXPECT_EQ(SeenBy("", common_id_, [&] { Approve(request); }), expected);
}

TEST_F(PreviewsTest, AnOverrideThatChangesOnlyAnotherClusterSaysSoAndHasItsAuthor) {
  PublishCommon();
  owner_.CreateCluster("eu");
  owner_.Release({{"host", "eu-db"}}, "dev/eu/" + common_id_);
  const Operator editor = User(v1::ROLE_OWNER);
  editor.Set({{"host", "db"}}, common_);
  RequireApprovals(1);
  const auto warned = ElementsAre(HasSubstr(R"(edit of "host" changes no value here)"),
                                  HasSubstr(R"(changes "host" for clients in cluster eu)"));

  EXPECT_THAT(DiffOf(Name(common_)).warnings(), warned);
  const auto request = Open("publish { name: '" + Name(common_) + "' }");
  EXPECT_THAT(request.warnings(), warned);
  EXPECT_THAT(ActOn<v1::ApproveChangeRequestRequest>(request, editor),
              FailsWith(reasons::kOwnChange));
  EXPECT_EQ(SeenBy(kInEu, common_id_, [&] { Approve(request); }),
            (Values{{"host", "eu-db -> db"}}));
}

TEST_F(PreviewsTest, ARequestToWidenSuchAnOverridesBranchSaysSoToo) {
  PublishCommon();
  owner_.CreateCluster("eu");
  owner_.Release({{"host", "eu-db"}}, "dev/eu/" + common_id_);
  CreateBranch(common_ + "@gray");
  Release({{"host", "db"}}, common_ + "@gray");

  const auto request =
      Open("set_branch_rules { name: '" + Name(common_ + "@gray") + "' rules { percent: 50 } }");

  EXPECT_THAT(request.warnings(), Contains(HasSubstr(R"("host" for clients in cluster eu)")));
}

TEST_F(PreviewsTest, WhoeverCopiesTheDefaultClustersValuesIsAnAuthorOfLeavingIt) {
  Release({{"timeout", "30"}});
  CreateCluster("eu");
  const Operator editor = User(v1::ROLE_OWNER);
  editor.Set({{"timeout", "30"}}, "dev/eu");
  RequireApprovals(1);

  const auto request = Open("publish { name: '" + Name("dev/eu") + "' }");

  EXPECT_THAT(ActOn<v1::ApproveChangeRequestRequest>(request, editor),
              FailsWith(reasons::kOwnChange));
}

TEST_F(PreviewsTest, WhoeverRemovesAKeyFromAFirstReleaseIsItsAuthor) {
  Release({{"timeout", "30"}, {"pool", "8"}});
  CreateCluster("eu");
  Set({{"timeout", "30"}, {"pool", "8"}}, "dev/eu");
  const Operator editor = User(v1::ROLE_OWNER);
  Must(editor.Try<v1::EditDraftRequest>("name: '" + Name("dev/eu") + "' edits { unset: 'pool' }"));
  RequireApprovals(1);

  const auto request = Open("publish { name: '" + Name("dev/eu") + "' }");

  EXPECT_THAT(ActOn<v1::ApproveChangeRequestRequest>(request, editor),
              FailsWith(reasons::kOwnChange));
}

TEST_F(PreviewsTest, WhoeverRemovesAKeyOnTheBranchOfAnUnpublishedClusterIsAnAuthorOfPromotingIt) {
  Release({{"timeout", "30"}, {"pool", "8"}});
  CreateCluster("eu");
  CreateBranch("dev/eu@gray");
  const std::string branch = "name: '" + Name("dev/eu@gray") + "'";
  Set({{"timeout", "30"}, {"pool", "8"}}, "dev/eu@gray");
  const Operator editor = User(v1::ROLE_OWNER);
  Must(editor.Try<v1::EditDraftRequest>(branch + " edits { unset: 'pool' }"));
  Must(Try<v1::PublishRequest>(branch));
  RequireApprovals(1);

  for (const std::string& action : {"merge_branch { " + branch + " }",
                                    "set_branch_rules { " + branch + " rules { percent: 50 } }"}) {
    EXPECT_THAT(ActOn<v1::ApproveChangeRequestRequest>(Open(action), editor),
                FailsWith(reasons::kOwnChange))
        << action;
  }
}

TEST_F(PreviewsTest, WhoeverLetsAClusterFollowAnEqualPublicValueIsAnAuthorAndApproversAreTold) {
  PublishCommon();
  Release({{"host", "db"}, {"extra", "1"}}, common_);
  CreateCluster("eu");
  const std::string in_eu = "dev/eu/" + common_id_;
  CreateOverride(in_eu);
  Set({{"host", "db"}, {"extra", "1"}}, in_eu);
  const Operator editor = User(v1::ROLE_OWNER);
  Must(editor.Try<v1::EditDraftRequest>("name: '" + Name(in_eu) + "' edits { unset: 'host' }"));
  RequireApprovals(1);

  const auto request = Open("publish { name: '" + Name(in_eu) + "' }");

  EXPECT_THAT(request.warnings(), Contains(HasSubstr(R"(edit of "host" changes no value here)")));
  EXPECT_THAT(ActOn<v1::ApproveChangeRequestRequest>(request, editor),
              FailsWith(reasons::kOwnChange));
}

TEST_F(PreviewsTest, WhoeverPinsABranchToItsParentsValueIsAnAuthorOfWideningIt) {
  Release({{"timeout", "30"}});
  CreateBranch("dev@gray");
  const Operator editor = User(v1::ROLE_OWNER);
  editor.Release({{"timeout", "30"}}, "dev@gray");
  RequireApprovals(1);

  const auto request =
      Open("set_branch_rules { name: '" + Name("dev@gray") + "' rules { percent: 50 } }");

  EXPECT_THAT(ActOn<v1::ApproveChangeRequestRequest>(request, editor),
              FailsWith(reasons::kOwnChange));
}

TEST_F(PreviewsTest, ABranchThatRepeatsItsParentsOverrideDecidesNothingAboutThePublicNamespace) {
  PublishCommon();
  Release({{"host", "own-db"}}, common_);
  CreateBranch(common_ + "@gray");
  Release({{"host", "own-db"}}, common_ + "@gray");

  const auto request =
      Open("set_branch_rules { name: '" + Name(common_ + "@gray") + "' rules { percent: 50 } }");

  EXPECT_THAT(request.warnings(), Not(Contains(HasSubstr("public namespace"))));
}

TEST_F(PreviewsTest, AnOwnersSecretIsNeitherListedNorRevealedThroughAnOverride) {
  PublishCommon();
  Must(owner_.Try<v1::MarkSecretsRequest>("name: '" + owner_.Name(common_) + "' keys: 'host'"));
  const std::string name = "name: '" + Name(common_) + "' ";
  const auto inherited = [&] {
    return Must(Call<v1::Draft, v1::GetDraftRequest>(name + "show_inherited: true")).inherited();
  };
  ASSERT_THAT(inherited(), SizeIs(1));
  EXPECT_EQ(inherited().at(0).key(), "pool");

  Out("serin secret share " + owner_.app() + "/" + common_ + " shop");

  EXPECT_EQ(inherited().at(0).value(), "<secret hidden>");
  EXPECT_THAT(Try<v1::RevealSecretsRequest>(name + "draft: true keys: 'host'"),
              FailsWith(reasons::kKeyNotFound));
}

}  // namespace
}  // namespace serin::test
