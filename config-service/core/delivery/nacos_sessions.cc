#include "config-service/core/delivery/nacos_sessions.h"

#include <set>
#include <utility>

#include "absl/synchronization/mutex.h"

#include "common/base/crypto.h"

namespace serin::config {

class NacosSessions::InCluster final : public Session {
 public:
  // Returns whether that is news.
  bool Note(const nacos::ConfigName& name, const NacosLookup& found, const Client& client,
            bool is_held) {
    const absl::MutexLock lock(&mutex_);
    bool is_news = std::exchange(access_key_, found.access_key) != found.access_key ||
                   client_.labels != client.labels;
    client_ = client;
    Held& held = held_[name];
    if (held.ns != found.ns) {
      held = {found.ns};
      is_news = true;
    }
    if (is_held) is_news |= std::exchange(held.view, found.view) != found.view;
    return is_news;
  }

  // The last name stays, so that the client is listed as one that has gone. False for that one.
  bool Forget(const nacos::ConfigName& name) {
    const absl::MutexLock lock(&mutex_);
    return held_.size() > 1 && held_.erase(name) > 0;
  }

  void End(Ending ending) {
    const absl::MutexLock lock(&mutex_);
    ending_ = ending;
  }

  void Describe(internal::v1::ClientSession& session) const override {
    const absl::MutexLock lock(&mutex_);
    session.set_id(id_);
    session.set_presence(ending_ == Ending::kExpectedElsewhere
                             ? internal::v1::ClientSession::PRESENCE_STREAMING
                             : internal::v1::ClientSession::PRESENCE_DEPARTED);
    session.set_said_goodbye(ending_ == Ending::kSaidGoodbye);
    DescribeClient(client_, v1::Client::PROTOCOL_NACOS, access_key_, session);
    // Two names can mean one namespace.
    std::set<std::string> described;
    for (const auto& [name, held] : held_) {
      if (!described.insert(held.ns.key()).second) continue;
      if (held.view == nullptr) {
        DescribeNamespace(held.ns, "", {}, session);
      } else {
        DescribeNamespace(held.ns, held.view->id(), held.view->layers(), session);
      }
    }
  }

 private:
  struct Held {
    Id ns;
    std::shared_ptr<const View> view;
  };

  const std::string id_ = crypto::RandomHex(16);
  mutable absl::Mutex mutex_;
  Client client_ ABSL_GUARDED_BY(mutex_);
  std::string access_key_ ABSL_GUARDED_BY(mutex_);
  std::map<nacos::ConfigName, Held> held_ ABSL_GUARDED_BY(mutex_);
  Ending ending_ ABSL_GUARDED_BY(mutex_) = Ending::kExpectedElsewhere;
};

void NacosSessions::Note(const nacos::ConfigName& name, const NacosLookup& found, bool is_held) {
  const std::string place =
      found.client ? absl::StrCat(found.client->app.key(), "/", found.client->cluster.key()) : "";
  if (const auto before = places_.find(name); before != places_.end() && before->second != place)
    Forget(name);
  if (!found.client) return;
  places_[name] = place;
  std::shared_ptr<InCluster>& session = sessions_[place];
  if (session == nullptr) session = std::make_shared<InCluster>();
  if (session->Note(name, found, *found.client, is_held)) tracker_.Changed(session);
}

void NacosSessions::Forget(const nacos::ConfigName& name) {
  const auto place = places_.extract(name);
  if (!place) return;
  const auto session = sessions_.find(place.mapped());
  if (session->second->Forget(name)) {
    tracker_.Changed(session->second);
    return;
  }
  session->second->End(Ending::kSaidGoodbye);
  tracker_.Ended(session->second);
  sessions_.erase(session);
}

void NacosSessions::End(Ending ending) {
  places_.clear();
  for (const auto& [place, session] : std::exchange(sessions_, {})) {
    session->End(ending);
    tracker_.Ended(session);
  }
}

}  // namespace serin::config
