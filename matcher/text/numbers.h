// Reads a number whole, however it is written.

#ifndef AKIN_MATCHER_TEXT_NUMBERS_H_
#define AKIN_MATCHER_TEXT_NUMBERS_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "matcher/text/normalizer.h"

namespace akin {

// If a number starts at `begin`, where a word could, appends its standard form to `out` and returns
// its end. Otherwise returns `begin`. The standard form has the number's parts and marks, and not
// its unit, and is at most four times as long as what was read:
//
//   12/3, 12번지 3호, 12番3号 -> 12-3      산 12-3 -> 산12-3      37A -> 37a
//   9층 -> 9층      48 번길 -> 48번길
//   1,200 -> 1200      52nd -> 52                            二十三丁目 -> 23        XIV -> 14
size_t ReadNumber(const NormalText& text, size_t begin, std::u16string& out);

// The 층 of the standard form 9층.
std::u16string_view CounterOf(std::u16string_view number);

// Such a number can stand anywhere in an address, and never for the house.
bool IsFloorOrBlock(std::u16string_view number);

// The value of a standard form that is one whole or decimal number.
std::optional<double> AmountOf(std::u16string_view number);

}  // namespace akin

#endif  // AKIN_MATCHER_TEXT_NUMBERS_H_
