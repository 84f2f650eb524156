// Links words that are written in different scripts and sound alike.

#ifndef AKIN_MATCHER_ALIGN_SOUND_LINKER_H_
#define AKIN_MATCHER_ALIGN_SOUND_LINKER_H_

#include <cstdint>
#include <span>
#include <vector>

#include "matcher/align/alignment.h"
#include "matcher/text/sound.h"
#include "matcher/text/word.h"

namespace akin {

// A word is compared by sound only if the other value has nothing in its script, so values of one
// script never pay for it. One word may stand for several: 영자, Young-ja. Not thread-safe.
class SoundLinker {
 public:
  // Links the open words of one column.
  void LinkWithin(size_t column, const TokenizedRow& a, const TokenizedRow& b,
                  Alignment& alignment);

 private:
  // Open words that stand side by side, as one sound.
  struct Run {
    Link::End words;
    Sound sound;
  };
  struct Offer {
    float gain = 0;
    float similarity = 0;
    Link::End a;
    Link::End b;
  };

  static void FindRuns(const TokenizedRow& row, size_t column, std::span<const Coverage> covers,
                       std::vector<Run>& runs);

  std::vector<Run> a_;
  std::vector<Run> b_;
  std::vector<Offer> offers_;
};

}  // namespace akin

#endif  // AKIN_MATCHER_ALIGN_SOUND_LINKER_H_
