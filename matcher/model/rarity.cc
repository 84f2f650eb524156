#include "matcher/model/rarity.h"

#include <algorithm>
#include <cmath>

namespace akin {

float RarityOf(size_t count, size_t rows) {
  constexpr double kSmallTable = 1000;
  constexpr double kLeastShare = 0.02;  // Even a word that every row has counts a little.
  const auto n = static_cast<double>(std::max<size_t>(rows, 1));
  const double share = std::log((n + 1) / static_cast<double>(count)) / std::log(n + 1);
  return static_cast<float>(std::max(share, kLeastShare) * std::log(n + kSmallTable));
}

void WeighWords(const TokenizedRow& row, std::span<const FuzzyColumn> columns,
                std::vector<float>& weights) {
  constexpr float kRepeatedWeight = 0.3F;
  constexpr double kLeastColumnWeight = 1e-6;  // So that no weight rounds to 0.
  weights.resize(row.words.size());
  for (const TokenizedRow::Field& field : row.fields) {
    const float scale =
        Damping(field.size()) *
        static_cast<float>(std::max(columns[field.column].weight, kLeastColumnWeight));
    for (size_t i = field.begin; i < field.end; ++i) {
      const Word& word = row.words[i];
      weights[i] = word.rarity * scale * WeightOf(word.part) *
                   (word.has(Word::kRepeated) ? kRepeatedWeight : 1);
    }
  }
}

}  // namespace akin
