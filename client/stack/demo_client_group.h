#pragma once

#include <deque>
#include <functional>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "serin/sdk/client.h"

namespace serin::stack {

// The demo's twenty SDK clients, which reject a `key` that is not a whole number. The first two are
// labelled `canary`. Checks what they hold after each step, and shows it.
class DemoClientGroup {
 public:
  // The value that a client should hold.
  using Expectation = std::function<absl::StatusOr<std::string>(const sdk::Options& client)>;

  // Spreads the clients over the config replicas at `addresses`.
  DemoClientGroup(const std::vector<std::string>& addresses, const std::string& app,
                  std::string key, bool json);

  // Waits until every client holds its value, having seen no other since the step before, and
  // prints the step. `commands` are the command lines that would have done it.
  absl::Status Confirm(absl::string_view step, const std::vector<std::string>& commands,
                       const Expectation& expected);

  int steps() const { return steps_; }

  // A value that a rollout has offered and taken back.
  struct FailedRollout {
    std::string value;
    // The ids of the clients whose rejections the rollout saw, and its words for how it ended.
    std::set<std::string> rejected_by;
    std::string outcome;
  };

  // The same after a rollout has failed: every client holds what it held before. Some, including
  // all of `rejected_by`, must have rejected the failed value, and some not have been offered it.
  absl::Status ConfirmRollback(absl::string_view step, const std::vector<std::string>& commands,
                               const FailedRollout& failed);

 private:
  struct Member {
    Member(sdk::Options identity, const std::string& key);

    sdk::Options options;
    // Every value that it should have taken so far.
    std::vector<std::string> expected;
    mutable std::mutex mutex;
    std::vector<std::string> taken;
    std::set<std::string> rejected;
    sdk::Client client;
  };

  absl::Status Check(const Member& member) const;
  std::vector<std::string> OfferedTo(const std::string& value) const;
  // One mark for each client: `mark` for those in `ids`.
  std::string Marks(const std::vector<std::string>& ids, char mark) const;
  void Show(absl::string_view step, const std::vector<std::string>& commands,
            const FailedRollout* failed = nullptr) const;

  std::string key_;
  bool json_;
  int steps_ = 0;
  std::deque<Member> members_;
};

}  // namespace serin::stack
