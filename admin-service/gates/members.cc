#include "admin-service/gates/members.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "common/model/api/time.h"

namespace serin::admin {
namespace {

absl::Time ConnectTimeOf(const Observation& session) {
  return rpc::FromProto(session.client.connect_time());
}

// When the client stopped listening: in the infinite future if it still listens, and in the
// infinite past if it never did.
absl::Time EndOf(const Observation& session) {
  const v1::Client& client = session.client;
  if (client.watching()) return absl::InfiniteFuture();
  if (!session.streams && !client.replica_lost()) return session.poll_end_time;
  return client.has_depart_time() ? rpc::FromProto(client.depart_time()) : absl::InfinitePast();
}

// A replica is known to be lost only some time after its clients have moved on. While one is still
// awaited, an older namesake is another process of its host.
bool IsStranded(const Observation& session, const std::vector<const Observation*>& namesakes,
                absl::Time since) {
  return session.client.replica_lost() &&
         std::ranges::none_of(namesakes, [&](const Observation* other) {
           if (other == &session) return false;
           if (session.client.watching())
             return ConnectTimeOf(*other) > std::max(since, ConnectTimeOf(session));
           return other->client.watching() || ConnectTimeOf(*other) > ConnectTimeOf(session);
         });
}

void NoteLife(const Observation& session, verdict::Member& member) {
  const absl::Time start = std::max(session.start_time, ConnectTimeOf(session));
  member.start_time = std::max(member.start_time, start);
  if (session.client.replica_lost()) return;
  absl::Time end = session.client.watching() ? absl::InfinitePast() : EndOf(session);
  // That an earlier process of a polling client has ended shows only in the start of the next.
  if (!session.streams && (!session.client.watching() || start > ConnectTimeOf(session))) {
    end = std::max(end, start);
  }
  if (end <= member.end_time) return;
  member.end_time = end;
  member.said_goodbye = session.client.said_goodbye();
}

verdict::Member MemberOf(const std::vector<const Observation*>& namesakes, absl::Time since) {
  const Observation* speaker = std::ranges::max(namesakes, {}, [](const Observation* session) {
    const bool listens = session->client.watching() && !session->client.replica_lost();
    return std::tuple(listens, listens && session->should_have_change, ConnectTimeOf(*session));
  });
  verdict::Member member{
      .name = NameOf(speaker->client),
      .has_change = speaker->has_change,
      .should_have_change = speaker->should_have_change,
      .needs_restart = speaker->client.state() == v1::Client::STATE_NEEDS_RESTART,
      .polls = !speaker->streams,
      .shown = &speaker->client};
  for (const Observation* session : namesakes) {
    const v1::Client& client = session->client;
    NoteLife(*session, member);
    member.alive = member.alive || client.watching();
    member.stranded = member.stranded || IsStranded(*session, namesakes, since);
    if (client.watching() || session == speaker) {
      member.can_reject = member.can_reject || client.can_reject();
      member.pending = member.pending || client.progress() == v1::Client::PROGRESS_PENDING;
    }
    if (session->has_change && client.state() == v1::Client::STATE_REJECTED &&
        EndOf(*session) > since) {
      member.rejected = true;
      member.shown = &client;
    }
  }
  return member;
}

}  // namespace

const std::string& NameOf(const v1::Client& client) {
  return client.id().empty() ? client.ip() : client.id();
}

std::vector<verdict::Member> MembersOf(const std::vector<Observation>& observations,
                                       absl::Time began, absl::Time since) {
  std::map<absl::string_view, std::vector<const Observation*>> by_name;
  for (const Observation& session : observations) {
    const bool only_fetches = EndOf(session) == absl::InfinitePast() &&
                              (session.start_time <= began || ConnectTimeOf(session) <= began);
    if (session.counts && !only_fetches) by_name[NameOf(session.client)].push_back(&session);
  }
  std::vector<verdict::Member> members;
  members.reserve(by_name.size());
  for (const auto& [name, namesakes] : by_name) members.push_back(MemberOf(namesakes, since));
  return members;
}

int CountUncounted(const std::vector<Observation>& observations) {
  return static_cast<int>(std::ranges::count_if(observations, [](const Observation& session) {
    return !session.counts && !session.client.has_depart_time();
  }));
}

Addresses AddressesOf(const std::vector<Observation>& observations, absl::Time since) {
  Addresses addresses;
  for (const Observation& session : observations) {
    const v1::Client& client = session.client;
    // One that only fetches cannot be watched, but its metrics are those of its side.
    const bool is_present = EndOf(session) > since || !client.has_depart_time();
    const bool is_moving = client.watching() && session.has_change != session.should_have_change;
    if (!session.counts || client.ip().empty() || !is_present || is_moving) continue;
    (session.has_change ? addresses.on_branch : addresses.off_branch).insert(client.ip());
  }
  for (const std::string& address : addresses.on_branch) addresses.off_branch.erase(address);
  return addresses;
}

}  // namespace serin::admin
