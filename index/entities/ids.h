// Gives groups their ids, and writes down what that changes.

#ifndef AKIN_INDEX_ENTITIES_IDS_H_
#define AKIN_INDEX_ENTITIES_IDS_H_

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "index/entities/state.h"
#include "index/entities/types.h"

namespace akin {

struct GroupedRow {
  std::string_view key;
  // Any number. Rows with the same are one group.
  uint32_t group = 0;
  // Its values have just changed. Where an entity splits in halves, the other half keeps the id.
  bool is_changed = false;
};

// A row's entity before and after. They differ, and 0 stands for no row.
struct EntityMove {
  std::string_view key;
  EntityId former = 0;
  EntityId entity = 0;
};

// `rows` and `removed` hold every row of each entity that they touch. An id goes to the group that
// has most of its rows, and a group that so gets several keeps the oldest. Others get new ids.
std::vector<EntityMove> AssignIds(std::vector<GroupedRow> rows,
                                  std::span<const std::string_view> removed,
                                  ResolutionState& state);

// Makes the moves in `state`, and logs them. Gives the number of rows that went from one entity to
// another.
uint64_t RecordMoves(std::vector<EntityMove> moves, uint64_t version, ResolutionState& state);

}  // namespace akin

#endif  // AKIN_INDEX_ENTITIES_IDS_H_
