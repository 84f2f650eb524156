// Numbers with units, as products are sized.

#ifndef AKIN_MATCHER_KINDS_UNITS_H_
#define AKIN_MATCHER_KINDS_UNITS_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "matcher/text/tokenizer.h"

namespace akin {

// A number and the unit after it, in the smaller unit where two are usual: 1.5L is 1500 ml.
struct Measure {
  // The one that starts at word `i` of the value, if any.
  static std::optional<Measure> At(Tokenizer& value, size_t i);

  std::u16string amount;
  std::u16string_view unit;
  // 1 if the unit is a letter that is part of the number's word.
  size_t words = 0;
};

}  // namespace akin

#endif  // AKIN_MATCHER_KINDS_UNITS_H_
