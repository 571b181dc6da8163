#include "common/net/rpc/request_id.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "absl/random/random.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

#include "common/base/runtime/request_meter.h"

namespace serin::rpc {
namespace {

std::string& RequestIdOfThread() {
  thread_local std::string id;
  return id;
}

std::string GivenOrNew(absl::string_view given) {
  constexpr size_t kLongestId = 64;
  const auto is_plain = [](char c) {
    return absl::ascii_isalnum(c) || c == '-' || c == '_' || c == '.';
  };
  if (!given.empty() && given.size() <= kLongestId && std::ranges::all_of(given, is_plain)) {
    return std::string(given);
  }
  thread_local absl::InsecureBitGen random;
  return absl::StrCat(absl::Hex(absl::Uniform<uint64_t>(random), absl::kZeroPad16));
}

}  // namespace

RequestId::RequestId(absl::string_view given)
    : outer_(std::exchange(RequestIdOfThread(), GivenOrNew(given))) {}

RequestId::~RequestId() { RequestIdOfThread() = std::move(outer_); }

std::string RequestId::Current() { return RequestIdOfThread(); }

bool IsWorthLogging(const Method& method, const absl::Status& status) {
  return method.input_type()->FindFieldByName("validate_only") != nullptr ||
         metrics::OutcomeOf(status) == metrics::Outcome::kFailed;
}

}  // namespace serin::rpc
