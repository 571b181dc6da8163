// Of a large release, only the values that are not known yet are read.

#include "common/changelog/release_reader.h"
#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

class LargeReleasesTest : public StackTest {
 protected:
  void SetUp() override {
    StackTest::SetUp();
    for (size_t i = 0; i < 2 * changelog::kMinKnownEntries; ++i)
      values_[absl::StrCat("key.", i)] = absl::StrCat(i);
    Release(values_);
    ASSERT_EQ(Served(), values_);
  }

  Values values_;
};

TEST_F(LargeReleasesTest, ChangesAdditionsRemovalsAndRollbacksArriveWhole) {
  Values next = values_;
  next["key.7"] = "changed";
  next["new"] = "added";
  next.erase("key.9");
  Unset("key.9");
  const v1::KeyChanges changes = Release(next).changes();

  EXPECT_THAT(changes.added(), ::testing::ElementsAre("new"));
  EXPECT_THAT(changes.modified(), ::testing::ElementsAre("key.7"));
  EXPECT_THAT(changes.deleted(), ::testing::ElementsAre("key.9"));
  EXPECT_EQ(Served(), next);
  Rollback();
  EXPECT_EQ(Served(), values_);
}

TEST_F(LargeReleasesTest, AValueThatHasBecomeSecretIsNotTakenFromTheReleaseBefore) {
  ASSERT_THAT(Bash("serin secret mark " + app() + "/dev key.7 --force").exit_code, 0);
  Release({{"key.0", "0!"}});

  EXPECT_THAT(ServedBy(replica(), LatestRevision()), FailsWith(reasons::kAccessKeyNeeded));
}

TEST_F(LargeReleasesTest, AfterARestoreAnIdMayStandForAnotherValue) {
  // As if the database had gone back, and had then had another first release.
  Database().Run(absl::StrCat(R"sql(
    WITH own AS (
      UPDATE namespaces SET current_release_uid = gen_random_uuid()
      WHERE current_release = 1 AND cluster_id IN (
        SELECT c.id FROM clusters c JOIN apps a ON a.id = c.app_id WHERE a.name = ')sql",
                              app(), R"sql(')
      RETURNING id, current_release_uid
    ), renamed AS (
      UPDATE releases SET uid = current_release_uid FROM own WHERE namespace_id = own.id
    )
    UPDATE config_values SET value = 'other' FROM own WHERE namespace_id = own.id AND key = 'key.7')sql"));
  Release({{"key.0", "0!"}});

  EXPECT_EQ(Served().at("key.7"), "other");
}

}  // namespace
}  // namespace serin::test
