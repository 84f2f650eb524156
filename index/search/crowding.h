// What a reference table's own rows show about how little it takes to be another row.

#ifndef AKIN_INDEX_SEARCH_CROWDING_H_
#define AKIN_INDEX_SEARCH_CROWDING_H_

#include <span>

#include "index/tokens/token_index.h"
#include "matcher/align/fuzzy_column.h"
#include "matcher/model/signals.h"

namespace akin {

struct Crowding {
  // From a sample of the records.
  static Crowding Of(const TokenIndex& index, std::span<const FuzzyColumn> columns);

  // Adds the signals that weigh a pair's differences by what such differences mean in this table.
  void AddTo(Signals& signals) const;

  // The share of the records whose subject another has too, as the branches of a chain do.
  float namesakes = 0;
  // The share whose subject is another's with one word changed, added or left out.
  float siblings = 0;
};

}  // namespace akin

#endif  // AKIN_INDEX_SEARCH_CROWDING_H_
