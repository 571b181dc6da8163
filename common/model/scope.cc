#include "common/model/scope.h"

#include <algorithm>
#include <array>
#include <vector>

#include "absl/strings/str_split.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"

namespace serin {
namespace {

constexpr absl::string_view kEvery = "*";

struct Level {
  absl::string_view word;
  IdKind kind;
  Id Scope::* part;
};

constexpr std::array<Level, 4> kLevels{{
    {"apps", IdKind::kApp, &Scope::app},
    {"envs", IdKind::kEnvironment, &Scope::env},
    {"clusters", IdKind::kCluster, &Scope::cluster},
    {"namespaces", IdKind::kNamespace, &Scope::ns},
}};

std::string Spell(const Scope& scope, bool with_words) {
  size_t depth = kLevels.size();
  while (depth > 1 && (scope.*kLevels[depth - 1].part).empty()) --depth;
  std::string text;
  for (size_t i = 0; i < depth; ++i) {
    const Id& id = scope.*kLevels[i].part;
    if (i > 0) text += '/';
    if (with_words) absl::StrAppend(&text, kLevels[i].word, "/");
    absl::StrAppend(&text, id.empty() ? kEvery : id.str());
  }
  return text;
}

}  // namespace

absl::StatusOr<Scope> Scope::Parse(absl::string_view text) {
  const auto not_a_scope = [text] {
    return Error(reasons::kInvalidName,
                 "expected a scope like apps/shop, apps/shop/envs/dev or apps/*, but got ",
                 Quote(text, 300));
  };
  const std::vector<absl::string_view> parts =
      absl::StrSplit(text, absl::MaxSplits('/', 2 * kLevels.size()));
  if (parts.size() % 2 != 0) return not_a_scope();
  Scope scope;
  for (size_t i = 0; i < parts.size() / 2; ++i) {
    if (parts[2 * i] != kLevels[i].word) return not_a_scope();
    if (parts[(2 * i) + 1] == kEvery) continue;
    ASSIGN_OR_RETURN(scope.*kLevels[i].part, Id::Parse(kLevels[i].kind, parts[(2 * i) + 1]));
  }
  return scope;
}

bool Scope::Covers(const Scope& other) const {
  return std::ranges::all_of(kLevels, [&](const Level& level) {
    const Id& mine = this->*level.part;
    return mine.empty() || mine == other.*level.part;
  });
}

std::optional<Scope> Scope::Intersect(const Scope& other) const {
  Scope both = *this;
  for (const Level& level : kLevels) {
    Id& mine = both.*level.part;
    const Id& theirs = other.*level.part;
    if (mine.empty()) {
      mine = theirs;
    } else if (!theirs.empty() && mine != theirs) {
      return std::nullopt;
    }
  }
  return both;
}

std::string Scope::str() const { return Spell(*this, /*with_words=*/true); }

std::string Scope::target() const { return Spell(*this, /*with_words=*/false); }

}  // namespace serin
