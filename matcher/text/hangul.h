// Hangul as syllables, as jamo, in Latin letters and on the keyboard.

#ifndef AKIN_MATCHER_TEXT_HANGUL_H_
#define AKIN_MATCHER_TEXT_HANGUL_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace akin {

constexpr bool IsSyllable(char16_t c) { return c >= u'가' && c <= u'힣'; }

// `text` with its jamo joined into syllables. `starts`, if given, gets the position in `text` of
// each character, and then the size of `text`.
std::u16string ComposeHangul(std::u16string_view text, std::vector<uint32_t>* starts = nullptr);

// Appends `text` with its syllables as jamo, which is how words are compared.
void AppendDecomposed(std::u16string_view text, std::u16string& out);

// The Revised Romanization of a word of jamo, with the commoner changes of sound.
std::string RomanizeHangul(std::u16string_view jamo);

// The keys that give `jamo` on the standard Korean keyboard. Empty for any other symbol.
std::string_view KoreanKeysOf(char16_t jamo);

// What the keys in `typed` give on the standard Korean keyboard, in UTF-8. Nothing unless all the
// letters make whole syllables, and at least three.
std::optional<std::string> FromKoreanKeyboard(std::string_view typed);

}  // namespace akin

#endif  // AKIN_MATCHER_TEXT_HANGUL_H_
