// Grouping by the probability that two records are the same thing.

#ifndef AKIN_INDEX_GROUPING_LINKAGE_H_
#define AKIN_INDEX_GROUPING_LINKAGE_H_

#include "index/grouping/canonical.h"
#include "index/grouping/graph.h"
#include "index/grouping/partition.h"

namespace akin {

// Groups need this much on average to join, so no less likely pair can bring two together.
inline constexpr float kLeastAverage = 0.45F;

// Has the last word on whether two groups join. A group is named by its head.
class JoinGuard {
 public:
  virtual ~JoinGuard() = default;

  virtual bool Allows(RecordId head, RecordId other) = 0;
  // Says that they have joined, under `head`.
  virtual void Join(RecordId head, RecordId other) = 0;
  // Whether a join can change what it allows in another of LikelyComponents().
  virtual bool SpansComponents() const { return false; }
};

// The records that likely pairs connect. No group reaches beyond one of these.
Partition LikelyComponents(const Graph& graph);

// Average linkage: joins the two groups whose pairs are likeliest on average, for as long as they
// are likely enough. One stray link therefore cannot join two groups.
Labels LinkByAverage(const Graph& graph, JoinGuard& guard);

}  // namespace akin

#endif  // AKIN_INDEX_GROUPING_LINKAGE_H_
