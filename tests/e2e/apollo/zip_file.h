#pragma once

#include <zip.h>

#include <filesystem>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace serin::test {

// Names and contents.
using ZipEntries = std::vector<std::pair<std::string, std::string>>;

inline void WriteZip(const std::filesystem::path& path, const ZipEntries& entries,
                     int compression = ZIP_CM_DEFLATE) {
  zip_t* file = zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
  for (const auto& [name, content] : entries) {
    const zip_int64_t index = zip_file_add(
        file, name.c_str(), zip_source_buffer(file, content.data(), content.size(), 0), 0);
    if (index < 0 || zip_set_file_compression(file, index, compression, 1) != 0)
      throw std::runtime_error("cannot add " + name);
  }
  if (zip_close(file) != 0) throw std::runtime_error("cannot write " + path.native());
}

}  // namespace serin::test
