#include "client/cpp/cache_cipher.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>

#include <array>
#include <climits>
#include <cstdint>
#include <memory>

#include "absl/strings/str_cat.h"

namespace serin::sdk {
namespace {

constexpr absl::string_view kKeyLabel = "serin-cache 2";
constexpr size_t kCipherKeyBytes = 32;
constexpr int kNonceBytes = 12;
constexpr int kTagBytes = 16;

enum class Direction : uint8_t { kDecrypt = 0, kEncrypt = 1 };

const unsigned char* AsBytes(absl::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

unsigned char* AsBuffer(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }

// AES-256-GCM. Encrypting writes `tag`, and decrypting checks it. Access keys are random, so one
// HMAC makes a cipher's key of them.
std::optional<std::string> RunCipher(Direction direction, absl::string_view access_key,
                                     absl::string_view nonce, absl::string_view context,
                                     absl::string_view input, std::string& tag) {
  const std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> owner(EVP_CIPHER_CTX_new(),
                                                                              EVP_CIPHER_CTX_free);
  EVP_CIPHER_CTX* const cipher = owner.get();
  if (cipher == nullptr || input.size() > INT_MAX) return std::nullopt;
  std::array<unsigned char, kCipherKeyBytes> key{};
  const bool started = HMAC(EVP_sha256(), access_key.data(), static_cast<int>(access_key.size()),
                            AsBytes(kKeyLabel), kKeyLabel.size(), key.data(), nullptr) != nullptr &&
                       EVP_CipherInit_ex(cipher, EVP_aes_256_gcm(), nullptr, key.data(),
                                         AsBytes(nonce), static_cast<int>(direction)) == 1;
  OPENSSL_cleanse(key.data(), key.size());

  const bool encrypts = direction == Direction::kEncrypt;
  std::string output(input.size(), '\0');
  int written = 0;
  const bool done =
      started &&
      EVP_CipherUpdate(cipher, nullptr, &written, AsBytes(context),
                       static_cast<int>(context.size())) == 1 &&
      EVP_CipherUpdate(cipher, AsBuffer(output), &written, AsBytes(input),
                       static_cast<int>(input.size())) == 1 &&
      (encrypts || EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_GCM_SET_TAG, kTagBytes, tag.data()) == 1) &&
      EVP_CipherFinal_ex(cipher, AsBuffer(output) + written, &written) == 1 &&
      (!encrypts || EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_GCM_GET_TAG, kTagBytes, tag.data()) == 1);
  if (!done) return std::nullopt;
  return output;
}

}  // namespace

absl::StatusOr<std::string> EncryptCache(absl::string_view access_key, absl::string_view context,
                                         absl::string_view text) {
  std::string nonce(kNonceBytes, '\0');
  std::string tag(kTagBytes, '\0');
  const std::optional<std::string> encrypted =
      RAND_bytes(AsBuffer(nonce), kNonceBytes) == 1
          ? RunCipher(Direction::kEncrypt, access_key, nonce, context, text, tag)
          : std::nullopt;
  if (!encrypted) return absl::InternalError("OpenSSL cannot encrypt with AES-256-GCM");
  return absl::StrCat(nonce, *encrypted, tag);
}

std::optional<std::string> DecryptCache(absl::string_view access_key, absl::string_view context,
                                        absl::string_view sealed) {
  if (sealed.size() < kNonceBytes + kTagBytes) return std::nullopt;
  std::string tag(sealed.substr(sealed.size() - kTagBytes));
  sealed.remove_suffix(kTagBytes);
  return RunCipher(Direction::kDecrypt, access_key, sealed.substr(0, kNonceBytes), context,
                   sealed.substr(kNonceBytes), tag);
}

}  // namespace serin::sdk
