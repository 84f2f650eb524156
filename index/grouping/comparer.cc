#include "index/grouping/comparer.h"

#include <numeric>
#include <utility>

#include "matcher/evidence.h"

namespace akin {

void UnpackAsInput(const TokenIndex& index, RecordId record, Wording& wording) {
  index.Unpack(record, wording);
  for (Word& word : wording.words) word.known = word.rarity < index.unique_rarity();
}

void Comparer::Load(RecordId record, Side& side) const {
  if (side.record == record) return;
  side.record = record;
  UnpackAsInput(index_, record, side.wording);
  WeighWords(side.wording, columns_, side.weights);
  side.weight = std::accumulate(side.weights.begin(), side.weights.end(), 0.0F);
}

const Alignment& Comparer::Align(RecordId x, RecordId y) {
  Load(x, x_);
  Load(y, y_);
  const bool in_order = std::pair(x_.weight, x) < std::pair(y_.weight, y);
  a_ = in_order ? &x_ : &y_;
  b_ = in_order ? &y_ : &x_;
  alignment_ = &aligner_.Align(a(), b());
  return *alignment_;
}

Signals Comparer::Evidence() const {
  return GatherEvidence({a(), a_->weights}, {b(), b_->weights}, *alignment_,
                        index_.unique_rarity());
}

}  // namespace akin
