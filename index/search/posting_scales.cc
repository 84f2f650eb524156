#include "index/search/posting_scales.h"

#include <algorithm>

namespace akin {

const PostingScales* PostingScales::Of(const TokenIndex& index) {
  // Records are in the order of their hashes, so the first are a fair sample.
  constexpr size_t kSample = 64;
  const size_t sampled = std::min(kSample, index.record_count());
  size_t words = 0;
  for (RecordId record = 0; record < sampled; ++record) words += index.Packed(record).size();
  if (words <= 3 * kLongestName * sampled || index.vocabulary().size() == 0) return nullptr;
  return &index.attachments().Get<PostingScales>(index);
}

PostingScales::PostingScales(const TokenIndex& index) {
  const RecordRange all{0, static_cast<RecordId>(index.record_count())};
  first_ = index.PostingsOf(0, all).records.data();
  // For each term, its posting of the record in hand or of an earlier one.
  std::vector<uint32_t> cursors(index.vocabulary().size());
  size_t postings = 0;
  for (TermId term = 0; term < cursors.size(); ++term) {
    cursors[term] = postings;
    postings += index.PostingsOf(term, all).records.size();
  }
  scales_.resize(postings);
  for (RecordId record = 0; record < all.end; ++record) {
    index.ForEachField(record, [&](uint8_t /*column*/, std::span<const uint32_t> cells) {
      const auto scale = static_cast<uint8_t>(std::ceil(ScaleInValue(cells.size()) * UINT8_MAX));
      for (const uint32_t cell : cells) {
        uint32_t& at = cursors[PackedRecord::TermOf(cell)];
        if (first_[at] != record && at + 1 < postings) ++at;
        scales_[at] = std::max(scales_[at], scale);
      }
    });
  }
}

}  // namespace akin
