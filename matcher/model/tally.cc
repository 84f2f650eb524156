#include "matcher/model/tally.h"

#include <algorithm>

#include "matcher/align/similarity.h"

namespace akin {
namespace {

// A code is shared only if all of its words are, and to the letter.
float HeaviestSharedCode(const TokenizedRow::Field& field, const WeighedRow& row,
                         std::span<const Coverage> covers) {
  constexpr float kToTheLetter = 0.9F;
  float heaviest = 0;
  for (size_t i = field.begin; i < field.end;) {
    if (!row.tokenized.words[i].has(Word::kCode)) {
      ++i;
      continue;
    }
    float weight = 0;
    bool shared = true;
    do {
      weight += row.weights[i];
      shared = shared && covers[i].trust > kToTheLetter && covers[i].relation != Relation::kPrefix;
    } while (++i < field.end && row.tokenized.words[i].has(Word::kJoined));
    if (shared) heaviest = std::max(heaviest, weight);
  }
  return heaviest;
}

}  // namespace

Tally Tally::Of(size_t column, const WeighedRow& row, std::span<const Coverage> covers,
                Findings::WordSet optional) {
  constexpr float kBracketedWeight = 0.4F;
  constexpr float kBelievable = 0.5F;

  const TokenizedRow::Field& field = row.tokenized.fields[column];
  const float damping = Damping(field.size());
  Tally tally{.code_shared = HeaviestSharedCode(field, row, covers)};
  float gap = 0;
  for (size_t i = field.begin; i < field.end; ++i) {
    const Word& word = row.tokenized.words[i];
    const Coverage& cover = covers[i];
    if (word.has(Word::kRepeated) && cover.open()) continue;  // It counted in the earlier column.
    if (Findings::Has(optional, i) && cover.unmatched()) continue;
    const float weight = row.weights[i] * (word.has(Word::kBracketed) ? kBracketedWeight : 1);
    const float open = 1 - (cover.trust < kBelievable ? cover.trust : cover.share);
    if (!cover.open() && tally.covered > 0) tally.gaps += gap;
    gap = cover.open() ? gap + weight : 0;
    tally.weight += weight;
    tally.covered += weight * cover.trust;
    tally.square += weight * weight;
    tally.covered_square += weight * weight * cover.trust;
    tally.open_words += open;

    if (IsUnconfirmedNumber(word, cover)) tally.numbers_missed += damping * damping;
    if (word.has(Word::kBracketed)) {
      tally.bracketed_missed += weight * (1 - cover.trust);
    } else if (!word.is_number()) {
      float& rarest = word.known ? tally.rarest_missed : tally.unknown_missed;
      rarest = std::max(rarest, weight * open);
    }
    if (!word.is_number() && cover.unmatched() && (cover.open() || word.spelling.length > 3)) {
      ++tally.unmatched_words;
      tally.unmatched_weight = weight;
    }
  }
  return tally;
}

void Tally::Add(const Tally& other) {
  weight += other.weight;
  covered += other.covered;
  square += other.square;
  covered_square += other.covered_square;
  code_shared = std::max(code_shared, other.code_shared);
  open_words += other.open_words;
  rarest_missed = std::max(rarest_missed, other.rarest_missed);
  unknown_missed = std::max(unknown_missed, other.unknown_missed);
  gaps += other.gaps;
  numbers_missed += other.numbers_missed;
}

Tally Tally::Linked() const {
  return {.weight = covered,
          .covered = covered,
          .square = covered_square,
          .covered_square = covered_square,
          .code_shared = code_shared};
}

}  // namespace akin
