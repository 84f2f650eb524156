#include "index/grouping/neighbours.h"

#include <algorithm>
#include <functional>
#include <optional>

#include "base/status.h"
#include "index/clues.h"
#include "index/grouping/comparer.h"
#include "index/retriever.h"
#include "matcher/evidence.h"

namespace akin {
namespace {

constexpr size_t kNeighbours = 24;
// So few records are quicker to compare than to search.
constexpr size_t kFewRecords = 48;
// Up to here, a table can afford the farthest search for every record.
constexpr size_t kSmallTable = 100'000;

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

  std::span<const Candidate> Find(RecordId record) {
    const RecordRange range = index_.Passing(index_.KeyOf(record).exact);
    return search_.exhaustive || range.size() <= kFewRecords ? Scan(record, range)
                                                             : Search(record, range);
  }

 private:
  std::span<const Candidate> Scan(RecordId record, RecordRange range) {
    scanned_.clear();
    for (RecordId other = range.begin; other < range.end; ++other) {
      if (other == record) continue;
      const Alignment& alignment = comparer_.Align(record, other);
      if (search_.by_text || !alignment.links.empty()) {
        scanned_.push_back({other, static_cast<float>(alignment.similarity)});
      }
    }
    std::ranges::stable_sort(scanned_, std::greater(), &Candidate::score);
    return std::span(scanned_).first(std::min(scanned_.size(), kFewRecords));
  }

  std::span<const Candidate> Search(RecordId record, RecordRange range) {
    UnpackAsInput(index_, record, wording_);
    WeighWords(wording_, columns_, weights_);
    terms_.clear();
    PackedRecord::ForEachTerm(index_.Packed(record), [&](TermId term) {
      terms_.push_back(wording_.words[terms_.size()].known ? term : kNoTerm);
    });
    const bool small = range.size() <= kSmallTable;
    const Clues& clues =
        clue_finder_.Find(wording_, terms_, weights_, small ? Reach::kFar : Reach::kNear);
    const SearchLimits limits = {.candidates = kNeighbours,
                                 .floor = (small ? 0.2F : 0.45F) * clues.weight,
                                 .margin = clues.weight,
                                 .postings = small ? size_t{20'000} : size_t{3'000},
                                 .visits = small ? size_t{300} : size_t{60}};
    return retriever_.Find(clues, range, limits, record);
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

absl::StatusOr<std::vector<Pair>> FindNeighbours(const TokenIndex& index,
                                                 std::span<const FuzzyColumn> columns,
                                                 NeighbourSearch search, const Work& work) {
  std::vector<std::optional<NeighbourFinder>> finders(work.ThreadCount());
  std::vector<std::vector<Pair>> found(finders.size());
  const auto find = [&](size_t worker, size_t begin, size_t end) {
    if (!finders[worker]) finders[worker].emplace(index, columns, search);
    for (auto record = static_cast<RecordId>(begin); record < end; ++record) {
      for (const Candidate& other : finders[worker]->Find(record)) {
        found[worker].push_back({std::min(record, other.record), std::max(record, other.record)});
      }
    }
  };
  AKIN_RETURN_IF_ERROR(ParallelFor(index.record_count(), search.exhaustive ? 1 : 256, work, find));

  std::vector<Pair> pairs;
  for (std::vector<Pair>& some : found) {
    pairs.insert(pairs.end(), some.begin(), some.end());
    some = std::vector<Pair>();
  }
  std::ranges::sort(pairs);
  pairs.erase(std::ranges::unique(pairs).begin(), pairs.end());
  pairs.shrink_to_fit();
  return pairs;
}

}  // namespace akin
