#include "base/names.h"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <numeric>
#include <vector>

namespace akin {
namespace {

constexpr size_t kLongestSuggested = 256;

// Insertions, deletions, substitutions and swaps of neighbours.
size_t Slips(std::u32string_view a, std::u32string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<size_t> last = row;
  std::vector<size_t> before = row;
  for (size_t i = 1; i <= a.size(); ++i) {
    before.swap(last);
    last.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] != b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], before[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::u32string NameKey(std::string_view name) {
  UErrorCode error = U_ZERO_ERROR;
  // Decomposed, a slip in a Hangul syllable costs one jamo.
  const icu::UnicodeString text =
      icu::Normalizer2::getInstance(nullptr, "nfkc_cf", UNORM2_DECOMPOSE, error)
          ->normalize(icu::UnicodeString::fromUTF8(name), error);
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
  if (key.size() > kLongestSuggested) return "";
  std::string suggestion;
  size_t fewest = SIZE_MAX;
  for (const std::string& candidate : names) {
    const std::u32string other = NameKey(candidate);
    if (other.size() > kLongestSuggested) continue;
    const size_t slips = Slips(key, other);
    if (slips < fewest && 5 * slips <= 2 * std::max(key.size(), other.size())) {
      fewest = slips;
      suggestion = " Did you mean \"" + candidate + "\"?";
    }
  }
  return suggestion;
}

}  // namespace akin
