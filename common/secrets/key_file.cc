#include "common/secrets/key_file.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_split.h"
#include "absl/synchronization/mutex.h"

#include "common/crypto/crypto.h"
#include "common/files/files.h"
#include "common/formats/text.h"
#include "common/status/error.h"
#include "common/status/macros.h"

namespace serin::secrets {
namespace {

constexpr size_t kKeyIdBytes = 4;

struct Key {
  std::string id;
  std::string bytes;
};

absl::StatusOr<std::vector<Key>> KeysIn(const std::filesystem::path& path) {
  std::vector<Key> keys;
  if (path.empty()) return keys;
  ASSIGN_OR_RETURN(const std::string text, files::ReadFile(path));
  int number = 0;
  for (absl::string_view line : absl::StrSplit(WithoutByteOrderMark(text), '\n')) {
    ++number;
    line = absl::StripAsciiWhitespace(line);
    if (line.empty() || line.front() == '#') continue;
    if (line.size() != 2 * crypto::kCipherKeyBytes ||
        !std::ranges::all_of(line, absl::ascii_isxdigit)) {
      return Error(reasons::kSecretKeyMissing, "line ", number, " of ", files::QuotePath(path),
                   " is not a key: that is 64 hex digits, as from `openssl rand -hex 32`");
    }
    std::string bytes = absl::HexStringToBytes(line);
    keys.push_back({absl::BytesToHexString(crypto::Sha256("id of " + bytes).substr(0, kKeyIdBytes)),
                    std::move(bytes)});
  }
  if (!keys.empty()) return keys;
  return Error(reasons::kSecretKeyMissing, files::QuotePath(path), " has no key");
}

class KeyFile {
 public:
  static KeyFile& OfProcess() {
    static auto* const kFile = new KeyFile;
    return *kFile;
  }

  absl::Status Use(const std::filesystem::path& path) {
    const absl::MutexLock lock(&mutex_);
    path_ = path;
    return Reread();
  }

  absl::StatusOr<std::vector<std::string>> Ids() {
    const absl::MutexLock lock(&mutex_);
    RETURN_IF_ERROR(Reread());
    std::vector<std::string> ids;
    ids.reserve(keys_.size());
    for (const Key& key : keys_) ids.push_back(key.id);
    return ids;
  }

  absl::StatusOr<std::string> Find(const std::string& id) {
    const absl::MutexLock lock(&mutex_);
    if (std::ranges::count(keys_, id, &Key::id) == 0) RETURN_IF_ERROR(Reread());
    const auto key = std::ranges::find(keys_, id, &Key::id);
    if (key != keys_.end()) return key->bytes;
    return Error(reasons::kSecretKeyMissing, "secrets are encrypted with the key ", id,
                 ", which this service's --secret_key_file does not have");
  }

 private:
  absl::Status Reread() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    absl::StatusOr<std::vector<Key>> keys = KeysIn(path_);
    if (!keys.ok()) return Error(reasons::kSecretKeyMissing, keys.status().message());
    keys_ = *std::move(keys);
    return absl::OkStatus();
  }

  absl::Mutex mutex_;
  std::filesystem::path path_ ABSL_GUARDED_BY(mutex_);
  std::vector<Key> keys_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

absl::Status UseKeyFile(const std::filesystem::path& path) {
  return Prefixed("--secret_key_file", KeyFile::OfProcess().Use(path));
}

absl::StatusOr<std::vector<std::string>> KeyIds() { return KeyFile::OfProcess().Ids(); }

absl::StatusOr<std::string> Seal(const std::string& key_id, absl::string_view context,
                                 absl::string_view text) {
  if (key_id.empty()) return std::string(text);
  ASSIGN_OR_RETURN(const std::string key, KeyFile::OfProcess().Find(key_id));
  return crypto::Encrypt(key, context, text);
}

absl::StatusOr<std::string> Unseal(const std::string& key_id, absl::string_view context,
                                   absl::string_view sealed) {
  if (key_id.empty()) return std::string(sealed);
  ASSIGN_OR_RETURN(const std::string key, KeyFile::OfProcess().Find(key_id));
  std::optional<std::string> text = crypto::Decrypt(key, context, sealed);
  if (text) return *std::move(text);
  return absl::DataLossError("an encrypted value is damaged");
}

absl::StatusOr<std::string> Unseal(const db::Row& row, const char* column,
                                   absl::string_view context) {
  if (row.IsNull("seal_key")) return row.Bytes(column);
  return Unseal(row.Text("seal_key"), context, row.Bytes(column));
}

}  // namespace serin::secrets
