#include "admin-service/config/branches/unnamed.h"

#include "absl/time/clock.h"

#include "common/base/crypto.h"

namespace serin::admin {
namespace {

constexpr size_t kTimeDigits = 14;
constexpr size_t kUniqueBytes = 8;

}  // namespace

Id UniqueBranchId() {
  return Id(absl::FormatTime("%Y%m%d%H%M%S-", absl::Now(), absl::UTCTimeZone()) +
            crypto::RandomHex(kUniqueBytes));
}

bool LooksUnnamed(const Id& id) {
  const std::string& text = id.str();
  return text.size() == kTimeDigits + 1 + (2 * kUniqueBytes) &&
         text.find_first_not_of("0123456789") == kTimeDigits && text[kTimeDigits] == '-';
}

}  // namespace serin::admin
