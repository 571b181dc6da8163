#include "tests/faults/readers.h"

#include <random>
#include <thread>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "nlohmann/json.hpp"

#include "common/net/client/http_call.h"
#include "serin/sdk/client.h"
#include "tests/faults/writer.h"
#include "tests/support/replica.h"

namespace serin::faults {
namespace {

std::string ViewIn(const sdk::Snapshot& snapshot) {
  test::Values values;
  for (const std::string& key : snapshot.Keys()) values[key] = snapshot.GetString(key, "");
  return ViewOf(values);
}

sdk::Options OptionsFor(const Site& site, const Reader::Identity& identity) {
  return {
      .app = identity.app,
      .addresses = site.ConfigAddresses(),
      .client_id = identity.id,
      .labels = {identity.is_canary ? "canary" : "plain"},
      .logger = [](sdk::LogLevel, std::string_view) {},
      .cache_directory = (identity.has_small_disk ? site.clients_disk().path() : site.directory()) /
                         "caches" / identity.id,
      .environment = "dev"};
}

class SdkReader final : public Reader {
 public:
  SdkReader(const Site& site, Recorder& recorder, const Identity& identity) : Reader(identity) {
    RecordSight(recorder, identity, std::nullopt);
    sdk::Options options = OptionsFor(site, identity);
    options.validator = [&recorder, identity](const sdk::Snapshot& candidate) {
      const std::string view = ViewIn(candidate);
      const bool is_poison = absl::StrContains(view, kPoison);
      RecordSight(recorder, identity, view, is_poison);
      return is_poison ? std::optional<std::string>("it is poison") : std::nullopt;
    };
    client_ = std::make_unique<sdk::Client>(options);
  }

  std::string Held() const override { return ViewIn(client_->snapshot()); }

 private:
  std::unique_ptr<sdk::Client> client_;
};

class ApolloReader final : public Reader {
 public:
  ApolloReader(const Site& site, Recorder& recorder, const Identity& identity, uint64_t seed)
      : Reader(identity), recorder_(recorder), urls_(site.ConfigUrls()), random_(seed) {
    RecordSight(recorder, identity, std::nullopt);
    thread_ = std::jthread([this](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        if (Poll(stop)) Fetch(stop);
      }
    });
  }

  std::string Held() const override { return LastSightOf(recorder_, identity()); }

 private:
  // Whether there is news.
  bool Poll(const std::stop_token& stop) {
    const nlohmann::json cursors{
        {{"namespaceName", "application"}, {"notificationId", notification_id_}}};
    const outbound::Answer answer =
        Get(absl::StrCat("/notifications/v2?cluster=default&appId=", identity().app,
                         "&notifications=", outbound::PercentEncode(cursors.dump())),
            stop);
    if (!answer.ok()) return false;
    const nlohmann::json notification = nlohmann::json::parse(answer.body).at(0);
    notification_id_ = notification.at("notificationId");
    for (const auto& [key, id] : notification.at("messages").at("details").items()) {
      messages_[key] = std::max(messages_[key], id.get<int64_t>());
    }
    return true;
  }

  void Fetch(const std::stop_token& stop) {
    const outbound::Answer answer = Get(
        absl::StrCat(
            "/configs/", identity().app, "/default/application?releaseKey=", release_key_,
            "&messages=", outbound::PercentEncode(nlohmann::json{{"details", messages_}}.dump())),
        stop);
    if (!answer.ok()) return;
    const nlohmann::json config = nlohmann::json::parse(answer.body);
    release_key_ = config.at("releaseKey");
    RecordSight(recorder_, identity(), ViewOf(config.at("configurations").get<test::Values>()));
  }

  // Tries the replicas in turn until it gets 200 or 304, or is stopped.
  outbound::Answer Get(const std::string& target, const std::stop_token& stop) {
    const std::string who =
        absl::StrCat("&ip=", ip_, "&label=", identity().is_canary ? "canary" : "plain");
    for (uint64_t turn = random_() % 2; !stop.stop_requested(); ++turn) {
      const auto answer = session_.Call({.url = absl::StrCat(urls_[turn % 2], target, who),
                                         .timeout = absl::Seconds(5),
                                         .method = "GET"},
                                        stop);
      if (answer.ok() && (answer->ok() || answer->status == 304)) return *answer;
      absl::SleepFor(absl::Milliseconds(50 + (random_() % 200)));
    }
    return {};
  }

  Recorder& recorder_;
  const std::vector<std::string> urls_;
  std::mt19937_64 random_;
  const std::string ip_ = absl::StrCat("127.1.", random_() % 256, ".", random_() % 256);
  outbound::Session session_;
  int64_t notification_id_ = -1;
  std::map<std::string, int64_t> messages_;
  std::string release_key_;
  std::jthread thread_;
};

}  // namespace

void RecordSight(Recorder& recorder, const Reader::Identity& identity,
                 const std::optional<std::string>& view, bool is_rejected) {
  recorder.With([&](History& history) {
    ClientHistory& client =
        history.clients.try_emplace(identity.id, ClientHistory{identity.app, identity.is_canary})
            .first->second;
    if (view) client.sights.push_back({*view, history.ticks, is_rejected});
  });
}

std::string LastSightOf(Recorder& recorder, const Reader::Identity& identity) {
  return recorder.With([&identity](History& history) {
    const std::vector<Sight>& sights = history.clients.at(identity.id).sights;
    return sights.empty() ? "" : sights.back().view;
  });
}

std::unique_ptr<Reader> StartSdkReader(const Site& site, Recorder& recorder,
                                       const Reader::Identity& identity) {
  return std::make_unique<SdkReader>(site, recorder, identity);
}

std::unique_ptr<Reader> StartApolloReader(const Site& site, Recorder& recorder,
                                          const Reader::Identity& identity, uint64_t seed) {
  return std::make_unique<ApolloReader>(site, recorder, identity, seed);
}

std::optional<std::string> ReadCacheOf(const Site& site, const Reader::Identity& identity) {
  sdk::Options options = OptionsFor(site, identity);
  options.addresses = {site.DeadAddress()};
  const sdk::Client client(options);
  if (client.source() != sdk::Source::kCache) return std::nullopt;
  return ViewIn(client.snapshot());
}

std::optional<std::string> ReadFrom(const stack::Server& replica, const std::string& app) {
  client::v1::GetConfigRequest request;
  request.mutable_client()->set_app(app);
  request.mutable_client()->set_observer(true);
  const auto response = test::GetConfig(replica, request);
  if (!response.ok()) return std::nullopt;
  return ViewOf(test::ValuesOf(response->view()));
}

}  // namespace serin::faults
