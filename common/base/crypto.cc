#include "common/base/crypto.h"

#include <crypt.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>
#include <sodium.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include "absl/strings/escaping.h"

namespace serin::crypto {
namespace {

static_assert(kSaltBytes == crypto_shorthash_siphash24_KEYBYTES);
static_assert(kCipherKeyBytes == crypto_aead_xchacha20poly1305_ietf_KEYBYTES);
constexpr size_t kNonceBytes = crypto_aead_xchacha20poly1305_ietf_NPUBBYTES;
constexpr size_t kTagBytes = crypto_aead_xchacha20poly1305_ietf_ABYTES;

void InitializeOnce() {
  static const bool kReady = sodium_init() >= 0;
  if (!kReady) std::abort();
}

const unsigned char* AsBytes(absl::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

unsigned char* AsBuffer(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }

const unsigned char* AsCipherKey(absl::string_view key) {
  if (key.size() != kCipherKeyBytes) std::abort();
  return AsBytes(key);
}

}  // namespace

std::string RandomBytes(size_t count) {
  InitializeOnce();
  std::string bytes(count, '\0');
  randombytes_buf(bytes.data(), count);
  return bytes;
}

std::string RandomHex(size_t bytes) { return absl::BytesToHexString(RandomBytes(bytes)); }

std::string Sha256(absl::string_view data) {
  InitializeOnce();
  std::array<unsigned char, crypto_hash_sha256_BYTES> digest{};
  crypto_hash_sha256(digest.data(), AsBytes(data), data.size());
  return {digest.begin(), digest.end()};
}

std::string HmacSha256(absl::string_view key, absl::string_view data) {
  InitializeOnce();
  crypto_auth_hmacsha256_state state;
  crypto_auth_hmacsha256_init(&state, AsBytes(key), key.size());
  crypto_auth_hmacsha256_update(&state, AsBytes(data), data.size());
  std::string digest(crypto_auth_hmacsha256_BYTES, '\0');
  crypto_auth_hmacsha256_final(&state, AsBuffer(digest));
  return digest;
}

std::string Encrypt(absl::string_view key, absl::string_view context, absl::string_view text) {
  std::string sealed = RandomBytes(kNonceBytes);
  sealed.resize(kNonceBytes + text.size() + kTagBytes);
  crypto_aead_xchacha20poly1305_ietf_encrypt(AsBuffer(sealed) + kNonceBytes, nullptr, AsBytes(text),
                                             text.size(), AsBytes(context), context.size(), nullptr,
                                             AsBytes(sealed), AsCipherKey(key));
  return sealed;
}

std::optional<std::string> Decrypt(absl::string_view key, absl::string_view context,
                                   absl::string_view sealed) {
  InitializeOnce();
  if (sealed.size() < kNonceBytes + kTagBytes) return std::nullopt;
  std::string text(sealed.size() - kNonceBytes - kTagBytes, '\0');
  const int result = crypto_aead_xchacha20poly1305_ietf_decrypt(
      AsBuffer(text), nullptr, nullptr, AsBytes(sealed) + kNonceBytes, sealed.size() - kNonceBytes,
      AsBytes(context), context.size(), AsBytes(sealed), AsCipherKey(key));
  if (result != 0) return std::nullopt;
  return text;
}

std::string HashPassword(absl::string_view password) {
  InitializeOnce();
  std::array<char, crypto_pwhash_argon2id_STRBYTES> hash{};
  // It fails only for lack of memory.
  if (crypto_pwhash_argon2id_str(hash.data(), password.data(), password.size(),
                                 crypto_pwhash_argon2id_OPSLIMIT_INTERACTIVE,
                                 crypto_pwhash_argon2id_MEMLIMIT_INTERACTIVE) != 0) {
    std::abort();
  }
  return hash.data();
}

bool MatchesPassword(const std::string& hash, absl::string_view password) {
  InitializeOnce();
  return crypto_pwhash_argon2id_str_verify(hash.c_str(), password.data(), password.size()) == 0;
}

std::string HmacSha1(absl::string_view key, absl::string_view data) {
  std::array<unsigned char, SHA_DIGEST_LENGTH> digest{};
  // Going on would give a signature that anyone could guess.
  if (HMAC(EVP_sha1(), key.data(), static_cast<int>(key.size()), AsBytes(data), data.size(),
           digest.data(), nullptr) == nullptr) {
    std::abort();
  }
  return {digest.begin(), digest.end()};
}

std::string HmacSha2(int bits, absl::string_view key, absl::string_view data) {
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  size_t size = 0;
  const std::string name = "SHA2-" + std::to_string(bits);
  if (EVP_Q_mac(nullptr, "HMAC", nullptr, name.c_str(), nullptr, key.data(), key.size(),
                AsBytes(data), data.size(), digest.data(), digest.size(), &size) == nullptr) {
    std::abort();
  }
  return {digest.begin(), digest.begin() + size};
}

std::string Md5(absl::string_view data) {
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  size_t size = 0;
  // Asks for one that need not be approved, since it only tells texts apart.
  if (EVP_Q_digest(nullptr, "MD5", "-fips", data.data(), data.size(), digest.data(), &size) != 1)
    std::abort();
  return {digest.begin(), digest.begin() + size};
}

std::string Bcrypt(const std::string& password, const std::string& setting) {
  if (password.find('\0') != std::string::npos) return "";
  const auto work = std::make_unique<crypt_data>();
  const char* hash = crypt_rn(password.c_str(), setting.c_str(), work.get(), sizeof *work);
  return hash == nullptr ? "" : hash;
}

uint64_t SaltedHash(absl::string_view salt, absl::string_view data) {
  InitializeOnce();
  std::array<unsigned char, kSaltBytes> key{};
  std::copy_n(salt.begin(), std::min(salt.size(), key.size()), key.begin());
  std::array<unsigned char, crypto_shorthash_siphash24_BYTES> digest{};
  crypto_shorthash_siphash24(digest.data(), AsBytes(data), data.size(), key.data());
  uint64_t little_endian = 0;
  for (size_t i = 0; i < digest.size(); ++i) little_endian |= uint64_t{digest[i]} << (8 * i);
  return little_endian;
}

bool SecretsEqual(absl::string_view a, absl::string_view b) {
  // Hashing first hides the lengths too.
  return sodium_memcmp(Sha256(a).data(), Sha256(b).data(), crypto_hash_sha256_BYTES) == 0;
}

}  // namespace serin::crypto
