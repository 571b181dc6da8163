// The C++ SDK's driver. tests/e2e/sdks/driver.h says what a driver does.

#include <array>
#include <filesystem>
#include <iostream>
#include <mutex>
#include <sstream>

#include "nlohmann/json.hpp"

#include "serin/sdk/client.h"

namespace {

namespace sdk = serin::sdk;
using nlohmann::json;

template <typename T>
json OrNull(const std::optional<T>& value) {
  return value ? json(*value) : json();
}

std::optional<std::string> Check(const sdk::Snapshot& next) {
  if (next.GetString("pool") && next.GetInt("pool", 0) < 1) return "pool must be a number from 1";
  if (!std::filesystem::exists(next.GetString("needs_file", "/")))
    throw sdk::TryAgain("no file yet");
  if (next.GetString("host").has_value() != next.GetString("port").has_value())
    return "host and port go together";
  if (next.GetString("throw")) throw std::runtime_error("boom");
  return std::nullopt;
}

json StateOf(const sdk::Client& client) {
  constexpr std::array kRefusals = {"none", "access_key", "settings"};
  const sdk::Snapshot snapshot = client.snapshot();
  const sdk::ConnectionStatus connection = client.connection();
  json state = {{"source", sdk::SourceName(snapshot.source())},
                {"values", json::object()},
                {"address", connection.address},
                {"refusal", kRefusals.at(static_cast<size_t>(connection.refusal))},
                {"replicas", connection.replicas}};
  for (const std::string& key : snapshot.Keys(""))
    state["values"][key] = snapshot.GetString(key, "");
  for (const sdk::NamespaceStatus& ns : snapshot.namespaces()) {
    state["namespaces"].push_back({{"name", ns.name},
                                   {"source", sdk::SourceName(ns.source)},
                                   {"rejection", ns.rejection},
                                   {"deleted", ns.deleted},
                                   {"hasSecrets", ns.has_secrets}});
  }
  return state;
}

json Get(const sdk::Client& client, std::istream& words) {
  std::string type;
  std::string key;
  std::getline(words >> type >> std::ws, key);
  if (type == "int") return OrNull(client.GetInt(key));
  if (type == "double") return OrNull(client.GetDouble(key));
  if (type == "bool") return OrNull(client.GetBool(key));
  if (type == "list") return OrNull(client.GetList(key));
  if (type == "file") return OrNull(client.GetFile(key));
  if (type == "string") return OrNull(client.GetString(key));
  const auto duration = client.GetDuration(key);
  return duration ? json(duration->count()) : json();
}

json Serve(sdk::Client& client, std::istream& words) {
  int requests = 0;
  int errors = 0;
  int microseconds = 0;
  words >> requests >> errors >> microseconds;
  for (int i = 0; i < requests; ++i)
    client.RecordRequest(std::chrono::microseconds(microseconds), i < errors);
  return true;
}

}  // namespace

int main() try {
  sdk::Client client({.validator = Check});
  std::mutex mutex;
  json events = json::array();
  const sdk::Subscription subscription = client.OnChange([&](const sdk::ChangeEvent& event) {
    json changes = json::array();
    for (const sdk::Change& change : event.changes) {
      changes.push_back({{"key", change.key},
                         {"old", OrNull(change.old_value)},
                         {"new", OrNull(change.new_value)}});
    }
    const std::scoped_lock lock(mutex);
    events.push_back(changes);
  });

  // Reading standard input flushes standard output.
  std::cout << "ready\n";
  for (std::string verb; std::cin >> verb;) {
    if (verb == "state") {
      json state = StateOf(client);
      const std::scoped_lock lock(mutex);
      state["events"] = events;
      std::cout << state << '\n';
    } else {
      std::cout << (verb == "get" ? Get(client, std::cin) : Serve(client, std::cin)) << '\n';
    }
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
