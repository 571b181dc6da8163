#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"

#include "common/base/descriptor.h"

namespace serin::test {

// Many connections to one server on loopback, read by the calling thread while it waits. They cost
// far less than a real client's, so that the server is what gets measured.
class Crowd {
 public:
  Crowd(const std::string& address, size_t connections);
  Crowd(const Crowd&) = delete;
  Crowd& operator=(const Crowd&) = delete;
  virtual ~Crowd();

  size_t size() const { return sockets_.size(); }
  void Send(size_t connection, absl::string_view bytes) const;

  // Reads until `count` answers have come, each of which must hold `text`.
  void Await(size_t count, std::string text);
  // Reads until the servers have nothing left to do. No answer may come.
  void Settle();

  const std::string& last_answer() const { return last_answer_; }

 protected:
  virtual void Receive(size_t connection, absl::string_view bytes) = 0;
  void Answered(absl::string_view answer);
  // Ends the wait that is under way as a failure.
  void Fail(std::string why);

 private:
  // Returns whether anything came by the deadline.
  bool ReadSome(absl::Time deadline);

  files::Descriptor poller_;
  std::vector<files::Descriptor> sockets_;
  size_t awaited_ = 0;
  std::string expected_;
  std::string last_answer_;
  std::string failure_;
};

// Its answers are HTTP/1.1 responses, with their heads.
class HttpCrowd final : public Crowd {
 public:
  HttpCrowd(const std::string& address, size_t connections)
      : Crowd(address, connections), input_(connections) {}

  void Get(size_t connection, const std::string& target) const;

 private:
  void Receive(size_t connection, absl::string_view bytes) override;

  std::vector<std::string> input_;
};

}  // namespace serin::test
