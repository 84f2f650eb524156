// Text as the keys that type it. What has been typed so far is then a prefix of what is meant, even
// in Hangul: 한비 of 한빛, and 한빛 of 한비치.

#ifndef AKIN_INDEX_SUGGEST_KEYSTROKES_H_
#define AKIN_INDEX_SUGGEST_KEYSTROKES_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "matcher/text/normalizer.h"
#include "matcher/text/options.h"

namespace akin::suggest {

// A key is a normalised symbol, or one key of the Korean keyboard.
using Keys = std::u16string_view;

// A Korean key is this plus its Latin letter, which lies among the jamo that it replaces.
inline constexpr char16_t kKoreanKeys = 0x1100;

constexpr bool IsKorean(char16_t key) { return key >= kKoreanKeys && key < kKoreanKeys + 0x80; }

constexpr bool IsKoreanVowel(char16_t key) {
  const auto letter = static_cast<char>(key - kKoreanKeys);
  return IsKorean(key) && std::string_view("khlnmjpoubyiOP").find(letter) != std::string_view::npos;
}

// Whether a Hangul syllable starts at this position of a word.
constexpr bool StartsSyllable(Keys word, size_t at) {
  return at + 1 < word.size() && IsKoreanVowel(word[at + 1]) && !IsKoreanVowel(word[at]);
}

// A word ends at a delimiter, where the script changes, and after each Han character.
struct KeyText {
  size_t word_count() const { return starts.size() - 1; }
  // The words from `begin` to `end`, run together.
  Keys Words(size_t begin, size_t end) const {
    return Keys(keys).substr(starts[begin], starts[end] - starts[begin]);
  }
  Keys Word(size_t i) const { return Words(i, i + 1); }

  // Without the delimiters.
  std::u16string keys;
  // Of each word, and then the size of `keys`.
  std::vector<uint32_t> starts = {0};
  // Whether a delimiter follows the last word.
  bool is_finished = false;
};

// Ignores case, accents and width, whatever a column distinguishes. Not thread-safe.
class KeystrokeReader {
 public:
  // With kKorean, Latin letters are Hangul that was typed in the wrong mode.
  enum class Keyboard : uint8_t { kAsTyped, kKorean };

  // False if `text` is not UTF-8. The memory of `out` is reused.
  bool Read(std::string_view text, KeyText& out, Keyboard keyboard = Keyboard::kAsTyped);

 private:
  Normalizer normalizer_{TextOptions()};
  NormalText normal_;
};

}  // namespace akin::suggest

#endif  // AKIN_INDEX_SUGGEST_KEYSTROKES_H_
