#include "index/grouping/comparer.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "matcher/model/evidence.h"

namespace akin {

// That both rows of a pair have a word must not make it seem commoner, so one is not counted.
Comparer::Comparer(const TokenIndex& index, std::span<const FuzzyColumn> columns)
    : index_(index), columns_(columns), aligner_(columns) {
  for (size_t count = 1; count < rarities_.size(); ++count) {
    rarities_[count] = RarityOf(std::max<size_t>(count - 1, 1), index.record_count());
  }
}

void Comparer::Load(RecordId record, Side& side) const {
  if (side.record == record) return;
  side.record = record;
  index_.Unpack(record, side.tokenized);
  auto word = side.tokenized.words.begin();
  PackedRecord::ForEachTerm(index_.Packed(record), [&](TermId term) {
    const size_t count = index_.vocabulary()[term].records;
    if (count < rarities_.size()) word->rarity = rarities_[count];
    (word++)->known = count > 1;
  });
  WeighWords(side.tokenized, columns_, side.weights);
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
