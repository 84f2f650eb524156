// Detects what a table's compared columns hold.

#ifndef AKIN_INDEX_TOKENS_PROFILE_H_
#define AKIN_INDEX_TOKENS_PROFILE_H_

#include <vector>

#include "base/rows.h"
#include "index/tokens/definition.h"
#include "matcher/align/fuzzy_column.h"

namespace akin {

// Whether Definition::profiles is missing.
bool NeedsProfiles(const Definition& definition);

// Whether a column's profile rests on so few values that more should be looked at.
bool HasProvisionalProfile(const Definition& definition);

// Definition::profiles for these rows, whatever their order. `definition` is valid. Of the
// profiles that it has, those that are not provisional are kept.
std::vector<ColumnProfile> ProfileColumns(const Definition& definition, const Rows& rows);

// The fuzzy columns of a definition that has its profiles, with weights whose mean is 1.
std::vector<FuzzyColumn> FuzzyColumnsOf(const Definition& definition);

}  // namespace akin

#endif  // AKIN_INDEX_TOKENS_PROFILE_H_
