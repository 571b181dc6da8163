#pragma once

#include <filesystem>

#include "common/base/files.h"
#include "tests/support/program.h"

namespace serin::test {

// A real file system of 1 MiB, in a mount namespace of its own. It takes no privileges.
class SmallDisk {
 public:
  SmallDisk();

  // Where this process finds it.
  std::filesystem::path path() const;
  // `arguments` for a program that is to have it as its working directory, and may mount more.
  Arguments Enter(const Arguments& arguments) const;

  void Fill() const;
  void MakeRoom() const;

 private:
  files::TemporaryDirectory mount_point_;
  Program keeper_;
};

}  // namespace serin::test
