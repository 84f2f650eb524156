#include "index/neighbours/block_splitter.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/processor.h"

namespace akin {
namespace {

constexpr size_t kFetchedAhead = 12;

// The chance that a bit of one record is a given bit of an unrelated one.
float ChanceOfSameBit(std::span<const Sketch> sketches) {
  constexpr size_t kMostPairs = 4096;
  // Records are numbered by their hashes, so adjacent ones are random pairs.
  double shared = 1;
  double possible = 1 << Fingerprint::kBitsOfHash;
  for (size_t i = 1; i < std::min(kMostPairs, sketches.size()); ++i) {
    shared += sketches[i].fingerprint.SharedWith(sketches[i - 1].fingerprint);
    possible += sketches[i].bit_count * sketches[i - 1].bit_count;
  }
  return static_cast<float>(shared / possible);
}

// Lists those of `others` that may be neighbours of `one`, and counts them. This is the hottest
// loop, so it has no branch.
AKIN_VECTORISED size_t FindOverlaps(BlockSplitter::Member one,
                                    std::span<const BlockSplitter::Member> others,
                                    std::span<const Sketch> sketches,
                                    BlockSplitter::Overlap* __restrict overlaps) {
  const Fingerprint& mine = sketches[one.sketch].fingerprint;
  size_t count = 0;
  for (const BlockSplitter::Member other : others) {
    const int shared = mine.SharedWith(sketches[other.sketch].fingerprint);
    overlaps[count] = {other.sketch, shared};
    count += static_cast<size_t>(shared >= std::min(one.least_shared, other.least_shared));
  }
  return count;
}

}  // namespace

BlockSplitter::BlockSplitter(std::span<const Sketch> sketches, size_t terms, Effort effort,
                             Nearest& nearest)
    : all_(sketches),
      effort_(effort),
      chance_(ChanceOfSameBit(sketches)),
      last_rank_(static_cast<Rank>(terms) - 1),
      nearest_(nearest),
      overlaps_(std::max(effort.largest_block, effort.window)) {}

// The bits that two records share if they have nothing to do with each other.
inline float BlockSplitter::ByChance(float bits, float other_bits) const {
  // In a table that is mostly one group, random pairs are duplicates and share much more.
  constexpr float kMostShare = 0.5F;
  return std::min(chance_ * bits * other_bits, kMostShare * std::min(bits, other_bits));
}

void BlockSplitter::Prefetch(std::span<const uint32_t> records) const {
  for (const uint32_t record : records.first(std::min(kFetchedAhead, records.size()))) {
    PrefetchLine(&all_[record].fingerprint);
    PrefetchLine(&all_[record].ranks);
  }
}

void BlockSplitter::Compare(Rank rank, std::span<const uint32_t> records) {
  rank_ = rank;
  records_ = records;
  sketches_.clear();
  best_.assign(records.size(), {effort_.weak - 1, 0});
  std::vector<Member>& block = levels_.front().members;
  block.clear();
  for (uint32_t i = 0; i < records.size(); ++i) {
    if (i + kFetchedAhead < records.size()) Prefetch(records.subspan(i + kFetchedAhead, 1));
    const Sketch& sketch = sketches_.emplace_back(all_[records[i]]);
    const auto at = std::ranges::find(sketch.ranks, rank) - sketch.ranks.begin();
    const float bits = sketch.bit_count;
    const float least =
        std::lerp(ByChance(bits, bits), bits, static_cast<float>(effort_.weak) / Sketch::kWhole);
    block.push_back({.sketch = i,
                     .next = static_cast<uint8_t>(at + 1),
                     .least_shared = static_cast<uint8_t>(std::min<float>(least, UINT8_MAX)),
                     .earned = sketch.shares[at]});
  }
  Split(block, 0);
  for (uint32_t i = 0; i < records.size(); ++i) {
    const auto [score, other] = best_[i];
    if (score >= effort_.weak) Offer(i, other, score);
  }
}

void BlockSplitter::Split(std::span<Member> block, size_t depth) {
  if (block.size() <= effort_.largest_block) return Meet(block, block.size());
  if (depth == kMostSplits) return MeetInWindow(block);
  Parts& parts = levels_[depth + 1];
  Distribute(block, parts);
  // A record that is little more than the block's terms has no other to be found by.
  const auto others = std::ranges::partition(
      block, [](Member member) { return member.earned >= Sketch::kWhole * 3 / 4; });
  MeetInWindow({block.begin(), others.begin()});
  for (std::span<Member> rest = parts.members; const uint32_t size : parts.sizes) {
    // A term that most of the block has, as a town goes with its postcode, would only lead to the
    // same parts again.
    if (size > 1) Split(rest.first(size), 2 * size > block.size() ? kMostSplits : depth + 1);
    rest = rest.subspan(size);
  }
}

// A counting sort by each further term. Those are commoner than the block's own, so they are few.
void BlockSplitter::Distribute(std::span<const Member> block, Parts& parts) {
  places_.resize(std::max<size_t>(places_.size(), last_rank_ - rank_));
  const auto place_of = [&](Rank rank) -> uint32_t& { return places_[last_rank_ - rank]; };
  unsorted_.clear();
  met_.clear();
  for (const Member member : block) {
    const Sketch& sketch = sketches_[member.sketch];
    const size_t end =
        sketch.EndOfBlockingTerms(member.next, effort_.least_blocked - member.earned);
    for (size_t i = member.next; i < end; ++i) {
      if (place_of(sketch.ranks[i])++ == 0) met_.push_back(sketch.ranks[i]);
      unsorted_.emplace_back(sketch.ranks[i],
                             Member{member.sketch, static_cast<uint8_t>(i + 1), member.least_shared,
                                    static_cast<uint16_t>(member.earned + sketch.shares[i])});
    }
  }
  parts.sizes.clear();
  for (uint32_t start = 0; const Rank rank : met_)
    start += parts.sizes.emplace_back(std::exchange(place_of(rank), start));
  parts.members.resize(unsorted_.size());
  for (const auto& [rank, part] : unsorted_) parts.members[place_of(rank)++] = part;
  for (const Rank rank : met_) place_of(rank) = 0;
}

void BlockSplitter::MeetInWindow(std::span<Member> block) {
  std::ranges::sort(block, {}, [&](const Member& member) {
    return std::tie(sketches_[member.sketch].ranks, member.sketch);
  });
  Meet(block, effort_.window);
}

void BlockSplitter::Meet(std::span<const Member> block, size_t window) {
  for (size_t i = 0; i + 1 < block.size(); ++i) {
    const auto others = block.subspan(i + 1, std::min(window, block.size() - i - 1));
    const size_t count = FindOverlaps(block[i], others, sketches_, overlaps_.data());
    for (const auto [other, shared] : std::span(overlaps_).first(count))
      Judge(block[i].sketch, other, shared);
  }
}

// A neighbour's score is the share of a record's bits that it has, beyond those that chance gives.
// Its own further bits count against it, by up to a quarter.
inline void BlockSplitter::Judge(uint32_t a, uint32_t b, int shared) {
  const auto in_a = static_cast<float>(sketches_[a].bit_count);
  const auto in_b = static_cast<float>(sketches_[b].bit_count);
  const float fewer = std::min(in_a, in_b);
  const float by_chance = ByChance(in_a, in_b);
  const float beyond = Sketch::kWhole * (static_cast<float>(shared) - by_chance);
  const int needed = std::min({best_[a].first, best_[b].first, effort_.strong});
  if (beyond < static_cast<float>(needed) * (fewer - by_chance) || beyond <= 0) return;
  const auto of_a = static_cast<int>(beyond / (in_a - by_chance));
  const auto of_b = static_cast<int>(beyond / (in_b - by_chance));
  const int for_a = of_a * (3 * Sketch::kWhole + of_b) / (4 * Sketch::kWhole);
  const int for_b = of_b * (3 * Sketch::kWhole + of_a) / (4 * Sketch::kWhole);
  best_[a] = std::max(best_[a], std::pair(for_a, b));
  best_[b] = std::max(best_[b], std::pair(for_b, a));
  // Two records may meet in many blocks, and are offered in the first that they share. Where that
  // was split between them, they are still offered here if one is the other's best.
  if (std::max(for_a, for_b) < effort_.strong || sketches_[a].SharesTermBefore(rank_, sketches_[b]))
    return;
  if (for_a >= effort_.strong) Offer(a, b, for_a);
  if (for_b >= effort_.strong) Offer(b, a, for_b);
}

// Offers are made in bulk, so that their cache misses overlap.
void BlockSplitter::Offer(uint32_t to, uint32_t other, int score) {
  constexpr size_t kMostWaiting = 1024;
  offers_.push_back({records_[to], records_[other], score});
  if (offers_.size() == kMostWaiting) Flush();
}

void BlockSplitter::Flush() {
  for (size_t i = 0; i < offers_.size(); ++i) {
    nearest_.Prefetch(offers_[std::min(i + kFetchedAhead, offers_.size() - 1)].record);
    nearest_.Offer(offers_[i].record, offers_[i].other, offers_[i].score);
  }
  offers_.clear();
}

}  // namespace akin
