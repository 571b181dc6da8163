#include "tests/faults/nacos_clients.h"

#include <functional>
#include <random>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"

#include "common/model/formats/properties.h"
#include "tests/faults/writer.h"
#include "tests/nacos-wire/nacos_connection.h"
#include "tests/support/status_matchers.h"

namespace serin::faults {
namespace {

using nlohmann::json;
using test::NacosConnection;
using test::NacosMessage;

constexpr absl::Duration kNacosTimeout = absl::Seconds(3);

// Unset if the connection is no longer of use.
std::optional<json> Ask(const NacosConnection& connection, const std::string& type,
                        const json& body) {
  const auto answer = connection.Call(type, body, kNacosTimeout);
  if (!answer.ok() || answer->error_code() == 301) return std::nullopt;
  return answer->body;
}

struct Behaviour {
  // Each returns whether to stay on the connection.
  std::function<bool(NacosConnection&)> on_connect;
  std::function<bool(NacosConnection&, const NacosMessage&)> on_push;
};

void StayConnected(const std::stop_token& stop, const std::vector<std::string>& addresses,
                   size_t turn, const NacosConnection::Setup& setup, const Behaviour& behaviour) {
  for (; !stop.stop_requested(); ++turn) {
    NacosConnection connection(addresses[turn % addresses.size()]);
    bool is_usable =
        connection.SetUp(setup, kNacosTimeout).ok() && behaviour.on_connect(connection);
    while (is_usable && !stop.stop_requested()) {
      const std::optional<NacosMessage> push = connection.TakePush(absl::Seconds(2));
      is_usable =
          push ? behaviour.on_push(connection, *push)
               : !connection.ending() && Ask(connection, "HealthCheckRequest", json::object());
    }
    absl::SleepFor(absl::Milliseconds(100));
  }
}

class NacosReader final : public Reader {
 public:
  NacosReader(const Site& site, Recorder& recorder, const Identity& identity, uint64_t seed)
      : Reader(identity), recorder_(recorder) {
    RecordSight(recorder, identity, std::nullopt);
    std::mt19937_64 random(seed);
    const NacosConnection::Setup setup{
        .ip = absl::StrCat("127.2.", random() % 256, ".", random() % 256),
        .labels = {{"app_nacos.config.gray.label", identity.is_canary ? "canary" : "plain"}}};
    thread_ = std::jthread([this, addresses = site.ConfigAddresses(), turn = random(),
                            setup](const std::stop_token& stop) {
      StayConnected(stop, addresses, turn, setup,
                    {[this](NacosConnection& connection) { return CatchUp(connection); },
                     [this](NacosConnection& connection, const NacosMessage& push) {
                       return push.type != "ConfigChangeNotifyRequest" || CatchUp(connection);
                     }});
    });
  }

  std::string Held() const override { return LastSightOf(recorder_, identity()); }

 private:
  // Listens, and reads for as long as that names a change.
  bool CatchUp(const NacosConnection& connection) {
    json config{{"dataId", "application.properties"}, {"group", identity().app}};
    while (true) {
      config["md5"] = md5_;
      const auto listened =
          Ask(connection, "ConfigBatchListenRequest", {{"configListenContexts", {config}}});
      if (!listened || listened->at("errorCode") != 0) return false;
      if (listened->at("changedConfigs").empty()) return true;

      const auto read = Ask(connection, "ConfigQueryRequest", config);
      if (!read || (read->at("errorCode") != 0 && read->at("errorCode") != 300)) return false;
      md5_ = read->value("md5", "");
      test::Values values;
      const ParsedProperties parsed = test::Must(ParseProperties(read->value("content", "")));
      for (const Property& property : parsed.properties.entries)
        values[property.key] = property.value;
      RecordSight(recorder_, identity(), ViewOf(values));
    }
  }

  Recorder& recorder_;
  std::string md5_;
  std::jthread thread_;
};

}  // namespace

std::unique_ptr<Reader> StartNacosReader(const Site& site, Recorder& recorder,
                                         const Reader::Identity& identity, uint64_t seed) {
  return std::make_unique<NacosReader>(site, recorder, identity, seed);
}

NacosMember::NacosMember(const Site& site, int port) {
  thread_ =
      std::jthread([this, addresses = site.ConfigAddresses(), port](const std::stop_token& stop) {
        int64_t last_time = 0;
        const auto join = [port](NacosConnection& connection) {
          const json request{{"serviceName", kService},
                             {"type", "registerInstance"},
                             {"instance", {{"ip", "127.0.0.1"}, {"port", port}}},
                             {"subscribe", true}};
          const auto succeeds = [&](const std::string& type) {
            const std::optional<json> answer = Ask(connection, type, request);
            return answer && answer->at("errorCode") == 0;
          };
          return succeeds("InstanceRequest") && succeeds("SubscribeServiceRequest");
        };
        const auto take = [&](NacosConnection& /*connection*/, const NacosMessage& push) {
          if (push.type != "NotifySubscriberRequest") return true;
          const json& info = push.body.at("serviceInfo");
          // As Go's client does.
          if (info.at("lastRefTime") <= last_time) return true;
          last_time = info.at("lastRefTime");
          healthy_instances_ = static_cast<int>(std::ranges::count_if(
              info.at("hosts"), [](const json& host) { return host.at("healthy") == true; }));
          return true;
        };
        StayConnected(stop, addresses, port, {}, {join, take});
      });
}

}  // namespace serin::faults
