// Words, and rows of them: what every comparison works on.

#ifndef AKIN_MATCHER_TEXT_WORD_H_
#define AKIN_MATCHER_TEXT_WORD_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "matcher/text/part.h"

namespace akin {

// No word is of kDelimiter but a search term, which is thereby like no other word.
enum class Script : uint8_t { kDelimiter, kAlphabet, kNumber, kHangul, kHan, kKana };

// Longer runs are cut into several words, so that a word's positions fit one machine word.
inline constexpr size_t kMaxWordLength = 64;

constexpr bool IsDigit(char16_t c) {
  return (c >= u'0' && c <= u'9') || (c >= u'０' && c <= u'９');
}

// Whether a character starts at this symbol: not a jamo vowel or final, a mark or half a surrogate.
constexpr bool StartsCharacter(char16_t c) {
  if (c < 0x300) return true;
  const bool continues = c < 0x370 || (c >= 0x1160 && c <= 0x11FF) || c == 0x3099 || c == 0x309A ||
                         (c >= 0xDC00 && c <= 0xDFFF);
  return !continues;
}

// Whether `text` can be cut before position `at`.
constexpr bool IsBoundary(std::u16string_view text, size_t at) {
  return at >= text.size() || StartsCharacter(text[at]);
}

// A letter with signs, which is another thing than the letter alone: A+, C++, C#.
constexpr bool IsGrade(std::u16string_view word) {
  return word.size() > 1 && word.find_first_not_of(u"+#", 1) == std::u16string_view::npos;
}

// std::popcount is a library call on the oldest x86-64, and this is quicker than that.
constexpr int CountBits(uint64_t bits) {
  bits -= (bits >> 1) & 0x5555555555555555;
  bits = (bits & 0x3333333333333333) + ((bits >> 2) & 0x3333333333333333);
  return static_cast<int>((((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101) >> 56);
}

// Stable from run to run, and wide enough that equal hashes are taken for equal texts.
uint64_t HashOf(std::u16string_view text, uint64_t seed = 0);
uint64_t HashOf(std::string_view text, uint64_t seed = 0);

// Normalised text, with bit sets that rule out most comparisons before a symbol is read.
struct Spelling {
  static Spelling Of(std::u16string_view text, Script script);
  // Without its bit sets, which only comparing needs.
  static Spelling Bare(std::u16string_view text, Script script) {
    return {.data = text.data(), .length = static_cast<uint8_t>(text.size()), .script = script};
  }

  std::u16string_view text() const { return {data, length}; }

  const char16_t* data = nullptr;
  uint64_t pairs = 0;    // A bit for each two neighbouring symbols.
  uint32_t symbols = 0;  // A bit for each symbol.
  uint8_t length = 0;
  Script script = Script::kAlphabet;
};

struct Word {
  enum Flag : uint8_t {
    kBracketed = 1,  // In brackets.
    kJoined = 2,     // No white space parts it from the word before.
    kCode = 4,       // Part of a code such as "KX-TG63", or a long number.
    kRepeated = 8,   // An earlier column of its row has it too.
  };

  std::u16string_view text() const { return spelling.text(); }
  bool is_number() const { return spelling.script == Script::kNumber; }
  bool has(Flag flag) const { return (flags & flag) != 0; }

  Spelling spelling;
  uint64_t hash = 0;
  // What an index knows: the evidence, in nats, that sharing this word gives, and whether any of
  // its rows has the word. Similarity uses neither.
  float rarity = 0;
  bool known = false;
  uint8_t flags = 0;
  uint8_t column = 0;
  Part part = Part::kNone;
};

// The fuzzy columns of one row. A column has one field or, if it has alternatives, one for each.
// Rows are compared with one alternative chosen, and then field `i` is that of column `i`.
struct TokenizedRow {
  struct Field {
    size_t size() const { return end - begin; }
    bool blank() const { return begin == end; }

    uint32_t begin = 0;
    uint32_t end = 0;
    // Of the whole normalised value, delimiters included.
    uint32_t hash = 0;
    uint8_t column = 0;
  };

  std::span<const Word> WordsOf(size_t field) const {
    return std::span(words).subspan(fields[field].begin, fields[field].size());
  }

  void Clear() {
    words.clear();
    fields.clear();
  }

  std::vector<Word> words;
  std::vector<Field> fields;
};

}  // namespace akin

#endif  // AKIN_MATCHER_TEXT_WORD_H_
