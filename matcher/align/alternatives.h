// Chooses, for each column that has alternatives, the one to compare.

#ifndef AKIN_MATCHER_ALIGN_ALTERNATIVES_H_
#define AKIN_MATCHER_ALIGN_ALTERNATIVES_H_

#include <cstdint>
#include <vector>

#include "matcher/align/aligner.h"
#include "matcher/text/word.h"

namespace akin {

// Keeps its memory from use to use. Not thread-safe.
class AlternativeChooser {
 public:
  // Aligns the alternatives of `a` and `b` that are most similar, column by column.
  const Alignment& Align(Aligner& aligner, const TokenizedRow& a, const TokenizedRow& b);

  // The rows that were aligned: those that were given, if they had nothing to choose from.
  const TokenizedRow& a() const { return *a_; }
  const TokenizedRow& b() const { return *b_; }

  // Where word `i` of b() is in the row that was given.
  size_t OriginInB(size_t i, const TokenizedRow& given) const;

 private:
  struct Choice {
    // Copies the chosen fields of `all` to `row`.
    const TokenizedRow& Apply(const TokenizedRow& all);

    // For each column, a field of the row with all its alternatives.
    std::vector<uint32_t> fields;
    TokenizedRow row;
  };

  Choice of_a_;
  Choice of_b_;
  const TokenizedRow* a_ = nullptr;
  const TokenizedRow* b_ = nullptr;
};

}  // namespace akin

#endif  // AKIN_MATCHER_ALIGN_ALTERNATIVES_H_
