// Postcodes as English-speaking and European countries write them.

#ifndef AKIN_MATCHER_ADDRESS_POSTCODE_H_
#define AKIN_MATCHER_ADDRESS_POSTCODE_H_

#include <cstddef>
#include <string>

#include "matcher/text/tokenizer.h"

namespace akin {

struct Postcode {
  // The one that starts at word `i` of the value, if any. Any number of four or five digits may be
  // one.
  static Postcode At(Tokenizer& value, size_t i);

  explicit operator bool() const { return words > 0; }

  size_t words = 0;
  // Without spaces, and without the four extra digits of a ZIP code.
  std::u16string standard;
};

}  // namespace akin

#endif  // AKIN_MATCHER_ADDRESS_POSTCODE_H_
