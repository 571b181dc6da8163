#include "common/model/formats/text.h"

#include <iconv.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <memory>

#include "utf8.h"

#include "common/base/byte_order_mark.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/formats/diagnostics.h"

namespace serin {
namespace {

constexpr absl::string_view kEncodingExamples = "--encoding ISO-8859-1, GBK or UTF-16";

// `good` is the text that comes before the first bad byte.
absl::Status NotInEncoding(absl::string_view good, const std::string& encoding) {
  return Error(reasons::kInvalidText, "line ", PositionAt(good, good.size()).line, " is not ",
               encoding.empty() ? "UTF-8" : Quote(encoding),
               " text: name the file's encoding with --encoding, such as ", kEncodingExamples);
}

absl::StatusOr<std::string> ConvertToUtf8(absl::string_view bytes, const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<intptr_t>(converter) == -1) {
    return Error(reasons::kInvalidText, "unknown encoding ", Quote(encoding),
                 ": use a name that `iconv --list` shows, such as ", kEncodingExamples);
  }
  const std::unique_ptr<void, int (*)(iconv_t)> closer(converter, iconv_close);

  std::string text;
  char* in = const_cast<char*>(bytes.data());  // iconv only reads it.
  size_t in_left = bytes.size();
  std::array<char, 65536> chunk;
  for (bool flushed = false; !flushed;) {
    // Some converters hold a character back until a last call with no input.
    flushed = in_left == 0;
    char* out = chunk.data();
    size_t out_left = chunk.size();
    const size_t result = iconv(converter, flushed ? nullptr : &in, &in_left, &out, &out_left);
    const bool bad_input = result == static_cast<size_t>(-1) && errno != E2BIG;
    text.append(chunk.data(), out);
    if (bad_input) return NotInEncoding(text, encoding);
  }
  return text;
}

}  // namespace

absl::StatusOr<std::string> DecodeText(absl::string_view bytes, const std::string& encoding) {
  std::string converted;
  absl::string_view text = bytes;
  if (!encoding.empty()) {
    ASSIGN_OR_RETURN(converted, ConvertToUtf8(bytes, encoding));
    text = converted;
  }
  // NUL is valid UTF-8, but in a file it means UTF-16 or binary data.
  absl::string_view good = text.substr(0, text.find('\0'));
  good = good.substr(0, utf8::find_invalid(good.begin(), good.end()) - good.begin());
  if (good.size() < text.size()) return NotInEncoding(good, encoding);
  return std::string(WithoutByteOrderMark(text));
}

}  // namespace serin
