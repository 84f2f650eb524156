// Finds the records that fit a typed text best, in both layers of an index.

#ifndef AKIN_INDEX_SUGGEST_RECORD_SEARCH_H_
#define AKIN_INDEX_SUGGEST_RECORD_SEARCH_H_

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "index/search/index.h"
#include "index/suggest/costs.h"
#include "index/suggest/keystrokes.h"
#include "index/suggest/prefix_index.h"

namespace akin::suggest {

struct TypedQuery {
  KeyText text;
  // The same keys on the Korean keyboard. Empty if that makes no difference.
  KeyText retyped;
  // See PrefixIndex. Either kAnyColumn alone, or the columns to search.
  std::vector<char16_t> scopes;
  // Terms of exact columns.
  std::vector<std::u16string> filters;
};

struct Hit {
  Cost cost = 0;
  // As Layers numbers it.
  RecordId record = 0;
};

// At most `wanted` records, the cheapest first, and the shortest among equals. For each reading of
// the text, only the shortest few times `wanted` records that fit it are weighed.
std::vector<Hit> FindRecords(const Index& index, const TypedQuery& query, size_t wanted);

}  // namespace akin::suggest

#endif  // AKIN_INDEX_SUGGEST_RECORD_SEARCH_H_
