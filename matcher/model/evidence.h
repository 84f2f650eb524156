// What an alignment says for and against a match, given how rare its words are.

#ifndef AKIN_MATCHER_MODEL_EVIDENCE_H_
#define AKIN_MATCHER_MODEL_EVIDENCE_H_

#include "matcher/align/alignment.h"
#include "matcher/model/rarity.h"
#include "matcher/model/signals.h"

namespace akin {

// The signals that one input and one row give, with no regard to other rows. `unique` is the
// rarity of a word that one row has.
Signals GatherEvidence(const WeighedRow& input, const WeighedRow& row, const Alignment& alignment,
                       float unique);

}  // namespace akin

#endif  // AKIN_MATCHER_MODEL_EVIDENCE_H_
