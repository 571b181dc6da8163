#pragma once

#include <deque>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "serin/sdk/registry.h"
#include "tests/faults/nacos_clients.h"
#include "tests/faults/readers.h"
#include "tests/faults/writer.h"

namespace serin::faults {

// Everyone who uses the site: 4 writers, 200 readers, 12 registered instances, 5 subscribers, and
// callers who have no rights. For the test's own thread.
class Crowd {
 public:
  // The writers begin paused.
  Crowd(const Site& site, Recorder& recorder, uint64_t seed);

  std::deque<Writer>& writers() { return writers_; }
  const std::vector<std::unique_ptr<Reader>>& readers() const { return readers_; }

  void Resume();
  // Returns once every writer has been answered again.
  void AwaitProgress();
  // Pauses the writers, gives the clients time to converge, and records what they and the database
  // hold. Returns how long the clients took.
  absl::Duration ComeToRest();

 private:
  void TrespassUntil(const std::stop_token& stop, const std::string& viewers_token);
  void WaitForWriters(const std::string& what, absl::FunctionRef<bool(const Writer&)> is_done);
  std::vector<Rest> Rests() const;

  const Site& site_;
  Recorder& recorder_;
  std::deque<Writer> writers_;
  std::vector<std::unique_ptr<Reader>> readers_;
  std::vector<sdk::Registration> registrations_;
  std::unique_ptr<sdk::Service> subscriber_;
  std::deque<NacosMember> members_;
  std::jthread trespasser_;
};

}  // namespace serin::faults
