#pragma once

#include <deque>
#include <optional>
#include <string>

#include "absl/strings/str_cat.h"

#include "tests/e2e/clients/sdk_support.h"
#include "tests/e2e/core/cli_test.h"

namespace serin::test {

// The command line, and SDK clients named web-1 and up that reject a `pool` below 1.
template <typename Base>
class WithRolloutCommands : public CommandLineTest<WithSdk<Base>> {
 protected:
  // Publishes pool=8 to `clients` clients, and `pool` to the branch @gray, which has no rules.
  void PrepareBranch(const std::string& pool, int clients = 3) {
    this->Release({{"pool", "8"}});
    this->CreateBranch();
    this->Release({{"pool", pool}}, "@gray");
    for (int i = 1; i <= clients; ++i) {
      fleet_.emplace_back(this->Options({.client_id = absl::StrCat("web-", i),
                                         .validator = Validate,
                                         .logger = [](sdk::LogLevel, std::string_view) {},
                                         .cache = false}));
      this->AwaitListed(absl::StrCat("web-", i, "\""), this->app() + "/dev");
    }
  }

  void AwaitPoolEverywhere(const std::string& pool) const {
    for (const sdk::Client& client : fleet_) AwaitValue(client, "pool", pool);
  }

  // Waits until `serin rollout show` with these arguments has `text`, and returns all it shows.
  std::string AwaitShown(const std::string& arguments, const std::string& text) const {
    std::string shown;
    WaitUntil("the rollout shows " + text, [&] {
      shown = this->Out("serin rollout show " + arguments);
      return shown.find(text) != std::string::npos;
    });
    return shown;
  }

  std::string StatusOf(const std::string& arguments) const {
    return this->Json("serin rollout show --json " + arguments).at("status");
  }

  void TearDown() override {
    fleet_.clear();
    Base::TearDown();
  }

 private:
  static std::optional<std::string> Validate(const sdk::Snapshot& next) {
    if (next.GetInt("pool", 0) >= 1) return std::nullopt;
    return "the pool is \x1b[2Jempty\nreally";
  }

  std::deque<sdk::Client> fleet_;
};

}  // namespace serin::test
