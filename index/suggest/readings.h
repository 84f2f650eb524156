// The ways to cut a typed text into clauses.

#ifndef AKIN_INDEX_SUGGEST_READINGS_H_
#define AKIN_INDEX_SUGGEST_READINGS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "index/suggest/clauses.h"

namespace akin::suggest {

// A row fits it by meeting each clause with another word.
struct Reading {
  // In the order of the text, without its omissions.
  absl::InlinedVector<const Clause*, 8> clauses;
  Cost cost = 0;
};

// Gives the cheapest few, one at a time, by an A* search. Not thread-safe.
class ReadingFinder {
 public:
  static constexpr Cost kNoReading = std::numeric_limits<Cost>::max() / 2;

  // `clauses` outlives it.
  explicit ReadingFinder(ClauseFinder& clauses);

  // From now on, gives the readings that need `leniency`, and no more.
  void Start(Leniency leniency);
  // kNoReading if there is none left.
  Cost NextCost() const {
    return queue_.empty() || readings_left_ == 0 ? kNoReading : queue_.front().first;
  }
  Reading Next();

 private:
  // Where the clauses of one start and one leniency are in `clauses_`.
  struct Span {
    bool is_known = false;
    uint32_t begin = 0;
    uint32_t end = 0;
  };
  // The place before a key of the text.
  struct Position {
    std::array<Span, static_cast<size_t>(Leniency::kEndOmitted) + 1> clauses;
    bool is_reached = false;
    // The least cost of the rest, for a path that has not used the leniency and for one that has.
    std::array<Cost, 2> to_end = {};
  };
  // A way to read the text up to the end of its last clause.
  struct Path {
    Cost cost = 0;
    bool has_used_leniency = false;
    const Clause* last = nullptr;
    uint32_t previous = 0;
  };

  // Calls `visit(clause, has_used_leniency)` for each that can come next.
  template <typename Visit>
  void ForEachClause(size_t position, bool has_used_leniency, Visit visit);
  void Enqueue(const Path& path);

  ClauseFinder& finder_;
  std::vector<const Clause*> clauses_;
  std::vector<Position> positions_;

  Leniency leniency_ = Leniency::kAsTyped;
  size_t readings_left_ = 0;
  std::vector<Path> paths_;
  // A heap of paths, by the cost of the cheapest reading that each leads to.
  std::vector<std::pair<Cost, uint32_t>> queue_;
};

}  // namespace akin::suggest

#endif  // AKIN_INDEX_SUGGEST_READINGS_H_
