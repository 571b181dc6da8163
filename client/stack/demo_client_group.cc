#include "client/stack/demo_client_group.h"

#include <algorithm>
#include <iostream>
#include <map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "nlohmann/json.hpp"

#include "common/base/macros.h"
#include "common/base/process/waiting.h"
#include "common/base/quote.h"

namespace serin::stack {

DemoClientGroup::Member::Member(sdk::Options identity, const std::string& key)
    : options(std::move(identity)), client([this, key] {
        options.validator = [this, key](const sdk::Snapshot& offer) -> std::optional<std::string> {
          const std::optional<std::string> value = offer.GetString(key);
          const std::scoped_lock lock(mutex);
          if (value && !offer.GetInt(key)) {
            rejected.insert(*value);
            return key + " must be a whole number";
          }
          if (value && (taken.empty() || taken.back() != value)) taken.push_back(*value);
          return std::nullopt;
        };
        return options;
      }()) {}

DemoClientGroup::DemoClientGroup(const std::vector<std::string>& addresses, const std::string& app,
                                 std::string key, bool json)
    : key_(std::move(key)), json_(json) {
  constexpr size_t kClients = 20;
  constexpr size_t kLabelled = 2;
  for (size_t i = 0; i < kClients; ++i) {
    sdk::Options client{.app = app,
                        .addresses = {addresses[i % addresses.size()]},
                        .client_id = absl::StrCat("web-", absl::Dec(i + 1, absl::kZeroPad2)),
                        .logger = [](sdk::LogLevel /*level*/, std::string_view /*message*/) {},
                        .cache = false,
                        .discover = false,
                        .app_properties = "/dev/null",
                        .server_properties = "/dev/null"};
    if (i < kLabelled) client.labels = {"canary"};
    members_.emplace_back(std::move(client), key_);
  }
}

absl::Status DemoClientGroup::Confirm(absl::string_view step,
                                      const std::vector<std::string>& commands,
                                      const Expectation& expected) {
  ++steps_;
  for (Member& member : members_) {
    ASSIGN_OR_RETURN(std::string value, expected(member.options));
    if (member.expected.empty() || member.expected.back() != value)
      member.expected.push_back(std::move(value));
    RETURN_IF_ERROR(Check(member));
  }
  Show(step, commands);
  return absl::OkStatus();
}

absl::Status DemoClientGroup::ConfirmRollback(absl::string_view step,
                                              const std::vector<std::string>& commands,
                                              const FailedRollout& failed) {
  ++steps_;
  for (const Member& member : members_) RETURN_IF_ERROR(Check(member));
  const std::vector<std::string> offered = OfferedTo(failed.value);
  // The first rejection ends the rollout, so it need not have heard from all that it picked.
  if (!std::ranges::includes(offered, failed.rejected_by) || offered.size() == members_.size()) {
    return absl::InternalError(absl::StrCat("step ", steps_, " did not hold: ", offered.size(),
                                            " of ", members_.size(), " clients were offered ",
                                            Quote(failed.value)));
  }
  Show(step, commands, &failed);
  return absl::OkStatus();
}

absl::Status DemoClientGroup::Check(const Member& member) const {
  const auto taken = [&member] {
    const std::scoped_lock lock(member.mutex);
    return member.taken;
  };
  // A rejection stands until the service has taken its release back.
  const auto is_settled = [&] {
    return taken().size() >= member.expected.size() &&
           member.client.namespaces().front().rejection.empty();
  };
  const bool settled =
      WaitUntil([&] { return is_settled() || StopRequested(); }, absl::Seconds(30));
  RETURN_IF_ERROR(CheckNotStopped());
  if (settled && taken() == member.expected) return absl::OkStatus();
  return absl::InternalError(
      absl::StrCat("step ", steps_, " did not hold for ", member.options.client_id, ": it saw [",
                   QuoteSome(taken()), "] instead of [", QuoteSome(member.expected), "]",
                   settled ? "" : ", and did not settle"));
}

std::vector<std::string> DemoClientGroup::OfferedTo(const std::string& value) const {
  std::vector<std::string> ids;
  for (const Member& member : members_) {
    const std::scoped_lock lock(member.mutex);
    if (member.rejected.contains(value)) ids.push_back(member.options.client_id);
  }
  return ids;
}

std::string DemoClientGroup::Marks(const std::vector<std::string>& ids, char mark) const {
  std::string marks;
  for (const Member& member : members_) {
    marks += std::ranges::count(ids, member.options.client_id) > 0 ? mark : '.';
  }
  return marks;
}

void DemoClientGroup::Show(absl::string_view step, const std::vector<std::string>& commands,
                           const FailedRollout* failed) const {
  std::map<std::string, std::vector<std::string>> holders;
  for (const Member& member : members_) {
    holders[member.expected.back()].push_back(member.options.client_id);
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
