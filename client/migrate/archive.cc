#include "client/migrate/archive.h"

#include <zip.h>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/limits.h"

namespace serin::cli {

Archive::Archive(zip* file) : file_(file, zip_discard) {}

absl::StatusOr<Archive> Archive::Open(const std::string& path, absl::string_view if_no_zip) {
  int code = 0;
  Archive archive(zip_open(path.c_str(), ZIP_RDONLY, &code));
  if (archive.file_ == nullptr) {
    zip_error_t error;
    zip_error_init_with_code(&error, code);
    absl::Status failure =
        Error(reasons::kInvalidField, zip_error_strerror(&error),
              code == ZIP_ER_NOZIP ? absl::StrCat(", or not a whole one", if_no_zip) : "");
    zip_error_fini(&error);
    return failure;
  }
  RETURN_IF_ERROR(limits::CheckCount("entries", archive.size(), limits::kArchiveEntries));
  size_t total = 0;
  for (size_t entry = 0; entry < archive.size(); ++entry) {
    const size_t bytes = archive.SizeOf(entry);
    if (bytes > limits::kMessageBytes) {
      return Error(reasons::kLimitExceeded, Quote(archive.NameOf(entry)),
                   " unpacks to more than the limit of ", limits::kMessageBytes / limits::kMiB,
                   " MiB");
    }
    total += bytes;
  }
  if (total > limits::kArchiveBytes) {
    return Error(reasons::kLimitExceeded, "it unpacks to more than the limit of ",
                 limits::kArchiveBytes / limits::kMiB, " MiB; export less at a time");
  }
  return archive;
}

size_t Archive::size() const { return zip_get_num_entries(file_.get(), 0); }

size_t Archive::SizeOf(size_t entry) const {
  zip_stat_t facts;
  return zip_stat_index(file_.get(), entry, 0, &facts) == 0 ? facts.size : 0;
}

std::string Archive::NameOf(size_t entry) const {
  const char* name = zip_get_name(file_.get(), entry, ZIP_FL_ENC_RAW);
  return name == nullptr ? "" : name;
}

std::vector<std::string> Archive::PathOf(size_t entry) const {
  return absl::StrSplit(NameOf(entry), absl::ByAnyChar("/\\"));
}

bool Archive::IsJunk(size_t entry) const {
  const std::vector<std::string> path = PathOf(entry);
  const std::string& file = path.back();
  return file.empty() || path.front() == "__MACOSX" || absl::StartsWith(file, "._") ||
         file == ".DS_Store" || file == "Thumbs.db" || file == "desktop.ini";
}

absl::StatusOr<std::string> Archive::Read(size_t entry) const {
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> stream(
      zip_fopen_index(file_.get(), entry, 0), zip_fclose);
  if (stream == nullptr) return absl::DataLossError(zip_strerror(file_.get()));
  const size_t size = SizeOf(entry);
  std::string bytes(size, '\0');
  const zip_int64_t count = zip_fread(stream.get(), bytes.data(), size);
  // The checksum is checked at the end, which takes one more read to reach.
  char extra = 0;
  const zip_int64_t more = count < 0 ? count : zip_fread(stream.get(), &extra, 1);
  if (more < 0) return absl::DataLossError(zip_file_strerror(stream.get()));
  if (more > 0 || count != std::ssize(bytes))
    return absl::DataLossError("it does not have the size that it says");
  return bytes;
}

}  // namespace serin::cli
