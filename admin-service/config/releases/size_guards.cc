#include "admin-service/config/releases/size_guards.h"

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

absl::Status GuardServedSize(Write& /*write*/, const GuardInput& input) {
  // Going back must always work.
  if (input.proposal.kind == v1::Release::KIND_ROLLBACK) return absl::OkStatus();
  return limits::CheckNamespaceSize(input.served.size(),
                                    CountedBytes(input.served, input.ns.format()));
}

absl::Status GuardAgainstDrasticChange(Write& write, const GuardInput& input) {
  if (input.proposal.force) return absl::OkStatus();
  const bool has_keys = input.ns.format() == Format::kProperties;
  ASSIGN_OR_RETURN(const Content followed, LoadFollowed(write.tx(), input.ns));
  const bool follows = input.ns.current_release == 0 && !followed.empty();
  const size_t before = SizeOf(follows ? RefsTo(followed) : input.served_now, input.ns.format());
  const size_t after = SizeOf(input.served, input.ns.format());
  const bool is_large = before >= (has_keys ? kLargeKeys : kLargeFileBytes);
  const bool empties = before > 0 && after == 0;
  if (!empties && (!is_large || (after <= 2 * before && 2 * after >= before))) {
    return absl::OkStatus();
  }
  if (!has_keys && std::ranges::any_of(input.served_now, &Entry::secret)) {
    return Error(reasons::kDrasticChange, "this empties, halves or doubles the secret file ",
                 input.ns.name.target(), "; force it if you mean that");
  }
  return Error(reasons::kDrasticChange, "this takes ", input.ns.name.target(), " from ", before,
               " to ", after, has_keys ? " keys" : " bytes", "; force it if you mean that");
}

}  // namespace serin::admin
