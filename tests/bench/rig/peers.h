#pragma once

#include <optional>
#include <string>

#include "client/stack/port.h"
#include "common/base/files.h"
#include "tests/bench/rig/store.h"
#include "tests/support/program.h"

// What Serin is compared with. Each runs on the servers' core.
namespace serin::test {

// One member, with its usual settings, holding one key of 1 KiB.
class Etcd final : public Store {
 public:
  Etcd();

  std::string address() const override { return port_.address(); }
  std::string writers_address() const override { return address(); }
  Processes all() const override { return {{program_->id()}}; }
  Processes serving() const override { return all(); }

  GrpcCall Read() const override;
  GrpcCall Watch(size_t client) const override;
  GrpcCall PrepareWrite(const std::string& value) const override;

 private:
  files::TemporaryDirectory directory_;
  stack::Port port_;
  stack::Port peer_port_;
  std::optional<Program> program_;
};

// One worker, with no access log, that keeps its one file open.
class Nginx {
 public:
  explicit Nginx(const std::string& content);

  std::string address() const { return port_.address(); }
  Processes all() const { return {{program_->id()}}; }

 private:
  files::TemporaryDirectory directory_;
  stack::Port port_;
  std::optional<Program> program_;
};

}  // namespace serin::test
