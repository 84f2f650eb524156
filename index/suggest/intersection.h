// Finds the shortest records that may meet all of some clauses.

#ifndef AKIN_INDEX_SUGGEST_INTERSECTION_H_
#define AKIN_INDEX_SUGGEST_INTERSECTION_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/container/node_hash_map.h"
#include "absl/functional/function_ref.h"
#include "index/suggest/clauses.h"
#include "index/suggest/prefix_index.h"

namespace akin::suggest {

// What is left of the work that one suggestion may do. Its unit is about the reading of a posting.
class Budget {
 public:
  explicit Budget(size_t work) : left_(work) {}

  // False, and spends nothing, if there is not so much.
  bool Spend(size_t work) {
    if (work > left_) return false;
    left_ -= work;
    return true;
  }

 private:
  size_t left_;
};

// The postings of the rarest clause are sifted through bitmaps of the others. If even that one is
// common, the bitmaps are read side by side. Not thread-safe.
class Intersection {
 public:
  // Takes a few more records, in order, and says whether to go on.
  using Take = absl::FunctionRef<bool(std::span<const Rank>)>;

  // Both outlive it.
  Intersection(const PrefixIndex& index, Budget& budget) : index_(index), budget_(budget) {}

  // Within the budget, gives every record that meets all `clauses` and `filters`. It may also give
  // some that miss a clause, where looking at them is cheaper. Both outlive the intersection.
  void Run(std::span<const Clause* const> clauses, std::span<const Clause> filters, Take take);

 private:
  const Bitmap* ReadyBitmapOf(const Clause& clause) const;
  // Null if the budget has no room to make it.
  const Bitmap* BitmapOf(const Clause& clause);
  bool Sift(const Clause& clause);
  void TakeListed(Take take);
  void ScanBitmaps(std::span<const Clause* const> clauses, Take take);

  const PrefixIndex& index_;
  Budget& budget_;
  absl::node_hash_map<const Clause*, Bitmap> made_;
  std::vector<Rank> listed_;
};

}  // namespace akin::suggest

#endif  // AKIN_INDEX_SUGGEST_INTERSECTION_H_
