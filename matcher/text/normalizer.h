// Turns text into the symbols that are compared.

#ifndef AKIN_MATCHER_TEXT_NORMALIZER_H_
#define AKIN_MATCHER_TEXT_NORMALIZER_H_

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "matcher/text/options.h"
#include "matcher/text/word.h"

namespace akin {

struct NormalText {
  size_t size() const { return symbols.size(); }
  void Resize(size_t size) {
    symbols.resize(size);
    scripts.resize(size);
    sources.resize(size);
  }

  // UTF-16, fully decomposed, so Hangul is jamo. White space is trimmed, and single.
  std::u16string symbols;
  // For each symbol, its script and the offset of the character that it came from.
  std::vector<Script> scripts;
  std::vector<uint32_t> sources;
};

// Asks ICU about each character once, and remembers. Not thread-safe.
class Normalizer {
 public:
  explicit Normalizer(TextOptions options);

  // False if `text` is not UTF-8. The memory of `out` is reused.
  [[nodiscard]] bool Normalize(std::string_view text, NormalText& out);

 private:
  struct Symbol {
    char16_t unit = 0;
    Script script = Script::kDelimiter;
    uint8_t combining_class = 0;
  };
  using Symbols = absl::InlinedVector<Symbol, 3>;

  size_t NormalizeAscii(std::string_view text, NormalText& out) const;
  const Symbols& SymbolsOf(char32_t character);
  Symbols Translate(char32_t character) const;
  bool IsDelimiter(char32_t folded) const;

  TextOptions options_;
  std::u32string delimiters_;
  std::array<Symbols, 128> ascii_;
  absl::flat_hash_map<char32_t, Symbols> others_;
};

}  // namespace akin

#endif  // AKIN_MATCHER_TEXT_NORMALIZER_H_
