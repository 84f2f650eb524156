#include "index/suggest/keystrokes.h"

#include "absl/strings/ascii.h"
#include "matcher/text/hangul.h"

namespace akin::suggest {
namespace {

// Shift changes only these keys of the Korean keyboard.
char16_t KoreanKeyOf(char letter) {
  const bool is_shifted = std::string_view("QWERTOP").find(letter) != std::string_view::npos;
  return kKoreanKeys + (is_shifted ? letter : absl::ascii_tolower(letter));
}

}  // namespace

bool KeystrokeReader::Read(std::string_view text, KeyText& out, Keyboard keyboard) {
  out.keys.clear();
  out.starts.clear();
  const bool is_utf8 = normalizer_.Normalize(text, normal_);
  Script previous = Script::kDelimiter;
  for (size_t i = 0; is_utf8 && i < normal_.size(); ++i) {
    const char16_t symbol = normal_.symbols[i];
    const char typed = text[normal_.sources[i]];
    const bool is_retyped = keyboard == Keyboard::kKorean && absl::ascii_isalpha(typed);
    const Script script = is_retyped ? Script::kHangul : normal_.scripts[i];
    if (script == Script::kDelimiter) {
      previous = script;
      continue;
    }
    if (script != previous || out.keys.size() - out.starts.back() >= kMaxWordLength ||
        (script == Script::kHan && StartsCharacter(symbol))) {
      out.starts.push_back(out.keys.size());
    }
    previous = script;

    const std::string_view korean = script == Script::kHangul ? KoreanKeysOf(symbol) : "";
    for (const char letter : korean) out.keys += KoreanKeyOf(letter);
    if (korean.empty()) out.keys += is_retyped ? KoreanKeyOf(typed) : symbol;
  }
  out.starts.push_back(out.keys.size());
  // The normaliser trims white space.
  out.is_finished = previous == Script::kDelimiter || absl::ascii_isspace(text.back());
  return is_utf8;
}

}  // namespace akin::suggest
