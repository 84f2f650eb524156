// The pieces of a number format's code, such as #,##0.00 or yyyy-mm-dd, and how each kind of format
// lays a value out in them.

#ifndef AKIN_TABLE_XLSX_FORMAT_TOKEN_H_
#define AKIN_TABLE_XLSX_FORMAT_TOKEN_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace akin::xlsx {

struct FormatToken {
  enum class Kind : uint8_t {
    kLiteral,
    kGeneral,
    kDigit,  // 0, # or ?
    kPoint,
    kComma,
    kScale,     // Of a percentage, an exponent or a common fraction: %, E+ or /
    kDate,      // A run of one letter, in lower case: yyyy, m, ss
    kElapsed,   // The same, from square brackets
    kMeridiem,  // AM/PM or A/P
  };

  Kind kind = Kind::kLiteral;
  std::string text;
};

// The day from which a workbook counts its dates.
enum class Epoch : uint8_t { k1900, k1904 };

// Up to the 15 digits that a spreadsheet keeps. `value` is not negative, here and below.
std::string ShowGeneral(double value);

// Pads `digits`, which have no sign, with the zeros that the format asks for. If it `may_be_code`,
// a whole number also gets the text of a format such as 000-0000.
std::string ShowDigits(std::span<const FormatToken> tokens, const std::string& digits,
                       bool may_be_code);

// In ISO 8601 if the format would hide a part of the value. Gives nothing for a value past the year
// 9999. `language` is a Windows locale id.
std::optional<std::string> ShowDate(std::span<const FormatToken> tokens, double value, Epoch epoch,
                                    uint32_t language);

// The number that stands for a time such as 2024-03-09T14:30:00.
std::optional<double> SerialOf(std::string_view iso, Epoch epoch);

}  // namespace akin::xlsx

#endif  // AKIN_TABLE_XLSX_FORMAT_TOKEN_H_
