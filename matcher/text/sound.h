// Compares words of different scripts by how they sound.

#ifndef AKIN_MATCHER_TEXT_SOUND_H_
#define AKIN_MATCHER_TEXT_SOUND_H_

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "matcher/text/word.h"

namespace akin {

// The ways of writing that spell sounds. Two words are compared by sound only if theirs differ.
enum class Writing : uint8_t { kNone, kLatin, kGreek, kCyrillic, kArabic, kHangul, kKana, kCount };

struct SymbolRange {
  char16_t begin = 0;
  char16_t end = 0;
};

// Its letters, as they are once normalised.
constexpr SymbolRange SymbolsOf(Writing writing) {
  constexpr std::array<SymbolRange, static_cast<size_t>(Writing::kCount)> kRanges = {
      {{},
       {u'a', u'z' + 1},
       {0x370, 0x400},
       {0x400, 0x530},
       {0x620, 0x700},
       {0x1100, 0x1200},
       {u'ァ', u'ー' + 1}}};
  return kRanges[static_cast<size_t>(writing)];
}

constexpr Writing WritingOf(char16_t symbol) {
  for (auto i = static_cast<uint8_t>(Writing::kLatin); i < static_cast<uint8_t>(Writing::kCount);
       ++i) {
    const SymbolRange symbols = SymbolsOf(static_cast<Writing>(i));
    if (symbol < symbols.end)
      return symbol >= symbols.begin ? static_cast<Writing>(i) : Writing::kNone;
  }
  return Writing::kNone;
}

inline Writing WritingOf(const Spelling& word) {
  return word.script == Script::kNumber ? Writing::kNone : WritingOf(word.data[0]);
}

// Roughly how a word is said, with one ASCII letter for each sound.
struct Sound {
  static Sound Of(std::u16string_view word);

  // Its consonants, in a few broad classes. Words that sound alike have keys at most one edit
  // apart, as a rule.
  std::string Key() const;

  std::string letters;
  Writing writing = Writing::kNone;
  // Of its plain spelling in Latin letters. Words that are equal in this are one.
  uint64_t spelling = 0;
};

// The letters that a key can have.
inline constexpr std::string_view kSoundKeyLetters = "klmnpst";

// From 0 to 1, by an edit distance that knows which sounds each script confuses, adds or drops.
float SoundSimilarity(const Sound& a, const Sound& b);

// How far to believe that two words of this similarity are one. 0 for words that are not alike.
float TrustOfSound(float similarity);

}  // namespace akin

#endif  // AKIN_MATCHER_TEXT_SOUND_H_
