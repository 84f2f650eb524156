#include "matcher/align/word_match.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "base/edit_distance.h"
#include "matcher/text/numbers.h"

namespace akin {
namespace {

using Text = std::u16string_view;

float Ratio(size_t part, size_t whole) {
  return static_cast<float>(part) / static_cast<float>(whole);
}

WordMatch Piece(size_t a_begin, size_t b_begin, size_t length) {
  return {.relation = Relation::kPiece,
          .quality = 0.97F,
          .trust = 1,
          .a_begin = static_cast<uint8_t>(a_begin),
          .b_begin = static_cast<uint8_t>(b_begin),
          .length = static_cast<uint8_t>(length)};
}

// Below, `a` is never the longer word.

// The edit distance, or more than `most` if it is.
int DistanceUpTo(int most, const Spelling& a, const Spelling& b) {
  const int at_least = std::max(
      {b.length - a.length, CountBits(a.symbols & ~b.symbols), CountBits(b.symbols & ~a.symbols)});
  return at_least > most ? at_least : EditDistance(a.text(), b.text());
}

WordMatch Typo(const Spelling& a, const Spelling& b) {
  const int most = std::max(1, b.length * 2 / 5);
  const int distance = DistanceUpTo(most, a, b);
  if (distance > most || a.length < 2) return {};
  const float quality = 1 - Ratio(distance, b.length);
  // Nearly every Hangul syllable is a real one, so a slip often makes another name: 민수, 민주.
  const bool hangul = b.script == Script::kHangul;
  if (distance == 1)
    return {Relation::kTypo, quality,
            std::max(0.1F, 1 - (hangul ? 2.2F : 1.4F) / static_cast<float>(b.length))};
  return {Relation::kTypo, quality, (hangul ? 1.2F : 2.1F) * (quality - 0.5F)};
}

// Whether `b` is `a` with an e after some of its vowels, as umlauts are written without their dots.
bool SpellsUmlautsOut(Text a, Text b) {
  size_t i = 0;
  for (size_t j = 0; j < b.size(); ++j) {
    if (i < a.size() && a[i] == b[j]) {
      ++i;
    } else if (b[j] != u'e' || j == 0 || j + 1 == b.size() ||
               Text(u"aou").find(b[j - 1]) == Text::npos) {
      return false;
    }
  }
  return i == a.size();
}

size_t CharacterEnd(Text text, size_t begin) {
  size_t end = begin + 1;
  while (!IsBoundary(text, end)) ++end;
  return end;
}

// Whether the characters of `a` come in order in `b`, starting with its first.
bool IsSkeleton(Text a, Text b) {
  size_t found = 0;
  for (size_t begin = 0, end = 0; begin < b.size() && found < a.size(); begin = end) {
    end = CharacterEnd(b, begin);
    const Text character = b.substr(begin, end - begin);
    if (a.substr(found).starts_with(character) && IsBoundary(a, found + character.size())) {
      found += character.size();
    } else if (begin == 0) {
      return false;
    }
  }
  return found == a.size();
}

WordMatch Abbreviation(const Spelling& a, const Spelling& b) {
  if (a.data[0] != b.data[0] || (a.symbols & ~b.symbols) != 0 || a.length == b.length) return {};
  if (b.text().starts_with(a.text()) || !IsSkeleton(a.text(), b.text())) return {};
  // Binding is a piece of Bookbinding, whose other piece may have a partner too.
  if (a.script == Script::kAlphabet && a.length >= 3 && b.text().ends_with(a.text())) return {};
  // People keep a word's consonants or its ending. Other letters fall in order by chance.
  const bool usual = a.script != Script::kAlphabet || a.text().back() == b.text().back() ||
                     a.text().find_first_of(u"aeiouAEIOU", 1) == Text::npos;
  const float kept = Ratio(a.length, b.length);
  if (!usual) return {Relation::kAbbreviation, 0.3F + 0.5F * kept, 0.5F * kept};
  return {Relation::kAbbreviation, 0.6F + 0.3F * kept, 0.65F + 0.2F * kept};
}

// A longer name that is built on the contraction of the other: 전라북도, 전북특별자치도.
WordMatch Renaming(const Spelling& a, const Spelling& b) {
  constexpr int kShortestAddition = 5;
  if (b.script != Script::kHangul || b.length < a.length + kShortestAddition) return {};
  const Text head = b.text().substr(0, CharacterEnd(b.text(), CharacterEnd(b.text(), 0)));
  const bool same_kind =
      a.length > head.size() && b.text().ends_with(a.text().substr(a.length - 2));
  if (!same_kind || a.text().starts_with(head) || !IsSkeleton(head, a.text())) return {};
  return {Relation::kAbbreviation, 0.7F, 0.8F};
}

// The longest run of whole characters that both hold.
WordMatch LongestSharedRun(Text a, Text b) {
  WordMatch best;
  for (size_t i = 0; i + best.length < a.size(); ++i) {
    if (!IsBoundary(a, i)) continue;
    for (size_t j = 0; j + best.length < b.size(); ++j) {
      size_t length = 0;
      while (i + length < a.size() && j + length < b.size() && a[i + length] == b[j + length]) {
        ++length;
      }
      while (length > 0 && !(IsBoundary(a, i + length) && IsBoundary(b, j + length))) --length;
      if (length > best.length) best = Piece(i, j, length);
    }
  }
  return best;
}

WordMatch SharedPiece(const Spelling& a, const Spelling& b) {
  constexpr size_t kShortestRun = 4;  // Four letters, or two Hangul syllables.
  const Text part = a.text();
  const Text whole = b.text();
  if ((a.pairs & ~b.pairs) == 0) {
    if (whole.starts_with(part) && IsBoundary(whole, part.size())) return Piece(0, 0, part.size());
    const bool substantial = part.size() >= (a.script == Script::kAlphabet ? 3 : 2);
    if (substantial && whole.ends_with(part)) return Piece(0, b.length - a.length, a.length);
  }
  if (a.length < kShortestRun || CountBits(a.pairs & b.pairs) < 2) return {};
  const WordMatch run = LongestSharedRun(part, whole);
  // A few letters from the middle of two words are a coincidence.
  const bool anchored = run.length == a.length || (run.a_begin == 0 && run.b_begin == 0);
  const size_t shortest = anchored || a.script != Script::kAlphabet ? kShortestRun : 6;
  return run.length >= shortest ? run : WordMatch();
}

// The share of both words that a match explains.
float Worth(const WordMatch& match, const Spelling& a, const Spelling& b) {
  if (match.relation != Relation::kPiece) return match.trust;
  if (match.length == a.length && match.b_begin == 0) return 1;
  return Ratio(size_t{2} * match.length, a.length + b.length) * 0.9F;
}

WordMatch CompareLetters(const Spelling& a, const Spelling& b) {
  // Most pairs of words end here. Only a slip in a short word leaves no two symbols side by side.
  constexpr size_t kLongestWithoutPairs = 4;
  constexpr float kPlainTypo = 0.75F;
  if ((a.pairs & b.pairs) == 0 && a.data[0] != b.data[0] && b.length > kLongestWithoutPairs)
    return {};
  if (a.length == 1 && IsGrade(b.text())) return {};
  WordMatch best = Typo(a, b);
  if (best && SpellsUmlautsOut(a.text(), b.text())) return {Relation::kSpelling, 0.95F, 0.95F};
  if (best.trust > kPlainTypo && !b.text().starts_with(a.text())) return best;
  for (const WordMatch& other : {Abbreviation(a, b), Renaming(a, b), SharedPiece(a, b)}) {
    if (other && Worth(other, a, b) > Worth(best, a, b)) best = other;
  }
  return best;
}

bool IsSeparator(char16_t c) { return c == u'-' || c == u'.'; }

class NumberForm {
 public:
  static NumberForm WithoutSeparators(Text number) {
    NumberForm form;
    for (const char16_t c : number) {
      if (!IsSeparator(c)) form.symbols_[form.length_++] = c;
    }
    return form;
  }

