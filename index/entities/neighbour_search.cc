#include "index/entities/neighbour_search.h"

#include <algorithm>
#include <deque>
#include <functional>
#include <optional>

#include "base/status.h"
#include "index/neighbours/comparer.h"
#include "index/search/query_terms.h"
#include "index/search/retriever.h"
#include "matcher/model/rarity.h"

namespace akin {
namespace {

// In a large table, about as much work as a lookup does.
SearchLimits LimitsInLargeTable(const QueryTerms& query) {
  return {.candidates = 8,
          .floor = 0.35F,
          .margin = query.weight,
          .postings = 20'000,
          .visits = 60,
          .postings_for_rivals = 1'000,
          .merged_postings = 300};
}

// Not thread-safe.
class LayeredFinder {
 public:
  LayeredFinder(const Layers& layers, std::span<const FuzzyColumn> columns)
      : layers_(layers), columns_(columns) {
    searches_.emplace_back(layers.built(), columns, 0);
    if (layers.recent() != nullptr)
      searches_.emplace_back(*layers.recent(), columns, layers.built().record_count());
  }

  void Find(RecordId record, bool by_subject_too) {
    const auto [layer, id] = layers_.Locate(record);
    size_t passing = 0;
    for (LayerSearch& search : searches_) {
      search.range = search.index.Passing(layer.KeyOf(id).exact);
      passing += search.range.size();
    }
    if (passing <= kFewRecordsToPair) return PairWithAll(record);

    layer.Unpack(id, row_, &terms_);
    for (size_t i = 0; i < terms_.size(); ++i)
      row_.words[i].known = CountRecordsWith(terms_[i], layer, layers_) > 1;
    Search(record, passing <= kSmallTable);
    if (!by_subject_too) return;
    for (Word& word : row_.words) {
      if (!columns_[word.column].subject) word.part = Part::kNoise;
    }
    Search(record, passing <= kSmallTable);
  }

  std::vector<Pair> pairs;

 private:
  struct LayerSearch {
    LayerSearch(const TokenIndex& index, std::span<const FuzzyColumn> columns, RecordId first)
        : index(index), first(first), query_builder(index, columns), retriever(index) {}

    const TokenIndex& index;
    // What the layers call this one's record 0.
    RecordId first;
    QueryBuilder query_builder;
    Retriever retriever;
    RecordRange range;
  };

  void PairWithAll(RecordId record) {
    for (const LayerSearch& search : searches_) {
      for (RecordId i = search.range.begin; i < search.range.end; ++i) {
        const RecordId other = search.first + i;
        if (other != record && !std::ranges::binary_search(layers_.hidden(), other))
          pairs.push_back(Pair::Of(record, other));
      }
    }
  }

  void Search(RecordId record, bool is_small) {
    WeighWords(row_, columns_, weights_);
    found_.clear();
    SearchLimits limits;
    // The first layer says what a record can earn. In the second, a few may earn all that it
    // allows.
    float bar = 0;
    for (LayerSearch& search : searches_) {
      terms_.clear();
      for (const Word& word : row_.words)
        terms_.push_back(word.known ? search.index.vocabulary().Find(word.hash) : kNoTerm);
      const QueryTerms& query = search.query_builder.Find(
          row_, terms_, weights_, is_small ? Expansion::kFar : Expansion::kNear);
      limits = is_small ? NeighbourLimits(query) : LimitsInLargeTable(query);
      ++limits.candidates;  // It may find the record itself.
      if (search.first == 0) limits.except = layers_.hidden();
      for (const Candidate& other : search.retriever.Find(query, search.range, limits)) {
        if (search.first + other.record != record && other.score >= bar)
          found_.push_back({search.first + other.record, other.score});
      }
      bar = search.retriever.bar();
    }
    std::ranges::stable_sort(found_, std::greater(), &Candidate::score);
    found_.resize(std::min(found_.size(), limits.candidates - 1));
    for (const Candidate& other : found_) pairs.push_back(Pair::Of(record, other.record));
  }

  const Layers& layers_;
  std::span<const FuzzyColumn> columns_;
  std::deque<LayerSearch> searches_;
  TokenizedRow row_;
  std::vector<TermId> terms_;
  std::vector<float> weights_;
  std::vector<Candidate> found_;
};

}  // namespace

absl::StatusOr<std::vector<Pair>> FindNeighboursOf(std::span<const RecordId> records,
                                                   const Layers& layers,
                                                   std::span<const FuzzyColumn> columns,
                                                   bool by_subject_too, const Work& work) {
  std::vector<std::optional<LayeredFinder>> finders(work.ThreadCount());
  const auto find = [&](size_t worker, size_t begin, size_t end) {
    if (!finders[worker]) finders[worker].emplace(layers, columns);
    for (size_t i = begin; i < end; ++i) finders[worker]->Find(records[i], by_subject_too);
  };
  AKIN_RETURN_IF_ERROR(ParallelFor(records.size(), 64, work, find));
  std::vector<Pair> pairs;
  for (const std::optional<LayeredFinder>& finder : finders) {
    if (finder) pairs.insert(pairs.end(), finder->pairs.begin(), finder->pairs.end());
  }
  SortDistinct(pairs);
  return pairs;
}

}  // namespace akin
