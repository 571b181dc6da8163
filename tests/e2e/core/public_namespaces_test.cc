// This test's app reads, and overrides, another app's public namespace.

#include <string>

#include "absl/strings/ascii.h"

#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

class PublicNamespacesTest : public StackTest {
 protected:
  void SetUp() override {
    StackTest::SetUp();
    owner_.CreateApp();
    owner_.CreatePublicNamespace(id_);
    owner_.Release({{"host", "db"}, {"pool", "8"}}, place_);
  }

  void Override(const Values& values) const {
    CreateOverride(place_);
    Release(values, place_);
  }

  // The release that each key comes from.
  Values OriginsIn(const std::string& cluster) const {
    const v1::ResolveResponse response = Resolve("", "dev/" + cluster + "/" + id_);
    Values origins;
    for (const auto& entry : response.entries()) {
      origins[entry.key()] = response.layers(entry.layer()).release();
    }
    return origins;
  }

  const Operator owner_ = In(UniqueId("owner"));
  const std::string id_ = owner_.app() + ".common";
  const std::string place_ = "dev/default/" + id_;
};

TEST_F(PublicNamespacesTest, AnyClientReadsAPublicNamespaceAndNoneAnotherAppsPrivateOne) {
  owner_.CreateNamespace("private");
  owner_.Release({{"password", "hunter2"}}, "dev/default/private");

  for (const char* client : {"", "app: ''"}) {
    EXPECT_EQ(Served(client, id_), (Values{{"host", "db"}, {"pool", "8"}}));
    EXPECT_THAT(ServedBy(replica(), LatestRevision(), client, "private"),
                FailsWith(reasons::kNotPublished));
  }
}

TEST_F(PublicNamespacesTest, AnOverrideIsLaidOverTheOwnersKeysUntilItIsDeleted) {
  const WatchClient& client = Connect("", {id_});
  Override({{"pool", "2"}, {"extra", "mine"}});
  owner_.Release({{"host", "db2"}, {"pool", "16"}}, place_);

  client.WaitFor("host", "db2");
  EXPECT_EQ(client.values(), (Values{{"host", "db2"}, {"pool", "2"}, {"extra", "mine"}}));
  EXPECT_EQ(Served("app: '" + owner_.app() + "'", id_), (Values{{"host", "db2"}, {"pool", "16"}}));

  Must(Try<v1::DeleteOverrideRequest>("force: true name: '" + Name(place_) + "'"));
  client.WaitFor("pool", "16");
  EXPECT_EQ(client.Value("extra"), kMissing);
}

TEST_F(PublicNamespacesTest, APrivateNamespaceCannotTakeAPublicOnesNameOrTheReverse) {
  const auto taken = FailsWith(reasons::kAlreadyExists);
  Override({{"pool", "2"}});

  EXPECT_THAT(Try<v1::CreateNamespaceDefinitionRequest>("parent: 'apps/$app' namespace_id: '" +
                                                        absl::AsciiStrToUpper(id_) + "'"),
              taken);
  EXPECT_THAT(Try<v1::ImportDraftRequest>("allow_missing: true name: '" +
                                          Name("prod/default/" + id_) + "'"),
              taken);
  CreateNamespace(app());
  EXPECT_THAT(
      owner_.Try<v1::CreateNamespaceDefinitionRequest>(
          "parent: 'apps/$app' definition { is_public: true } namespace_id: '" + app() + "'"),
      taken);
  EXPECT_EQ(Served("", id_), (Values{{"host", "db"}, {"pool", "2"}}));
}

TEST_F(PublicNamespacesTest, ThePublishedViewIsWhatClientsGetWhateverTheDraftsHold) {
  Override({{"pool", "2"}});
  owner_.Unset("host", place_);
  owner_.Set({{"new", "draft"}}, place_);
  Set({{"pool", "3"}}, place_);

  const Values published = {{"host", "db"}, {"pool", "2"}};
  EXPECT_EQ(Resolved("", place_), published);
  EXPECT_EQ(Served("", id_), published);
}

TEST_F(PublicNamespacesTest, AnUntouchedClusterGetsTheDefaultClustersOverrideAndIsToldSo) {
  CreateCluster("c2");
  CreateOverride("dev/c2/" + id_);
  Override({{"pool", "2"}});

  EXPECT_EQ(Served("cluster: 'c2'", id_), (Values{{"host", "db"}, {"pool", "2"}}));
  EXPECT_EQ(OriginsIn("c2"), (Values{{"host", owner_.Name(place_) + "/releases/1"},
                                     {"pool", Name(place_) + "/releases/1"}}));
}

TEST_F(PublicNamespacesTest, TheOwnersAndTheReadersSearchesMayEndInDifferentClusters) {
  owner_.CreateCluster("eu");
  owner_.Release({{"host", "db-eu"}}, "dev/eu/" + id_);
  Override({{"extra", "mine"}});

  EXPECT_EQ(Served("cluster: 'eu'", id_), (Values{{"host", "db-eu"}, {"extra", "mine"}}));
}

TEST_F(PublicNamespacesTest, TheOwnersBranchCanPickOneReadingApp) {
  Override({{"pool", "2"}});
  StartGray({{"extra", "gray"}}, "labels: 'canary'", place_ + "@gray");
  owner_.StartGray({{"host", "next"}, {"pool", "99"}}, "percent: 100 app: '" + app() + "'",
                   place_ + "@gray");

  EXPECT_EQ(Served("", id_), (Values{{"host", "next"}, {"pool", "2"}}));
  EXPECT_EQ(Served("labels: 'canary'", id_),
            (Values{{"host", "next"}, {"pool", "2"}, {"extra", "gray"}}));
  EXPECT_EQ(Served("app: 'another'", id_), (Values{{"host", "db"}, {"pool", "8"}}));
}

TEST_F(PublicNamespacesTest, DeletingOneThatIsOverriddenNeedsForceAndRightsOnTheOverrides) {
  Override({{"pool", "2"}});
  const std::string definition = "name: 'apps/$app/namespaces/" + id_ + "'";
  const Operator mere_owner = owner_.As(owner_.NewUser(v1::ROLE_OWNER));

  EXPECT_THAT(owner_.Try<v1::DeleteNamespaceDefinitionRequest>(definition),
              FailsWith(reasons::kInUse));
  EXPECT_THAT(owner_.Try<v1::DeleteAppRequest>("name: 'apps/$app'"), FailsWith(reasons::kInUse));
  EXPECT_THAT(mere_owner.Try<v1::DeleteNamespaceDefinitionRequest>(definition + " force: true"),
              FailsWith(reasons::kPermissionDenied));
  const WatchClient& client = Connect("", {id_});
  EXPECT_EQ(client.values(), (Values{{"host", "db"}, {"pool", "2"}}));

  Must(owner_.Try<v1::DeleteNamespaceDefinitionRequest>(definition + " force: true"));
  client.WaitForView("");
  EXPECT_EQ(client.ViewsSeen().size(), 2) << "both layers must go in one step";
}

}  // namespace
}  // namespace serin::test
