#pragma once

#include <atomic>
#include <cstdint>
#include <random>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "common/net/client/http_call.h"
#include "common/net/rpc/channel.h"
#include "tests/faults/history.h"
#include "tests/faults/site.h"
#include "tests/support/values.h"

namespace serin::faults {

// The service that every instance registers with.
inline constexpr const char* kService = "orders";
// Clients reject a view with this in it.
inline constexpr const char* kPoison = "poison";

// The only writer of one app. Its thread tells one story after another: releases, rollbacks, gray
// releases, rollouts and registrations. It repeats each call, with the same request_id, until that
// is answered, so it always knows what the app should hold.
class Writer {
 public:
  // What the database should have.
  struct Memory {
    test::Values values;
    std::set<std::string> writes;
  };

  // Creates the app and its first release. It begins paused.
  Writer(const Site& site, Recorder& recorder, std::string app, uint64_t seed);

  const std::string& app() const { return app_; }
  int64_t answers() const { return answers_; }
  int64_t writes() const { return writes_; }
  int64_t repeats() const { return repeats_; }
  int64_t promoted_rollouts() const { return promoted_rollouts_; }
  int64_t undone_rollouts() const { return undone_rollouts_; }

  // It pauses at the end of a story, when the app has no branch.
  void SetPaused(bool paused) { wanted_ = !paused; }
  // Makes that its next story.
  void AskForRollout() { rollout_wanted_ = true; }
  bool IsAtRest() const { return !wanted_ && !busy_; }

  // These are for when it is at rest.
  const Memory& memory() const { return memory_; }
  // The database has lost the later writes, but clients must keep their values.
  void ExpectLossSince(const Memory& backup) { memory_.writes = backup.writes; }
  void AcceptRestoreOf(const Memory& backup);
  void RecordAudit();

 private:
  void Run(const std::stop_token& stop);
  void TellStory();
  void Release();
  void RollBack();
  // Returns the branch's name.
  std::string StartGray(const test::Values& overridden);
  void Promote(const std::string& branch, const test::Values& overridden);
  void Abandon(const std::string& branch);
  void RollOut(const std::string& branch, const test::Values& overridden);
  void RegisterInstance();

  std::string NewName();
  // Returns the phase's number.
  size_t Begin(const test::Values& plain, const test::Values& canary, bool is_rollout = false);

  // `text` is the request in text format.
  template <typename Request, typename Response>
  Response Call(const std::string& text);
  void CallUntilAnswered(const rpc::Message& request, rpc::Message& response);
  // So that four writers leave the machine to the clients. Throws Stopped at a stop.
  void Pace() const;

  Recorder& recorder_;
  const std::string app_;
  const std::string ns_;
  const std::vector<std::string> config_urls_;
  std::vector<rpc::Channel> portals_;
  outbound::Session nacos_;
  std::mt19937_64 random_;
  int64_t names_ = 0;
  Memory memory_;
  std::atomic<int64_t> answers_ = 0;
  std::atomic<int64_t> writes_ = 0;
  std::atomic<int64_t> repeats_ = 0;
  std::atomic<int64_t> promoted_rollouts_ = 0;
  std::atomic<int64_t> undone_rollouts_ = 0;
  std::atomic<bool> wanted_ = false;
  std::atomic<bool> rollout_wanted_ = false;
  std::atomic<bool> busy_ = false;
  std::stop_token stop_;
  std::jthread thread_;
};

}  // namespace serin::faults
