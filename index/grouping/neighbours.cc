#include "index/grouping/neighbours.h"

#include <algorithm>
#include <functional>
#include <optional>

#include "base/status.h"
#include "index/clues.h"
#include "index/grouping/comparer.h"
#include "index/retriever.h"
#include "matcher/rarity.h"

namespace akin {
namespace {

constexpr size_t kNeighbours = 24;
// So few records are quicker to compare than to search.
constexpr size_t kFewRecords = 48;

// In a large table, a neighbour is strong if it earns this share of what a copy could.
constexpr float kStrong = 0.5F;
// And a word may be a typo even if so many records have it.
constexpr size_t kMostWithOneTypo = 4;

class NeighbourFinder {
 public:
  NeighbourFinder(const TokenIndex& index, std::span<const FuzzyColumn> columns,
                  NeighbourSearch search)
      : index_(index),
        columns_(columns),
        search_(search),
        comparer_(index, columns),
        clue_finder_(index.vocabulary(), columns),
        retriever_(index) {}

  void Find(RecordId record) {
    const RecordRange range = index_.Passing(index_.KeyOf(record).exact);
    if (search_.exhaustive || range.size() <= kFewRecords) {
      Scan(record, range);
    } else if (range.size() <= kSmallTable) {
      SearchFar(record, range);
    } else {
      SearchNear(record, range);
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
    scanned_.resize(std::min(scanned_.size(), kFewRecords));
    for (const Candidate& other : scanned_) pairs.push_back(Pair::Of(record, other.record));
  }

  // A word that at most `doubtful` records have is taken for a possible typo.
  const Clues& CluesOf(RecordId record, Reach reach, size_t doubtful) {
    index_.Unpack(record, wording_);
    WeighWords(wording_, columns_, weights_);
    terms_.clear();
    PackedRecord::ForEachTerm(index_.Packed(record), [&](TermId term) {
      const size_t count = index_.vocabulary()[term].records;
      wording_.words[terms_.size()].known = count > doubtful;
      terms_.push_back(count > 1 ? term : kNoTerm);
      index_.PrefetchPostings(term);
    });
    return clue_finder_.Find(wording_, terms_, weights_, reach);
  }

  void SearchFar(RecordId record, RecordRange range) {
    const Clues& clues = CluesOf(record, Reach::kFar, 1);
    const SearchLimits limits = {.candidates = kNeighbours,
                                 .floor = 0.2F,
                                 .margin = clues.weight,
                                 .postings = 20'000,
                                 .visits = 300,
                                 .postings_for_rivals = 20'000,
                                 .merged_postings = 3'000,
                                 .except = {&record, 1}};
    for (const Candidate& other : retriever_.Find(clues, range, limits))
      pairs.push_back(Pair::Of(record, other.record));
  }

  // In a large table, many records share a town and no more.
  // Of such weak neighbours only the best is kept.
  void SearchNear(RecordId record, RecordRange range) {
    index_.PrefetchTermsAndRows(std::min(record + 1, range.end - 1));
    const Clues& clues = CluesOf(record, Reach::kNear, kMostWithOneTypo);
    const SearchLimits limits = {.candidates = kNeighbours,
                                 .floor = 0.28F,
                                 .ceiling = kStrong,
                                 .postings = 20'000,
                                 .visits = 30,
                                 .postings_for_rivals = 1'000,
                                 .merged_postings = 100,
                                 .except = {&record, 1}};
    for (bool first = true; const Candidate& other : retriever_.Find(clues, range, limits)) {
      const bool strong = other.score >= kStrong * retriever_.attainable();
      if (std::exchange(first, false) || strong) pairs.push_back(Pair::Of(record, other.record));
    }
  }

  const TokenIndex& index_;
  std::span<const FuzzyColumn> columns_;
  NeighbourSearch search_;

  Comparer comparer_;
  ClueFinder clue_finder_;
  Retriever retriever_;
  Wording wording_;
  std::vector<float> weights_;
  std::vector<TermId> terms_;
  std::vector<Candidate> scanned_;
};

}  // namespace

void SortDistinct(std::vector<Pair>& pairs) {
  std::ranges::sort(pairs, {}, [](Pair pair) { return uint64_t{pair.a} << 32 | pair.b; });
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

  SortDistinct(pairs);
  return pairs;
}

}  // namespace akin
