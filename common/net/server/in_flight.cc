#include "common/net/server/in_flight.h"

#include "common/base/error.h"

namespace serin::net {

absl::StatusOr<InFlight::Permit> InFlight::AdmitCall(const std::string& user, bool urgent) {
  Permit permit = urgent ? urgent_calls_.TryAcquire(user, 1) : nullptr;
  if (permit == nullptr) permit = calls_.TryAcquire(user, 1);
  if (permit == nullptr) return Refuse("calls");
  return permit;
}

absl::StatusOr<InFlight::Permit> InFlight::AwaitBytes(const std::string& user, size_t bytes,
                                                      absl::Time deadline) {
  return bytes <= kSmallBytes ? Permit() : Await(bytes_, user, bytes, deadline);
}

absl::StatusOr<InFlight::Permit> InFlight::AwaitParts(const std::string& user, size_t parts,
                                                      absl::Time deadline) {
  constexpr size_t kFewParts = 1000;
  return parts <= kFewParts ? Permit() : Await(parts_, user, parts, deadline);
}

absl::StatusOr<InFlight::Permit> InFlight::AwaitReadSlot(const std::string& user, bool urgent,
                                                         absl::Time deadline) {
  return Await(urgent ? urgent_reads_ : reads_, user, 1, deadline);
}

absl::StatusOr<InFlight::Permit> InFlight::AwaitReplySlot(const std::string& user,
                                                          absl::Time deadline) {
  return Await(replies_, user, 1, deadline);
}

absl::StatusOr<InFlight::Permit> InFlight::Await(FairSemaphore& room, const std::string& user,
                                                 size_t units, absl::Time deadline) {
  if (Permit at_once = room.TryAcquire(user, units)) return at_once;
  const Permit waiting = waiters_.TryAcquire(user, 1);
  Permit permit = waiting == nullptr ? nullptr : room.Acquire(user, units, deadline);
  if (permit == nullptr) return Refuse("large calls");
  return permit;
}

absl::Status InFlight::Refuse(absl::string_view what) const {
  refusals_.Increment();
  return Error(reasons::kOverloaded, "too many ", what,
               " are in progress; send fewer at once, or try again in a moment");
}

}  // namespace serin::net
