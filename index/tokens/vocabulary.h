// The distinct words of a table, and ways to find those that are like a given one.

#ifndef AKIN_INDEX_TOKENS_VOCABULARY_H_
#define AKIN_INDEX_TOKENS_VOCABULARY_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "base/processor.h"
#include "index/tokens/flat.h"
#include "matcher/text/word.h"

namespace akin {

// Terms are numbered in the order of their texts.
using TermId = uint32_t;
inline constexpr TermId kNoTerm = UINT32_MAX;

// Immutable.
class Vocabulary {
 public:
  struct Term {
    uint64_t hash = 0;
    uint64_t pairs = 0;
    uint32_t symbols = 0;
    uint32_t offset = 0;
    float rarity = 0;
    uint8_t length = 0;
    Script script = Script::kAlphabet;
    // How many records have it, up to what fits.
    uint16_t records = 0;
  };

  Vocabulary() = default;
  // `terms` is sorted by text, and its offsets are into `symbols`.
  Vocabulary(std::vector<Term> terms, std::vector<char16_t> symbols);

  // See TokenIndex::IsWellFormed().
  bool IsWellFormed() const;

  size_t size() const { return terms_.size(); }
  const Term& operator[](TermId id) const { return terms_[id]; }

  Spelling SpellingOf(TermId id) const {
    const Term& term = terms_[id];
    return {&symbols_[term.offset], term.pairs, term.symbols, term.length, term.script};
  }

  // By HashOf() its text.
  TermId Find(uint64_t hash) const {
    const size_t mask = slots_.size() - 1;
    for (size_t i = hash & mask; slots_[i].term != kNoTerm; i = (i + 1) & mask) {
      if (slots_[i].key == hash >> 32 && terms_[slots_[i].term].hash == hash) return slots_[i].term;
    }
    return kNoTerm;
  }

  void Prefetch(uint64_t hash) const { PrefetchLine(&slots_[hash & (slots_.size() - 1)]); }

  // The terms that start with `prefix`, as a range of ids.
  std::pair<TermId, TermId> StartingWith(std::u16string_view prefix) const;

  // Appends every term that is one edit from `text`, some that are two, and a few by chance.
  // Numbers are left out, as there are so many.
  void AppendOneEditVariants(std::u16string_view text, std::vector<TermId>& out) const;

  // Appends the numbers that have the digits of `number`, but for zeros and separators.
  void AppendRespellings(std::u16string_view number, std::vector<TermId>& out) const;

  // Appends the terms, at most `most`, that share the most of the rarer trigrams of `text`.
  void AppendByTrigrams(std::u16string_view text, size_t most, std::vector<TermId>& out) const;

  template <typename Visit>
  void ForEachArray(Visit visit) {
    visit(terms_);
    visit(symbols_);
    visit(slots_);
    by_variant_.ForEachArray(visit);
    by_trigram_.ForEachArray(visit);
  }

 private:
  struct Slot {
    uint32_t key = 0;
    TermId term = kNoTerm;
  };

  FlatArray<Term> terms_;
  FlatArray<char16_t> symbols_;
  FlatArray<Slot> slots_;
  // Hash buckets. A word is filed under itself and under itself less each one symbol, and a number
  // under its digits.
  Lists<Slot> by_variant_;
  Lists<TermId> by_trigram_;
};

}  // namespace akin

#endif  // AKIN_INDEX_TOKENS_VOCABULARY_H_
