// What grouping learnt from a whole table, kept to score the rows that come later.

#ifndef AKIN_INDEX_ENTITIES_LINK_MODEL_H_
#define AKIN_INDEX_ENTITIES_LINK_MODEL_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "index/entities/state.h"
#include "index/grouping/graph.h"
#include "index/search/index.h"

namespace akin {

struct LinkModel {
  // `graph` is that of all of `index`, and has its probabilities.
  static LinkModel Of(const Index& index, const Graph& graph);

  // Nothing unless `bytes` were encoded for columns of the kinds that `definition` has.
  static std::optional<LinkModel> Decode(std::string_view bytes, const Definition& definition);
  std::string Encode(const Definition& definition) const;

  // A graph with no edges yet, in which `records` of `index` are numbered from 0.
  Graph PartialGraph(const Index& index, std::span<const RecordId> records) const;

  // How many it was learnt from.
  uint64_t rows = 0;
  float ledger = 0;
  bool has_recurring_subject = false;
  std::vector<ByLevel> chance;
  std::vector<TableStatistics> statistics;
};

// For each edge, whether it is worth storing: it is a near miss at least, or it has a say in how
// likelier edges are grouped.
std::vector<bool> WorthStoring(const Graph& graph);

StoredLink LinkOf(const Edge& edge, std::string_view other_key);
// The edge is settled.
Edge EdgeOf(const StoredLink& link, Pair pair, size_t columns);

}  // namespace akin

#endif  // AKIN_INDEX_ENTITIES_LINK_MODEL_H_
