#include "index/search/candidate_finder.h"

#include <functional>

#include "matcher/model/rarity.h"

namespace akin {

CandidateFinder::CandidateFinder(const Layers& layers, std::span<const FuzzyColumn> columns)
    : layers_(layers), columns_(columns), built_(layers.built(), columns) {
  if (layers.recent() != nullptr) recent_.emplace(*layers.recent(), columns_);
}

void CandidateFinder::Follow(const Layers& layers) {
  if (layers.recent() == layers_.recent()) return;
  recent_.reset();
  layers_ = layers;
  if (layers.recent() != nullptr) recent_.emplace(*layers.recent(), columns_);
}

void CandidateFinder::Take(RowReader& reader) {
  TokenizedRow& input = reader.tokenized();
  input_ = &input;
  expansion_.reset();
  const auto passing = [&](const TokenIndex& index) {
    return reader.blank() ? RecordRange() : index.Passing(reader.key().exact);
  };
  built_.range = passing(layers_.built());
  layers_.built().Annotate(input, built_.terms);
  if (recent_) {
    recent_->range = passing(*layers_.recent());
    const Vocabulary& vocabulary = layers_.recent()->vocabulary();
    recent_->terms.clear();
    for (Word& word : input.words) {
      const TermId term = recent_->terms.emplace_back(vocabulary.Find(word.hash));
      if (term == kNoTerm) continue;
      word.known = true;
      word.rarity = vocabulary[term].rarity;
    }
  }
  WeighWords(input, columns_, weights_);
  // Finding a key takes several cache misses, and a copy has no word that the table lacks.
  const bool may_be_copy = std::ranges::all_of(input.words, &Word::known);
  exact_copy_ = may_be_copy ? layers_.Find(reader.key()) : std::nullopt;
}

size_t CandidateFinder::Expand(Expansion expansion) {
  const bool is_farther = expansion_ < expansion;
  if (is_farther) expansion_ = expansion;
  const auto expand = [&](Layer& layer) {
    if (is_farther)
      layer.query = &layer.query_builder.Find(*input_, layer.terms, weights_, expansion);
    return layer.query->count;
  };
  return std::max(expand(built_), recent_ ? expand(*recent_) : 0);
}

std::span<const Candidate> CandidateFinder::Find(SearchLimits limits) {
  limits.except = layers_.hidden();
  const std::span<const Candidate> built =
      built_.retriever.Find(*built_.query, built_.range, limits);
  for (const Candidate& found : built) {
    layers_.built().PrefetchTerms(found.record);
    layers_.built().PrefetchRowNumbers(found.record);
  }
  if (!recent_) return built;

  limits.except = {};
  merged_.assign(built.begin(), built.end());
  for (const Candidate& found : recent_->retriever.Find(*recent_->query, recent_->range, limits)) {
    merged_.push_back({found.record + first_recent(), found.score});
  }
  const float bar = std::max(built_.retriever.bar(), recent_->retriever.bar());
  std::erase_if(merged_, [&](const Candidate& candidate) { return candidate.score < bar; });
  std::ranges::stable_sort(merged_, std::greater(), &Candidate::score);
  return std::span(merged_).first(std::min(merged_.size(), limits.candidates));
}

}  // namespace akin
