#include "common/secrets/encryption_keys.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

#include "common/base/byte_order_mark.h"
#include "common/base/crypto.h"
#include "common/base/error.h"
#include "common/base/files.h"
#include "common/base/macros.h"

namespace serin::secrets {
namespace {

constexpr size_t kKeyIdBytes = 4;

bool IsHex(absl::string_view text, size_t bytes) {
  return text.size() == 2 * bytes && std::ranges::all_of(text, absl::ascii_isxdigit);
}

// 64 hex digits, after its id if it is an environment's.
std::optional<EncryptionKey> KeyIn(absl::string_view line) {
  if (IsHex(line, crypto::kCipherKeyBytes)) {
    std::string bytes = absl::HexStringToBytes(line);
    return EncryptionKey{
        absl::BytesToHexString(crypto::Sha256("id of " + bytes).substr(0, kKeyIdBytes)),
        std::move(bytes)};
  }
  const std::pair<std::string, std::string> parts = absl::StrSplit(line, absl::MaxSplits(' ', 1));
  const auto& [id, hex] = parts;
  if (!IsHex(hex, crypto::kCipherKeyBytes) || !IsHex(MasterIdOf(id), kKeyIdBytes) ||
      !Id::Parse(IdKind::kEnvironment, EnvironmentOf(id).str()).ok()) {
    return std::nullopt;
  }
  return EncryptionKey{absl::AsciiStrToLower(id), absl::HexStringToBytes(hex)};
}

}  // namespace

absl::StatusOr<std::vector<EncryptionKey>> ReadEncryptionKeys(const std::filesystem::path& path) {
  ASSIGN_OR_RETURN(const std::string text, files::ReadFile(path));
  std::vector<EncryptionKey> keys;
  int number = 0;
  for (absl::string_view line : absl::StrSplit(WithoutByteOrderMark(text), '\n')) {
    ++number;
    line = absl::StripAsciiWhitespace(line);
    if (line.empty() || line.front() == '#') continue;
    std::optional<EncryptionKey> key = KeyIn(line);
    if (!key) {
      return Error(reasons::kSecretKeyMissing, "line ", number, " of ", files::QuotePath(path),
                   " is not a key: that is 64 hex digits, as from `openssl rand -hex 32`");
    }
    keys.push_back(*std::move(key));
  }
  if (!keys.empty()) return keys;
  return Error(reasons::kSecretKeyMissing, files::QuotePath(path), " has no key");
}

std::string MasterIdOf(absl::string_view id) { return std::string(id.substr(0, id.find('/'))); }

Id EnvironmentOf(absl::string_view id) {
  const size_t slash = id.find('/');
  return slash == absl::string_view::npos ? Id() : Id(std::string(id.substr(slash + 1)));
}

std::string IdFor(absl::string_view id, const Id& environment) {
  return absl::StrCat(MasterIdOf(id), "/", environment.key());
}

EncryptionKey Derive(const EncryptionKey& master, const Id& environment) {
  return {IdFor(master.id, environment),
          crypto::HmacSha256(master.bytes, "key of " + environment.key())};
}

std::string LineOf(const EncryptionKey& key) {
  return absl::StrCat(key.id, " ", absl::BytesToHexString(key.bytes), "\n");
}

}  // namespace serin::secrets
