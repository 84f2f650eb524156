// Finds neighbours in a table that is too large to search from every record.

#ifndef AKIN_INDEX_NEIGHBOURS_BLOCKS_H_
#define AKIN_INDEX_NEIGHBOURS_BLOCKS_H_

#include <span>
#include <vector>

#include "absl/status/status.h"
#include "base/parallel.h"
#include "index/neighbours/neighbours.h"
#include "index/tokens/token_index.h"
#include "matcher/align/aligner.h"

namespace akin {

// The records that share a term are a block, and meet there by their fingerprints. Large blocks are
// split, so the work for a record does not grow with the table, as that of a search does. Appends
// pairs of `range`, some of them twice.
absl::Status PairByBlocks(const TokenIndex& index, std::span<const FuzzyColumn> columns,
                          RecordRange range, NeighbourSearch search, const Work& work,
                          std::vector<Pair>& pairs);

}  // namespace akin

#endif  // AKIN_INDEX_NEIGHBOURS_BLOCKS_H_
