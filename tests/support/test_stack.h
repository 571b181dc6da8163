#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>

#include "client/stack/stack.h"
#include "common/base/files.h"

namespace serin::test {

// A stack in a temporary directory and on free ports: PostgreSQL, the admin service, the portal,
// config replicas 0 and 1 of dev, config replica 2 of prod, and any more of dev. Both are open to
// clients without a key. Start servers only from the test's own thread, since they end with the
// thread that started them.
class TestStack {
 public:
  // The one that a test program's tests share. It is started on first use.
  static std::shared_ptr<TestStack> Shared();

  // Starts nothing yet, and its database is empty.
  explicit TestStack(size_t admin_replicas = 1, size_t dev_replicas = 2);

  stack::Stack& operator*() { return *stack_; }
  stack::Stack* operator->() { return stack_.get(); }

  // What the servers have logged since the last call.
  std::string TakeLogs();

 private:
  files::TemporaryDirectory directory_;
  std::unique_ptr<stack::Stack> stack_;
  std::map<std::string, size_t> log_bytes_taken_;
};

}  // namespace serin::test
