// Aligns two rows word by word, and says how similar they are.

#ifndef AKIN_MATCHER_ALIGN_ALIGNER_H_
#define AKIN_MATCHER_ALIGN_ALIGNER_H_

#include <cstdint>
#include <span>
#include <vector>

#include "matcher/align/alignment.h"
#include "matcher/align/fuzzy_column.h"
#include "matcher/align/near_linker.h"
#include "matcher/align/sound_linker.h"
#include "matcher/text/options.h"
#include "matcher/text/synonyms.h"
#include "matcher/text/word.h"

namespace akin {

// Work is linear in the number of words, and nothing is allocated once the buffers have grown.
// Not thread-safe.
class Aligner {
 public:
  // `columns` outlives the aligner.
  explicit Aligner(std::span<const FuzzyColumn> columns) : columns_(columns) {}

  // Depends on the texts and the columns' options alone. Valid until the next call.
  const Alignment& Align(const TokenizedRow& a, const TokenizedRow& b);

  size_t column_count() const { return columns_.size(); }

 private:
  // Finds the words of a row that have a given hash.
  class WordFinder {
   public:
    static constexpr uint32_t kNone = UINT32_MAX;

    void Reset(std::span<const Word> words, uint32_t begin, uint32_t end);

    // The first of a few open words with this hash that `suits`.
    template <typename Suits>
    uint32_t Find(uint64_t hash, std::span<const Coverage> covers, Suits suits);

   private:
    std::span<const Word> words_;
    std::vector<uint32_t> heads_;
    std::vector<uint32_t> next_;
  };

  void AlignColumn(size_t column, const TokenizedRow& a, const TokenizedRow& b);
  void LinkEqualWords(size_t column, const TokenizedRow& a, const TokenizedRow& b);
  void LinkSynonyms(size_t column, bool phrases, const TokenizedRow& a, const TokenizedRow& b);
  void LinkAcronyms(size_t column, bool in_a, const TokenizedRow& a, const TokenizedRow& b);
  void LinkMovedWords(const TokenizedRow& a, const TokenizedRow& b);

  std::span<const FuzzyColumn> columns_;
  Alignment alignment_;
  WordFinder finder_;
  NearLinker near_;
  SoundLinker by_sound_;
};

}  // namespace akin

#endif  // AKIN_MATCHER_ALIGN_ALIGNER_H_
