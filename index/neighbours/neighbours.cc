#include "index/neighbours/neighbours.h"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <functional>
#include <optional>

#include "base/status.h"
#include "index/neighbours/blocks.h"
#include "index/neighbours/comparer.h"
#include "index/neighbours/sketch.h"
#include "index/search/retriever.h"

namespace akin {
namespace {

constexpr size_t kNeighbours = 24;

class NeighbourFinder {
 public:
  NeighbourFinder(const TokenIndex& index, std::span<const FuzzyColumn> columns,
                  NeighbourSearch search)
      : index_(index),
        search_(search),
        comparer_(index, columns),
        reader_(index, columns),
        retriever_(index) {}

  // Leaves a large range to PairByBlocks().
  void Find(RecordId record) {
    const RecordRange range = index_.Passing(index_.KeyOf(record).exact);
    if (search_.exhaustive || range.size() <= kFewRecordsToPair) {
      Scan(record, range);
    } else if (range.size() <= search_.small_table) {
      Search(record, range);
    }
  }

  std::vector<Pair> pairs;

 private:
  void Scan(RecordId record, RecordRange range) {
    scanned_.clear();
    for (RecordId other = range.begin; other < range.end; ++other) {
      if (other == record) continue;
      const Alignment& alignment = comparer_.Align(record, other);
      if (search_.by_text || !alignment.links.empty()) {
        scanned_.push_back({other, static_cast<float>(alignment.similarity)});
      }
    }
    std::ranges::stable_sort(scanned_, std::greater(), &Candidate::score);
    scanned_.resize(std::min(scanned_.size(), kFewRecordsToPair));
    for (const Candidate& other : scanned_) pairs.push_back(Pair::Of(record, other.record));
  }

  void Search(RecordId record, RecordRange range) {
    const QueryTerms& query = reader_.QueryOf(record, /*doubtful=*/1, Expansion::kFar);
    SearchLimits limits = NeighbourLimits(query);
    limits.except = {&record, 1};
    for (const Candidate& other : retriever_.Find(query, range, limits))
      pairs.push_back(Pair::Of(record, other.record));
  }

  const TokenIndex& index_;
  NeighbourSearch search_;
  Comparer comparer_;
  RecordReader reader_;
  Retriever retriever_;
  std::vector<Candidate> scanned_;
};

}  // namespace

SearchLimits NeighbourLimits(const QueryTerms& query) {
  return {.candidates = kNeighbours,
          .floor = 0.2F,
          .margin = query.weight,
          .postings = 20'000,
          .visits = 300,
          .postings_for_rivals = 20'000,
          .merged_postings = 3'000};
}

void SortDistinct(std::vector<Pair>& pairs) {
  const auto number = [](Pair pair) { return uint64_t{pair.a} << 32 | pair.b; };
  boost::sort::pdqsort_branchless(pairs.begin(), pairs.end(),
                                  [&](Pair x, Pair y) { return number(x) < number(y); });
  pairs.erase(std::ranges::unique(pairs).begin(), pairs.end());
  pairs.shrink_to_fit();
}

absl::StatusOr<std::vector<Pair>> FindNeighbours(const TokenIndex& index,
                                                 std::span<const FuzzyColumn> columns,
                                                 NeighbourSearch search, const Work& work) {
  std::vector<std::optional<NeighbourFinder>> finders(work.ThreadCount());
  const auto find = [&](size_t worker, size_t begin, size_t end) {
    if (!finders[worker]) finders[worker].emplace(index, columns, search);
    for (size_t record = begin; record < end; ++record) finders[worker]->Find(record);
  };
  AKIN_RETURN_IF_ERROR(ParallelFor(index.record_count(), search.exhaustive ? 1 : 256, work, find));

  std::vector<Pair> pairs;
  for (std::optional<NeighbourFinder>& finder : finders) {
    if (!finder) continue;
    pairs.insert(pairs.end(), finder->pairs.begin(), finder->pairs.end());
    finder.reset();
  }
  for (RecordRange range; !search.exhaustive && range.end < index.record_count();) {
    range = index.Passing(index.KeyOf(range.end).exact);
    if (range.size() <= std::max(search.small_table, kFewRecordsToPair)) continue;
    AKIN_RETURN_IF_ERROR(PairByBlocks(index, columns, range, search, work, pairs));
  }
  SortDistinct(pairs);
  return pairs;
}

}  // namespace akin
