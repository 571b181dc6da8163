#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace serin {

// An IPv4 or IPv6 address. 10.0.0.1 and ::ffff:10.0.0.1 are the same one.
class IpAddress {
 public:
  static constexpr int kBits = 128;

  static absl::StatusOr<IpAddress> Parse(absl::string_view text);

  // The address with all but its first `bits` cleared, counted in its IPv6 form.
  IpAddress Masked(int bits) const;
  // One spelling for each address.
  std::string str() const;

  bool operator==(const IpAddress&) const = default;

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const IpAddress& address) {
    return Hash::combine(std::move(hash), address.bytes_);
  }

 private:
  std::array<uint8_t, kBits / 8> bytes_{};
};

// The addresses that share their first `bits` with `base`.
struct IpRange {
  // Takes "10.1.0.0/16", or a single address.
  static absl::StatusOr<IpRange> Parse(absl::string_view text);

  bool Contains(const IpAddress& address) const { return address.Masked(bits) == base; }

  IpAddress base;
  int bits = IpAddress::kBits;
};

}  // namespace serin
