#include "client/stack/demo_client_group.h"

#include <algorithm>
#include <iostream>
#include <map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "nlohmann/json.hpp"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/process/waiting.h"
#include "common/base/quote.h"

namespace serin::stack {

DemoClientGroup::DemoClientGroup(const std::vector<std::string>& addresses, const std::string& app,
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

absl::Status DemoClientGroup::Confirm(absl::string_view step,
                                      const std::vector<std::string>& commands,
                                      const Expectation& expected) {
  ++steps_;
  for (Member& member : members_) {
    ASSIGN_OR_RETURN(std::string value, expected(member.client.identity()));
    if (member.expected_values.empty() || member.expected_values.back() != value)
      member.expected_values.push_back(std::move(value));
    RETURN_IF_ERROR(Check(member));
  }
  Show(step, commands);
  return absl::OkStatus();
}

absl::Status DemoClientGroup::ConfirmRollback(absl::string_view step,
                                              const std::vector<std::string>& commands,
                                              const FailedRollout& failed) {
  ++steps_;
  for (Member& member : members_) {
    // The first rejection ends the rollout, so it need not have heard from all that it picked.
    if (failed.rejected_by.contains(member.client.identity().id()) ||
        member.client.ValuesSeen().size() > member.expected_values.size()) {
      const std::string held = member.expected_values.back();
      member.expected_values.insert(member.expected_values.end(), {failed.value, held});
    }
    RETURN_IF_ERROR(Check(member));
  }
  const size_t offered = OfferedTo(failed.value).size();
  if (offered == 0 || offered == members_.size()) {
    return absl::InternalError(absl::StrCat("step ", steps_, " did not hold: ", offered, " of ",
                                            members_.size(), " clients were offered ",
                                            Quote(failed.value)));
  }
  Show(step, commands, &failed);
  return absl::OkStatus();
}

absl::Status DemoClientGroup::Check(const Member& member) const {
  return Prefixed(
      absl::StrCat("step ", steps_, " did not hold for ", member.client.identity().id()),
      WaitForExpectedValues(member));
}

std::vector<std::string> DemoClientGroup::OfferedTo(const std::string& value) const {
  std::vector<std::string> ids;
  for (const Member& member : members_) {
    if (std::ranges::count(member.expected_values, value) > 0)
      ids.push_back(member.client.identity().id());
  }
  return ids;
}

std::string DemoClientGroup::Marks(const std::vector<std::string>& ids, char mark) const {
  std::string marks;
  for (const Member& member : members_) {
    marks += std::ranges::count(ids, member.client.identity().id()) > 0 ? mark : '.';
  }
  return marks;
}

absl::Status DemoClientGroup::WaitForExpectedValues(const Member& member) {
  const DemoClient& client = member.client;
  const auto settled = [&] {
    return client.ValuesSeen().size() >= member.expected_values.size() ||
           !client.StreamStatus().ok() || StopRequested();
  };
  WaitUntil(settled, absl::Seconds(30));
  RETURN_IF_ERROR(CheckNotStopped());
  RETURN_IF_ERROR(client.StreamStatus());
  const std::vector<std::string> seen = client.ValuesSeen();
  if (seen == member.expected_values) return absl::OkStatus();
  return absl::InternalError(absl::StrCat("it saw [", QuoteSome(seen), "] instead of [",
                                          QuoteSome(member.expected_values), "]"));
}

void DemoClientGroup::Show(absl::string_view step, const std::vector<std::string>& commands,
                           const FailedRollout* failed) const {
  std::map<std::string, std::vector<std::string>> holders;
  for (const Member& member : members_) {
    holders[member.expected_values.back()].push_back(member.client.identity().id());
  }
  if (json_) {
    nlohmann::ordered_json line = {{"step", steps_},
                                   {"title", std::string(step)},
                                   {"commands", commands},
                                   {"key", key_},
                                   {"holders", holders}};
    if (failed != nullptr) {
      line["offered"][failed->value] = OfferedTo(failed->value);
      line["outcome"] = failed->outcome;
    }
    std::cout << line << "\n" << std::flush;
    return;
  }
  std::cout << steps_ << ". " << step << "\n";
  for (const std::string& command : commands) std::cout << "   $ " << command << "\n";
  if (failed != nullptr) {
    const std::vector<std::string> ids = OfferedTo(failed->value);
    std::cout << "   " << Marks(ids, '!') << "  " << key_ << "=" << failed->value << " offered to "
              << ids.size() << " of " << members_.size() << " clients, and rejected\n   "
              << failed->outcome << "\n";
  }
  for (const auto& [value, ids] : holders) {
    std::cout << "   " << Marks(ids, '#') << "  " << key_ << "=" << value << " on " << ids.size()
              << " of " << members_.size() << " clients\n";
  }
  std::cout << "\n" << std::flush;
}

}  // namespace serin::stack
