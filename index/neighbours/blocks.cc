#include "index/neighbours/blocks.h"

#include <algorithm>
#include <optional>

#include "base/status.h"
#include "index/neighbours/block_splitter.h"
#include "index/neighbours/comparer.h"
#include "index/neighbours/effort.h"
#include "index/neighbours/nearest.h"
#include "index/neighbours/sketch.h"
#include "matcher/model/model.h"

namespace akin {
namespace {

absl::StatusOr<std::vector<Sketch>> SketchAll(const TokenIndex& index,
                                              std::span<const FuzzyColumn> columns,
                                              RecordRange range, bool by_text, const Work& work) {
  // Looking far is costly, so only so many records do. It is enough that one of a pair does.
  constexpr size_t kMostLookingFar = 30'000;
  const std::vector<Rank> ranks = RankTerms(index.vocabulary());
  auto sketches = ArrayOf<Sketch>(range.size());
  std::vector<std::optional<RecordReader>> readers(work.ThreadCount());
  const auto sketch = [&](size_t worker, size_t begin, size_t end) {
    if (!readers[worker]) readers[worker].emplace(index, columns);
    for (size_t i = begin; i < end; ++i) {
      index.PrefetchAhead([&](size_t ahead) { return range.begin + std::min(i + ahead, end - 1); });
      const Expansion farthest = i < kMostLookingFar ? Expansion::kFar : Expansion::kNear;
      sketches[i] = readers[worker]->SketchOf(range.begin + i, farthest, by_text, ranks);
    }
  };
  AKIN_RETURN_IF_ERROR(ParallelFor(range.size(), 1024, work, sketch));
  return sketches;
}

absl::Status MeetInBlocks(std::span<const Sketch> sketches, size_t terms, const Effort& effort,
                          const Work& work, Nearest& nearest) {
  // The largest blocks are first, so that the threads end together.
  const auto blocks = Lists<uint32_t>::Collect(terms, [&](auto add) {
    for (uint32_t record = 0; record < sketches.size(); ++record) {
      const Sketch& sketch = sketches[record];
      const size_t end = sketch.EndOfBlockingTerms(0, effort.least_blocked);
      for (size_t i = 0; i < end; ++i) add(terms - 1 - sketch.ranks[i], record);
    }
  });
  std::vector<std::optional<BlockSplitter>> splitters(work.ThreadCount());
  return ParallelFor(terms, 16, work, [&](size_t worker, size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      if (blocks[i].size() < 2) continue;
      if (!splitters[worker]) splitters[worker].emplace(sketches, terms, effort, nearest);
      splitters[worker]->Prefetch(blocks[std::min(i + 1, terms - 1)]);
      splitters[worker]->Compare(static_cast<Rank>(terms - 1 - i), blocks[i]);
    }
    if (splitters[worker]) splitters[worker]->Flush();
  });
}

// Whether two records come near to being grouped.
bool IsPromising(RecordId a, RecordId b, NeighbourSearch search, Comparer& comparer) {
  constexpr double kNearThreshold = 0.05;
  constexpr float kLeastLogOdds = -3;
  const double similarity = comparer.Align(a, b).similarity;
  return search.by_text
             ? similarity >= search.threshold - kNearThreshold
             : Model::Fitted().pair.Score(comparer.Evidence(comparer.Judge())) >= kLeastLogOdds;
}

// How unlike each other duplicates can be depends on the table. So some records are compared with
// all their neighbours, and this is a score that nearly all of the promising ones reach.
absl::StatusOr<int> LeastUsefulScore(const TokenIndex& index, std::span<const FuzzyColumn> columns,
                                     RecordRange range, NeighbourSearch search,
                                     const Nearest& nearest, const Work& work) {
  constexpr size_t kMostSampled = 3'000;
  constexpr size_t kFoundForEachLost = 250;
  constexpr int kAlwaysUseful = Sketch::kWhole * 55 / 100;
  std::vector<std::vector<int>> of_workers(work.ThreadCount());
  const auto compare = [&](size_t worker, size_t begin, size_t end) {
    Comparer comparer(index, columns);
    // Records are numbered by their hashes, so the first are a random sample.
    for (uint32_t record = begin; record < end; ++record) {
      nearest.ForEachOf(record, [&](uint32_t other, int score) {
        if (IsPromising(range.begin + record, range.begin + other, search, comparer))
          of_workers[worker].push_back(score);
      });
    }
  };
  AKIN_RETURN_IF_ERROR(ParallelFor(std::min(range.size() / 16, kMostSampled), 64, work, compare));
  std::vector<int> scores = {Sketch::kWhole};
  for (const std::vector<int>& some : of_workers)
    scores.insert(scores.end(), some.begin(), some.end());
  std::ranges::sort(scores);
  return std::min(scores[scores.size() / kFoundForEachLost], kAlwaysUseful);
}

}  // namespace

absl::Status PairByBlocks(const TokenIndex& index, std::span<const FuzzyColumn> columns,
                          RecordRange range, NeighbourSearch search, const Work& work,
                          std::vector<Pair>& pairs) {
  const Effort effort = Effort::For(range.size());
  Nearest nearest(range.size(), effort.neighbours);
  {
    AKIN_ASSIGN_OR_RETURN(const auto sketches,
                          SketchAll(index, columns, range, search.by_text, work));
    AKIN_RETURN_IF_ERROR(MeetInBlocks(sketches, index.vocabulary().size(), effort, work, nearest));
  }
  AKIN_ASSIGN_OR_RETURN(const int least,
                        LeastUsefulScore(index, columns, range, search, nearest, work));
  for (uint32_t record = 0; record < range.size(); ++record) {
    nearest.ForEachOf(record, [&](uint32_t other, int score) {
      if (score >= least) pairs.push_back(Pair::Of(range.begin + record, range.begin + other));
    });
  }
  return absl::OkStatus();
}

}  // namespace akin
