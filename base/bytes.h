// Bytes in a cell of text. They are written as PostgreSQL writes them: \x00ff.

#ifndef AKIN_BASE_BYTES_H_
#define AKIN_BASE_BYTES_H_

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"

namespace akin {

inline std::string FormatBytes(std::string_view bytes) {
  return std::string("\\x").append(absl::BytesToHexString({bytes.data(), bytes.size()}));
}

// Nothing for text of any other form.
inline std::optional<std::string> ParseBytes(std::string_view text) {
  if (!text.starts_with("\\x") || text.size() % 2 != 0 ||
      !std::ranges::all_of(text.substr(2), absl::ascii_isxdigit)) {
    return std::nullopt;
  }
  std::string bytes;
  for (size_t i = 2; i < text.size(); i += 2) {
    unsigned char byte = 0;
    std::from_chars(text.data() + i, text.data() + i + 2, byte, 16);
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

}  // namespace akin

#endif  // AKIN_BASE_BYTES_H_
