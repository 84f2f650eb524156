// Turns what the kinds find into signals, and says whether it rules out a sure match.

#ifndef AKIN_MATCHER_MODEL_CONFLICTS_H_
#define AKIN_MATCHER_MODEL_CONFLICTS_H_

#include <cstdint>
#include <optional>
#include <span>

#include "matcher/align/fuzzy_column.h"
#include "matcher/kinds/finding.h"
#include "matcher/model/signals.h"

namespace akin {

// Counts each finding under its signal. "conflict" is set if the subjects are two things.
void AddFindings(const Findings& findings, std::span<const FuzzyColumn> columns, Signals& signals);

struct Conflict {
  uint8_t column = 0;
  // Otherwise a third row may confirm what these two alone cannot, such as a changed surname.
  bool is_decisive = false;
  // See Finding. It holds for all that is in conflict.
  bool may_be_slip = false;
};

// The weightiest finding that makes the subjects two things, if any.
std::optional<Conflict> FindConflict(const Findings& findings,
                                     std::span<const FuzzyColumn> columns);

}  // namespace akin

#endif  // AKIN_MATCHER_MODEL_CONFLICTS_H_
