// Grouping by the probability that two records are the same thing.

#ifndef AKIN_INDEX_GROUPING_LINKAGE_H_
#define AKIN_INDEX_GROUPING_LINKAGE_H_

#include "index/grouping/canonical.h"
#include "index/grouping/graph.h"
#include "index/grouping/number_guard.h"

namespace akin {

// Average linkage: joins the two groups whose pairs are likeliest on average, for as long as they
// are likely enough. One stray link therefore cannot join two groups.
Labels LinkByAverage(const Graph& graph, NumberGuard& guard);

}  // namespace akin

#endif  // AKIN_INDEX_GROUPING_LINKAGE_H_
