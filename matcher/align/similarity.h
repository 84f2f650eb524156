// What the links of one column amount to.

#ifndef AKIN_MATCHER_ALIGN_SIMILARITY_H_
#define AKIN_MATCHER_ALIGN_SIMILARITY_H_

#include <cstddef>

#include "matcher/align/alignment.h"
#include "matcher/text/options.h"
#include "matcher/text/word.h"

namespace akin {

// The most that unequal texts score, so that no rounding makes them 1.
inline constexpr float kAlmostEqual = 0.999F;

// Scores unequal values by the share of their text that is linked, each link counting by its
// quality, less a little for a change of order. The column's links are those from `first_link` on,
// and are put in the order of `a`.
Alignment::Column ScoreColumn(size_t column, size_t first_link, const TokenizedRow& a,
                              const TokenizedRow& b, Alignment& alignment);

// Whether `word` is a number that its partners do not wholly confirm.
inline bool IsUnconfirmedNumber(const Word& word, const Coverage& cover) {
  return word.is_number() && (!cover.whole() || cover.relation == Relation::kOtherNumber);
}

// Whether two values, neither blank, have different numbers at an end that `numerals` names.
bool NumeralsForbid(Numerals numerals, size_t column, const TokenizedRow& a, const TokenizedRow& b);

}  // namespace akin

#endif  // AKIN_MATCHER_ALIGN_SIMILARITY_H_
