// The best few neighbours of each record.

#ifndef AKIN_INDEX_GROUPING_NEAREST_H_
#define AKIN_INDEX_GROUPING_NEAREST_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <vector>

#include "index/tokens/flat.h"

namespace akin {

// Any number of threads may make offers, and their order makes no difference.
class Nearest {
 public:
  explicit Nearest(size_t records) : lists_(ArrayOf<List>(records)) {}

  void Prefetch(uint32_t record) const { __builtin_prefetch(&lists_[record]); }

  // `score` is positive, and the same whenever these two are offered.
  void Offer(uint32_t record, uint32_t other, int score) {
    // Mixing the two numbers keeps ties from favouring the same few records everywhere.
    const uint64_t offer = static_cast<uint64_t>(score) << 32 | (other ^ record);
    const std::scoped_lock lock(locks_[record % locks_.size()]);
    auto& best = lists_[record].best;
    auto* const place = std::ranges::lower_bound(best, offer, std::greater());
    if (place == best.end() || *place == offer) return;
    std::shift_right(place, best.end(), 1);
    *place = offer;
  }

  // Calls `visit(other, score)`, best first.
  template <typename Visit>
  void ForEachOf(uint32_t record, Visit visit) const {
    for (const uint64_t offer : lists_[record].best) {
      if (offer != 0) visit(static_cast<uint32_t>(offer) ^ record, static_cast<int>(offer >> 32));
    }
  }

 private:
  // One cache line.
  struct alignas(64) List {
    std::array<uint64_t, 8> best;
  };

  std::vector<List> lists_;
  std::array<std::mutex, 256> locks_;
};

}  // namespace akin

#endif  // AKIN_INDEX_GROUPING_NEAREST_H_
