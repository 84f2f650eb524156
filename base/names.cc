#include "base/names.h"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include <algorithm>

#include "base/edit_distance.h"

namespace akin {

std::u32string NameKey(std::string_view name) {
  UErrorCode error = U_ZERO_ERROR;
  // Decomposed, a typo in a Hangul syllable costs one jamo.
  static const icu::Normalizer2* const normalizer =
      icu::Normalizer2::getInstance(nullptr, "nfkc_cf", UNORM2_DECOMPOSE, error);
  const icu::UnicodeString text = normalizer->normalize(icu::UnicodeString::fromUTF8(name), error);
  std::u32string key;
  for (int i = 0; i < text.length(); i = text.moveIndex32(i, 1)) {
    if (!u_isUWhiteSpace(text.char32At(i))) key += static_cast<char32_t>(text.char32At(i));
  }
  return key;
}

std::optional<size_t> FindName(std::span<const std::string> names, std::string_view name) {
  if (const auto same = std::ranges::find(names, name); same != names.end()) {
    return same - names.begin();
  }
  const std::u32string key = NameKey(name);
  if (std::ranges::count(names, key, NameKey) != 1) return std::nullopt;
  return std::ranges::find(names, key, NameKey) - names.begin();
}

std::string Suggestion(std::span<const std::string> names, std::string_view name) {
  const std::u32string key = NameKey(name);
  if (key.size() > kMaxEditLength) return "";
  std::string suggestion;
  size_t fewest = SIZE_MAX;
  for (const std::string& candidate : names) {
    const std::u32string other = NameKey(candidate);
    if (other.size() > kMaxEditLength) continue;
    // Narrowing confuses only rare characters, which does no harm to a suggestion.
    const size_t edits = EditDistance(std::u16string(key.begin(), key.end()),
                                      std::u16string(other.begin(), other.end()));
    if (edits < fewest && 5 * edits <= 2 * std::max(key.size(), other.size())) {
      fewest = edits;
      suggestion = " Did you mean \"" + candidate + "\"?";
    }
  }
  return suggestion;
}

}  // namespace akin
