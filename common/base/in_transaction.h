#pragma once

namespace serin::db {

// Marks its thread as being in a transaction, for code that must never run in one.
class InTransaction {
 public:
  InTransaction() { ++depth; }
  InTransaction(const InTransaction&) = delete;
  InTransaction& operator=(const InTransaction&) = delete;
  ~InTransaction() { --depth; }

  static bool Now() { return depth > 0; }

 private:
  static inline thread_local int depth = 0;
};

}  // namespace serin::db
