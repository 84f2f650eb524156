// Finds the neighbours among the records that share one term.

#ifndef AKIN_INDEX_NEIGHBOURS_BLOCK_SPLITTER_H_
#define AKIN_INDEX_NEIGHBOURS_BLOCK_SPLITTER_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "index/neighbours/effort.h"
#include "index/neighbours/nearest.h"
#include "index/neighbours/sketch.h"

namespace akin {

// A block that is too large to compare each with each is split by a second term, and then by a
// third. Not thread-safe.
class BlockSplitter {
 public:
  // Another member of a block, and the number of bits that it shares.
  struct Overlap {
    uint32_t sketch;
    int shared;
  };
  struct Member {
    // Its place in the block of the first term.
    uint32_t sketch;
    // Where the sketch has the term after the last that the block shares.
    uint8_t next;
    // A neighbour with at least as many bits must share this many.
    uint8_t least_shared;
    // The shares of all the terms that the block shares.
    uint16_t earned;
  };

  // Records are numbered by their `sketches`. Those and `nearest` outlive the splitter.
  BlockSplitter(std::span<const Sketch> sketches, size_t terms, Effort effort, Nearest& nearest);

  // Starts on what Compare() will first read.
  void Prefetch(std::span<const uint32_t> records) const;
  // `records` are those that have the term.
  void Compare(Rank rank, std::span<const uint32_t> records);
  // Until then, `nearest` may not have all that was found.
  void Flush();

 private:
  static constexpr size_t kMostSplits = 2;

  struct Neighbour {
    uint32_t record;
    uint32_t other;
    int score;
  };
  // The parts of one block, end to end.
  struct Parts {
    std::vector<Member> members;
    std::vector<uint32_t> sizes;
  };

  float ByChance(float bits, float other_bits) const;
  void Split(std::span<Member> block, size_t depth);
  void Distribute(std::span<const Member> block, Parts& parts);
  void MeetInWindow(std::span<Member> block);
  void Meet(std::span<const Member> block, size_t window);
  void Judge(uint32_t a, uint32_t b, int shared);
  void Offer(uint32_t to, uint32_t other, int score);

  std::span<const Sketch> all_;
  Effort effort_;
  float chance_;
  Rank last_rank_;
  Nearest& nearest_;
  std::vector<Neighbour> offers_;

  // The block in hand.
  Rank rank_ = 0;
  std::span<const uint32_t> records_;
  // Copies of its sketches, which the cache can hold.
  std::vector<Sketch> sketches_;
  // The score and the sketch of each one's best neighbour so far.
  std::vector<std::pair<int, uint32_t>> best_;
  std::array<Parts, kMostSplits + 1> levels_;

  // By rank, from the commonest. All are 0 between uses.
  std::vector<uint32_t> places_;
  std::vector<Rank> met_;
  std::vector<std::pair<Rank, Member>> unsorted_;
  std::vector<Overlap> overlaps_;
};

}  // namespace akin

#endif  // AKIN_INDEX_NEIGHBOURS_BLOCK_SPLITTER_H_
