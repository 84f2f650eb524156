// How the neighbours in a large table are found, tried on one that is small enough to check.

#include "index/neighbours/blocks.h"

#include <gtest/gtest.h>
// RapidCheck's macros need GoogleTest's.
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <tuple>

#include "index/grouping/partition.h"
#include "index/neighbours/block_splitter.h"
#include "index/neighbours/sketch.h"
#include "index/tokens/profile.h"
#include "tests/index/tables.h"
#include "tools/synthetic/synthetic_task.h"

namespace akin {
namespace {

std::vector<Pair> PairsOf(const Index& table, int threads = 1) {
  const TokenIndex& index = table.tokens();
  std::vector<Pair> pairs;
  EXPECT_TRUE(PairByBlocks(index, FuzzyColumnsOf(table.definition()),
                           {0, static_cast<RecordId>(index.record_count())}, NeighbourSearch(),
                           {threads}, pairs)
                  .ok());
  SortDistinct(pairs);
  return pairs;
}

Sketch AnySketch(Rank shared) {
  const auto below = [](int end) { return rc::gen::resize(100, rc::gen::inRange(0, end)); };
  auto ranks = *rc::gen::container<std::set<Rank>>(*below(Sketch::kTerms), below(60));
  ranks.insert(shared);
  Sketch sketch;
  for (const Rank rank : ranks) {
    sketch.ranks[sketch.terms] = rank;
    sketch.shares[sketch.terms++] = *below(60);
  }
  for (uint64_t& bits : sketch.fingerprint.bits) {
    bits = *rc::gen::resize(100, rc::gen::arbitrary<uint64_t>()) &
           *rc::gen::resize(100, rc::gen::arbitrary<uint64_t>());
    sketch.bit_count += std::popcount(bits);
  }
  return sketch;
}

RC_GTEST_PROP(Sketch, SharesWhatAPlainLoopFinds, ()) {
  const Rank shared = *rc::gen::resize(100, rc::gen::inRange(0, 60));
  const Sketch a = AnySketch(shared);
  const Sketch b = AnySketch(shared);
  bool has_rarer = false;
  for (const Rank rank : std::span(a.ranks).first(a.terms))
    has_rarer |= rank < shared && std::count(b.ranks.begin(), b.ranks.begin() + b.terms, rank) > 0;
  RC_ASSERT(a.SharesTermBefore(shared, b) == has_rarer);

  int bits = 0;
  for (size_t bit = 0; bit < 64 * a.fingerprint.bits.size(); ++bit)
    bits += (a.fingerprint.bits[bit / 64] & b.fingerprint.bits[bit / 64]) >> bit % 64 & 1;
  RC_ASSERT(a.fingerprint.SharedWith(b.fingerprint) == bits);
}

// With a weak bar of 1, the quick filter lets every pair through to be scored.
TEST(BlockSplitter, ItsFilterDropsNoStrongNeighbour) {
  const Task task = Task::Of(Generate({.rows = 600, .relatives = 0.3})).value();
  const TokenIndex& index = task.index->tokens();
  const std::vector<FuzzyColumn> columns = FuzzyColumnsOf(task.index->definition());
  const std::vector<Rank> ranks = RankTerms(index.vocabulary());
  RecordReader reader(index, columns);
  std::vector<Sketch> sketches;
  std::map<Rank, std::vector<uint32_t>> blocks;
  for (RecordId record = 0; record < index.record_count(); ++record) {
    const Sketch& sketch =
        sketches.emplace_back(reader.SketchOf(record, Expansion::kNear, /*by_text=*/false, ranks));
    for (const Rank rank : std::span(sketch.ranks).first(sketch.terms))
      blocks[rank].push_back(record);
  }
  constexpr int kStrong = Sketch::kWhole / 2;
  const auto strong_neighbours = [&](int weak) {
    Nearest nearest(sketches.size(), 8);
    BlockSplitter splitter(
        sketches, ranks.size(),
        {.largest_block = 16, .window = 4, .least_blocked = 50, .weak = weak, .strong = kStrong},
        nearest);
    for (const auto& [rank, records] : blocks) splitter.Compare(rank, records);
    splitter.Flush();
    std::vector<std::tuple<uint32_t, uint32_t, int>> found;
    for (uint32_t record = 0; record < sketches.size(); ++record) {
      nearest.ForEachOf(record, [&](uint32_t other, int score) {
        if (score >= kStrong) found.emplace_back(record, other, score);
      });
    }
    return found;
  };
  EXPECT_GT(strong_neighbours(kStrong).size(), 200);
  EXPECT_EQ(strong_neighbours(kStrong), strong_neighbours(1));
}

TEST(Effort, NeverRisesWithTheSizeOfTheTable) {
  Effort before = Effort::For(1);
  for (size_t records = 2; records < 1'000'000'000; records *= 2) {
    const Effort effort = Effort::For(records);
    EXPECT_LE(effort.neighbours, before.neighbours);
    EXPECT_LE(effort.largest_block, before.largest_block);
    EXPECT_GE(effort.weak, before.weak);
    EXPECT_LE(effort.weak, effort.strong);
    before = effort;
  }
}

TEST(Blocks, PairNearlyEveryDuplicateWithOneOfItsGroup) {
  for (const Shape shape : {Shape::kCustomers, Shape::kKorean}) {
    const Task task = Task::Of(Generate({.shape = shape, .rows = 3'000})).value();
    const TokenIndex& index = task.index->tokens();
    const auto group = [&](RecordId record) { return task.clusters[index.RowsOf(record)[0]]; };
    const std::vector<Pair> pairs = PairsOf(*task.index);
    std::set<RecordId> paired;
    for (const auto [a, b] : pairs) {
      if (group(a) == group(b)) paired.insert({a, b});
    }
    std::map<uint32_t, size_t> sizes;
    for (RecordId record = 0; record < index.record_count(); ++record) ++sizes[group(record)];
    size_t duplicates = 0;
    for (const auto& [label, size] : sizes) duplicates += size > 1 ? size : 0;
    EXPECT_GT(paired.size() * 100, duplicates * 98);
    EXPECT_EQ(PairsOf(*Reversed(*task.index, {3}), 3), pairs);
  }
}

TEST(Blocks, JoinAHugeGroupWithABoundedNumberOfPairs) {
  Lines lines = {"Something else", "Another thing"};
  for (int i = 0; i < 2'000; ++i) lines.push_back("Heron Tool Hire Leeds " + std::to_string(i));
  const auto table = IndexOf(lines);
  const std::vector<Pair> pairs = PairsOf(*table);
  EXPECT_LT(pairs.size(), Effort::For(lines.size()).neighbours * lines.size());
  Partition groups(lines.size());
  size_t joins = 0;
  for (const auto [a, b] : pairs) {
    if (groups.HeadOf(a) == groups.HeadOf(b)) continue;
    groups.Join(groups.HeadOf(a), groups.HeadOf(b));
    ++joins;
  }
  EXPECT_EQ(joins, 1'999);
}

}  // namespace
}  // namespace akin
