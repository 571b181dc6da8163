#include "admin-service/config/releases/served_size.h"

#include <algorithm>

#include "absl/strings/ascii.h"

#include "admin-service/config/drafts/draft.h"
#include "admin-service/config/releases/fallback.h"
#include "common/base/error.h"
#include "common/base/macros.h"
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

absl::Status GuardServedSize(Write& /*write*/, const Candidate& candidate) {
  // Going back must always work.
  if (candidate.proposal.kind == v1::Release::KIND_ROLLBACK) return absl::OkStatus();
  return limits::CheckNamespaceSize(candidate.served.size(),
                                    CountedBytes(candidate.served, candidate.ns.format()));
}

absl::Status GuardAgainstDrasticChange(Write& write, const Candidate& candidate) {
  if (candidate.proposal.force) return absl::OkStatus();
  const bool has_keys = candidate.ns.format() == Format::kProperties;
  ASSIGN_OR_RETURN(const Content followed, LoadFollowed(write.tx(), candidate.ns));
  const bool follows = candidate.ns.current_release == 0 && !followed.empty();
  const size_t before =
      SizeOf(follows ? RefsTo(followed) : candidate.served_now, candidate.ns.format());
  const size_t after = SizeOf(candidate.served, candidate.ns.format());
  const bool is_large = before >= (has_keys ? kLargeKeys : kLargeFileBytes);
  const bool empties = before > 0 && after == 0;
  if (!empties && (!is_large || (after <= 2 * before && 2 * after >= before))) {
    return absl::OkStatus();
  }
  if (!has_keys && std::ranges::any_of(candidate.served_now, &Entry::secret)) {
    return Error(reasons::kDrasticChange, "this empties, halves or doubles the secret file ",
                 candidate.ns.name.target(), "; force it if you mean that");
  }
  return Error(reasons::kDrasticChange, "this takes ", candidate.ns.name.target(), " from ", before,
               " to ", after, has_keys ? " keys" : " bytes", "; force it if you mean that");
}

}  // namespace serin::admin
