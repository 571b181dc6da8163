#pragma once

#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

#include "client/stack/port.h"
#include "serin/sdk/client.h"
#include "tests/support/stack_test.h"

namespace serin::test {

// Keeps each event as a line, such as "+added=1 changed=1>2 -deleted". Thread-safe.
class EventLog {
 public:
  sdk::Listener listener() {
    return [this](const sdk::ChangeEvent& event) {
      const std::scoped_lock lock(mutex_);
      lines_.push_back(absl::StrJoin(event.changes, " ", Describe));
    };
  }

  std::vector<std::string> WaitFor(size_t count) {
    WaitUntil(absl::StrCat("event ", count), [&] { return lines().size() >= count; });
    return lines();
  }

 private:
  static void Describe(std::string* line, const sdk::Change& change) {
    switch (change.kind) {
      case sdk::Change::Kind::kAdded:
        absl::StrAppend(line, "+", change.key, "=", *change.new_value);
        break;
      case sdk::Change::Kind::kModified:
        absl::StrAppend(line, change.key, "=", *change.old_value, ">", *change.new_value);
        break;
      case sdk::Change::Kind::kDeleted:
        absl::StrAppend(line, "-", change.key);
        break;
    }
  }

  std::vector<std::string> lines() {
    const std::scoped_lock lock(mutex_);
    return lines_;
  }

  std::mutex mutex_;
  std::vector<std::string> lines_;
};

// Adds SDK clients to StackTest or PrivateStackTest.
template <typename Base>
class WithSdk : public Base {
 protected:
  // Fills in this test's app, cache and first replica, once the replicas have every write so far.
  sdk::Options Options(sdk::Options options = {}) const {
    AwaitReplicas();
    options.app = this->app();
    if (options.addresses.empty()) options.addresses = {this->replica().address()};
    options.cache_directory = this->scratch() / "cache";
    options.load_timeout = absl::ToChronoMilliseconds(kPatience);
    return options;
  }

  void AwaitReplicas() const {
    const int64_t revision = this->LatestRevision();
    WaitUntil("the replicas catch up", [&] {
      return StatusOfReplica(this->replica(0)).revision >= revision &&
             StatusOfReplica(this->replica(1)).revision >= revision;
    });
  }

  // Waits until `serin clients` shows `text`.
  void AwaitListed(const std::string& text, const std::string& target) const {
    WaitUntil("`serin clients` shows " + text, [&] {
      return this->Serin({"clients", target, "--json"}).out.find(text) != std::string::npos;
    });
  }

  // Where no config service answers: the test holds the port, and does not listen.
  std::string DeadAddress() const { return dead_port_.address(); }

 private:
  stack::Port dead_port_ = Must(stack::Port::Reserve(0));
};

inline void AwaitValue(const sdk::Client& config, const std::string& key,
                       const std::string& value) {
  WaitUntil(key + " is " + value, [&] { return config.GetString(key) == value; });
}

}  // namespace serin::test
