#include <algorithm>
#include <string>
#include <vector>

#include "gtest/gtest.h"

#include "common/base/macros.h"
#include "common/model/files/path_editor.h"
#include "common/model/files/paths.h"
#include "common/model/files/scalars.h"
#include "common/model/formats/flatten.h"
#include "tests/compat/java.h"
#include "tests/compat/yaml_generator.h"
#include "tests/support/status_matchers.h"

namespace serin::test {
namespace {

enum class RandomEdit : uint8_t { kChange, kAdd, kRemove };

// Without a `value`, removes the key.
absl::StatusOr<std::string> EditedYaml(const std::string& text, const std::string& path,
                                       const std::optional<std::string>& value) {
  ASSIGN_OR_RETURN(Outline::Ref outline, Outline::Of(Format::kYaml, text));
  PathEditor editor(std::move(outline));
  const std::optional<PlacedValue> old = editor.Find(path);
  if (value) {
    ASSIGN_OR_RETURN(Tree::Ref typed,
                     TypedValue(Format::kYaml, *value, old ? old->value.get() : nullptr));
    RETURN_IF_ERROR(editor.Set(path, std::move(typed)).status());
  } else {
    RETURN_IF_ERROR(editor.Unset(path).status());
  }
  return std::move(editor).Write();
}

// What `longer` has in one place that `shorter` lacks. Unset if they differ otherwise.
std::optional<std::string> OnePieceMore(const std::string& shorter, const std::string& longer) {
  const size_t same = std::ranges::mismatch(shorter, longer).in1 - shorter.begin();
  if (longer.size() < shorter.size() || !longer.ends_with(shorter.substr(same)))
    return std::nullopt;
  return longer.substr(same, longer.size() - shorter.size());
}

void ExpectOtherBytesStay(RandomEdit edit, const std::string& before,
                          const GeneratedYaml::Value& at, const std::string& after) {
  if (edit == RandomEdit::kChange) {
    EXPECT_TRUE(after.starts_with(before.substr(0, at.begin)) &&
                after.ends_with(before.substr(at.end)));
  } else if (edit == RandomEdit::kAdd) {
    EXPECT_TRUE(OnePieceMore(before, after).has_value());
  } else {
    const std::optional<std::string> gone = OnePieceMore(after, before);
    ASSERT_TRUE(gone.has_value());
    // Its own lines, and no more.
    const std::string value = before.substr(at.begin, at.end - at.begin);
    EXPECT_LE(std::ranges::count(*gone, '\n'),
              std::max<ptrdiff_t>(1, std::ranges::count(value, '\n')));
  }
  if (before.find("\r\n") != std::string::npos)
    EXPECT_EQ(std::ranges::count(after, '\r'), std::ranges::count(after, '\n'));
}

FlatKeys WithoutCondition(FlatKeys keys) {
  keys.erase(std::string(kProfileKey));
  return keys;
}

TEST(YamlEditsTest, ExactlyTheIntendedKeyChangesAndSnakeYamlAgrees) {
  constexpr size_t kEdits = 4000;
  std::mt19937 random(20);
  std::vector<std::string> texts;
  std::vector<FlatKeys> intended;
  size_t refused = 0;
  while (texts.size() < kEdits && !HasFailure()) {
    GeneratedYaml file = GeneratedYaml::Make(random);
    const GeneratedYaml::Value& at = file.values[random() % file.values.size()];
    const auto edit =
        at.can_be_removed ? static_cast<RandomEdit>(random() % 3) : RandomEdit::kChange;
    // A new key goes beside that one.
    const std::string suffix = edit == RandomEdit::kAdd ? "-new" : "";
    const std::optional<std::string> value =
        edit == RandomEdit::kRemove ? std::nullopt : std::optional(RandomText(random));
    const std::string old = file.keys[at.key];
    // In the place of a number or a boolean, 010 and NO are taken to be meant as such.
    const bool keeps_a_type = value && !IsAlwaysText(old) && !MisreadingOf(*value).empty();
    if (edit == RandomEdit::kChange && (old == value || keeps_a_type)) continue;

    const absl::StatusOr<std::string> after = EditedYaml(file.text, at.path + suffix, value);
    SCOPED_TRACE(absl::StrCat(at.path, suffix, " = ", value.value_or("(removed)"), " in\n",
                              file.text, "\ngave\n", after.value_or(after.status().ToString())));
    refused += after.ok() ? 0 : 1;
    if (at.is_shared && !after.ok()) continue;
    ASSERT_TRUE(after.ok());
    file.keys.erase(at.key + suffix);
    if (value) file.keys[at.key + suffix] = *value;
    EXPECT_EQ(WithoutCondition(Must(Flatten(Format::kYaml, *after, {"prod"})).keys), file.keys);
    ExpectOtherBytesStay(edit, file.text, at, *after);
    texts.push_back(*after);
    intended.push_back(file.keys);
  }
  ASSERT_FALSE(HasFailure());
  EXPECT_GT(refused, 0) << "no edit met an alias";

  const std::vector<Reading> java = ReadWithJava("ReadYaml.java", texts);
  ASSERT_EQ(java.size(), texts.size());
  for (size_t i = 0; i < texts.size(); ++i)
    ASSERT_EQ(WithoutCondition(java[i].value_or(FlatKeys())), intended[i]) << texts[i];
}

}  // namespace
}  // namespace serin::test
