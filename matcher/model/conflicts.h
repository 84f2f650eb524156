// Turns what the kinds find into signals, and says whether it rules out a sure match.

#ifndef AKIN_MATCHER_MODEL_CONFLICTS_H_
#define AKIN_MATCHER_MODEL_CONFLICTS_H_

#include <span>

#include "matcher/align/fuzzy_column.h"
#include "matcher/kinds/finding.h"
#include "matcher/model/signals.h"

namespace akin {

// Counts each finding under its signal. "conflict" is set if the subjects are two things.
void AddFindings(const Findings& findings, std::span<const FuzzyColumn> columns, Signals& signals);

// The first finding that makes the subjects two things. Null if there is none.
const Finding* FindConflict(const Findings& findings, std::span<const FuzzyColumn> columns);

}  // namespace akin

#endif  // AKIN_MATCHER_MODEL_CONFLICTS_H_
