// How the neighbours in a large table are found, tried on one that is small enough to check.

#include "index/grouping/blocks.h"

#include <gtest/gtest.h>
// RapidCheck's macros need GoogleTest's.
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <map>
#include <set>

#include "index/grouping/partition.h"
#include "index/grouping/sketch.h"
#include "index/tokens/profile.h"
#include "tests/index/tables.h"
#include "tools/synthetic/synthetic_task.h"

namespace akin {
namespace {

std::vector<Pair> PairsOf(const Index& table, int threads = 1) {
  const TokenIndex& index = table.tokens();
  std::vector<Pair> pairs;
  EXPECT_TRUE(PairByBlocks(index, FuzzyColumnsOf(table.definition()),
                           {0, static_cast<RecordId>(index.record_count())}, /*by_text=*/false,
                           {threads}, pairs)
                  .ok());
  SortDistinct(pairs);
  return pairs;
}

Sketch AnySketch() {
  const auto below = [](int end) { return rc::gen::resize(100, rc::gen::inRange(0, end)); };
  const auto ranks = *rc::gen::container<std::set<Rank>>(*below(Sketch::kTerms + 1), below(60));
  Sketch sketch{};
  sketch.ranks.fill(Sketch::kNoRank);
  for (size_t i = 0; const Rank rank : ranks) {
    sketch.ranks[i] = rank;
    sketch.shares[i] = *below(60);
    sketch.words[i++] = *below(Sketch::kTerms);
  }
  return sketch;
}

RC_GTEST_PROP(Sketch, SharesWhatAPlainLoopFinds, ()) {
  const Sketch a = AnySketch();
  const Sketch b = AnySketch();
  std::map<int, int> of_word;
  for (size_t i = 0; i < Sketch::kTerms && a.ranks[i] != Sketch::kNoRank; ++i) {
    if (std::ranges::count(b.ranks, a.ranks[i]) > 0) of_word.try_emplace(a.words[i], a.shares[i]);
  }
  int shared = 0;
  for (const auto& [word, share] : of_word) shared += share;
  RC_ASSERT(a.SharedWith(b) == std::min(shared, Sketch::kWhole));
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
  EXPECT_LT(pairs.size(), 8 * lines.size());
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
