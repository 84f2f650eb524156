// Links the words that are alike but not equal.

#ifndef AKIN_MATCHER_ALIGN_NEAR_LINKER_H_
#define AKIN_MATCHER_ALIGN_NEAR_LINKER_H_

#include <cstdint>
#include <span>
#include <vector>

#include "matcher/align/alignment.h"
#include "matcher/align/fuzzy_column.h"
#include "matcher/align/word_match.h"
#include "matcher/text/word.h"

namespace akin {

// Greedy: the pair that explains the most goes first. Shared letters break their words into pieces,
// and those go on looking for partners, which is how words that are run together come apart.
// Keeps its memory from use to use. Not thread-safe.
class NearLinker {
 public:
  // Only so many open words of each side are tried, which bounds the work on long text.
  static constexpr size_t kMostWords = 32;

  // Links the open words of one column.
  void LinkWithin(size_t column, const WordRules& rules, const TokenizedRow& a,
                  const TokenizedRow& b, Alignment& alignment);

  // Links open words of different columns, where they are very alike.
  void LinkAcross(std::span<const FuzzyColumn> columns, const TokenizedRow& a,
                  const TokenizedRow& b, Alignment& alignment);

 private:
  struct Piece {
    Spelling spelling;
    uint32_t word = 0;
    uint8_t offset = 0;
    float share = 1;
    // It follows the piece that was taken from its word, and does not precede it.
    bool is_tail = false;
    bool open = true;
    // Null unless the piece is all of its word.
    const Word* whole = nullptr;
  };
  struct Offer {
    float gain = 0;
    uint32_t a = 0;
    uint32_t b = 0;
    WordMatch match;
  };

  static void Gather(const TokenizedRow& row, size_t begin, size_t end,
                     std::span<const Coverage> covers, std::vector<Piece>& pieces);
  static Link::End Take(uint32_t index, size_t begin, size_t length, std::vector<Piece>& pieces);
  static bool TakeTail(Link::End& end, std::vector<Piece>& pieces);

  void Consider(uint32_t a, uint32_t b, const Alignment& alignment);
  const Offer* BestOffer();
  void Accept(Offer offer, Alignment& alignment);
  void ReadPiecesAsPrefixes(size_t first_link, const TokenizedRow& a, const TokenizedRow& b,
                            Alignment& alignment);

  const WordRules* rules_ = nullptr;
  std::vector<Piece> a_;
  std::vector<Piece> b_;
  std::vector<Offer> offers_;
};

}  // namespace akin

#endif  // AKIN_MATCHER_ALIGN_NEAR_LINKER_H_
