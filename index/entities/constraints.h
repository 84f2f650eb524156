// Grouping in which decisions outrank the model.

#ifndef AKIN_INDEX_ENTITIES_CONSTRAINTS_H_
#define AKIN_INDEX_ENTITIES_CONSTRAINTS_H_

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "index/entities/ids.h"
#include "index/entities/state.h"
#include "index/grouping/graph.h"

namespace akin {

inline constexpr RecordId kInNoRecord = UINT32_MAX;

// Sets each row's `group`, which until then is its record in `graph`, or kInNoRecord. The rows are
// in the order of KeyPrecedes(). The model groups them as Group() does, but never joins two that
// are decided to be different. Rows that are decided to be the same bring their groups together.
void GroupUnderDecisions(const Graph& graph, const ResolutionState& state,
                         std::span<GroupedRow> rows);

}  // namespace akin

#endif  // AKIN_INDEX_ENTITIES_CONSTRAINTS_H_
