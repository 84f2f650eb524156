// Finds an input's candidates in both layers of an index, as if they were one.

#ifndef AKIN_INDEX_SEARCH_CANDIDATE_FINDER_H_
#define AKIN_INDEX_SEARCH_CANDIDATE_FINDER_H_

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "index/search/query_terms.h"
#include "index/search/retriever.h"
#include "index/tokens/layers.h"
#include "index/tokens/row_reader.h"
#include "matcher/align/aligner.h"

namespace akin {

// Not thread-safe.
class CandidateFinder {
 public:
  // `columns` outlives it.
  CandidateFinder(const Layers& layers, std::span<const FuzzyColumn> columns);

  // Goes on with other changes to the same built layer, and keeps what it has learnt of that one.
  void Follow(const Layers& layers);
  const Layers& layers() const { return layers_; }

  // Makes what `reader` has read the subject of the calls below, and gives its words their rarity.
  void Take(RowReader& reader);

  // Of each of the input's words.
  const std::vector<float>& weights() const { return weights_; }
  // The record that the input is a copy of.
  std::optional<RecordId> exact_copy() const { return exact_copy_; }

  // Of the records that pass the filter of the exact columns.
  size_t CountPassing() const {
    return built_.range.size() + (recent_ ? recent_->range.size() : 0);
  }
  template <typename Visit>
  void ForEachPassing(Visit visit) const {
    for (RecordId record = built_.range.begin; record < built_.range.end; ++record) {
      if (!IsHidden(record)) visit(record);
    }
    if (!recent_) return;
    for (RecordId record = recent_->range.begin; record < recent_->range.end; ++record) {
      visit(record + first_recent());
    }
  }

  // Makes Find() look at least this far from the input. Gives the number of clauses.
  size_t Expand(Expansion expansion);
  // Best first. Valid until the next call.
  std::span<const Candidate> Find(SearchLimits limits);
  // See Retriever.
  bool WasMisled() { return built_.retriever.WasMisled(); }

 private:
  struct Layer {
    Layer(const TokenIndex& index, std::span<const FuzzyColumn> columns)
        : query_builder(index, columns), retriever(index) {}

    QueryBuilder query_builder;
    Retriever retriever;
    std::vector<TermId> terms;
    RecordRange range;
    const QueryTerms* query = nullptr;
  };

  RecordId first_recent() const { return layers_.built().record_count(); }
  bool IsHidden(RecordId record) const {
    return std::ranges::binary_search(layers_.hidden(), record);
  }

  Layers layers_;
  std::span<const FuzzyColumn> columns_;
  Layer built_;
  std::optional<Layer> recent_;

  const TokenizedRow* input_ = nullptr;
  std::vector<float> weights_;
  std::optional<RecordId> exact_copy_;
  std::optional<Expansion> expansion_;
  std::vector<Candidate> merged_;
};

}  // namespace akin

#endif  // AKIN_INDEX_SEARCH_CANDIDATE_FINDER_H_
