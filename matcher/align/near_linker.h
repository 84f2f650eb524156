// Links the words that are alike but not equal.

#ifndef AKIN_MATCHER_ALIGN_NEAR_LINKER_H_
#define AKIN_MATCHER_ALIGN_NEAR_LINKER_H_

#include <cstdint>
#include <span>
#include <vector>

#include "matcher/align/alignment.h"
#include "matcher/align/word_match.h"
#include "matcher/text/word.h"

namespace akin {

// Greedy: the pair that explains the most goes first. A shared piece breaks its words into parts,
// and those go on looking for partners, which is how words that are run together come apart.
// Keeps its memory from use to use. Not thread-safe.
class NearLinker {
 public:
  // Only so many open words of each side are tried, which bounds the work on long text.
  static constexpr size_t kMostWords = 32;

  // Links the open words of one column.
  void LinkWithin(size_t column, const TokenizedRow& a, const TokenizedRow& b,
                  Alignment& alignment);

  // Links open words of different columns, where they are very alike.
  void LinkAcross(const TokenizedRow& a, const TokenizedRow& b, Alignment& alignment);

 private:
  struct Part {
    Spelling spelling;
    uint32_t word = 0;
    uint8_t offset = 0;
    float share = 1;
    // It follows the piece that was taken from its word, and does not precede it.
    bool is_tail = false;
    bool open = true;
  };
  struct Offer {
    float gain = 0;
    uint32_t a = 0;
    uint32_t b = 0;
    WordMatch match;
  };

  static void Gather(const TokenizedRow& row, size_t begin, size_t end,
                     std::span<const Coverage> covers, std::vector<Part>& parts);
  static Link::End Take(uint32_t index, size_t begin, size_t length, std::vector<Part>& parts);
  static bool TakeTail(Link::End& end, std::vector<Part>& parts);

  void Consider(uint32_t a, uint32_t b, const Alignment& alignment);
  const Offer* BestOffer();
  void Accept(Offer offer, Alignment& alignment);
  void ReadPiecesAsPrefixes(size_t first_link, const TokenizedRow& a, const TokenizedRow& b,
                            Alignment& alignment);

  std::vector<Part> a_;
  std::vector<Part> b_;
  std::vector<Offer> offers_;
};

}  // namespace akin

#endif  // AKIN_MATCHER_ALIGN_NEAR_LINKER_H_
