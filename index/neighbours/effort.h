// How hard blocking looks for neighbours.

#ifndef AKIN_INDEX_NEIGHBOURS_EFFORT_H_
#define AKIN_INDEX_NEIGHBOURS_EFFORT_H_

#include <cstddef>

namespace akin {

// Scores and shares are parts of Sketch::kWhole.
struct Effort {
  // It falls smoothly as tables grow, so that no table costs more than a larger one.
  static Effort For(size_t records);

  // The most that a record keeps.
  size_t neighbours = 0;
  // In a block that is no larger, each record meets every other.
  size_t largest_block = 0;
  // In one that cannot be split further, it meets only so many of those that sort after it.
  size_t window = 0;
  // The share of a record that the terms of a block must be able to make up.
  int least_blocked = 0;
  // What scores less than the first is no neighbour. Many records share a town and no more, so of
  // those that score less than the second, a block gives only the best.
  int weak = 0;
  int strong = 0;
};

}  // namespace akin

#endif  // AKIN_INDEX_NEIGHBOURS_EFFORT_H_
