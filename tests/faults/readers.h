#pragma once

#include <memory>
#include <optional>
#include <string>

#include "tests/faults/history.h"
#include "tests/faults/site.h"

namespace serin::faults {

// A client that follows one app until it is destroyed, and records each view that it is given.
class Reader {
 public:
  struct Identity {
    std::string id;
    std::string app;
    bool is_canary = false;
    bool has_small_disk = false;
  };

  explicit Reader(Identity identity) : identity_(std::move(identity)) {}
  virtual ~Reader() = default;

  const Identity& identity() const { return identity_; }
  // The view that it is running with.
  virtual std::string Held() const = 0;

 private:
  Identity identity_;
};

// Without a view, it only adds the reader to the history.
void RecordSight(Recorder& recorder, const Reader::Identity& identity,
                 const std::optional<std::string>& view, bool is_rejected = false);
std::string LastSightOf(Recorder& recorder, const Reader::Identity& identity);

// The C++ SDK, which rejects poison.
std::unique_ptr<Reader> StartSdkReader(const Site& site, Recorder& recorder,
                                       const Reader::Identity& identity);
// Polls and fetches as Apollo's Java client does, behind a load balancer: each time at any replica.
std::unique_ptr<Reader> StartApolloReader(const Site& site, Recorder& recorder,
                                          const Reader::Identity& identity, uint64_t seed);

// What a new SDK client starts with in an outage, if it has the cache of the reader with this
// identity.
std::optional<std::string> ReadCacheOf(const Site& site, const Reader::Identity& identity);
// What a replica serves to a plain client, asked past its cables.
std::optional<std::string> ReadFrom(const stack::Server& replica, const std::string& app);

}  // namespace serin::faults
