#include "index/assignment/best_matching.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "base/status.h"

namespace akin {
namespace {

// The Hungarian method, by shortest augmenting paths. Inputs join one at a time, and the matching
// of those that have joined is always the best. A joining input takes a row, whose holder takes
// another, and so on, until one takes a free row or goes without. Prices on the rows make the cost
// of each step positive, so Dijkstra's search finds the cheapest such path, and stays near its
// start.
class Augmenter {
 public:
  Augmenter(const BipartiteGraph& graph, std::span<const int32_t> weights, int64_t visits)
      : graph_(graph),
        weights_(weights),
        visits_left_(visits),
        matching_(graph.input_count(), kNoEdge),
        rows_(graph.row_count()) {}

  void Join(uint32_t input, int64_t more_visits) {
    visits_left_ += more_visits;
    joining_ = input;
    end_ = {.input = input};
    queue_.clear();
    settled_.clear();
    Relax(input, 0);
    while (!queue_.empty() && queue_.front().first < end_.cost && visits_left_ > 0) {
      std::ranges::pop_heap(queue_, std::greater());
      const uint32_t row = queue_.back().second;
      queue_.pop_back();
      if (!rows_[row].is_settled) Settle(row);
    }
    for (const uint32_t row : settled_) {
      rows_[row].price += std::max<int64_t>(end_.cost - rows_[row].cost, 0);
      rows_[row].is_settled = false;
    }
    Augment();
  }

  std::vector<uint32_t> TakeMatching() { return std::move(matching_); }

 private:
  struct RowState {
    int64_t price = 0;
    // Of the cheapest known path to it, which arrives by the edge `via`. They hold only for the
    // search from the input `reached_from`.
    int64_t cost = 0;
    uint32_t via = kNoEdge;
    uint32_t reached_from = UINT32_MAX;
    // The edge that holds it.
    uint32_t taken_by = kNoEdge;
    bool is_settled = false;
  };

  // The last step of a path: `input` takes the free row of `edge`, or nothing.
  struct PathEnd {
    int64_t cost = 0;
    uint32_t input = 0;
    uint32_t edge = kNoEdge;
  };

  void Settle(uint32_t row) {
    RowState& state = rows_[row];
    state.is_settled = true;
    settled_.push_back(row);
    --visits_left_;
    Relax(graph_.InputOf(state.taken_by), state.cost + weights_[state.taken_by] - state.price);
  }

  // `cost` is that of the path which leaves `input` without a row.
  void Relax(uint32_t input, int64_t cost) {
    if (cost < end_.cost) end_ = {cost, input};
    for (const uint32_t edge : graph_.EdgesOf(input)) {
      RowState& row = rows_[graph_.RowOf(edge)];
      const int64_t further = cost + row.price - weights_[edge];
      if (further >= end_.cost || row.is_settled) continue;
      if (row.taken_by == kNoEdge) {
        end_ = {further, input, edge};
      } else if (row.reached_from != joining_ || further < row.cost) {
        row.cost = further;
        row.via = edge;
        row.reached_from = joining_;
        queue_.emplace_back(further, graph_.RowOf(edge));
        std::ranges::push_heap(queue_, std::greater());
      }
    }
  }

  // Walks the path backwards. Each input hands its old row to the one before it.
  void Augment() {
    uint32_t edge = end_.edge;
    for (uint32_t input = end_.input;; input = graph_.InputOf(edge)) {
      const uint32_t old = std::exchange(matching_[input], edge);
      if (edge != kNoEdge) rows_[graph_.RowOf(edge)].taken_by = edge;
      if (input == joining_) return;
      edge = rows_[graph_.RowOf(old)].via;
    }
  }

  const BipartiteGraph& graph_;
  const std::span<const int32_t> weights_;
  int64_t visits_left_;
  std::vector<uint32_t> matching_;
  std::vector<RowState> rows_;

  // Of the present search.
  uint32_t joining_ = 0;
  PathEnd end_;
  std::vector<std::pair<int64_t, uint32_t>> queue_;
  std::vector<uint32_t> settled_;
};

}  // namespace

absl::StatusOr<std::vector<uint32_t>> BestMatching(const BipartiteGraph& graph,
                                                   std::span<const int32_t> weights,
                                                   const Work& work, const MatchingLimits& limits) {
  Augmenter augmenter(graph, weights, limits.visits);
  const auto join = [&](size_t /*worker*/, size_t begin, size_t end) {
    for (size_t input = begin; input < end; ++input) augmenter.Join(input, limits.visits_per_input);
  };
  // One thread, since the order of joining breaks ties.
  AKIN_RETURN_IF_ERROR(ParallelFor(graph.input_count(), 1024, {1, work.cancelled}, join));
  return augmenter.TakeMatching();
}

}  // namespace akin
