#include "config-service/core/delivery/nacos_listens.h"

#include <algorithm>
#include <utility>

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/limits.h"

namespace serin::config {
namespace {

constexpr absl::Duration kFirstReminder = absl::Seconds(3);
constexpr absl::Duration kLongestReminderGap = absl::Minutes(2);
// Spring reads its configs as it starts, and listens only once it is up.
constexpr absl::Duration kTimeToListen = absl::Minutes(2);

}  // namespace

NacosListens::NacosListens(Delivery& delivery, Transport transport)
    : delivery_(delivery),
      transport_(transport),
      sessions_(delivery.tracker_),
      interests_(transport == Transport::kPoll ? delivery.polls() : delivery.streams()) {}

absl::StatusOr<std::vector<NacosListens::Name>> NacosListens::Add(
    const std::shared_ptr<Watcher>& watcher, const std::shared_ptr<const NacosRequester>& requester,
    const std::vector<Entry>& entries) {
  if (!delivery_.is_loaded()) return FreshnessGate::NotLoaded();
  const size_t added = std::ranges::count_if(
      entries, [this](const Entry& entry) { return !listens_.contains(entry.name); });
  RETURN_IF_ERROR(limits::CheckCount("configs that a client listens for", listens_.size() + added,
                                     limits::kListensPerNacosConnection));
  ++calls_;
  std::vector<Name> differing;
  std::map<Name, Listen*> given;
  for (const auto& [name, md5] : entries) {
    Listen& listen = listens_[name];
    if (const auto read = unwatched_.extract(name))
      listen.held_md5 = NacosText::Of(read.mapped().found.view.get())->md5;
    if (md5 != listen.held_md5) listen.doubt = md5.empty() ? 0 : calls_;
    listen.requester = requester;
    listen.held_md5 = listen.told_md5 = md5;
    given[name] = &listen;
  }

  absl::Status refusal;
  bool is_any_admitted = given.empty();
  for (const auto& [name, listen] : given) {
    Review(watcher, name, *listen);
    refusal.Update(listen->refusal);
    is_any_admitted |= listen->refusal.ok();
    if (listen->refusal.ok() && listen->told_md5 != listen->held_md5) differing.push_back(name);
  }
  if (!is_any_admitted) return refusal;
  return differing;
}

void NacosListens::Remove(const std::vector<Name>& names) {
  for (const Name& name : names) {
    sessions_.Forget(name);
    interests_.Erase(name);
    listens_.erase(name);
  }
}

std::vector<NacosListens::Name> NacosListens::News(const std::shared_ptr<Watcher>& watcher,
                                                   const Topics& changed) {
  std::vector<Name> news;
  if (!delivery_.is_loaded()) return news;
  for (const Name& name : interests_.ConcernedBy(changed)) {
    if (Review(watcher, name, listens_.at(name))) news.push_back(name);
  }
  return news;
}

bool NacosListens::Review(const std::shared_ptr<Watcher>& watcher, const Name& name,
                          Listen& listen) {
  NacosLookup found = delivery_.LookUp(*listen.requester, name);
  // Only a look-up tells what to watch, and a change may fall between the two.
  while (interests_.Set(watcher, name, found.topics))
    found = delivery_.LookUp(*listen.requester, name);
  listen.refusal = found.refusal;
  const std::string md5 = NacosText::Of(found.view.get())->md5;
  const bool is_held = found.refusal.ok() && md5 == listen.held_md5;
  if (is_held) listen.doubt = 0;
  if (is_held || !found.refusal.ok()) listen.remind_time = absl::InfiniteFuture();
  Track(name, listen, found, is_held);
  if (!found.refusal.ok()) return false;
  if (listen.doubt > checked_) {
    doubted_ = std::max(doubted_, listen.doubt);
    return false;
  }
  if (std::exchange(listen.told_md5, md5) == md5) return false;
  listen.remind_gap = kFirstReminder;
  listen.remind_time = is_held ? absl::InfiniteFuture() : delivery_.clock().Now() + kFirstReminder;
  may_be_overdue_ = true;
  return true;
}

void NacosListens::Track(const Name& name, Listen& listen, const NacosLookup& found, bool is_held) {
  if (transport_ == Transport::kConnection) {
    sessions_.Note(name, found, is_held);
    return;
  }
  if (!found.client || !found.refusal.ok()) return;
  if (is_held) delivery_.TrackFetch(found, /*will_poll=*/true);
  if (!listen.poll_key.empty()) return;
  listen.poll_key = delivery_.tracker_.PollBegan(*found.client, !found.access_key.empty(), found.ns,
                                                 /*is_first=*/false);
}

std::vector<NacosListens::Name> NacosListens::Overdue() {
  const absl::Time now = delivery_.clock().Now();
  TrackUnwatched(now - kTimeToListen);
  std::vector<Name> overdue;
  if (!std::exchange(may_be_overdue_, false)) return overdue;
  for (auto& [name, listen] : listens_) {
    may_be_overdue_ |= listen.remind_time != absl::InfiniteFuture();
    if (listen.remind_time > now) continue;
    listen.remind_gap = std::min(2 * listen.remind_gap, kLongestReminderGap);
    listen.remind_time = now + listen.remind_gap;
    overdue.push_back(name);
  }
  return overdue;
}

std::optional<uint64_t> NacosListens::Doubts() const {
  return doubted_ > checked_ ? std::optional(calls_) : std::nullopt;
}

void NacosListens::Checked(uint64_t doubts) { checked_ = std::max(checked_, doubts); }

absl::StatusOr<std::shared_ptr<const View>> NacosListens::Read(NacosRequester requester,
                                                               const Name& name) {
  if (!delivery_.is_loaded()) return FreshnessGate::NotLoaded();
  const auto listened = listens_.find(name);
  Listen* listen = listened == listens_.end() ? nullptr : &listened->second;
  // If a listen and a read disagreed on the text, the client would repeat both without a pause.
  if (listen != nullptr) requester.client = listen->requester->client;
  NacosLookup found = delivery_.LookUp(requester, name);
  RETURN_IF_ERROR(found.refusal);
  std::shared_ptr<const View> view = found.view;
  if (listen == nullptr) {
    if (view != nullptr && unwatched_.size() < limits::kListensPerNacosConnection)
      unwatched_[name] = {std::move(found), delivery_.clock().Now()};
    return view;
  }
  const std::string md5 = NacosText::Of(view.get())->md5;
  if (listen->doubt > checked_ && md5 != listen->held_md5) {
    return Error(reasons::kReplicaBehind, "this replica may be behind what the client has, and ",
                 "has yet to check; try again");
  }
  listen->held_md5 = md5;
  listen->doubt = 0;
  if (md5 == listen->told_md5) listen->remind_time = absl::InfiniteFuture();
  sessions_.Note(name, found, /*is_held=*/true);
  return view;
}

void NacosListens::TrackUnwatched(absl::Time before) {
  std::erase_if(unwatched_, [&](const auto& read) {
    if (read.second.time >= before) return false;
    delivery_.TrackFetch(read.second.found, /*will_poll=*/false);
    return true;
  });
}

void NacosListens::EndConnection(const std::shared_ptr<Watcher>& watcher,
                                 NacosSessions::Ending ending) {
  interests_.End(watcher);
  listens_.clear();
  sessions_.End(ending);
  TrackUnwatched(absl::InfiniteFuture());
}

void NacosListens::EndPoll(const std::shared_ptr<Watcher>& watcher,
                           std::optional<PollEnding> ending) {
  interests_.End(watcher);
  for (const auto& [name, listen] : std::exchange(listens_, {})) {
    if (ending && !listen.poll_key.empty()) delivery_.tracker_.PollEnded(listen.poll_key, *ending);
  }
}

}  // namespace serin::config
