#include "admin-service/verdict/roster.h"

#include <algorithm>

namespace serin::admin::verdict {
namespace {

// A process that starts this long before its namesake ends has replaced it.
constexpr absl::Duration kLongestOverlap = absl::Seconds(30);
// Starts that are further apart are no crash loop. Kubernetes waits 10, 20, 40 and 80 seconds.
constexpr absl::Duration kLongestLoop = absl::Seconds(90);
// One restart may be how an application takes a change.
constexpr int kTooManyRestarts = 2;

void NoteStart(const Member& member, absl::Time now, Memory::Client& record) {
  const absl::Time before = absl::FromUnixMillis(record.start_ms());
  if (absl::ToUnixMillis(member.start_time) > record.start_ms()) {
    record.set_start_ms(absl::ToUnixMillis(member.start_time));
    const bool crashed = member.end_time >= before && !member.said_goodbye;
    if (crashed) {
      record.set_restarts(member.start_time - before < kLongestLoop ? record.restarts() + 1 : 1);
    }
  } else if (member.alive && now - before > kLongestLoop) {
    record.clear_restarts();
    record.clear_looping_ms();
  }
  if (record.restarts() >= kTooManyRestarts && record.looping_ms() == 0) {
    record.set_looping_ms(absl::ToUnixMillis(now));
  }
}

void ChangeSides(bool on, absl::Time now, Memory::Client& record) {
  record.set_on(on);
  record.set_since_ms(absl::ToUnixMillis(now));
  record.clear_proven();

  record.clear_restarts();
  record.clear_looping_ms();
  record.clear_samples_on_this_side();
  record.clear_hurt_samples();
  for (Memory::Track& track : *record.mutable_tracks()) {
    track.clear_mild();
    track.clear_gross();
    track.clear_recent_weight();
  }
}

}  // namespace

bool Entry::is_served() const {
  return record->on() && member->alive && !member->stranded && !member->pending &&
         !member->rejected;
}

bool Entry::is_down() const {
  if (member->stranded) return false;
  return !member->alive || member->start_time < member->end_time - kLongestOverlap;
}

Roster::Roster(const std::vector<Member>& members, absl::Time now, bool may_lack_controls,
               Memory& memory)
    : now_(now), memory_(memory) {
  if (memory.first_look_ms() == 0) memory.set_first_look_ms(absl::ToUnixMillis(now));
  auto& records = *memory.mutable_clients();
  entries_.reserve(members.size());
  by_name_.reserve(members.size());
  for (const Member& member : members) {
    const size_t known = records.size();
    Memory::Client& record = records[member.name];
    Update(member, /*is_new=*/records.size() > known, record);
    by_name_.emplace(member.name, entries_.size());
    entries_.push_back({&member, &record});
  }
  for (auto next = records.begin(); records.size() > members.size() && next != records.end();) {
    next = by_name_.contains(next->first) ? std::next(next) : records.erase(next);
  }
  AssignRoles(may_lack_controls);
}

const Entry* Roster::Find(absl::string_view name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? nullptr : &entries_[found->second];
}

void Roster::Update(const Member& member, bool is_new, Memory::Client& record) const {
  const absl::Time first_look = absl::FromUnixMillis(memory_.first_look_ms());
  // One that has gone stays on its side, though the rules no longer name it.
  const bool went_with_it = !member.alive && record.on() && !record.benched();
  const bool went_before =
      !member.alive && std::max(member.start_time, member.end_time) < first_look;
  const bool on = member.has_change && (member.should_have_change || went_with_it) && !went_before;
  if (is_new) {
    record.set_start_ms(absl::ToUnixMillis(std::max(member.start_time, absl::UnixEpoch())));
    record.set_birth_ms(record.start_ms());
  }
  if (is_new || on != record.on()) ChangeSides(on, now_, record);
  if (is_new && on && member.start_time > first_look) record.set_born_on(true);
  if (member.alive) record.set_was_alive(true);
  NoteStart(member, now_, record);
  if (on && member.needs_restart) memory_.set_takes_restart(true);
}

void Roster::AssignRoles(bool may_lack_controls) {
  int live = 0;
  int live_off = 0;
  bool has_unproven = false;
  for (const Entry& entry : entries_) {
    if (entry.record->on() && !entry.record->proven()) has_unproven = true;
    if (!entry.member->alive) continue;
    ++live;
    if (!entry.member->has_change && !entry.member->should_have_change) ++live_off;
  }
  const bool proven_stand_in = live_off * 10 < live && (has_unproven || !may_lack_controls);
  const auto& suspects = memory_.suspicion().names();
  for (Entry& entry : entries_) {
    const Member& member = *entry.member;
    const bool is_moving = member.alive && member.has_change != member.should_have_change;
    const bool is_suspect =
        entry.record->benched() && std::ranges::find(suspects, member.name) != suspects.end();
    if (is_moving || is_suspect || member.stranded || member.rejected) continue;
    const bool is_control = !entry.record->on() || (proven_stand_in && entry.record->proven());
    entry.role = is_control ? Role::kControl : Role::kSubject;
    if (is_control && (member.alive || entry.record->was_alive())) has_controls_ = true;
  }
}

}  // namespace serin::admin::verdict
