// Finds neighbours in a table that is too large to search from every record.

#ifndef AKIN_INDEX_GROUPING_BLOCKS_H_
#define AKIN_INDEX_GROUPING_BLOCKS_H_

#include <span>
#include <vector>

#include "absl/status/status.h"
#include "base/parallel.h"
#include "index/grouping/neighbours.h"
#include "index/tokens/token_index.h"
#include "matcher/align/aligner.h"

namespace akin {

// The records that share a term are a block. A block that is too large to compare each with each is
// split by a second term, and then by a third. So the work for a record does not grow with the
// table, as that of a search does. Appends pairs of `range`, some of them twice. `by_text` is that
// of NeighbourSearch.
absl::Status PairByBlocks(const TokenIndex& index, std::span<const FuzzyColumn> columns,
                          RecordRange range, bool by_text, const Work& work,
                          std::vector<Pair>& pairs);

}  // namespace akin

#endif  // AKIN_INDEX_GROUPING_BLOCKS_H_
