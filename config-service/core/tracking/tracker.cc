#include "config-service/core/tracking/tracker.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"

#include "common/base/crypto.h"

namespace serin::config {
namespace {

// How long a fetch or poll that repeats the last one goes unreported.
constexpr absl::Duration kQuietTime = absl::Seconds(15);
constexpr absl::Duration kLongestPause = absl::Seconds(5);
constexpr absl::Duration kTrafficGap = absl::Milliseconds(500);
// A process that keeps starting is reported each time, until it is plain that it does.
constexpr int kMostColdFetches = 5;
// Bounds memory against made-up clients, and while the admin service is away.
constexpr size_t kMostRemembered = 500'000;

// What a long poll says about its client, which is less than a fetch does. Anybody can claim an
// address, so a caller without an access key must never pass for a client that has one.
std::string PollIdentity(const Client& client, bool has_key, const Id& ns,
                         const std::optional<IpAddress>& ip) {
  return absl::StrCat(has_key ? "+" : "", client.app.key(), "/", client.cluster.key(), "/",
                      client.data_center.key(), "/", ns.key(), "/", ip ? ip->str() : "");
}

std::string PollIdentity(const Fetch& fetch, const std::optional<IpAddress>& ip) {
  return PollIdentity(fetch.client, !fetch.access_key.empty(), fetch.ns, ip);
}

std::string FetchIdentity(const Fetch& fetch) {
  std::string identity = PollIdentity(fetch, fetch.client.ip);
  absl::StrAppend(&identity, "/", fetch.protocol, "/", fetch.client.id.size(), ":",
                  fetch.client.id);
  for (const std::string& label : fetch.client.labels) {
    absl::StrAppend(&identity, label.size(), ":", label);
  }
  return identity;
}

// The same on every replica.
std::string Digest(const std::string& identity) {
  return absl::BytesToHexString(crypto::Sha256(identity).substr(0, 16));
}

// What was true at one moment, where a stream describes itself as it is now.
class PastSession final : public Session {
 public:
  explicit PastSession(internal::v1::ClientSession session) : session_(std::move(session)) {}

  void Describe(internal::v1::ClientSession& session) const override { session = session_; }

