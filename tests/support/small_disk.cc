#include "tests/support/small_disk.h"

#include <fstream>

#include "absl/strings/str_cat.h"

#include "tests/support/status_matchers.h"

namespace serin::test {

SmallDisk::SmallDisk()
    : mount_point_(Must(files::TemporaryDirectory::Make("serin-disk"))),
      keeper_(
          {"unshare", "--map-root-user", "--mount", "sh", "-c",
           R"(mount -t tmpfs -o size=1m,mode=700 tmpfs "$0" && cd "$0" && echo mounted && exec sleep infinity)",
           mount_point_.path()}) {
  keeper_.WaitForOutput("mounted");
}

std::filesystem::path SmallDisk::path() const {
  return absl::StrCat("/proc/", keeper_.id(), "/cwd");
}

Arguments SmallDisk::Enter(const Arguments& arguments) const {
  Arguments all{"nsenter", absl::StrCat("--target=", keeper_.id()),
                "--user",  "--mount",
                "--wd",    "--preserve-credentials"};
  all.insert(all.end(), arguments.begin(), arguments.end());
  return all;
}

void SmallDisk::Fill() const {
  std::ofstream(path() / "filler", std::ios::app) << std::string(size_t{2} << 20, 'x');
  if (std::filesystem::space(path()).available != 0)
    throw std::runtime_error("the disk is not full");
}

void SmallDisk::MakeRoom() const { std::filesystem::remove(path() / "filler"); }

}  // namespace serin::test