  // Without the zeros that lead a part, or that end a decimal.
  static NumberForm WithoutPadding(Text number) {
    if (std::ranges::count(number, u'.') == 1) {
      while (number.ends_with(u'0')) number.remove_suffix(1);
      if (number.ends_with(u'.')) number.remove_suffix(1);
    }
    NumberForm form;
    for (size_t i = 0; i < number.size(); ++i) {
      const bool leads = form.length_ == 0 || form.text().back() == u'-';
      const bool pads =
          leads && number[i] == u'0' && i + 1 < number.size() && IsDigit(number[i + 1]);
      if (!pads) form.symbols_[form.length_++] = number[i];
    }
    return form;
  }

  Text text() const { return {symbols_.data(), length_}; }

 private:
  std::array<char16_t, kMaxWordLength> symbols_;
  size_t length_ = 0;
};

bool IsSameNumber(Text a, Text b) {
  constexpr size_t kShortestUnspaced = 5;  // 12-3 is not 123, but 563-4755 is 5634755.
  if (b.find(u'0') != Text::npos &&
      NumberForm::WithoutPadding(a).text() == NumberForm::WithoutPadding(b).text()) {
    return true;
  }
  if (a.size() < kShortestUnspaced) return false;
  // Separators may be left out, but not moved: 11-2-3 is not 1-12-3, nor is 100.00 10000.
  const bool is_decimal = a.find(u'.') != Text::npos || b.find(u'.') != Text::npos;
  return !is_decimal && std::ranges::count(a, u'-') != std::ranges::count(b, u'-') &&
         NumberForm::WithoutSeparators(a).text() == NumberForm::WithoutSeparators(b).text();
}

// Perhaps one date or telephone number in two formats: 04-03-1980 and 1980-03-04, or
// 82-10-1234-5678 and 010-1234-5678.
bool IsReformatted(Text a, Text b) {
  constexpr ptrdiff_t kShortestTail = 6;
  if (a.size() < kShortestTail) return false;
  const NumberForm x = NumberForm::WithoutSeparators(a);
  const NumberForm y = NumberForm::WithoutSeparators(b);
  const Text shorter =
      std::min(x.text(), y.text(), [](Text p, Text q) { return p.size() < q.size(); });
  const Text longer = shorter.data() == x.text().data() ? y.text() : x.text();
  const Text tail = shorter.substr(shorter.starts_with(u'0') ? 1 : 0);
  if (std::ssize(tail) >= kShortestTail && longer.size() > shorter.size() && longer.ends_with(tail))
    return true;

  const auto parts_of = [](const NumberForm& form) {
    absl::InlinedVector<Text, 4> parts;
    for (const auto part : std::views::split(form.text(), u'-'))
      parts.emplace_back(part.begin(), part.end());
    std::ranges::sort(parts);
    return parts;
  };
  return std::ranges::count(a, u'-') == 2 && a.size() >= 8 &&
         parts_of(NumberForm::WithoutPadding(a)) == parts_of(NumberForm::WithoutPadding(b));
}

bool IsPartBoundary(Text number, size_t at) {
  return at == 0 || at == number.size() || !IsDigit(number[at - 1]) || !IsDigit(number[at]);
}

// `a` as whole parts of `b`, or as one end of a number as long as a telephone's.
WordMatch NumberPiece(Text a, Text b) {
  for (size_t at = b.find(a); at != Text::npos; at = b.find(a, at + 1)) {
    const bool starts = IsPartBoundary(b, at);
    const bool ends = IsPartBoundary(b, at + a.size());
    const bool long_enough = a.size() >= 3 && b.size() >= 7 && b.size() > a.size() + 1;
    // The 3 of 12-3 is no number by itself, but the 12 of 산12 is.
    const bool stands_alone = at == 0 || a.size() >= 3 || b[at - 1] > u'z';
    if ((starts && ends && stands_alone) || ((starts || ends) && long_enough))
      return Piece(0, at, a.size());
  }
  return {};
}

WordMatch CompareNumbers(const Spelling& a, const Spelling& b) {
  if (CountBits(a.symbols & ~b.symbols) > 2) return {};
  if (CounterOf(a.text()) != CounterOf(b.text())) return {};
  if (IsSameNumber(a.text(), b.text())) return {Relation::kSameNumber, 0.95F, 0.95F};
  if (const WordMatch piece = NumberPiece(a.text(), b.text())) return piece;
  if (IsReformatted(a.text(), b.text())) return {Relation::kOtherNumber, 0.8F, 0.7F};
  const int most = b.length >= 8 ? 2 : 1;
  const int distance = DistanceUpTo(most, a, b);
  if (distance > most || b.length < 2) return {};
  const size_t digits = a.length - CounterOf(a.text()).size();
  // The longer a number is, the fewer others lie one slip away by chance.
  const float trust = std::clamp(Ratio(digits, distance) * 0.14F - 0.3F, 0.02F, 0.7F);
  return {Relation::kOtherNumber, 1 - Ratio(distance, b.length), trust};
}

}  // namespace

std::string_view NameOf(Relation relation) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"", "equal", "synonym", "piece", "prefix", "abbreviation", "acronym", "typo", "spelling",
       "nickname", "sound", "same number", "other number"});
  return kNames[static_cast<size_t>(relation)];
}

WordMatch Compare(const Spelling& a, const Spelling& b) {
  if (a.script != b.script || (a.symbols & b.symbols) == 0) return {};
  if (a.pairs == b.pairs && a.text() == b.text()) return {Relation::kEqual, 1, 1};
  if (a.script == Script::kHan) return {};
  const bool swapped = a.length != b.length ? a.length > b.length : a.text() > b.text();
  const Spelling& shorter = swapped ? b : a;
  const Spelling& longer = swapped ? a : b;
  WordMatch match = a.script == Script::kNumber ? CompareNumbers(shorter, longer)
                                                : CompareLetters(shorter, longer);
  if (swapped) std::swap(match.a_begin, match.b_begin);
  return match;
}

WordMatch PrefixMatch(size_t kept, size_t length) {
  const float share = Ratio(kept, length);
  if (kept == 1) return {Relation::kPrefix, 0.4F + 0.2F * share, 0.55F};
  return {Relation::kPrefix, 0.6F + 0.38F * share, 0.55F + 0.4F * share};
}

}  // namespace akin
