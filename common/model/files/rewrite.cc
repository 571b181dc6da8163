#include "common/model/files/rewrite.h"

#include <algorithm>
#include <array>
#include <optional>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

#include "common/base/byte_order_mark.h"
#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/model/files/splice_planner.h"
#include "common/model/files/writer.h"

namespace serin {
namespace {

// Adding, removing, and removing again what a repeated JSON key had hidden.
constexpr int kMostRounds = 3;

// From what disturbs the text least.
constexpr std::array<SplicePolicy, 3> kPolicies{
    {{}, {.overrides_aliases = true}, {.overrides_aliases = true, .uses_block_scalars = false}}};

std::string WithLineEnds(const std::string& text, absl::string_view ending) {
  return absl::StrReplaceAll(text, {{"\n", ending}});
}

// The text with the documents that `wanted` has before and after its own.
std::string WithNewDocuments(const Outline& outline, const WantedDocuments& wanted) {
  const TreeWriter writer{outline.format};
  const absl::string_view own = WithoutByteOrderMark(outline.text);
  const absl::string_view ending = LineEndOf(own);
  std::string text = outline.text.substr(0, outline.text.size() - own.size());
  if (wanted.has_new_first) {
    text += WithLineEnds(
        writer.Document(*wanted.all.front()) + (absl::StartsWith(own, "---") ? "" : "---\n"),
        ending);
  }
  absl::StrAppend(&text, own);
  for (size_t i = outline.documents.size() + (wanted.has_new_first ? 1 : 0); i < wanted.all.size();
       ++i) {
    const bool is_in_mid_line =
        !WithoutByteOrderMark(text).empty() && text.back() != '\n' && text.back() != '\r';
    text += WithLineEnds(absl::StrCat(is_in_mid_line ? "\n" : "", i == 0 ? "" : "---\n",
                                      writer.Document(*wanted.all[i])),
                         ending);
  }
  return text;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as a tree, which CheckSyntax bounds.
std::string FirstDifference(const Tree& got, const Tree& wanted, Format format) {
  absl::flat_hash_map<absl::string_view, const Tree*> unmatched;
  for (const auto& [name, value] : got.members) unmatched[name] = value.get();
  for (const auto& [name, value] : wanted.members) {
    const auto match = unmatched.extract(name);
    if (match.empty()) return "." + name;
    if (!SameTree(*match.mapped(), *value, format)) {
      return absl::StrCat(".", name, FirstDifference(*match.mapped(), *value, format));
    }
  }
  for (const auto& [name, value] : got.members) {
    if (unmatched.contains(name)) return "." + name;
  }
  return "";
}

absl::Status CannotRewrite(const Outline& got, const WantedDocuments& wanted) {
  std::string path;
  for (size_t i = 0; path.empty() && i < std::min(got.documents.size(), wanted.all.size()); ++i) {
    path = FirstDifference(*got.documents[i], *wanted.all[i], got.format);
  }
  const bool has_aliases = absl::StrContains(got.text, '&') && absl::StrContains(got.text, '*');
  return Error(reasons::kInvalidField, path.empty() ? "the file" : Quote(path.substr(1)),
               has_aliases ? " shares a value with another key through an alias or a << merge, so "
                             "neither can be changed by itself"
                           : " is written in a way that cannot be changed by key",
               "; edit the file's text instead");
}

// Leaves `outline` at the last text that could be read.
bool RewriteBy(SplicePolicy policy, const WantedDocuments& wanted, Outline::Ref& outline) {
  for (int round = 0; !SameDocuments(outline->documents, wanted.all, outline->format); ++round) {
    if (round == kMostRounds || outline->documents.size() != wanted.all.size()) return false;
    const std::optional<std::string> text =
        Spliced(outline->text, PlanSplices(*outline, wanted.all, policy));
    if (!text || *text == outline->text) return false;
    const absl::StatusOr<Outline::Ref> next = Outline::Of(outline->format, *text);
    if (!next.ok()) return false;
    outline = *next;
    // What an anchor's edit has changed by now is somebody else's key, and not to be written back.
    policy.overrides_aliases = false;
  }
  return true;
}

}  // namespace

absl::StatusOr<std::string> Rewrite(const Outline::Ref& outline, const WantedDocuments& wanted) {
  absl::StatusOr<Outline::Ref> start = outline;
  if (wanted.all.size() > outline->documents.size()) {
    start = Outline::Of(outline->format, WithNewDocuments(*outline, wanted));
    if (!start.ok()) return CannotRewrite(*outline, {});
  }
  Outline::Ref result;
  for (const SplicePolicy& policy : kPolicies) {
    result = *start;
    if (RewriteBy(policy, wanted, result)) return result->text;
  }
  // A text that is too large or too deep is so however it is written.
  const absl::Status afresh = Outline::Of(outline->format, WriteAfresh(*outline, wanted)).status();
  return HasReason(afresh, reasons::kLimitExceeded) ? afresh : CannotRewrite(*result, wanted);
}

std::string WriteAfresh(const Outline& outline, const WantedDocuments& wanted) {
  std::string text;
  for (const Tree::Ref& document : wanted.all) {
    absl::StrAppend(&text, text.empty() ? "" : "---\n",
                    TreeWriter{outline.format}.Document(*document));
  }
  return WithLineEnds(text, LineEndOf(outline.text));
}

}  // namespace serin
