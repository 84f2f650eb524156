// Sums up what an alignment links and leaves on one side.

#ifndef AKIN_MATCHER_MODEL_TALLY_H_
#define AKIN_MATCHER_MODEL_TALLY_H_

#include <cstddef>
#include <span>

#include "matcher/align/alignment.h"
#include "matcher/kinds/finding.h"
#include "matcher/model/rarity.h"

namespace akin {

// Of a value, or of several added up. In nats, except for the counts.
struct Tally {
  // A word that is `optional` counts only if it is linked.
  static Tally Of(size_t column, const WeighedRow& row, std::span<const Coverage> covers,
                  Findings::WordSet optional);

  void Add(const Tally& other);
  // Without the words that are not linked.
  Tally Linked() const;

  float missed() const { return weight - covered; }
  float coverage() const { return weight > 0 ? covered / weight : 0; }
  bool whole() const { return weight > 0 && open_words < 0.01F; }

  float weight = 0;
  float covered = 0;
  // The same with each word's weight squared.
  float square = 0;
  float covered_square = 0;
  float code_shared = 0;

  float open_words = 0;
  float rarest_missed = 0;
  float unknown_missed = 0;
  float bracketed_missed = 0;
  float gaps = 0;
  float numbers_missed = 0;
  // Words, not numbers, that are like none on the other side; and the weight of the last.
  int unmatched_words = 0;
  float unmatched_weight = 0;
};

}  // namespace akin

#endif  // AKIN_MATCHER_MODEL_TALLY_H_
