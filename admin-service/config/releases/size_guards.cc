#include "admin-service/config/releases/size_guards.h"

#include <algorithm>

#include "absl/strings/ascii.h"

#include "admin-service/config/drafts/draft.h"
#include "common/base/error.h"
#include "common/model/limits.h"

namespace serin::admin {
namespace {

constexpr size_t kLargeKeys = 20;
constexpr size_t kLargeFileBytes = 2048;

// In keys, or a file's in bytes.
size_t SizeOf(const EntryRefs& served, Format format) {
  if (format == Format::kProperties || served.empty()) return served.size();
  return absl::StripAsciiWhitespace(served.front()->value.value_or("")).size();
}

}  // namespace

absl::Status GuardServedSize(Write& /*write*/, const GuardInput& input) {
  // Going back must always work.
  if (input.proposal.kind == v1::Release::KIND_ROLLBACK) return absl::OkStatus();
  const EntryRefs served = input.views.next.own;
  return limits::CheckNamespaceSize(served.size(), CountedBytes(served, input.ns.format()));
}

absl::Status GuardAgainstDrasticChange(Write& /*write*/, const GuardInput& input) {
  if (input.proposal.force) return absl::OkStatus();
  const bool has_keys = input.ns.format() == Format::kProperties;
  const auto& [now, next] = input.views;
  const size_t before = SizeOf(now.entries, input.ns.format());
  const size_t after = SizeOf(next.entries, input.ns.format());
  const bool is_large = before >= (has_keys ? kLargeKeys : kLargeFileBytes);
  const bool empties = before > 0 && after == 0;
  if (!empties && (!is_large || (after <= 2 * before && 2 * after >= before))) {
    return absl::OkStatus();
  }
  if (!has_keys && (std::ranges::any_of(now.entries, &Entry::secret) ||
                    std::ranges::any_of(next.entries, &Entry::secret))) {
    return Error(reasons::kDrasticChange, "this empties, halves or doubles the secret file ",
                 input.ns.name.target(), "; force it if you mean that");
  }
  return Error(reasons::kDrasticChange, "this takes ", input.ns.name.target(), " from ", before,
               " to ", after, has_keys ? " keys" : " bytes", "; force it if you mean that");
}

}  // namespace serin::admin
