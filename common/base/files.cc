#include "common/base/files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <cstdlib>

#include "absl/strings/str_cat.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"

namespace serin::files {
namespace {

// Leaves the file's position alone. Sets errno on failure.
bool WriteFromStart(const Descriptor& file, absl::string_view content) {
  for (size_t done = 0; done < content.size();) {
    const ssize_t written =
        pwrite(file.get(), content.data() + done, content.size() - done, static_cast<off_t>(done));
    if (written < 0) return false;
    done += written;
  }
  return true;
}

}  // namespace

std::string QuotePath(const std::filesystem::path& path) { return Quote(path.native(), 1000); }

absl::Status FileError(int error, absl::string_view action, const std::filesystem::path& path) {
  return absl::ErrnoToStatus(error, absl::StrCat("cannot ", action, " ", QuotePath(path)));
}

bool Exists(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::exists(std::filesystem::symlink_status(path, ignored));
}

absl::StatusOr<std::filesystem::path> ProgramDirectory() {
  const std::filesystem::path link = "/proc/self/exe";
  std::error_code error;
  const std::filesystem::path program = std::filesystem::read_symlink(link, error);
  if (error) return FileError(error.value(), "read", link);
  return program.parent_path();
}

absl::StatusOr<Descriptor> OpenFile(const std::filesystem::path& path, int flags) {
  Descriptor file(open(path.c_str(), flags | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!file.valid()) return FileError(errno, "open", path);
  return file;
}

absl::StatusOr<Descriptor> MemoryFile(absl::string_view content) {
  Descriptor file(memfd_create("serin", MFD_CLOEXEC));
  // Appending lets several processes write to it without overwriting each other.
  if (!file.valid() || !WriteFromStart(file, content) ||
      fcntl(file.get(), F_SETFL, O_APPEND) != 0) {
    return absl::ErrnoToStatus(errno, "cannot make a file in memory");
  }
  return file;
}

absl::StatusOr<std::string> ReadFile(const Descriptor& file) {
  std::string content;
  std::array<char, 16384> block{};
  while (true) {
    const ssize_t count =
        pread(file.get(), block.data(), block.size(), static_cast<off_t>(content.size()));
    if (count < 0) return absl::ErrnoToStatus(errno, "cannot read");
    if (count == 0) return content;
    content.append(block.data(), count);
  }
}

absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path) {
  ASSIGN_OR_RETURN(const Descriptor file, OpenFile(path, O_RDONLY));
  absl::StatusOr<std::string> content = ReadFile(file);
  if (!content.ok()) return Prefixed(QuotePath(path), content.status());
  return content;
}

absl::Status WritePrivateFile(const std::filesystem::path& path, absl::string_view content) {
  const std::filesystem::path unfinished = path.native() + ".serin-new";
  unlink(unfinished.c_str());
  ASSIGN_OR_RETURN(const Descriptor file, OpenFile(unfinished, O_WRONLY | O_CREAT | O_EXCL));
  if (!WriteFromStart(file, content) || fsync(file.get()) != 0) {
    const int error = errno;
    unlink(unfinished.c_str());
    return FileError(error, "write", path);
  }
  return RenameDurably(unfinished, path);
}

absl::Status OverwriteFile(const std::filesystem::path& path, absl::string_view content) {
  ASSIGN_OR_RETURN(const Descriptor file, OpenFile(path, O_WRONLY));
  const auto size = static_cast<off_t>(content.size());
  // So that a full disk fails it before a byte has changed.
  const bool has_room =
      size == 0 || fallocate(file.get(), FALLOC_FL_KEEP_SIZE, 0, size) == 0 || errno == EOPNOTSUPP;
  if (!has_room || !WriteFromStart(file, content) || ftruncate(file.get(), size) != 0 ||
      fsync(file.get()) != 0) {
    return FileError(errno, "write", path);
  }
  return absl::OkStatus();
}

absl::Status AppendDurably(const std::filesystem::path& path, absl::string_view content) {
  ASSIGN_OR_RETURN(const Descriptor file, OpenFile(path, O_WRONLY | O_CREAT | O_APPEND));
  ASSIGN_OR_RETURN(const Descriptor directory, OpenFile(path.parent_path() / ".", O_RDONLY));
  const off_t size = lseek(file.get(), 0, SEEK_END);
  // With O_APPEND, Linux puts every write at the end.
  if (WriteFromStart(file, content) && fsync(file.get()) == 0 && fsync(directory.get()) == 0)
    return absl::OkStatus();
  const int error = errno;
  std::ignore = ftruncate(file.get(), size);
  return FileError(error, "write", path);
}

absl::Status RenameDurably(const std::filesystem::path& from, const std::filesystem::path& to) {
  ASSIGN_OR_RETURN(const Descriptor directory, OpenFile(to.parent_path() / ".", O_RDONLY));
  if (rename(from.c_str(), to.c_str()) != 0 || fsync(directory.get()) != 0) {
    return FileError(errno, "write", to);
  }
  return absl::OkStatus();
}

absl::Status MakePrivateDirectory(const std::filesystem::path& path) {
  if (mkdir(path.c_str(), S_IRWXU) != 0 && errno != EEXIST) return FileError(errno, "create", path);
  return absl::OkStatus();
}

absl::Status MakePrivateDirectories(const std::filesystem::path& path) {
  if (path.empty() || Exists(path)) return absl::OkStatus();
  if (path.has_relative_path()) RETURN_IF_ERROR(MakePrivateDirectories(path.parent_path()));
  return MakePrivateDirectory(path);
}

absl::StatusOr<TemporaryDirectory> TemporaryDirectory::Make(absl::string_view prefix) {
  std::error_code error;
  std::filesystem::path parent = std::filesystem::temp_directory_path(error);
  if (!error) parent = std::filesystem::absolute(parent, error);
  if (error) return absl::ErrnoToStatus(error.value(), "cannot use the directory in TMPDIR");
  std::string name = parent / absl::StrCat(prefix, "-XXXXXX");
  if (mkdtemp(name.data()) == nullptr) return FileError(errno, "create a directory in", parent);
  return TemporaryDirectory(name);
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  if (!path_.empty()) std::filesystem::remove_all(path_, ignored);
}

}  // namespace serin::files
