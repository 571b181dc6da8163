// Follows its configuration until `pool` is 0, and then dies without a word to the config service.

#include <curl/curl.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "nlohmann/json.hpp"

#include "serin/sdk/client.h"

namespace {

namespace sdk = serin::sdk;
using Json = nlohmann::json;

void RunWithPool(const std::string& pool) {
  std::cout << "pool is " << pool << '\n' << std::flush;
  if (pool == "0") std::_Exit(3);
}

[[noreturn]] void FollowWithSdk(const std::string& address, const std::string& app,
                                const std::string& ip) {
  sdk::Client config({.app = app,
                      .addresses = {address},
                      .client_id = "at-" + ip,
                      .ip = ip,
                      .cache = false,
                      .load_timeout = std::chrono::minutes(1)});
  const auto run = [&config] { RunWithPool(config.GetString("pool", "")); };
  const sdk::Subscription changes = config.OnChange([&run](const sdk::ChangeEvent&) { run(); });
  run();
  while (true) pause();
}

// Nothing for HTTP 304, which ends a long poll that had no news.
std::optional<Json> Get(const std::string& url) {
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl(curl_easy_init(),
                                                                 curl_easy_cleanup);
  std::string body;
  const curl_write_callback append = [](char* data, size_t /*one*/, size_t size, void* to) {
    static_cast<std::string*>(to)->append(data, size);
    return size;
  };
  curl_easy_setopt(curl.get(), CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl.get(), CURLOPT_PROXY, "");
  curl_easy_setopt(curl.get(), CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl.get(), CURLOPT_WRITEFUNCTION, append);
  curl_easy_setopt(curl.get(), CURLOPT_WRITEDATA, &body);
  const CURLcode code = curl_easy_perform(curl.get());
  if (code != CURLE_OK) throw std::runtime_error(url + ": " + curl_easy_strerror(code));
  if (body.empty()) return std::nullopt;
  return Json::parse(body);
}

std::string InQuery(const Json& value) {
  const std::unique_ptr<char, decltype(&curl_free)> text(
      curl_easy_escape(nullptr, value.dump().c_str(), 0), curl_free);
  return text.get();
}

// As Apollo's clients do, it fetches, begins to poll, and only then uses what it has fetched.
[[noreturn]] void FollowAsApollo(const std::string& address, const std::string& app,
                                 const std::string& ip) {
  const std::string configs =
      "http://" + address + "/configs/" + app + "/default/application?ip=" + ip;
  const std::string fetch = configs + "&messages=";
  const std::string poll = "http://" + address + "/notifications/v2?cluster=default&appId=" + app +
                           "&ip=" + ip + "&notifications=";
  Get(configs);
  Json seen = Json::array({{{"namespaceName", "application"}, {"notificationId", -1}}});
  while (true) {
    const std::optional<Json> news = Get(poll + InQuery(seen));
    if (!news) continue;
    seen[0]["notificationId"] = news->at(0).at("notificationId");
    const Json config = Get(fetch + InQuery(news->at(0).at("messages"))).value();
    RunWithPool(config.at("configurations").at("pool"));
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() == 4 && words[0] == "sdk") FollowWithSdk(words[1], words[2], words[3]);
  if (words.size() == 4 && words[0] == "apollo") FollowAsApollo(words[1], words[2], words[3]);
  std::cerr << "Usage: serin-fragile-app sdk|apollo HOST:PORT APP IP\n";
  return 2;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
