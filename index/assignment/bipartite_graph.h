// Which inputs may mean which rows.

#ifndef AKIN_INDEX_ASSIGNMENT_BIPARTITE_GRAPH_H_
#define AKIN_INDEX_ASSIGNMENT_BIPARTITE_GRAPH_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <vector>

namespace akin {

// Inputs, rows and edges are each numbered from 0. Whatever else is known of an edge is kept in an
// array beside the graph.
class BipartiteGraph {
 public:
  // Adds an edge to the input that EndInput() will end, which has no other to that row.
  void AddEdge(uint32_t row) {
    edges_.push_back({static_cast<uint32_t>(input_count()), row});
    row_count_ = std::max<size_t>(row_count_, row + 1);
  }
  void EndInput() { starts_.push_back(edges_.size()); }

  size_t input_count() const { return starts_.size() - 1; }
  size_t row_count() const { return row_count_; }
  size_t edge_count() const { return edges_.size(); }

  auto EdgesOf(uint32_t input) const {
    return std::views::iota(starts_[input], starts_[input + 1]);
  }
  uint32_t InputOf(uint32_t edge) const { return edges_[edge].input; }
  uint32_t RowOf(uint32_t edge) const { return edges_[edge].row; }

 private:
  struct Ends {
    uint32_t input = 0;
    uint32_t row = 0;
  };

  std::vector<uint32_t> starts_ = {0};
  std::vector<Ends> edges_;
  size_t row_count_ = 0;
};

}  // namespace akin

#endif  // AKIN_INDEX_ASSIGNMENT_BIPARTITE_GRAPH_H_
