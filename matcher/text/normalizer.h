// Turns text into the symbols that are compared.

#ifndef AKIN_MATCHER_TEXT_NORMALIZER_H_
#define AKIN_MATCHER_TEXT_NORMALIZER_H_

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "matcher/text/options.h"
#include "matcher/text/word.h"

namespace akin {

// A view into a Normalizer, valid until its next call.
struct NormalText {
  size_t size() const { return symbols.size(); }

  // UTF-16, fully decomposed, so Hangul is jamo. White space is trimmed, and single.
  std::u16string_view symbols;
  // For each symbol, its script and the offset of the character that it came from.
  std::span<const Script> scripts;
  std::span<const uint32_t> sources;
};

// Asks ICU about each character once, and remembers. Not thread-safe.
class Normalizer {
 public:
  explicit Normalizer(TextOptions options);

  // False if `text` is not UTF-8.
  [[nodiscard]] bool Normalize(std::string_view text, NormalText& out);

 private:
  struct Symbol {
    char16_t unit = 0;
    Script script = Script::kDelimiter;
    uint8_t combining_class = 0;
  };
  using Symbols = absl::InlinedVector<Symbol, 3>;

  // For each of 256 characters in a row, its place in `others_`, or 0.
  using Page = std::array<uint32_t, 256>;

  void MakeRoom(size_t symbols);
  void OrderMark(size_t at, uint8_t combining_class);
  const Symbols& SymbolsOf(char32_t character);
  const Symbols& Learn(char32_t character);
  Symbols Translate(char32_t character) const;
  bool IsDelimiter(char32_t folded) const;

  TextOptions options_;
  std::u32string delimiters_;
  // A byte of ASCII gives one symbol at most. Unset if it gives none.
  std::array<std::optional<Symbol>, 128> ascii_;
  std::vector<std::unique_ptr<Page>> pages_;
  std::vector<Symbols> others_ = std::vector<Symbols>(1);

  // These only grow.
  std::vector<char16_t> symbols_;
  std::vector<Script> scripts_;
  std::vector<uint32_t> sources_;
};

}  // namespace akin

#endif  // AKIN_MATCHER_TEXT_NORMALIZER_H_
