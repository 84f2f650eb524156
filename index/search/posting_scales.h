// What a term counts for in each record of a table of long text.

#ifndef AKIN_INDEX_SEARCH_POSTING_SCALES_H_
#define AKIN_INDEX_SEARCH_POSTING_SCALES_H_

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "index/tokens/token_index.h"
#include "matcher/model/rarity.h"

namespace akin {

// Of the gain of a term in a value of this many words.
inline float ScaleInValue(size_t words) {
  return words <= kLongestName ? 1 : std::sqrt(Damping(words));
}

// A long record has most of any query's terms, and earns little from each. Unless its postings say
// so, it has the highest bound, and a search spends its visits on all such records. Immutable.
class PostingScales {
 public:
  static constexpr float kUnit = 1.0F / UINT8_MAX;

  // Null unless the records are long as a rule. They are worked out when first asked for.
  static const PostingScales* Of(const TokenIndex& index);

  explicit PostingScales(const TokenIndex& index);

  // For each posting, the highest scale of its term in its record, in kUnit and rounded up.
  std::span<const uint8_t> operator[](TokenIndex::Postings postings) const {
    return std::span(scales_).subspan(postings.records.data() - first_, postings.records.size());
  }

 private:
  const RecordId* first_ = nullptr;
  std::vector<uint8_t> scales_;
};

}  // namespace akin

#endif  // AKIN_INDEX_SEARCH_POSTING_SCALES_H_
