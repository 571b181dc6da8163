#pragma once

#include <deque>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "client/stack/demo_client.h"

namespace serin::stack {

// The demo's twenty clients. Checks what they hold after each step, and shows it.
class DemoClientGroup {
 public:
  // The first two clients have this label.
  static constexpr const char* kLabel = "canary";

  // The value that a client should hold.
  using Expectation = std::function<absl::StatusOr<std::string>(const client::v1::Client&)>;

  // Spreads the clients over the config replicas at `addresses`.
  DemoClientGroup(const std::vector<std::string>& addresses, const std::string& app,
                  std::string key, bool json);

  // Waits until every client holds its value, having seen no other since the step before, and
  // prints the step. `commands` are the command lines that would have done it.
  absl::Status Confirm(absl::string_view step, const std::vector<std::string>& commands,
                       const Expectation& expected);

  // A value that a rollout has offered and taken back.
  struct FailedRollout {
    std::string value;
    // The ids of the clients whose rejections the rollout saw, and its words for how it ended.
    std::set<std::string> rejected_by;
    std::string outcome;
  };

  // Waits until every client is back at the value that it held before, and prints the step. Some,
  // including all of `rejected_by`, must have been offered the failed value in between, and some
  // not.
  absl::Status ConfirmRollback(absl::string_view step, const std::vector<std::string>& commands,
                               const FailedRollout& failed);

 private:
  struct Member {
    Member(const std::string& address, client::v1::Client identity, const std::string& key)
        : client(address, std::move(identity), key) {}

    DemoClient client;
    // Every value that it should have seen so far.
    std::vector<std::string> expected_values;
  };

  static absl::Status WaitForExpectedValues(const Member& member);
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
