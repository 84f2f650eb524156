#include "matcher/align/aligner.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "matcher/align/similarity.h"

namespace akin {
namespace {

bool AllOpen(std::span<const Coverage> covers, size_t begin, size_t count) {
  return std::ranges::all_of(covers.subspan(begin, count), &Coverage::open);
}

bool HasOpen(std::span<const Coverage> covers, const TokenizedRow::Field& field) {
  return std::ranges::any_of(covers.subspan(field.begin, field.size()), &Coverage::open);
}

// How many of `words` spell `acronym` with their initials; 0 if they do not. Short words between
// them ("of", "and") may be passed over.
size_t WordsOfAcronym(std::u16string_view acronym, std::span<const Word> words,
                      std::span<const Coverage> covers) {
  constexpr size_t kLongestFiller = 3;
  size_t spelt = 0;
  size_t letters = 0;
  for (size_t i = 0; i < words.size() && covers[i].open(); ++i) {
    const std::u16string_view word = words[i].text();
    if (word.front() == acronym[spelt]) {
      letters += word.size();
      if (++spelt == acronym.size()) return letters > 2 * spelt ? i + 1 : 0;
    } else if (i == 0 || word.size() > kLongestFiller) {
      break;
    }
  }
  return 0;
}

}  // namespace

void Aligner::WordFinder::Reset(std::span<const Word> words, uint32_t begin, uint32_t end) {
  words_ = words;
  heads_.assign(std::bit_ceil(size_t{2} * (end - begin) + 1), kNone);
  if (next_.size() < end) next_.resize(end);
  for (uint32_t i = end; i-- > begin;) {
    next_[i] = std::exchange(heads_[words[i].hash & (heads_.size() - 1)], i);
  }
}

template <typename Suits>
uint32_t Aligner::WordFinder::Find(uint64_t hash, std::span<const Coverage> covers, Suits suits) {
  constexpr int kMostTries = 16;
  uint32_t* link = &heads_[hash & (heads_.size() - 1)];
  for (int tries = 0; *link != kNone && tries < kMostTries;) {
    const uint32_t i = *link;
    if (!covers[i].open()) {
      *link = next_[i];
      continue;
    }
    if (words_[i].hash == hash && suits(i)) return i;
    link = &next_[i];
    ++tries;
  }
  return kNone;
}

// A word that is there twice goes to the one with the same neighbours.
void Aligner::LinkEqualWords(size_t column, const TokenizedRow& a, const TokenizedRow& b) {
  const TokenizedRow::Field& x = a.fields[column];
  const TokenizedRow::Field& y = b.fields[column];
  const auto same_before = [&](uint32_t i, uint32_t j) {
    if (i == x.begin || j == y.begin) return i == x.begin && j == y.begin;
    return a.words[i - 1].hash == b.words[j - 1].hash;
  };
  const auto same_after = [&](uint32_t i, uint32_t j) {
    return i + 1 < x.end && j + 1 < y.end && a.words[i + 1].hash == b.words[j + 1].hash;
  };
  finder_.Reset(b.words, y.begin, y.end);
  for (const bool any : {false, true}) {
    for (uint32_t i = x.begin; i < x.end; ++i) {
      if (!alignment_.a[i].open()) continue;
      const uint32_t j = finder_.Find(a.words[i].hash, alignment_.b, [&](uint32_t j) {
        return any || same_before(i, j) || same_after(i, j);
      });
      if (j != WordFinder::kNone) alignment_.Add({.a = {i, i}, .b = {j, j}});
    }
  }
}

// Phrases go before equal words, which would break them up. Single words go after.
void Aligner::LinkSynonyms(size_t column, bool phrases, const TokenizedRow& a,
                           const TokenizedRow& b) {
  const Synonyms& synonyms = columns_[column].synonyms;
  if (synonyms.empty()) return;
  const TokenizedRow::Field& x = a.fields[column];
  const TokenizedRow::Field& y = b.fields[column];
  finder_.Reset(b.words, y.begin, y.end);
  for (uint32_t i = x.begin; i < x.end; ++i) {
    const auto link = [&](size_t length, const Synonyms::Phrase& other) {
      if ((length + other.size() > 2) != phrases || !AllOpen(alignment_.a, i, length)) return;
      const uint32_t j = finder_.Find(other.front(), alignment_.b, [&](uint32_t j) {
        return Synonyms::Starts(other, std::span(b.words).subspan(j, y.end - j)) &&
               AllOpen(alignment_.b, j, other.size());
      });
      if (j == WordFinder::kNone) return;
      alignment_.Add({.a = {i, static_cast<uint32_t>(i + length - 1)},
                      .b = {j, static_cast<uint32_t>(j + other.size() - 1)},
                      .relation = Relation::kSynonym,
                      .quality = 0.98F});
    };
    synonyms.ForEachAlternative(std::span(a.words).subspan(i, x.end - i), link);
  }
}

void Aligner::LinkAcronyms(size_t column, bool in_a, const TokenizedRow& a, const TokenizedRow& b) {
  constexpr size_t kLongest = 8;
  constexpr float kBelievable = 0.6F;
  const TokenizedRow& brief = in_a ? a : b;
  const TokenizedRow& full = in_a ? b : a;
  const std::span<const Coverage> brief_covers = in_a ? alignment_.a : alignment_.b;
  const std::span<const Coverage> full_covers = in_a ? alignment_.b : alignment_.a;
  const TokenizedRow::Field& x = brief.fields[column];
  const TokenizedRow::Field& y = full.fields[column];
  if (y.size() < 2 || std::max(x.size(), y.size()) > NearLinker::kMostWords) return;
  for (uint32_t i = x.begin; i < x.end; ++i) {
    const Spelling& word = brief.words[i].spelling;
    if (brief.words[i].part == Part::kLegalForm) continue;
    if (word.script != Script::kAlphabet || word.length < 2 || word.length > kLongest) continue;
    for (uint32_t j = y.begin; j + word.length <= y.end && brief_covers[i].open(); ++j) {
      const size_t count = WordsOfAcronym(word.text(), std::span(full.words).subspan(j, y.end - j),
                                          full_covers.subspan(j));
      // "ln" is short for "lane", even before "norwich".
      if (count == 0 || Compare(word, full.words[j].spelling).trust > kBelievable) continue;
      const Link::End one{i, i};
      const Link::End many{j, static_cast<uint32_t>(j + count - 1)};
      alignment_.Add({.a = in_a ? one : many,
                      .b = in_a ? many : one,
                      .relation = Relation::kAcronym,
                      .quality = 0.7F,
                      .trust = word.length > 2 ? 0.85F : 0.6F});
    }
  }
}

void Aligner::AlignColumn(size_t column, const TokenizedRow& a, const TokenizedRow& b) {
  const TokenizedRow::Field& x = a.fields[column];
  const TokenizedRow::Field& y = b.fields[column];
  if (x.hash == y.hash &&
      std::ranges::equal(a.WordsOf(column), b.WordsOf(column), {}, &Word::hash, &Word::hash)) {
    for (uint32_t i = x.begin, j = y.begin; i < x.end; ++i, ++j) {
      alignment_.Add({.a = {i, i}, .b = {j, j}});
    }
    alignment_.columns[column].similarity = 1;
    return;
  }
  if (x.blank() || y.blank()) return;

  const size_t first_link = alignment_.links.size();
  LinkSynonyms(column, /*phrases=*/true, a, b);
  LinkEqualWords(column, a, b);
  if (HasOpen(alignment_.a, x) && HasOpen(alignment_.b, y)) {
    LinkSynonyms(column, /*phrases=*/false, a, b);
    LinkAcronyms(column, /*in_a=*/true, a, b);
    LinkAcronyms(column, /*in_a=*/false, a, b);
    near_.LinkWithin(column, *columns_[column].rules, a, b, alignment_);
    by_sound_.LinkWithin(column, a, b, alignment_);
  }
  alignment_.columns[column] = ScoreColumn(column, first_link, a, b, alignment_);
  alignment_.forbidden |= NumeralsForbid(columns_[column].numerals, column, a, b);
}

void Aligner::LinkMovedWords(const TokenizedRow& a, const TokenizedRow& b) {
  if (std::ranges::none_of(alignment_.a, &Coverage::open) ||
      std::ranges::none_of(alignment_.b, &Coverage::open)) {
    return;
  }
  finder_.Reset(b.words, 0, b.words.size());
  for (uint32_t i = 0; i < a.words.size(); ++i) {
    if (!alignment_.a[i].open()) continue;
    const uint32_t j = finder_.Find(a.words[i].hash, alignment_.b, [&](uint32_t j) {
      return CanMove(columns_[a.words[i].column].kind, columns_[b.words[j].column].kind);
    });
    if (j != WordFinder::kNone) alignment_.Add({.a = {i, i}, .b = {j, j}, .moved = true});
  }
  near_.LinkAcross(columns_, a, b, alignment_);
}

const Alignment& Aligner::Align(const TokenizedRow& a, const TokenizedRow& b) {
  alignment_.links.clear();
  alignment_.a.assign(a.words.size(), {});
  alignment_.b.assign(b.words.size(), {});
  alignment_.columns.assign(columns_.size(), {});
  alignment_.forbidden = false;

  double sum = 0;
  double weights = 0;
  bool equal = true;
  for (size_t column = 0; column < columns_.size(); ++column) {
    AlignColumn(column, a, b);
    if (a.fields[column].blank() && b.fields[column].blank()) continue;
    sum += columns_[column].weight * alignment_.columns[column].similarity;
    weights += columns_[column].weight;
    equal = equal && alignment_.columns[column].similarity == 1;
  }
  alignment_.similarity =
      equal ? 1 : std::min<double>(weights > 0 ? sum / weights : 0, kAlmostEqual);
  if (columns_.size() > 1) LinkMovedWords(a, b);
  return alignment_;
}

}  // namespace akin
