// Comments and key order survive every way back to a release.

#include <string>

#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

class CommentsTest : public StackTest {
 protected:
  std::string Exported(const std::string& place = "") const {
    return Must(
               Call<v1::ExportDraftResponse, v1::ExportDraftRequest>("name: '" + Name(place) + "'"))
        .text();
  }
  void Discard(const std::string& place = "") const {
    Must(Try<v1::DiscardDraftRequest>("name: '" + Name(place) + "'"));
  }
  void ReleaseText(const std::string& text, const std::string& place = "") const {
    Import(text, place);
    Publish(place);
  }

  static constexpr const char* kFile =
      "## Pools\n\n# How many.\nz=1\n# Why.\nm=2\na=3\n# The end\n";
};

TEST_F(CommentsTest, DiscardRestoresTheWholeFile) {
  ReleaseText(kFile);
  Import("# Wrong file.\na=3\nother=1\n");
  Discard();
  EXPECT_EQ(Exported(), kFile);
}

TEST_F(CommentsTest, PublishingOnlyCommentsAndOrderMakesNoReleaseButKeepsThem) {
  ReleaseText("a=3\nm=2\nz=1\n");
  Import(kFile);
  EXPECT_TRUE(Publish().unchanged());
  Import("");
  Discard();
  EXPECT_EQ(Exported(), kFile);
}

TEST_F(CommentsTest, RollbackRestoresTheWholeFileToACleanDraft) {
  ReleaseText(kFile);
  ReleaseText("# Wrong file.\na=4\n");
  Rollback();
  EXPECT_EQ(Exported(), kFile);

  Import("");
  Discard();
  EXPECT_EQ(Exported(), kFile);
}

TEST_F(CommentsTest, RollbackGivesKeysTheirCommentsBackInADraftWithEdits) {
  ReleaseText("# Why.\nm=2\na=3\n");
  Unset("m");
  Publish();
  Import("# Mine.\na=3\nnew=1\n");
  Rollback();
  EXPECT_EQ(Exported(), "# Mine.\na=3\nnew=1\n# Why.\nm=2\n");
}

TEST_F(CommentsTest, PromotionCarriesTheCommentsThatTheBranchPublished) {
  ReleaseText("# Old reason.\na=1\n# Kept.\nb=1\n");
  CreateBranch();
  ReleaseText("# New reason.\na=2\nb=2\n# Added.\nc=2\n", "@gray");
  Import("# Unpublished.\na=2\nb=2\nc=2\n", "@gray");
  Set({{"mine", "1"}});

  Promote();

  EXPECT_EQ(Exported(), "# New reason.\na=2\n# Kept.\nb=2\nmine=1\n# Added.\nc=2\n");
  Discard();
  EXPECT_EQ(Exported(), "# New reason.\na=2\n# Kept.\nb=2\n# Added.\nc=2\n");
}

}  // namespace
}  // namespace serin::test
