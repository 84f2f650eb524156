// What an alignment says for and against a match, given how rare its words are.

#ifndef AKIN_MATCHER_MODEL_EVIDENCE_H_
#define AKIN_MATCHER_MODEL_EVIDENCE_H_

#include <span>

#include "matcher/align/alignment.h"
#include "matcher/kinds/finding.h"
#include "matcher/model/rarity.h"
#include "matcher/model/signals.h"

namespace akin {

// The signals that one input and one row give, with no regard to other rows. `findings` are those
// of JudgeRows(), and `unique` is the rarity of a word that one row has.
Signals GatherEvidence(std::span<const FuzzyColumn> columns, const WeighedRow& input,
                       const WeighedRow& row, const Alignment& alignment, const Findings& findings,
                       float unique);

}  // namespace akin

#endif  // AKIN_MATCHER_MODEL_EVIDENCE_H_
