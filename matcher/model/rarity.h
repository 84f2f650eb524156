// How much a word tells about which row is meant.

#ifndef AKIN_MATCHER_MODEL_RARITY_H_
#define AKIN_MATCHER_MODEL_RARITY_H_

#include <cstddef>
#include <span>
#include <vector>

#include "matcher/align/aligner.h"
#include "matcher/text/word.h"

namespace akin {

// In words. A longer value starts to be free text.
inline constexpr size_t kLongestName = 16;

// The most that sharing part of a word can prove, however rare the word.
inline constexpr float kMostNatsPerSymbol = 2.5F;

// The rarity, in nats, of a word that `count` of a table's `rows` have. A small table is stretched
// to the scale of a larger one, since a word that is in one row of five is not therefore common.
float RarityOf(size_t count, size_t rows);

// What each word of a value of this many words counts for, so that free text cannot swamp a name.
inline float Damping(size_t words) {
  return words <= kLongestName ? 1 : kLongestName / static_cast<float>(words);
}

// The weight of each word of `row`: its rarity, less in free text, when it is said again, and for a
// part that says little.
void WeighWords(const TokenizedRow& row, std::span<const FuzzyColumn> columns,
                std::vector<float>& weights);

struct WeighedRow {
  const TokenizedRow& tokenized;
  std::span<const float> weights;
};

}  // namespace akin

#endif  // AKIN_MATCHER_MODEL_RARITY_H_
