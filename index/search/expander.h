// Finds the terms that an input's word may stand for.

#ifndef AKIN_INDEX_SEARCH_EXPANDER_H_
#define AKIN_INDEX_SEARCH_EXPANDER_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "index/tokens/token_index.h"
#include "matcher/text/word.h"

namespace akin {

enum class Expansion : uint8_t {
  kNone,
  kNear,  // One slip, a cut or a missing space, in words that the table lacks.
  kFar,   // Whatever the aligner could pair, in any word.
};

// Remembers its answers, in bounded memory. Not thread-safe.
class Expander {
 public:
  struct Alternative {
    TermId term = kNoTerm;
    // The evidence, in nats, that a row with this term gives.
    float gain = 0;
    // 0 for the whole word, or 1 + the position of a part of it. A row earns one gain a slot.
    uint32_t slot = 0;
  };

  explicit Expander(const TokenIndex& index)
      : vocabulary_(index.vocabulary()), by_sound_(index.by_sound()) {}

  // In the order of their slots, and without the word itself. Valid until the next call.
  std::span<const Alternative> Expand(const Word& word, Expansion expansion);

 private:
  void ExpandLetters(const Word& word, Expansion expansion);
  void ExpandNumber(const Word& word, Expansion expansion);
  void AddParts(const Word& word, Expansion expansion);
  void AddBySound(const Word& word);
  void FindSameStart(const Spelling& word);
  void FindCompletions(std::u16string_view start);
  void FindNumberTypos(std::u16string_view number);
  void FindExactly(std::u16string_view text);
  bool Keep(const Spelling& text, const Word& word, size_t slot, size_t most);

  const Vocabulary& vocabulary_;
  const SoundIndex& by_sound_;
  absl::flat_hash_map<uint64_t, std::pair<uint32_t, uint32_t>> known_;
  std::vector<Alternative> alternatives_;
  // Where those of the word in hand start.
  uint32_t first_kept_ = 0;
  // Terms that the Find functions propose, for Keep() to judge.
  std::vector<TermId> found_;
  std::vector<std::pair<float, Alternative>> ranked_;
  std::u16string variant_;
  std::vector<SoundIndex::Hit> sounding_;
};

}  // namespace akin

#endif  // AKIN_INDEX_SEARCH_EXPANDER_H_
