#include "common/secrets/key_file.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/synchronization/mutex.h"

#include "common/base/crypto.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/to_vector.h"
#include "common/secrets/encryption_keys.h"

namespace serin::secrets {
namespace {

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
    return ToVector(keys_, &EncryptionKey::id);
  }

  absl::StatusOr<std::string> Find(const std::string& id) {
    const absl::MutexLock lock(&mutex_);
    if (std::optional<std::string> key = Held(id)) return *std::move(key);
    RETURN_IF_ERROR(Reread());
    if (std::optional<std::string> key = Held(id)) return *std::move(key);
    return Error(reasons::kSecretKeyMissing, "secrets are encrypted with the key ", id,
                 ", which this service's --secret_key_file does not have");
  }

 private:
  std::optional<std::string> Held(const std::string& id) const
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    const auto own = std::ranges::find(keys_, id, &EncryptionKey::id);
    if (own != keys_.end()) return own->bytes;
    const auto master = std::ranges::find(keys_, MasterIdOf(id), &EncryptionKey::id);
    if (master == keys_.end()) return std::nullopt;
    return Derive(*master, EnvironmentOf(id)).bytes;
  }

  absl::Status Reread() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    absl::StatusOr<std::vector<EncryptionKey>> read = ReadEncryptionKeys(path_);
    if (!read.ok()) return Error(reasons::kSecretKeyMissing, read.status().message());
    keys_ = *std::move(read);
    return absl::OkStatus();
  }

  absl::Mutex mutex_;
  std::filesystem::path path_ ABSL_GUARDED_BY(mutex_);
  std::vector<EncryptionKey> keys_ ABSL_GUARDED_BY(mutex_);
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

}  // namespace serin::secrets
