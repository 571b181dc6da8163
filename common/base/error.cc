#include "common/base/error.h"

#include "absl/strings/cord.h"

namespace serin {
namespace {

constexpr absl::string_view kReasonPayload = "serin/reason";
constexpr absl::string_view kResourcePayload = "serin/resource";

}  // namespace

absl::Status WithReason(absl::Status status, absl::string_view reason) {
  if (!reason.empty()) status.SetPayload(kReasonPayload, absl::Cord(reason));
  return status;
}

std::string ReasonOf(const absl::Status& status) {
  return std::string(status.GetPayload(kReasonPayload).value_or(absl::Cord()));
}

bool HasReason(const absl::Status& status, const Reason& reason) {
  return ReasonOf(status) == reason.name;
}

absl::Status WithResource(absl::Status status, absl::string_view name) {
  if (!name.empty()) status.SetPayload(kResourcePayload, absl::Cord(name));
  return status;
}

std::string ResourceIn(const absl::Status& status) {
  return std::string(status.GetPayload(kResourcePayload).value_or(absl::Cord()));
}

absl::Status Prefixed(absl::string_view context, const absl::Status& status) {
  if (status.ok()) return status;
  const absl::Status prefixed(status.code(), absl::StrCat(context, ": ", status.message()));
  return WithResource(WithReason(prefixed, ReasonOf(status)), ResourceIn(status));
}

}  // namespace serin
