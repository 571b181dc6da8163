#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "absl/strings/string_view.h"

// The few primitives Serin needs, from libsodium, OpenSSL and libxcrypt. A `key` here is raw key
// bytes. All are safe to call from any thread.
namespace serin::crypto {

inline constexpr size_t kSaltBytes = 16;
inline constexpr size_t kCipherKeyBytes = 32;

// Unguessable bytes, raw or as twice as many hex digits.
std::string RandomBytes(size_t count);
std::string RandomHex(size_t bytes);

// Both give 32 raw bytes.
std::string Sha256(absl::string_view data);
std::string HmacSha256(absl::string_view key, absl::string_view data);

// The same with SHA-2 of 256, 384 or 512 bits, as JSON Web Tokens have it.
std::string HmacSha2(int bits, absl::string_view key, absl::string_view data);

// XChaCha20-Poly1305 under a key of kCipherKeyBytes, with a random nonce in front. Decrypt gives
// nothing unless the key and `context` are the same, and not a bit has been changed.
std::string Encrypt(absl::string_view key, absl::string_view context, absl::string_view text);
std::optional<std::string> Decrypt(absl::string_view key, absl::string_view context,
                                   absl::string_view sealed);

// Argon2id, as text that holds its salt and costs. Each call takes 64 MiB and tens of milliseconds.
std::string HashPassword(absl::string_view password);
bool MatchesPassword(const std::string& hash, absl::string_view password);

// 20 and 16 raw bytes. Only for protocols that demand them.
std::string HmacSha1(absl::string_view key, absl::string_view data);
std::string Md5(absl::string_view data);

// Only for checking a hash that another system made. `setting` is the start of that, with its cost
// and salt. Empty if the setting is not valid, or the password has a NUL or is over 512 bytes.
std::string Bcrypt(const std::string& password, const std::string& setting);

// SipHash-2-4 under a salt of kSaltBytes: the same on every machine and in every build.
uint64_t SaltedHash(absl::string_view salt, absl::string_view data);

// Compares in a time that does not reveal where two secrets differ.
bool SecretsEqual(absl::string_view a, absl::string_view b);

}  // namespace serin::crypto
