#include "index/grouping/blocks.h"

#include <algorithm>
#include <array>
#include <optional>
#include <tuple>
#include <utility>

#include "base/status.h"
#include "index/grouping/nearest.h"
#include "index/grouping/sketch.h"

namespace akin {
namespace {

// Shares of a record. What has less than the first is no neighbour. Many records share a town and
// no more, so of those that have less than the second, only the best is kept.
constexpr int kWeak = Sketch::kWhole * 28 / 100;
constexpr int kStrong = Sketch::kWhole / 2;

constexpr size_t kLargestBlock = 8;
constexpr size_t kMostSplits = 2;
// In a block that is still too large, each record meets only so many of those that sort after it.
constexpr size_t kWindow = 2;

// Whether the terms from `position` on could make up a third of the record, with what those before
// have `earned`. That spares the blocks of the commonest terms, which are the largest.
bool IsWorthFollowing(const Sketch& sketch, size_t position, int earned) {
  if (position == Sketch::kTerms || sketch.ranks[position] == Sketch::kNoRank) return false;
  for (size_t i = position; i < Sketch::kTerms; ++i) earned += sketch.shares[i];
  return earned >= Sketch::kWhole / 3;
}

// Compares the records of one term's block. Not thread-safe.
class BlockSplitter {
 public:
  BlockSplitter(std::span<const Sketch> sketches, Nearest& nearest)
      : all_(sketches), nearest_(nearest) {}

  void Compare(Rank rank, std::span<const uint32_t> records) {
    constexpr size_t kAhead = 16;
    if (records.size() < 2) return;
    records_ = records;
    sketches_.clear();
    best_.assign(records.size(), {});
    std::vector<Member>& block = levels_.front();
    block.clear();
    for (uint32_t i = 0; i < records.size(); ++i) {
      __builtin_prefetch(&all_[records[std::min(i + kAhead, records.size() - 1)]]);
      const Sketch& sketch = sketches_.emplace_back(all_[records[i]]);
      const auto position = std::ranges::find(sketch.ranks, rank) - sketch.ranks.begin();
      block.push_back({rank, i, static_cast<uint16_t>(position), sketch.shares[position]});
    }
    Split(block, 0);
    for (uint32_t i = 0; i < records.size(); ++i) {
      nearest_.Prefetch(records[std::min(i + kAhead, records.size() - 1)]);
      const auto [score, other] = best_[i];
      if (score >= kWeak) nearest_.Offer(records[i], records[other], score);
    }
  }

 private:
  struct Member {
    // The last term that the block shares, and where this sketch has it.
    Rank rank;
    uint32_t sketch;
    uint16_t position;
    // The shares of all the terms that the block shares.
    uint16_t earned;
  };

  void Split(std::span<Member> block, size_t depth) {
    if (block.size() <= kLargestBlock) return Meet(block, kLargestBlock);
    if (depth == kMostSplits) {
      std::ranges::sort(block, {}, [&](const Member& member) {
        return std::tie(sketches_[member.sketch].ranks, member.sketch);
      });
      return Meet(block, kWindow);
    }
    std::vector<Member>& parts = levels_[depth + 1];
    parts.clear();
    for (const Member& member : block) {
      const Sketch& sketch = sketches_[member.sketch];
      for (uint16_t i = member.position + 1; IsWorthFollowing(sketch, i, member.earned); ++i) {
        parts.push_back({sketch.ranks[i], member.sketch, i,
                         static_cast<uint16_t>(member.earned + sketch.shares[i])});
      }
    }
    std::ranges::sort(parts, {}, &Member::rank);
    for (auto begin = parts.begin(), end = begin; begin != parts.end(); begin = end) {
      end = std::find_if(begin, parts.end(),
                         [&](auto& member) { return member.rank != begin->rank; });
      Split({begin, end}, depth + 1);
    }
  }

