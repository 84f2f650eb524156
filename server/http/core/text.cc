#include "server/http/core/text.h"

#include <algorithm>
#include <charconv>
#include <cstdint>

#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "table/core/encoding.h"

namespace akin::http {
namespace {

constexpr size_t kMaxFormFields = 1000;

absl::StatusOr<std::string> DecodeFormText(absl::string_view text) {
  return PercentDecode(absl::StrReplaceAll(text, {{"+", " "}}));
}

}  // namespace

absl::StatusOr<std::string> PercentDecode(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    uint8_t byte = text[i];
    if (byte == '%') {
      const std::string_view digits = text.substr(i + 1, 2);
      const char* const end = digits.data() + digits.size();
      if (digits.size() < 2 || std::from_chars(&digits[0], end, byte, 16).ptr != end) {
        return Invalid("two hexadecimal digits must follow each %. Write a percent sign as %25.");
      }
      i += 2;
    }
    decoded += static_cast<char>(byte);
  }
  if (!IsUtf8(decoded)) return Invalid("it is not UTF-8. Encode it as that.");
  return decoded;
}

absl::StatusOr<Fields> ParseForm(std::string_view text) {
  Fields fields;
  for (const absl::string_view field :
       absl::StrSplit(absl::string_view(text.data(), text.size()), '&', absl::SkipEmpty())) {
    if (fields.size() == kMaxFormFields) return Invalid("give at most {} fields.", kMaxFormFields);
    const std::pair<absl::string_view, absl::string_view> sides =
        absl::StrSplit(field, absl::MaxSplits('=', 1));
    auto& [name, value] = fields.emplace_back();
    AKIN_ASSIGN_OR_RETURN(name, DecodeFormText(sides.first));
    AKIN_ASSIGN_OR_RETURN(value, DecodeFormText(sides.second));
  }
  return fields;
}

void AppendJsonString(std::string_view text, std::string& out) {
  const bool valid = IsUtf8(text);
  const auto needs_escape = [valid](uint8_t byte) {
    return byte < ' ' || byte == '"' || byte == '\\' || (!valid && byte > 0x7F);
  };
  out += '"';
  for (;;) {
    const size_t plain = std::ranges::find_if(text, needs_escape) - text.begin();
    out += text.substr(0, plain);
    if (plain == text.size()) break;
    if (const uint8_t byte = text[plain]; byte == '"' || byte == '\\') {
      out += {'\\', text[plain]};
    } else {
      out += fmt::format("\\u{:04x}", byte < ' ' ? byte : 0xFFFD);
    }
    text.remove_prefix(plain + 1);
  }
  out += '"';
}

std::string EscapeHtml(std::string_view text) {
  return absl::StrReplaceAll(
      {text.data(), text.size()},
      {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}});
}

}  // namespace akin::http
