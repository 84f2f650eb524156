// Compares two records of one table.

#ifndef AKIN_INDEX_GROUPING_COMPARER_H_
#define AKIN_INDEX_GROUPING_COMPARER_H_

#include <span>
#include <vector>

#include "index/token_index.h"
#include "matcher/aligner.h"
#include "matcher/signals.h"

namespace akin {

// Not thread-safe.
class Comparer {
 public:
  // Both outlive the comparer.
  Comparer(const TokenIndex& index, std::span<const FuzzyColumn> columns)
      : index_(index), columns_(columns), aligner_(columns) {}

  // The same whichever record is given first. What it gives lasts until the next call.
  const Alignment& Align(RecordId x, RecordId y);

  // Of the last two records. Row `a` is the one that says less.
  Signals Evidence() const;
  const Wording& a() const { return a_->wording; }
  const Wording& b() const { return b_->wording; }
  std::span<const float> weights_of_a() const { return a_->weights; }

 private:
  struct Side {
    RecordId record = UINT32_MAX;
    Wording wording;
    std::vector<float> weights;
    float weight = 0;
  };

  void Load(RecordId record, Side& side) const;

  const TokenIndex& index_;
  std::span<const FuzzyColumn> columns_;
  Aligner aligner_;
  Side x_;
  Side y_;
  const Side* a_ = nullptr;
  const Side* b_ = nullptr;
  const Alignment* alignment_ = nullptr;
};

// Unpacks `record` as an input to its own table: a word that no other record has is unknown.
void UnpackAsInput(const TokenIndex& index, RecordId record, Wording& wording);

}  // namespace akin

#endif  // AKIN_INDEX_GROUPING_COMPARER_H_
