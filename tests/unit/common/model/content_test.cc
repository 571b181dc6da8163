#include "common/model/content.h"

#include <algorithm>
#include <map>
#include <random>

#include "gtest/gtest.h"

namespace serin {
namespace {

using Differences = std::vector<std::pair<const Entry*, const Entry*>>;

// Mostly the same keys in the same order, with the same values.
Content SomeContent(std::mt19937& random) {
  Content content;
  for (const char* key : {"a", "b", "c", "d", "e"}) {
    if (random() % 6 > 0)
      content.push_back({key, random() % 6 > 0 ? std::optional("1") : std::nullopt});
  }
  if (random() % 4 == 0) std::ranges::shuffle(content, random);
  return content;
}

const Entry* Lookup(const Content& content, const std::string& key) {
  const auto found = std::ranges::find(content, key, &Entry::key);
  return found == content.end() ? nullptr : &*found;
}

TEST(ContentTest, ComparingAndOverlayingAgreeWithTheirDefinitions) {
  std::mt19937 random(GTEST_FLAG_GET(random_seed));
  for (int run = 0; run < 2000; ++run) {
    const Content first = SomeContent(random);
    const Content second = SomeContent(random);
    Differences differences;
    EntryRefs overlaid;
    for (const Entry& entry : second) {
      const Entry* old = Lookup(first, entry.key);
      if (old == nullptr || old->value != entry.value) differences.emplace_back(old, &entry);
    }
    for (const Entry& entry : first) {
      const Entry* replacement = Lookup(second, entry.key);
      if (replacement == nullptr) differences.emplace_back(&entry, nullptr);
      overlaid.push_back(replacement == nullptr ? &entry : replacement);
    }
    for (const Entry& entry : second) {
      if (Lookup(first, entry.key) == nullptr) overlaid.push_back(&entry);
    }
    if (!second.empty()) std::erase_if(overlaid, [](const Entry* entry) { return !entry->value; });

    Differences found;
    for (const Change& change : Compare(RefsTo(first), RefsTo(second)))
      found.emplace_back(change.before, change.after);
    ASSERT_EQ(found, differences) << run;
    ASSERT_EQ(Overlay(RefsTo(first), RefsTo(second)), overlaid) << run;
  }
}

}  // namespace
}  // namespace serin
