#pragma once

#include <memory>
#include <optional>
#include <string>

#include "client/stack/stack.h"
#include "common/base/files.h"
#include "tests/bench/rig/store.h"
#include "tests/support/operator.h"
#include "tests/support/sql.h"

namespace serin::test {

struct Shape {
  int keys = 16;
  // Of a key and its value.
  size_t bytes_each = 64;
};

// PostgreSQL, with commits that wait for the disk, and one replica of each service, all on the
// servers' core. The app `shop` has one namespace, with a gray branch for a label, a range of
// addresses and a tenth of the rest.
class Installation final : public Store {
 public:
  // `postgres_settings` are more arguments for it.
  explicit Installation(Shape shape = {}, const std::vector<std::string>& postgres_settings = {});

  static std::string Key(int index);
  static std::string AddressOf(size_t client);

  stack::Stack& stack() const { return *stack_; }
  stack::Server& replica() const { return stack_->config(0); }
  const Operator& shop() const { return *shop_; }
  Sql Database() const { return Sql(stack_->database_url()); }
  // Returns once the replica has all that has been published.
  void AwaitReplica() const;

  std::string address() const override { return replica().address(); }
  std::string writers_address() const override { return stack_->portal().address(); }
  Processes all() const override;
  Processes serving() const override { return {{replica().id()}}; }

  GrpcCall Read() const override;
  GrpcCall Watch(size_t client) const override;
  GrpcCall PrepareWrite(const std::string& value) const override;

 private:
  files::TemporaryDirectory directory_;
  std::unique_ptr<stack::Stack> stack_;
  std::optional<Operator> shop_;
};

}  // namespace serin::test
