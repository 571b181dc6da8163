#pragma once

#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"

#include "admin-service/verdict/member.h"
#include "serin/internal/v1/verdicts.pb.h"

namespace serin::admin::verdict {

using Memory = internal::v1::FleetMemory;

// A client's part in a comparison.
enum class Role : uint8_t { kNeither, kSubject, kControl };

// A client as it is now, and as it is remembered.
struct Entry {
  // Whether it is alive and runs with the change.
  bool is_served() const;
  bool keeps_restarting() const { return record->looping_ms() != 0; }
  // It has the change, and uses some of it only from its next start.
  bool needs_restart() const { return record->on() && member->needs_restart; }
  // A process of it has ended, and no other has taken its place.
  bool is_down() const;
  absl::Time birth() const { return absl::FromUnixMillis(record->birth_ms()); }
  // When it got to the side that it is on.
  absl::Time since() const { return absl::FromUnixMillis(record->since_ms()); }

  const Member* member;
  Memory::Client* record;
  Role role = Role::kNeither;
};

// Joins the members with the memory, and brings that up to date: who has changed sides, restarted
// or gone. Both must outlive it.
class Roster {
 public:
  // Controls are the clients off the change. Where there are too few, those that had it when a gate
  // passed stand in. If that leaves no subject and `may_lack_controls`, they are subjects instead.
  Roster(const std::vector<Member>& members, absl::Time now, bool may_lack_controls,
         Memory& memory);

  const std::vector<Entry>& entries() const { return entries_; }
  // Null if there is none.
  const Entry* Find(absl::string_view name) const;
  bool has_controls() const { return has_controls_; }
  absl::Time now() const { return now_; }
  Memory& memory() const { return memory_; }

 private:
  void Update(const Member& member, bool is_new, Memory::Client& record) const;
  void AssignRoles(bool may_lack_controls);

  const absl::Time now_;
  Memory& memory_;
  std::vector<Entry> entries_;
  absl::flat_hash_map<absl::string_view, size_t> by_name_;
  bool has_controls_ = false;
};

}  // namespace serin::admin::verdict
