#include "index/suggest/word_forms.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/container/inlined_vector.h"
#include "matcher/lists/lists.h"
#include "matcher/text/word.h"

namespace akin::suggest {
namespace {

using VisitForm = absl::FunctionRef<void(Keys, uint8_t)>;
using KeySet = absl::flat_hash_set<uint64_t>;

KeySet KeySetOf(const std::vector<std::vector<std::string_view>>& lines) {
  KeySet set;
  KeystrokeReader reader;
  KeyText text;
  for (const auto& line : lines) {
    for (const std::string_view entry : line) {
      if (reader.Read(entry, text)) set.insert(HashOf(text.keys));
    }
  }
  return set;
}

// The words that are left of a firm's name without its article and legal form. Never none.
std::pair<size_t, size_t> NameWithin(const KeyText& value) {
  constexpr size_t kLongestForm = 4;
  static const KeySet legal_forms = KeySetOf(LinesOf(WordList::kLegalForms));
  size_t begin = 0;
  size_t end = value.word_count();
  for (size_t words = kLongestForm; words > 0; --words) {
    if (words >= end || !legal_forms.contains(HashOf(value.Words(end - words, end)))) continue;
    end -= words;
    words = kLongestForm + 1;
  }
  // Only in Korean does a legal form come first as often.
  const Keys first = value.Word(0);
  const bool leads = first == u"the" || (IsKorean(first[0]) && legal_forms.contains(HashOf(first)));
  if (leads && end > 1) ++begin;
  return {begin, end};
}

// Nobody types the middle of 강남구 or 테헤란로, and 남구 is another place.
bool IsPlaceEnding(Keys syllable) {
  static const KeySet endings =
      KeySetOf({{"도", "시", "군", "구", "읍", "면", "동", "리", "로", "길"}});
  return endings.contains(HashOf(syllable));
}

// Korean runs words together, so any two syllables may start one.
void VisitHangulForms(Keys word, ColumnKind kind, VisitForm visit) {
  absl::InlinedVector<size_t, kMaxWordLength> syllables;
  absl::InlinedVector<char16_t, kMaxWordLength> initials;
  for (size_t at = 0; at < word.size(); ++at) {
    if (!StartsSyllable(word, at)) continue;
    syllables.push_back(at);
    initials.push_back(word[at]);
  }
  if (syllables.size() < 2) return;
  visit({initials.data(), initials.size()}, 0);
  if (kind == ColumnKind::kAddress && IsPlaceEnding(word.substr(syllables.back()))) return;
  for (size_t i = 1; i + 1 < syllables.size(); ++i) visit(word.substr(syllables[i]), kInner);
}

// So does Japanese.
void VisitKanaForms(Keys word, VisitForm visit) {
  constexpr size_t kShortestInner = 3;
  for (size_t at = 2; at + kShortestInner <= word.size(); ++at) {
    if (StartsCharacter(word[at])) visit(word.substr(at), kInner);
  }
}

// A telephone or account number is typed without its dashes, or by its last four digits.
void VisitNumberForms(const KeyText& value, size_t word, VisitForm visit) {
  constexpr size_t kShortestSerial = 7;
  constexpr size_t kMostGroups = 5;
  constexpr size_t kLastDigits = 4;
  const size_t limit = std::min(value.word_count(), word + kMostGroups);
  size_t end = word + 1;
  while (end < limit && IsDigit(value.Word(end)[0])) ++end;
  const Keys digits = value.Words(word, end);
  if (digits.size() < kShortestSerial) return;
  if (end > word + 1) {
    visit(digits, 0);
  } else {
    visit(digits.substr(digits.size() - kLastDigits), kInner);
  }
}

}  // namespace

void ForEachForm(const KeyText& value, ColumnKind kind, VisitForm visit) {
  if (value.word_count() == 0) return;
  const auto [name_begin, name_end] = kind == ColumnKind::kOrganisation
                                          ? NameWithin(value)
                                          : std::pair(size_t{0}, value.word_count());
  for (size_t i = 0; i < value.word_count(); ++i) {
    const Keys word = value.Word(i);
    const bool is_minor = i < name_begin || i >= name_end;
    visit(word, kStartsWord | (i == 0 ? kStartsValue : 0) | (is_minor ? kMinor : 0));
    if (IsKorean(word[0])) VisitHangulForms(word, kind, visit);
    if (word[0] >= u'ァ' && word[0] <= u'ヺ') VisitKanaForms(word, visit);
    if (IsDigit(word[0])) VisitNumberForms(value, i, visit);
  }
}

}  // namespace akin::suggest
