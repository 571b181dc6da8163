#include "admin-service/config/drafts/draft.h"

#include "admin-service/config/drafts/draft_text.h"
#include "admin-service/config/drafts/rebase.h"
#include "tests/support/status_matchers.h"
#include "tests/support/text_proto.h"

namespace serin::test {
namespace {

using admin::Draft;

Draft DraftFrom(const std::string& text, const Draft& before = {}, bool merge = false) {
  return Must(admin::ImportText({}, before, text, {.merge = merge})).draft;
}

std::string TextOfDraft(const Draft& draft) {
  return admin::ExportText(Format::kProperties, draft);
}

absl::StatusOr<Draft> Edited(const Draft& draft, const std::string& edits,
                             const Content* parent = nullptr) {
  return admin::ApplyEdits(draft, Proto<v1::EditDraftRequest>(edits).edits(), parent);
}

TEST(DraftRulesTest, EditsKeepOrderAndComments) {
  const Draft draft = DraftFrom("# about a\na=1\nb=2\n");
  EXPECT_EQ(TextOfDraft(Must(Edited(draft, R"(edits { set { key: 'c' value: '3' comment: 'new' } }
                                              edits { set { key: 'a' value: '9' } })"))),
            "# about a\na=9\nb=2\n# new\nc=3\n");
}

TEST(DraftRulesTest, ARemovedKeyTakesItsCommentButLeavesTheHeadingAboveIt) {
  const Draft draft = DraftFrom("## Database\n\n# about a\na=1\nb=2\n");
  EXPECT_EQ(TextOfDraft(Must(Edited(draft, "edits { unset: 'a' }"))), "## Database\n\nb=2\n");
}

TEST(DraftRulesTest, AKeyThatIsRemovedAndSetAgainGoesLast) {
  EXPECT_EQ(TextOfDraft(Must(Edited(DraftFrom("a=1\nb=2\n"),
                                    "edits { unset: 'a' } edits { set { key: 'a' value: '3' } }"))),
            "b=2\na=3\n");
}

TEST(DraftRulesTest, ABranchKeepsItsDeletionsThroughAnImportUnlessTheFileSetsThem) {
  const Content parent{{"a", "1"}, {"b", "2"}};
  const Draft deleting = Must(Edited({}, "edits { unset: 'a' } edits { unset: 'b' }", &parent));
  const Draft imported = DraftFrom("b=5\n", deleting);
  const EntryRefs served = Overlay(RefsTo(parent), imported.entries());
  ASSERT_EQ(served.size(), 1);
  EXPECT_EQ(served[0]->value, "5");
}

TEST(DraftRulesTest, MergingKeepsWhatTheFileLacks) {
  EXPECT_EQ(
      TextOfDraft(DraftFrom("b=5\nc=6\n", DraftFrom("a=1\n# about b\nb=2\n"), /*merge=*/true)),
      "a=1\n# about b\nb=5\nc=6\n");
}

TEST(DraftRulesTest, RebasingLeavesTheDraftsOwnEditsAlone) {
  const admin::Rebased rebased = admin::Rebase(
      Format::kProperties, DraftFrom("plain=bad\nedited=mine\nadded=bad\nother=mine\n"),
      DraftFrom("plain=bad\nedited=bad\nadded=bad\n"),
      DraftFrom("plain=good\nedited=good\nremoved=good\n"));
  EXPECT_EQ(TextOfDraft(rebased.draft), "plain=good\nedited=mine\nother=mine\nremoved=good\n");
  EXPECT_EQ(rebased.kept_edits, "\"edited\"");
}

TEST(DraftRulesTest, RebasingKeepsAnEditedCommentAndDoesNotRepeatAHeading) {
  const Draft good = DraftFrom("## Pools\n# about a\na=1\n#about b\nb=1\n# old\nc=1\n# old\nd=1\n");
  const Draft bad = DraftFrom("## Pools\n# bad\nc=1\n# bad\nd=1\n");
  EXPECT_EQ(TextOfDraft(admin::Rebase(Format::kProperties,
                                      DraftFrom("## Pools\n# mine\nc=1\n# bad\nd=1\n"), bad, good)
                            .draft),
            "## Pools\n# mine\nc=1\n# old\nd=1\n# about a\na=1\n#about b\nb=1\n");
}

TEST(DraftRulesTest, ImportingTheParentsValueEndsADeletionButKeepsAnOverride) {
  const Content parent{{"a", "1"}, {"b", "2"}};
  const Draft before =
      Must(Edited({}, "edits { unset: 'a' } edits { set { key: 'b' value: '2' } }", &parent));
  const Draft after =
      Must(admin::ImportText({.is_branch = true, .inherited = parent}, before, "a=1\nb=2\n", {}))
          .draft;
  ASSERT_EQ(after.items.size(), 1);
  EXPECT_EQ(after.items[0].entry.key, "b");
}

}  // namespace
}  // namespace serin::test
