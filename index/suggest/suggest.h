// The best rows for text that is still being typed.

#ifndef AKIN_INDEX_SUGGEST_SUGGEST_H_
#define AKIN_INDEX_SUGGEST_SUGGEST_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "base/rows.h"
#include "index/search/index.h"

namespace akin {

inline constexpr size_t kMaxSuggestBytes = 1000;
inline constexpr size_t kMaxSuggestions = 100;

struct SuggestOptions {
  // 1 to kMaxSuggestions.
  size_t limit = 10;
  // The fuzzy columns to search. Empty for all.
  std::vector<std::string> columns;
  // For any of the exact columns, the value that a row must have.
  std::map<std::string, std::string> filters;
  // If set, only the best row of each entity is given. 0 is no entity.
  std::function<uint64_t(Row)> entity_of;
};

struct SuggestedRow {
  // Points into the index.
  Row row;
  // 1 for a text that is a whole value. It orders the rows, and is no probability.
  double score = 0;
  uint64_t entity = 0;
};

// The best first. Each typed word must start a word of the row, in any order. Only if no row fits
// well are typos allowed, and then words left out. The work is bounded for any text.
//
// The first call builds a second index of the rows, in memory, and so does the first that chooses
// columns. They last until the index is built afresh. Safe to call from any number of threads.
absl::StatusOr<std::vector<SuggestedRow>> Suggest(const Index& index, std::string_view text,
                                                  const SuggestOptions& options = {});

}  // namespace akin

#endif  // AKIN_INDEX_SUGGEST_SUGGEST_H_
