#include "index/neighbours/comparer.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "matcher/model/evidence.h"

namespace akin {

size_t CountRecordsWith(TermId term, const TokenIndex& layer, const Layers& layers) {
  const Vocabulary::Term& here = layer.vocabulary()[term];
  const TokenIndex* const other = &layer == &layers.built() ? layers.recent() : &layers.built();
  const TermId there = other == nullptr ? kNoTerm : other->vocabulary().Find(here.hash);
  return size_t{here.records} + (there == kNoTerm ? 0 : other->vocabulary()[there].records);
}

// That both rows of a pair have a word must not make it seem commoner, so one is not counted.
Comparer::Comparer(const TokenIndex& index, std::span<const FuzzyColumn> columns)
    : index_(index), columns_(columns), aligner_(columns) {
  for (size_t count = 1; count < rarities_.size(); ++count) {
    rarities_[count] = RarityOf(std::max<size_t>(count - 1, 1), index.record_count());
  }
}

Comparer::Comparer(const Layers& layers, std::span<const FuzzyColumn> columns)
    : Comparer(layers.built(), columns) {
  layers_ = &layers;
}

void Comparer::Load(RecordId record, Side& side) {
  if (side.record == record) return;
  side.record = record;
  const auto [layer, id] = layers_ == nullptr
                               ? std::pair<const TokenIndex&, RecordId>(index_, record)
                               : layers_->Locate(record);
  layer.Unpack(id, side.tokenized, &terms_);
  for (size_t i = 0; i < terms_.size(); ++i) {
    const size_t count = layers_ == nullptr ? layer.vocabulary()[terms_[i]].records
                                            : CountRecordsWith(terms_[i], layer, *layers_);
    Word& word = side.tokenized.words[i];
    if (count < rarities_.size()) word.rarity = rarities_[count];
    word.known = count > 1;
  }
  WeighWords(side.tokenized, columns_, side.weights);
  side.weight = std::accumulate(side.weights.begin(), side.weights.end(), 0.0F);
}

const Alignment& Comparer::Align(RecordId x, RecordId y) {
  Load(x, x_);
  Load(y, y_);
  const bool in_order = std::pair(x_.weight, x) < std::pair(y_.weight, y);
  a_ = in_order ? &x_ : &y_;
  b_ = in_order ? &y_ : &x_;
  alignment_ = &chooser_.Align(aligner_, a_->tokenized, b_->tokenized);
  return *alignment_;
}

WeighedRow Comparer::Weighed(const TokenizedRow& chosen, const Side& side,
                             std::vector<float>& weights) const {
  if (&chosen == &side.tokenized) return {chosen, side.weights};
  WeighWords(chosen, columns_, weights);
  return {chosen, weights};
}

Signals Comparer::Evidence(const Findings& findings) {
  return GatherEvidence(columns_, Weighed(a(), *a_, weights_of_a_),
                        Weighed(b(), *b_, weights_of_b_), *alignment_, findings,
                        index_.unique_rarity());
}

}  // namespace akin
