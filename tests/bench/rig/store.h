#pragma once

#include <cstddef>
#include <string>

#include "tests/bench/rig/figures.h"
#include "tests/bench/rig/grpc_crowd.h"
#include "tests/bench/rig/machine.h"

namespace serin::test {

// Serin or etcd, holding one thing that clients read and watch.
class Store {
 public:
  virtual ~Store() = default;

  virtual std::string address() const = 0;
  virtual std::string writers_address() const = 0;
  virtual Processes all() const = 0;
  // Those that hold the clients' connections.
  virtual Processes serving() const = 0;

  virtual GrpcCall Read() const = 0;
  virtual GrpcCall Watch(size_t client) const = 0;
  // Does all that comes before the call which gives clients `value`.
  virtual GrpcCall PrepareWrite(const std::string& value) const = 0;
};

// A value that no answer has held before.
std::string FreshValue();

// gRPC clients that watch a store.
class Watchers {
 public:
  Watchers(const Store& store, size_t streams, size_t connections);

  // Times one write, until the last of them has it, and counts what it costs the servers for each.
  // For more than one, that includes all that the servers do about it afterwards.
  void TimeWrite(Figure& figure);

  // How much the serving process grew, for each of them.
  const Figure& memory() const { return memory_; }

 private:
  const Store& store_;
  const size_t streams_;
  const double bytes_before_;
  GrpcCrowd writer_;
  GrpcCrowd crowd_;
  Figure memory_{Unit::kBytes};
};

}  // namespace serin::test
