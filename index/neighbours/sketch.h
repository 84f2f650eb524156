// What is telling about a record, in a form that is quick to compare.

#ifndef AKIN_INDEX_NEIGHBOURS_SKETCH_H_
#define AKIN_INDEX_NEIGHBOURS_SKETCH_H_

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "index/search/query_terms.h"
#include "index/tokens/token_index.h"
#include "matcher/align/aligner.h"

namespace akin {

// A term's place in the order from the rarest to the commonest.
using Rank = int32_t;

// For each term.
std::vector<Rank> RankTerms(const Vocabulary& vocabulary);

// A set of pairs of neighbouring symbols, hashed. A slip changes only two or three of them.
struct alignas(64) Fingerprint {
  static constexpr int kBitsOfHash = 9;

  // The first `most` pairs of a word, whose start and end count as symbols.
  void Add(std::u16string_view word, size_t most);

  // The same for a word of a long text, which earns too few bits for its spelling to show. It sets
  // `count` on average, and its hash decides about the fraction, so that all texts pick alike.
  void AddWhole(uint64_t hash, float count);

  int SharedWith(const Fingerprint& other) const {
    int shared = 0;
    for (size_t i = 0; i < bits.size(); ++i) shared += std::popcount(bits[i] & other.bits[i]);
    return shared;
  }

  void Set(uint64_t key);

  std::array<uint64_t, (1 << kBitsOfHash) / 64> bits{};
};

// Two cache lines. The terms say in which blocks a record goes, and the fingerprint how like the
// others there it is.
struct Sketch {
  static constexpr size_t kTerms = 12;
  // The share of a copy of the record.
  static constexpr int kWhole = 255;

  // The end of the terms from `position` on that, with all those after them, make up `share` of the
  // record. Only they lead to blocks, which spares the commonest terms, whose blocks are the
  // largest.
  size_t EndOfBlockingTerms(size_t position, int share) const {
    size_t end = terms;
    while (end > position && (share -= shares[end - 1]) > 0) --end;
    return end;
  }

  // Whether both have a term that is rarer than `rank`, which both have.
  bool SharesTermBefore(Rank rank, const Sketch& other) const;

  // A word has about one bit here for each nat of its weight.
  Fingerprint fingerprint;
  // Of the terms that the record has, or that its rare words may be slips for. In order.
  std::array<Rank, kTerms> ranks{};
  // What each counts for in the record.
  std::array<uint8_t, kTerms> shares{};
  uint8_t terms = 0;
  uint16_t bit_count = 0;
};

// Reads the records of an index as if they were inputs. A word that at most `doubtful` records have
// is taken for a possible typo. Not thread-safe.
class RecordReader {
 public:
  // Both outlive it.
  RecordReader(const TokenIndex& index, std::span<const FuzzyColumn> columns)
      : index_(index), columns_(columns), query_builder_(index, columns) {}

  // Without the words that only this record has. Valid until the next call.
  const QueryTerms& QueryOf(RecordId record, size_t doubtful, Expansion expansion);

  // `by_text` is that of NeighbourSearch.
  Sketch SketchOf(RecordId record, Expansion farthest, bool by_text, std::span<const Rank> ranks);

 private:
  struct Reading {
    Rank rank = 0;
    uint32_t clause = 0;
    // Among the readings of its clause, from the likeliest.
    uint32_t place = 0;
    float gain = 0;
  };

  void Load(RecordId record, size_t doubtful);
  float KnownWeight() const;
  Fingerprint FingerprintOf(const QueryTerms& query, bool by_text) const;
  void ChooseReadings(const QueryTerms& query, std::span<const Rank> ranks);

  const TokenIndex& index_;
  std::span<const FuzzyColumn> columns_;
  QueryBuilder query_builder_;
  TokenizedRow tokenized_;
  std::vector<float> weights_;
  std::vector<TermId> terms_;
  std::vector<Reading> readings_;
};

}  // namespace akin

#endif  // AKIN_INDEX_NEIGHBOURS_SKETCH_H_
