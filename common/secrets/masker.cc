#include "common/secrets/masker.h"

#include <algorithm>
#include <vector>

namespace serin::secrets {
namespace {

constexpr size_t kPieceBytes = 4;

uint64_t Packed(absl::string_view piece) {
  uint64_t packed = piece.size();
  for (const char byte : piece) packed = (packed << 8) | static_cast<unsigned char>(byte);
  return packed;
}

bool ContinuesCharacter(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

}  // namespace

void Masker::Add(absl::string_view secret) {
  const size_t length = std::min(secret.size(), kPieceBytes);
  for (size_t i = 0; length > 0 && i + length <= secret.size(); ++i) {
    pieces_.insert(Packed(secret.substr(i, length)));
  }
}

std::string Masker::Mask(absl::string_view text) const {
  std::vector<bool> hidden(text.size());
  for (size_t start = 0; start < text.size(); ++start) {
    for (size_t end = start + 1; end <= std::min(start + kPieceBytes, text.size()); ++end) {
      if (!pieces_.contains(Packed(text.substr(start, end - start)))) continue;
      for (size_t i = start; i < end; ++i) hidden[i] = true;
    }
  }
  std::string masked;
  bool last_was_hidden = false;
  for (size_t start = 0, end = 0; start < text.size(); start = end) {
    bool is_hidden = hidden[start];
    for (end = start + 1; end < text.size() && ContinuesCharacter(text[end]); ++end) {
      is_hidden = is_hidden || hidden[end];
    }
    if (!is_hidden) masked.append(text.data() + start, end - start);
    if (is_hidden && !last_was_hidden) masked += "***";
    last_was_hidden = is_hidden;
  }
  return masked;
}

}  // namespace serin::secrets
