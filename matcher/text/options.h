// How the values of one column are read and compared.

#ifndef AKIN_MATCHER_TEXT_OPTIONS_H_
#define AKIN_MATCHER_TEXT_OPTIONS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace akin {

enum class Numerals : uint8_t {
  kUnset,     // A conflicting number is strong evidence against a match.
  kNeither,   // Digits are ordinary characters.
  kLeading,   // Values that start with different numbers never match.
  kTrailing,  // Values that end with different numbers never match.
  kBoth,
};

// The differences that count. By default none does.
struct Distinctions {
  bool letter_case = false;
  bool accents = false;
  bool width = false;
  bool kana = false;

  bool operator==(const Distinctions&) const = default;
};

struct TextOptions {
  Distinctions distinguish;
  // Drops punctuation and symbols before anything else, so that "O'Neil" equals "ONeil".
  bool ignore_symbols = false;
  // The characters that separate words, in UTF-8. Unset: all white space and punctuation, and <>|^.
  std::optional<std::string> delimiters;
  Numerals numerals = Numerals::kUnset;

  bool operator==(const TextOptions&) const = default;
};

// Phrases that may stand for one another. A phrase can be in several sets, and that does not join
// them: with {"St", "Saint"} and {"St", "Street"}, "Saint" is still not "Street".
using SynonymSet = std::vector<std::string>;

}  // namespace akin

#endif  // AKIN_MATCHER_TEXT_OPTIONS_H_
