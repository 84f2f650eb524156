#include "matcher/align/sound_linker.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace akin {
namespace {

// A bit for each writing.
unsigned WritingsOf(std::span<const Word> words) {
  unsigned writings = 0;
  for (const Word& word : words) writings |= 1U << static_cast<int>(WritingOf(word.spelling));
  return writings & ~1U;
}

bool IsFree(const Link::End& end, std::span<const Coverage> covers) {
  return std::ranges::all_of(covers.subspan(end.first, end.last - end.first + 1), &Coverage::open);
}

}  // namespace

void SoundLinker::FindRuns(const TokenizedRow& row, size_t column, std::span<const Coverage> covers,
                           std::vector<Run>& runs) {
  constexpr uint32_t kMostInRun = 3;
  const TokenizedRow::Field& field = row.fields[column];
  runs.clear();
  for (uint32_t last = field.begin; last < field.end; ++last) {
    const Word& word = row.words[last];
    if (!covers[last].open() || WritingOf(word.spelling) == Writing::kNone) continue;
    const Sound sound = Sound::Of(word.text());
    for (size_t i = 0, earlier = runs.size(); i < earlier; ++i) {
      const uint32_t first = runs[i].words.first;
      if (runs[i].words.last + 1 != last || last - first >= kMostInRun ||
          runs[i].sound.writing != sound.writing) {
        continue;
      }
      runs.push_back({{first, last}, {runs[i].sound.letters + sound.letters, sound.writing}});
      // A family name comes first in some languages and last in others.
      if (first == field.begin && last + 1 == field.end) {
        runs.push_back({{first, last}, {sound.letters + runs[i].sound.letters, sound.writing}});
      }
    }
    runs.push_back({{last, last}, sound});
  }
}

void SoundLinker::LinkWithin(size_t column, const TokenizedRow& a, const TokenizedRow& b,
                             Alignment& alignment) {
  constexpr size_t kMostWords = 12;
  constexpr float kLeastTrust = 0.15F;
  if (std::max(a.fields[column].size(), b.fields[column].size()) > kMostWords) return;
  const unsigned of_a = WritingsOf(a.WordsOf(column));
  const unsigned of_b = WritingsOf(b.WordsOf(column));
  if (of_a == of_b || of_a == 0 || of_b == 0) return;
  const auto lacks = [](unsigned writings, const Run& run) {
    return (writings >> static_cast<int>(run.sound.writing) & 1) == 0;
  };

  FindRuns(a, column, alignment.a, a_);
  FindRuns(b, column, alignment.b, b_);
  offers_.clear();
  for (const Run& x : a_) {
    for (const Run& y : b_) {
      if (x.words.first != x.words.last && y.words.first != y.words.last) continue;
      if (!lacks(of_b, x) && !lacks(of_a, y)) continue;
      const auto [fewer, more] = std::minmax({x.sound.letters.size(), y.sound.letters.size()});
      if (more > 2 * fewer + 1) continue;
      const float similarity = SoundSimilarity(x.sound, y.sound);
      const float trust = TrustOfSound(similarity);
      if (trust < kLeastTrust) continue;
      offers_.push_back({trust * trust * static_cast<float>(fewer), similarity, x.words, y.words});
    }
  }
  std::ranges::stable_sort(offers_, std::greater(), &Offer::gain);
  for (const Offer& offer : offers_) {
    if (!IsFree(offer.a, alignment.a) || !IsFree(offer.b, alignment.b)) continue;
    alignment.Add({.a = offer.a,
                   .b = offer.b,
                   .relation = Relation::kSound,
                   .quality = 0.95F * offer.similarity,
                   .trust = TrustOfSound(offer.similarity)});
  }
}

}  // namespace akin
