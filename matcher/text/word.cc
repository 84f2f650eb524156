#include "matcher/text/word.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace akin {

uint64_t HashOf(std::u16string_view text, uint64_t seed) {
  return XXH3_64bits_withSeed(text.data(), text.size() * sizeof(char16_t), seed);
}

uint64_t HashOf(std::string_view text, uint64_t seed) {
  return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

Spelling Spelling::Of(std::u16string_view text, Script script) {
  Spelling spelling = Bare(text, script);
  uint32_t previous = 0;
  for (const uint32_t symbol : text) {
    spelling.symbols |= uint32_t{1} << ((symbol + 11 * (symbol >> 5)) % 32);
    if (previous != 0)
      spelling.pairs |= uint64_t{1} << ((previous << 16 | symbol) * 0x9E3779B1 >> 26);
    previous = symbol;
  }
  return spelling;
}

}  // namespace akin
