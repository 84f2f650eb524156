// The terms that each stretch of a typed text may stand for.

#ifndef AKIN_INDEX_SUGGEST_CLAUSES_H_
#define AKIN_INDEX_SUGGEST_CLAUSES_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "index/suggest/aliases.h"
#include "index/suggest/costs.h"
#include "index/suggest/keystrokes.h"
#include "index/suggest/prefix_index.h"

namespace akin::suggest {

// How far from the text a search goes. Each is tried only if those before found nothing good.
enum class Leniency : uint8_t { kAsTyped, kTypos, kWordOmitted, kEndOmitted };

// A row meets it by having a word among its terms.
struct Clause {
  struct Terms {
    TermRange range;
    // Whether the first of them is all of the typed word, and no more.
    bool starts_whole = false;
  };

  bool is_omission() const { return terms.empty(); }

  // Positions in the text's keys.
  uint32_t begin = 0;
  uint32_t end = 0;
  Leniency leniency = Leniency::kAsTyped;
  Cost cost = 0;
  // What a word that is longer than the typed one adds.
  Cost cost_of_longer = 0;
  // The row's word must come right after that of the clause before.
  bool must_follow = false;
  absl::InlinedVector<Terms, 2> terms;
  // Of all its terms together.
  size_t postings = 0;
};

// Its work is bounded by the length of the text. Not thread-safe.
class ClauseFinder {
 public:
  // All outlive it. `scopes` are those of the columns to search.
  ClauseFinder(const PrefixIndex& index, std::span<const char16_t> scopes, const Aliases& aliases,
               const KeyText& text);

  const KeyText& text() const { return text_; }

  // Appends the clauses that start at the key `begin` and need just this leniency. They last as
  // long as the finder.
  void Find(size_t begin, Leniency leniency, std::vector<const Clause*>& found);

 private:
  using Prefix = TermTrie::Prefix;

  size_t WordAt(size_t position) const {
    return std::ranges::upper_bound(text_.starts, position) - text_.starts.begin() - 1;
  }
  void MarkBoundaries();
  void FindKnownWords();
  bool IsPlainWord(size_t begin) const;
  bool MayBeCutShort(size_t begin, size_t end) const;

  void FindAsTyped(Prefix root, bool parts, bool words);
  void FindAliases();
  void FindTypos();
  void WalkWithTypos(Prefix prefix, size_t at, size_t word_end, int made, int allowed);
  Clause& AddClause(size_t end, Cost cost);
  void AddOmission(size_t end_word);

  void AddPrefix(size_t end, Cost cost, Prefix prefix);
  void AddTerm(size_t end, Cost cost, Prefix prefix);
  void AddTerms(size_t end, Cost cost, Clause::Terms terms);

  // What can lie before a key.
  enum class Boundary : uint8_t { kNone, kMissingSpace, kWord };

  const PrefixIndex& index_;
  const TermTrie& trie_;
  const Aliases& aliases_;
  const KeyText& text_;
  absl::InlinedVector<Prefix, 4> roots_;
  absl::InlinedVector<Boundary, 64> boundaries_;
  // For each word: whether some term starts with it, and whether it is one.
  enum class Known : uint8_t { kNo, kAsPrefix, kAsTerm };
  absl::InlinedVector<Known, 16> known_;
  std::deque<Clause> clauses_;
  size_t steps_left_;

  // Of the call of Find() in hand.
  size_t begin_ = 0;
  Leniency leniency_ = Leniency::kAsTyped;
  size_t first_clause_ = 0;
};

}  // namespace akin::suggest

#endif  // AKIN_INDEX_SUGGEST_CLAUSES_H_
