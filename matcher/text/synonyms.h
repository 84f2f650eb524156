// The synonyms of one column, as words.

#ifndef AKIN_MATCHER_TEXT_SYNONYMS_H_
#define AKIN_MATCHER_TEXT_SYNONYMS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "matcher/text/word.h"

namespace akin {

// Immutable.
class Synonyms {
 public:
  // The hashes of a phrase's words.
  using Phrase = std::vector<uint64_t>;

  using Set = std::vector<Phrase>;

  Synonyms() = default;
  // No phrase is empty.
  explicit Synonyms(std::vector<Set> sets);

  bool empty() const { return sets_.empty(); }

  static bool Starts(const Phrase& phrase, std::span<const Word> words);

  // Calls `visit(length, other)` for each phrase that starts `words`, longest first, and each other
  // phrase that may stand for it.
  template <typename Visit>
  void ForEachAlternative(std::span<const Word> words, Visit visit) const {
    const auto found = by_first_word_.find(words.front().hash);
    if (found == by_first_word_.end()) return;
    for (const auto [set, member] : found->second) {
      const Phrase& phrase = sets_[set][member];
      if (!Starts(phrase, words)) continue;
      for (const Phrase& other : sets_[set]) {
        if (other != phrase) visit(phrase.size(), other);
      }
    }
  }

 private:
  struct Place {
    size_t set = 0;
    size_t member = 0;
  };

  std::vector<Set> sets_;
  absl::flat_hash_map<uint64_t, std::vector<Place>> by_first_word_;
};

}  // namespace akin

#endif  // AKIN_MATCHER_TEXT_SYNONYMS_H_
