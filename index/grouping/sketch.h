// What is telling about a record, in a form that is quick to compare.

#ifndef AKIN_INDEX_GROUPING_SKETCH_H_
#define AKIN_INDEX_GROUPING_SKETCH_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "index/search/query_terms.h"
#include "index/tokens/token_index.h"
#include "matcher/align/aligner.h"

namespace akin {

// A term's place in the order from the rarest to the commonest.
using Rank = int32_t;

// For each term.
std::vector<Rank> RankTerms(const Vocabulary& vocabulary);

// The terms that a record has, or that its rare words may be slips for.
struct Sketch {
  static constexpr size_t kTerms = 16;
  static constexpr Rank kNoRank = -1;
  // The share of a copy of the record.
  static constexpr int kWhole = 255;

  // How much of this record `other` has too.
  int SharedWith(const Sketch& other) const;

  // In order, and then kNoRank.
  std::array<Rank, kTerms> ranks;
  // What each counts for in the record.
  std::array<uint8_t, kTerms> shares;
  // Below kTerms. Terms with one number are readings of one word, and only the first counts.
  std::array<uint8_t, kTerms> words;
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

  Sketch SketchOf(RecordId record, size_t doubtful, std::span<const Rank> ranks);

 private:
  struct Reading {
    Rank rank = 0;
    uint32_t clause = 0;
    // Among the readings of its clause, from the likeliest.
    uint32_t place = 0;
    float gain = 0;
  };

  void Load(RecordId record, size_t doubtful);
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

#endif  // AKIN_INDEX_GROUPING_SKETCH_H_
