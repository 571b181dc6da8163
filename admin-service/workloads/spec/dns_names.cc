#include "admin-service/workloads/spec/dns_names.h"

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"

#include "common/base/error.h"
#include "common/base/quote.h"

namespace serin::admin::workloads {
namespace {

constexpr size_t kLongestDnsLabel = 63;
constexpr size_t kLongestDnsName = 253;

bool IsDnsWord(absl::string_view text) {
  const auto allowed = [](char c) {
    return absl::ascii_islower(c) || absl::ascii_isdigit(c) || c == '-';
  };
  return !text.empty() && text.front() != '-' && text.back() != '-' &&
         absl::c_all_of(text, allowed);
}

}  // namespace

absl::Status CheckDnsLabel(absl::string_view what, absl::string_view text) {
  if (text.size() <= kLongestDnsLabel && IsDnsWord(text)) return absl::OkStatus();
  return Error(reasons::kInvalidField, what, " is ", Quote(text), ", but must be 1 to ",
               kLongestDnsLabel, " lower-case letters, digits and inner dashes");
}

absl::Status CheckDnsName(absl::string_view what, absl::string_view text) {
  if (text.size() <= kLongestDnsName && absl::c_all_of(absl::StrSplit(text, '.'), IsDnsWord)) {
    return absl::OkStatus();
  }
  return Error(reasons::kInvalidField, what, " is ", Quote(text), ", but must be 1 to ",
               kLongestDnsName, " lower-case letters, digits, and inner dashes and dots");
}

}  // namespace serin::admin::workloads
