// A built-in list, ready to be searched for the words of a value.

#ifndef AKIN_MATCHER_TEXT_LEXICON_H_
#define AKIN_MATCHER_TEXT_LEXICON_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "matcher/lists/lists.h"
#include "matcher/text/word.h"

namespace akin {

// Immutable.
class Lexicon {
 public:
  // Where a phrase stands in the list.
  struct Place {
    uint16_t line = 0;
    // 0 for the line's standard form.
    uint16_t position = 0;
  };
  struct Hit {
    explicit operator bool() const { return words > 0; }

    size_t words = 0;
    Place place;
  };
  struct Phrase {
    std::vector<uint64_t> hashes;
    // Its normalised words, run together.
    std::u16string text;
  };

  // Reads the list when it is first asked for. Thread-safe.
  template <WordList kList>
  static const Lexicon& Of() {
    static const Lexicon lexicon(kList);
    return lexicon;
  }

  // Of an entry that is one word.
  std::span<const Place> Find(uint64_t hash) const {
    const auto found = entries_.find(hash);
    return found == entries_.end() ? std::span<const Place>() : found->second.places;
  }
  bool Has(uint64_t hash) const { return !Find(hash).empty(); }

  // The longest entry that starts `words`, at its first place.
  Hit Longest(std::span<const Word> words) const;

  // Whether some line has both words.
  bool ShareLine(uint64_t a, uint64_t b) const;

  const std::vector<std::vector<Phrase>>& lines() const { return lines_; }
  const Phrase& StandardOf(Place place) const { return lines_[place.line].front(); }

 private:
  struct Entry {
    absl::InlinedVector<Place, 2> places;
    // A longer phrase starts with this one.
    bool continues = false;
  };

  explicit Lexicon(WordList list);

  std::vector<std::vector<Phrase>> lines_;
  absl::flat_hash_map<uint64_t, Entry> entries_;
};

}  // namespace akin

#endif  // AKIN_MATCHER_TEXT_LEXICON_H_
