// The best few neighbours of each record.

#ifndef AKIN_INDEX_NEIGHBOURS_NEAREST_H_
#define AKIN_INDEX_NEIGHBOURS_NEAREST_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <span>
#include <vector>

#include "base/processor.h"
#include "index/tokens/flat.h"

namespace akin {

// Any number of threads may make offers, and their order makes no difference.
class Nearest {
 public:
  // Each record keeps at most `most`.
  Nearest(size_t records, size_t most) : most_(most), offers_(ArrayOf<uint64_t>(records * most)) {}

  void Prefetch(uint32_t record) const {
    PrefetchLine(&offers_[record * most_]);
    PrefetchLine(&offers_[(record + 1) * most_ - 1]);
  }

  // `score` is positive, and the same whenever these two are offered.
  void Offer(uint32_t record, uint32_t other, int score) {
    // Mixing the two numbers keeps ties from favouring the same few records everywhere.
    const uint64_t offer = static_cast<uint64_t>(score) << 32 | (other ^ record);
    const std::scoped_lock lock(locks_[record % locks_.size()]);
    const auto best = std::span(offers_).subspan(record * most_, most_);
    if (offer <= best.back()) return;
    const auto place = std::ranges::lower_bound(best, offer, std::greater());
    if (*place == offer) return;
    std::shift_right(place, best.end(), 1);
    *place = offer;
  }

  // Calls `visit(other, score)`, best first.
  template <typename Visit>
  void ForEachOf(uint32_t record, Visit visit) const {
    for (const uint64_t offer : std::span(offers_).subspan(record * most_, most_)) {
      if (offer != 0) visit(static_cast<uint32_t>(offer) ^ record, static_cast<int>(offer >> 32));
    }
  }

 private:
  size_t most_;
  std::vector<uint64_t> offers_;
  std::array<std::mutex, 1024> locks_;
};

}  // namespace akin

#endif  // AKIN_INDEX_NEIGHBOURS_NEAREST_H_