  void Meet(std::span<const Member> block, size_t window) {
    for (size_t i = 0; i < block.size(); ++i) {
      for (size_t j = i + 1; j < std::min(block.size(), i + 1 + window); ++j) {
        const uint32_t a = block[i].sketch;
        const uint32_t b = block[j].sketch;
        const int of_a = sketches_[a].SharedWith(sketches_[b]);
        const int of_b = sketches_[b].SharedWith(sketches_[a]);
        Offer(a, b, of_a, of_b);
        Offer(b, a, of_b, of_a);
      }
    }
  }

  // The other record's own words count against it, by up to a quarter.
  void Offer(uint32_t to, uint32_t other, int mine, int theirs) {
    const int score = mine * (3 * Sketch::kWhole + theirs) / (4 * Sketch::kWhole);
    if (score >= kStrong) return nearest_.Offer(records_[to], records_[other], score);
    best_[to] = std::max(best_[to], std::pair(score, other));
  }

  std::span<const Sketch> all_;
  Nearest& nearest_;
  std::span<const uint32_t> records_;
  // Copies of the block's sketches, which the cache can hold.
  std::vector<Sketch> sketches_;
  // The score and the sketch of each one's best weak neighbour so far.
  std::vector<std::pair<int, uint32_t>> best_;
  std::array<std::vector<Member>, kMostSplits + 1> levels_;
};

absl::StatusOr<std::vector<Sketch>> SketchAll(const TokenIndex& index,
                                              std::span<const FuzzyColumn> columns,
                                              RecordRange range, size_t doubtful,
                                              const Work& work) {
  const std::vector<Rank> ranks = RankTerms(index.vocabulary());
  auto sketches = ArrayOf<Sketch>(range.size());
  std::vector<std::optional<RecordReader>> readers(work.ThreadCount());
  const auto sketch = [&](size_t worker, size_t begin, size_t end) {
    if (!readers[worker]) readers[worker].emplace(index, columns);
    for (size_t i = begin; i < end; ++i) {
      index.PrefetchTermsAndRows(range.begin + std::min(i + 1, end - 1));
      sketches[i] = readers[worker]->SketchOf(range.begin + i, doubtful, ranks);
    }
  };
  AKIN_RETURN_IF_ERROR(ParallelFor(range.size(), 1024, work, sketch));
  return sketches;
}

}  // namespace

absl::Status PairByBlocks(const TokenIndex& index, std::span<const FuzzyColumn> columns,
                          RecordRange range, bool by_text, const Work& work,
                          std::vector<Pair>& pairs) {
  // In a large table one typo is made several times. By their text, even real words are neighbours.
  const size_t doubtful = by_text ? 64 : 8;
  AKIN_ASSIGN_OR_RETURN(const auto sketches, SketchAll(index, columns, range, doubtful, work));
  const auto blocks = Lists<uint32_t>::Collect(index.vocabulary().size(), [&](auto add) {
    for (uint32_t record = 0; record < sketches.size(); ++record) {
      const Sketch& sketch = sketches[record];
      for (size_t i = 0; IsWorthFollowing(sketch, i, 0); ++i) add(sketch.ranks[i], record);
    }
  });
  Nearest nearest(range.size());
  AKIN_RETURN_IF_ERROR(ParallelFor(blocks.size(), 16, work, [&](size_t, size_t begin, size_t end) {
    BlockSplitter splitter(sketches, nearest);
    for (size_t i = begin; i < end; ++i) splitter.Compare(static_cast<Rank>(i), blocks[i]);
  }));
  for (uint32_t record = 0; record < range.size(); ++record) {
    bool first = true;
    nearest.ForEachOf(record, [&](uint32_t other, int score) {
      if (!std::exchange(first, false) && score < kStrong) return;
      pairs.push_back(Pair::Of(range.begin + record, range.begin + other));
    });
  }
  return absl::OkStatus();
}

}  // namespace akin