 private:
  const internal::v1::ClientSession session_;
};

internal::v1::ClientSession SessionOf(const Fetch& fetch, const std::string& identity) {
  internal::v1::ClientSession session;
  session.set_id(Digest(identity));
  session.set_revision(fetch.revision);
  DescribeClient(fetch.client, fetch.protocol, fetch.access_key, session);
  DescribeNamespace(fetch.ns, fetch.view_id, fetch.layers, session);
  session.set_presence(internal::v1::ClientSession::PRESENCE_FETCHED);
  // A client that does not poll gets a key that no poll has.
  session.set_poll_key(fetch.will_poll ? Digest(PollIdentity(fetch, fetch.client.ip))
                                       : session.id());
  session.set_is_cold(fetch.is_cold);
  if (fetch.will_poll) {
    session.set_process_key(
        Digest(PollIdentity(fetch.client, !fetch.access_key.empty(), Id(), fetch.client.ip)));
  }
  if (fetch.sender && fetch.sender != fetch.client.ip) {
    session.set_sender_poll_key(Digest(PollIdentity(fetch, fetch.sender)));
  }
  return session;
}

template <typename T>
std::vector<T> TakeSome(absl::flat_hash_set<T>& set, size_t most) {
  std::vector<T> taken;
  for (auto next = set.begin(); next != set.end() && taken.size() < most;) {
    taken.push_back(std::move(set.extract(next++).value()));
  }
  return taken;
}

}  // namespace

Tracker::Tracker(const Clock& clock) : clock_(clock), polls_(kQuietTime, kMostRemembered) {}

void Tracker::MarkChanged(const std::shared_ptr<const Session>& session) {
  if (changed_.size() < streams_.size() + kMostRemembered) {
    changed_.insert(session);
  } else {
    overflowed_ = true;
  }
}

void Tracker::Changed(const std::shared_ptr<const Session>& stream) {
  const absl::MutexLock lock(&mutex_);
  streams_.insert(stream);
  MarkChanged(stream);
}

void Tracker::Ended(const std::shared_ptr<const Session>& stream) {
  const absl::MutexLock lock(&mutex_);
  if (streams_.erase(stream) > 0) MarkChanged(stream);
}

void Tracker::Served(const Id& app, const TrafficBook::Sample& sample) {
  const absl::MutexLock lock(&mutex_);
  traffic_.Add(app.key(), sample);
}

Tracker::Noted* Tracker::NotedAs(const std::string& identity) {
  if (fetches_.size() >= kMostRemembered && !fetches_.contains(identity)) return nullptr;
  return &fetches_[identity];
}

void Tracker::Replace(Noted& noted, Noted with) {
  changed_.erase(noted.session);
  noted = std::move(with);
  MarkChanged(noted.session);
}

void Tracker::Fetched(const Fetch& fetch) {
  const std::string identity = FetchIdentity(fetch);
  const absl::Time now = clock_.Now();
  const absl::MutexLock lock(&mutex_);
  Noted* noted = NotedAs(identity);
  if (noted == nullptr) return;
  const bool is_news = fetch.is_cold ? noted->cold_fetches < kMostColdFetches &&
                                           now >= noted->time + absl::Seconds(1)
                                     : noted->cold_fetches > 0;
  if (now < noted->time + kQuietTime && noted->view_id == fetch.view_id &&
      noted->access_key == fetch.access_key && !is_news) {
    return;
  }
  internal::v1::ClientSession session = SessionOf(fetch, identity);
  if (noted->session == nullptr) {
    // Its polls may have been reported before there was a session to match them to.
    polls_.Repeat(session.poll_key());
    polls_.Repeat(session.sender_poll_key());
  }
  Replace(*noted,
          {now, fetch.view_id, fetch.access_key, std::make_shared<PastSession>(std::move(session)),
           fetch.is_cold ? noted->cold_fetches + 1 : 0});
}

// Each try is reported, since only that tells a client that is still there from one that has gone.
void Tracker::Refused(internal::v1::ClientSession session) {
  std::string identity = "!" + session.client().SerializeAsString();
  for (const auto& ns : session.namespaces()) absl::StrAppend(&identity, "/", ns.key());
  session.set_id(Digest(identity));
  session.set_presence(internal::v1::ClientSession::PRESENCE_REFUSED);
  const absl::MutexLock lock(&mutex_);
  if (Noted* noted = NotedAs(identity)) {
    Replace(*noted,
            {.time = clock_.Now(), .session = std::make_shared<PastSession>(std::move(session))});
  }
}

std::string Tracker::PollBegan(const Client& client, bool has_key, const Id& ns, bool is_first) {
  std::string key = Digest(PollIdentity(client, has_key, ns, client.ip));
  const absl::MutexLock lock(&mutex_);
  polls_.Begin(key, is_first, clock_.Now());
  return key;
}

void Tracker::PollEnded(const std::string& key, PollEnding ending) {
  const absl::MutexLock lock(&mutex_);
  polls_.End(key, ending, clock_.Now());
}

Tracker::Batch Tracker::Take(size_t most) {
  const absl::MutexLock lock(&mutex_);
  if (paused_ && clock_.Now() < last_emptied_ + kLongestPause) return {};
  if (changed_.size() <= most) last_emptied_ = clock_.Now();
  Batch batch{TakeSome(changed_, most), polls_.Take(most, clock_.Now()),
              std::exchange(overflowed_, false)};
  if (clock_.Now() >= traffic_due_) {
    batch.traffic = traffic_.Take();
    traffic_due_ = clock_.Now() + kTrafficGap;
  }
  return batch;
}

void Tracker::PutBack(const Batch& batch) {
  const absl::MutexLock lock(&mutex_);
  changed_.insert(batch.sessions.begin(), batch.sessions.end());
  polls_.PutBack(batch.polls);
  overflowed_ = overflowed_ || batch.overflowed;
}

void Tracker::MarkAllChanged() {
  const absl::MutexLock lock(&mutex_);
  changed_.insert(streams_.begin(), streams_.end());
  for (const auto& [identity, noted] : fetches_) changed_.insert(noted.session);
}

void Tracker::Sweep() {
  const absl::Time oldest = clock_.Now() - kQuietTime;
  const absl::MutexLock lock(&mutex_);
  absl::erase_if(fetches_, [oldest](const auto& fetch) { return fetch.second.time < oldest; });
}

}  // namespace serin::config
