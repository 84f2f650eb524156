#include "matcher/align/similarity.h"

#include <algorithm>
#include <span>
#include <utility>

#include "matcher/align/word_match.h"
#include "matcher/text/numbers.h"

namespace akin {
namespace {

// A word counts by its length. A Han character says as much as a few letters do.
float Mass(const Word& word) {
  return word.spelling.script == Script::kHan ? 3 : static_cast<float>(word.spelling.length + 1);
}

float Mass(std::span<const Word> words) {
  float mass = 0;
  for (const Word& word : words) mass += Mass(word);
  return mass;
}

float Mass(const TokenizedRow& row, const Link::End& end) {
  return end.share * Mass(std::span(row.words).subspan(end.first, end.last - end.first + 1));
}

auto Position(const Link::End& end) { return std::pair(end.first, end.offset); }

struct Numbers {
  bool unconfirmed = false;
  bool partly_confirmed = false;
};

Numbers NumbersOf(size_t column, const TokenizedRow& row, std::span<const Coverage> covers) {
  Numbers numbers;
  for (size_t i = row.fields[column].begin; i < row.fields[column].end; ++i) {
    if (!IsUnconfirmedNumber(row.words[i], covers[i])) continue;
    numbers.unconfirmed = true;
    numbers.partly_confirmed |= !covers[i].open();
  }
  return numbers;
}

// Whether `clash(anchor, i, j)` for some words `i` of `a` and `j` of `b` that are in one place: on
// the same side of the linked word `anchor` and of its partner.
template <typename Clash>
bool AnyInPlace(size_t column, const TokenizedRow& a, const TokenizedRow& b,
                const Alignment& alignment, Clash clash) {
  const TokenizedRow::Field& x = a.fields[column];
  const TokenizedRow::Field& y = b.fields[column];
  for (size_t i = x.begin; i < x.end; ++i) {
    if (alignment.a[i].unmatched()) continue;
    const size_t j = alignment.a[i].partner;
    if (i > x.begin && j > y.begin && clash(i, i - 1, j - 1)) return true;
    if (i + 1 < x.end && j + 1 < y.end && clash(i, i + 1, j + 1)) return true;
  }
  return false;
}

// A remark in brackets does not move the end of a value.
const Word& LastOf(std::span<const Word> words) {
  size_t last = words.size() - 1;
  while (last > 0 && words[last].has(Word::kBracketed) && !words[last].is_number()) --last;
  return words[last];
}

bool IsLabel(const Word& word) {
  return word.spelling.script == Script::kAlphabet &&
         (word.spelling.length <= (word.has(Word::kCode) ? 2 : 1) || IsGrade(word.text()));
}

// Whether the halves of a number in `whole` are linked to two words that stand the other way round:
// 12-3 is not 3 12. The three parts of a date may come in any order.
bool TurnsNumberRound(const TokenizedRow& whole, const Link::End& half, const Link::End& other_half,
                      const Link::End& part, const Link::End& other_part) {
  const Word& word = whole.words[half.first];
  return half.first == other_half.first && word.is_number() &&
         std::ranges::count(word.text(), u'-') == 1 && part.first == other_part.first + 1;
}

bool Differ(const Word& a, const Word& b) {
  return a.is_number() && b.is_number() && a.hash != b.hash &&
         Compare(a.spelling, b.spelling).relation != Relation::kSameNumber;
}

}  // namespace

Alignment::Column ScoreColumn(size_t column, size_t first_link, const TokenizedRow& a,
                              const TokenizedRow& b, Alignment& alignment) {
  constexpr float kCostOfDisorder = 0.08F;
  constexpr float kCostOfPunctuation = 0.01F;
  const std::span<Link> links = std::span(alignment.links).subspan(first_link);
  std::ranges::sort(links, {}, [](const Link& link) { return Position(link.a); });

  float linked = 0;
  float reversals = 0;
  bool turned = false;
  for (size_t i = 0; i < links.size(); ++i) {
    linked += links[i].quality * (Mass(a, links[i].a) + Mass(b, links[i].b));
    if (i == 0 || Position(links[i].b) >= Position(links[i - 1].b)) continue;
    ++reversals;
    const Link &early = links[i - 1], &late = links[i];
    turned = turned || TurnsNumberRound(a, early.a, late.a, early.b, late.b) ||
             TurnsNumberRound(b, late.b, early.b, late.a, early.a);
  }
  const float disorder = reversals > 0 ? reversals / static_cast<float>(links.size() - 1) : 0;
  const float share = linked / (Mass(a.WordsOf(column)) + Mass(b.WordsOf(column)));
  const Numbers x = NumbersOf(column, a, alignment.a);
  const Numbers y = NumbersOf(column, b, alignment.b);
  // "Flat 14, 20 Quay Lane" has a 14, but not where "14 Quay Lane" has it.
  const bool displaced =
      AnyInPlace(column, a, b, alignment, [&](size_t anchor, size_t i, size_t j) {
        return a.words[i].is_number() && b.words[j].is_number() && !a.words[anchor].is_number() &&
               a.words[i].hash != b.words[j].hash && !alignment.AreLinked(i, j) &&
               (alignment.b[j].open() || alignment.b[j].partner != i) &&
               !IsFloorOrBlock(a.words[i].text()) && !IsFloorOrBlock(b.words[j].text());
      });
  const bool swapped =
      AnyInPlace(column, a, b, alignment, [&](size_t /*anchor*/, size_t i, size_t j) {
        return alignment.a[i].unmatched() && alignment.b[j].unmatched() &&
               !a.words[i].is_number() && !b.words[j].is_number() &&
               !a.words[i].has(Word::kBracketed);
      });
  const bool relabelled =
      swapped && AnyInPlace(column, a, b, alignment, [&](size_t /*anchor*/, size_t i, size_t j) {
        return alignment.a[i].unmatched() && alignment.b[j].unmatched() && IsLabel(a.words[i]) &&
               IsLabel(b.words[j]);
      });
  return {.similarity = std::min(share * (1 - kCostOfDisorder * disorder), 1 - kCostOfPunctuation),
          .numbers_conflict = (x.unconfirmed && y.unconfirmed) || x.partly_confirmed ||
                              y.partly_confirmed || displaced || turned,
          .words_conflict = swapped,
          .labels_conflict = relabelled};
}

bool NumeralsForbid(Numerals numerals, size_t column, const TokenizedRow& a,
                    const TokenizedRow& b) {
  const bool leading = numerals == Numerals::kLeading || numerals == Numerals::kBoth;
  const bool trailing = numerals == Numerals::kTrailing || numerals == Numerals::kBoth;
  return (leading && Differ(a.WordsOf(column).front(), b.WordsOf(column).front())) ||
         (trailing && Differ(LastOf(a.WordsOf(column)), LastOf(b.WordsOf(column))));
}

}  // namespace akin
