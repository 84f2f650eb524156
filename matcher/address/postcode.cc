#include "matcher/address/postcode.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace akin {
namespace {

// The length of the start of `text` that has a letter for each A of `shape` and a digit for each 9,
// or 0. The space may be left out.
size_t MatchShape(std::u16string_view text, std::string_view shape) {
  size_t at = 0;
  for (const char wanted : shape) {
    const char16_t c = at < text.size() ? text[at] : u'\0';
    const bool fits = wanted == '9'   ? IsDigit(c)
                      : wanted == 'A' ? c >= u'a' && c <= u'z'
                                      : c == u' ';
    if (!fits && wanted != ' ') return 0;
    if (fits) ++at;
  }
  return at;
}

}  // namespace

Postcode Postcode::At(Tokenizer& value, size_t i) {
  // British, then Canadian.
  static constexpr auto kShapes = std::to_array<std::string_view>(
      {"A9 9AA", "A99 9AA", "AA9 9AA", "AA99 9AA", "A9A 9AA", "AA9A 9AA", "A9A 9A9"});
  constexpr size_t kZip = 5;
  const std::span<const Word> words = value.words();
  const std::u16string_view word = words[i].text();
  if (words[i].is_number()) {
    const size_t digits = std::ranges::find_if_not(word, IsDigit) - word.begin();
    const bool is_long_zip =
        (word.size() == 9 && digits == 9) || (word.size() == 10 && digits == kZip);
    if (is_long_zip || (digits == word.size() && (digits == 4 || digits == kZip)))
      return {1, std::u16string(word.substr(0, kZip))};
    return {};
  }
  if (word.size() > 2 || i + 1 == words.size() || !words[i + 1].has(Word::kJoined)) return {};
  const size_t begin = value.ExtentOf(i).begin;
  const std::u16string_view text = std::u16string_view(value.text().symbols).substr(begin);
  for (const std::string_view shape : kShapes) {
    const size_t length = MatchShape(text, shape);
    size_t last = i;
    while (last + 1 < words.size() && value.ExtentOf(last).end < begin + length) ++last;
    const bool is_ordinal = last == i + 1;  // W45th
    if (length == 0 || value.ExtentOf(last).end != begin + length ||
        (is_ordinal && text.substr(0, length).find(u' ') == std::u16string_view::npos))
      continue;
    Postcode postcode{last - i + 1, std::u16string(text.substr(0, length))};
    std::erase(postcode.standard, u' ');
    return postcode;
  }
  return {};
}

}  // namespace akin
