// What an alignment says for and against a match, given how rare its words are.

#ifndef AKIN_MATCHER_EVIDENCE_H_
#define AKIN_MATCHER_EVIDENCE_H_

#include <cstddef>
#include <span>
#include <vector>

#include "matcher/aligner.h"
#include "matcher/alignment.h"
#include "matcher/signals.h"
#include "matcher/word.h"

namespace akin {

// The rarity of a word that `count` of a table's `rows` have. A small table is stretched to the
// scale of a larger one, since a word that is in one row of five is not therefore common.
float RarityOf(size_t count, size_t rows);

// What each word of a value of this many words counts for, so that long text cannot swamp a name.
float Damping(size_t words);

// The weight of each word of `row`: its rarity, less in long text and when it is said again.
void WeighWords(const Wording& row, std::span<const FuzzyColumn> columns,
                std::vector<float>& weights);

struct WeighedRow {
  const Wording& wording;
  std::span<const float> weights;
};

// The signals that one input and one row give, with no regard to other rows. `unique` is the
// rarity of a word that one row has.
Signals GatherEvidence(const WeighedRow& input, const WeighedRow& row, const Alignment& alignment,
                       float unique);

}  // namespace akin

#endif  // AKIN_MATCHER_EVIDENCE_H_
