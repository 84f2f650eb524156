// How the values of one column are read and compared.

#ifndef AKIN_MATCHER_TEXT_OPTIONS_H_
#define AKIN_MATCHER_TEXT_OPTIONS_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "matcher/text/part.h"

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

// What a column holds. matcher/kinds/ has a file for each.
enum class ColumnKind : uint8_t {
  kText,
  kPerson,
  kOrganisation,
  kAddress,
  kPhone,
  kEmail,
  kDate,
  kCode,
  kNumber,
  kLatitude,
  kLongitude,
};

inline constexpr auto kKindNames =
    std::to_array<std::string_view>({"text", "person", "organisation", "address", "phone", "email",
                                     "date", "code", "number", "latitude", "longitude"});

// What a table's values show about one of its columns.
struct ColumnProfile {
  ColumnKind kind = ColumnKind::kText;
  // The one part that the column holds, if the thing is spread over several columns.
  Part role = Part::kNone;
  // The column says what a row is. The others describe it, and may change or be shared.
  bool subject = false;
  // Nearly all values are in Hangul, so Latin letters may be Korean typed in the wrong mode.
  bool korean = false;
  // It was detected from so few values that the next change to the table detects it again.
  bool provisional = false;
  // Values that are far too common to be real.
  std::vector<std::string> placeholders;

  bool operator==(const ColumnProfile&) const = default;
};

// Phrases that may stand for one another. A phrase can be in several sets, and that does not join
// them: with {"St", "Saint"} and {"St", "Street"}, "Saint" is still not "Street".
using SynonymSet = std::vector<std::string>;

}  // namespace akin

#endif  // AKIN_MATCHER_TEXT_OPTIONS_H_
