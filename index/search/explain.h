// Says, in the words that were typed, how a row matches an input and what it leaves over.

#ifndef AKIN_INDEX_SEARCH_EXPLAIN_H_
#define AKIN_INDEX_SEARCH_EXPLAIN_H_

#include <span>
#include <string>
#include <vector>

#include "index/search/answer.h"
#include "index/search/searcher.h"

namespace akin {

// Match::rest, for the input that `searcher` has read.
std::vector<std::string> RestOf(Searcher& searcher, RecordId record);

// Match::details, for the input that `reader` has read.
std::vector<std::string> DetailsOf(const RowReader& reader);

// `scored` is one of `candidates`.
Explanation Explain(Searcher& searcher, const ScoredCandidate& scored,
                    std::span<const ScoredCandidate> candidates);

}  // namespace akin

#endif  // AKIN_INDEX_SEARCH_EXPLAIN_H_
