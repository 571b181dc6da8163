#include "client/stack/demo_audience.h"

#include <iostream>
#include <map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "nlohmann/json.hpp"

#include "client/stack/waiting.h"
#include "common/status/error.h"
#include "common/status/macros.h"
#include "common/status/quote.h"

namespace serin::stack {

DemoAudience::DemoAudience(const std::vector<std::string>& addresses, const std::string& app,
                           std::string key, bool json)
    : key_(std::move(key)), json_(json) {
  constexpr size_t kClients = 20;
  constexpr size_t kLabelled = 2;
  for (size_t i = 0; i < kClients; ++i) {
    client::v1::Client identity;
    identity.set_app(app);
    identity.set_id(absl::StrCat("web-", absl::Dec(i + 1, absl::kZeroPad2)));
    if (i < kLabelled) identity.add_labels(kLabel);
    members_.emplace_back(addresses[i % addresses.size()], std::move(identity), key_);
  }
}

absl::Status DemoAudience::Confirm(absl::string_view step, const std::vector<std::string>& commands,
                                   const Expectation& expected) {
  ++steps_;
  for (Member& member : members_) {
    const client::v1::Client& identity = member.client.identity();
    ASSIGN_OR_RETURN(std::string value, expected(identity));
    if (member.due.empty() || member.due.back() != value) member.due.push_back(std::move(value));
    RETURN_IF_ERROR(Prefixed(absl::StrCat("step ", steps_, " did not hold for ", identity.id()),
                             WaitForDueValues(member)));
  }
  Show(step, commands);
  return absl::OkStatus();
}

absl::Status DemoAudience::WaitForDueValues(const Member& member) {
  const DemoClient& client = member.client;
  const auto settled = [&] {
    return client.ValuesSeen().size() >= member.due.size() || !client.StreamStatus().ok() ||
           StopRequested();
  };
  WaitUntil(settled, absl::Seconds(30));
  RETURN_IF_ERROR(CheckNotStopped());
  RETURN_IF_ERROR(client.StreamStatus());
  const std::vector<std::string> seen = client.ValuesSeen();
  if (seen == member.due) return absl::OkStatus();
  return absl::InternalError(
      absl::StrCat("it saw [", QuoteSome(seen), "] instead of [", QuoteSome(member.due), "]"));
}

void DemoAudience::Show(absl::string_view step, const std::vector<std::string>& commands) const {
  std::map<std::string, std::vector<std::string>> holders;
  for (const Member& member : members_) {
    holders[member.due.back()].push_back(member.client.identity().id());
  }
  if (json_) {
    const nlohmann::ordered_json line = {{"step", steps_},
                                         {"title", std::string(step)},
                                         {"commands", commands},
                                         {"key", key_},
                                         {"holders", holders}};
    std::cout << line << "\n" << std::flush;
    return;
  }
  std::cout << steps_ << ". " << step << "\n";
  for (const std::string& command : commands) std::cout << "   $ " << command << "\n";
  for (const auto& [value, ids] : holders) {
    std::string marks;
    for (const Member& member : members_) marks += member.due.back() == value ? '#' : '.';
    std::cout << "   " << marks << "  " << key_ << "=" << value << " on " << ids.size() << " of "
              << members_.size() << " clients\n";
  }
  std::cout << "\n" << std::flush;
}

}  // namespace serin::stack
