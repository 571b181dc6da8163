#include "portal-service/gateway/console_pages.h"

#include "absl/strings/match.h"

#include "common/base/files.h"
#include "common/base/macros.h"

namespace serin::portal {
namespace {

// Mantine and CodeMirror write style elements. No script is inline.
constexpr const char* kContentSecurityPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'";

const char* ContentTypeOf(absl::string_view path) {
  if (absl::EndsWith(path, ".html")) return "text/html; charset=utf-8";
  if (absl::EndsWith(path, ".js")) return "text/javascript; charset=utf-8";
  if (absl::EndsWith(path, ".css")) return "text/css; charset=utf-8";
  return absl::EndsWith(path, ".svg") ? "image/svg+xml" : "application/octet-stream";
}

}  // namespace

absl::StatusOr<Pages> Pages::Load(const std::filesystem::path& directory) {
  Pages pages;
  if (!files::Exists(directory)) return pages;
  std::error_code error;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(directory, error)) {
    if (!entry.is_regular_file()) continue;
    ASSIGN_OR_RETURN(std::string content, files::ReadFile(entry.path()));
    pages.files_[entry.path().lexically_relative(directory).native()] =
        std::make_shared<const std::string>(std::move(content));
  }
  if (error) return files::FileError(error.value(), "read", directory);
  return pages;
}

http::Response Pages::Answer(absl::string_view path) const {
  if (files_.empty()) {
    return {
        .status = 404,
        .body =
            "The console has not been built. deploy/up.sh builds it; see also --console_dir.\n"};
  }
  const bool is_asset = absl::StartsWith(path, "assets/");
  if (!is_asset) path = "index.html";
  const auto file = files_.find(path);
  if (file == files_.end()) return {.status = 404, .body = "not found\n"};
  return {.content_type = ContentTypeOf(path),
          .headers = {{"Content-Security-Policy", kContentSecurityPolicy},
                      {"X-Content-Type-Options", "nosniff"},
                      {"Referrer-Policy", "same-origin"},
                      // An asset's name has a hash of its content.
                      {"Cache-Control", is_asset ? "max-age=31536000, immutable" : "no-cache"}},
          .shared_body = file->second};
}

}  // namespace serin::portal
