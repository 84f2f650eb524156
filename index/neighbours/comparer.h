// Compares two records of one table.

#ifndef AKIN_INDEX_NEIGHBOURS_COMPARER_H_
#define AKIN_INDEX_NEIGHBOURS_COMPARER_H_

#include <array>
#include <span>
#include <vector>

#include "index/tokens/layers.h"
#include "index/tokens/token_index.h"
#include "matcher/align/aligner.h"
#include "matcher/align/alternatives.h"
#include "matcher/kinds/kind.h"
#include "matcher/model/rarity.h"
#include "matcher/model/signals.h"

namespace akin {

// How many records of `layers` have a word that is `term` in `layer`. A record that has changed
// since the build counts twice.
size_t CountRecordsWith(TermId term, const TokenIndex& layer, const Layers& layers);

// Not thread-safe.
class Comparer {
 public:
  // Both outlive the comparer.
  Comparer(const TokenIndex& index, std::span<const FuzzyColumn> columns);
  Comparer(const Layers& layers, std::span<const FuzzyColumn> columns);

  std::span<const FuzzyColumn> columns() const { return columns_; }

  // The same whichever record is given first. What it gives lasts until the next call.
  const Alignment& Align(RecordId x, RecordId y);

  // Of the last two records. Row `a` is the one that says less.
  Findings Judge() const { return JudgeRows(columns_, a(), b(), *alignment_); }
  Signals Evidence(const Findings& findings);
  const TokenizedRow& a() const { return chooser_.a(); }
  const TokenizedRow& b() const { return chooser_.b(); }

 private:
  struct Side {
    RecordId record = UINT32_MAX;
    TokenizedRow tokenized;
    std::vector<float> weights;
    float weight = 0;
  };

  void Load(RecordId record, Side& side);
  WeighedRow Weighed(const TokenizedRow& chosen, const Side& side,
                     std::vector<float>& weights) const;

  const TokenIndex& index_;
  // Null if `index_` has all the records.
  const Layers* layers_ = nullptr;
  std::span<const FuzzyColumn> columns_;
  // By the number of records that have a word, for the few that it makes a difference to.
  std::array<float, 32> rarities_{};
  Aligner aligner_;
  AlternativeChooser chooser_;
  std::vector<TermId> terms_;
  // Of the alternatives that were chosen.
  std::vector<float> weights_of_a_;
  std::vector<float> weights_of_b_;
  Side x_;
  Side y_;
  const Side* a_ = nullptr;
  const Side* b_ = nullptr;
  const Alignment* alignment_ = nullptr;
};

}  // namespace akin

#endif  // AKIN_INDEX_NEIGHBOURS_COMPARER_H_
