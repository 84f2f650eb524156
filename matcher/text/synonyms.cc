#include "matcher/text/synonyms.h"

#include <algorithm>
#include <functional>

#include "matcher/text/tokenizer.h"

namespace akin {

Synonyms::Synonyms(std::span<const SynonymSet> sets, const TextOptions& options) {
  if (sets.empty()) return;
  Tokenizer tokenizer(options);
  for (const SynonymSet& set : sets) {
    std::vector<Phrase>& phrases = sets_.emplace_back();
    for (const std::string& text : set) {
      TokenizedRow tokenized;
      if (!tokenizer.Append(text, tokenized) || tokenized.words.empty()) continue;
      Phrase& phrase = phrases.emplace_back();
      for (const Word& word : tokenized.words) phrase.push_back(word.hash);
    }
    std::ranges::stable_sort(phrases, std::greater(), &Phrase::size);
    for (size_t member = 0; member < phrases.size(); ++member) {
      by_first_word_[phrases[member].front()].push_back({sets_.size() - 1, member});
    }
  }
  for (auto& [word, places] : by_first_word_) {
    std::ranges::stable_sort(places, std::greater(),
                             [&](Place place) { return sets_[place.set][place.member].size(); });
  }
}

bool Synonyms::Starts(const Phrase& phrase, std::span<const Word> words) {
  return phrase.size() <= words.size() &&
         std::ranges::equal(phrase, words.first(phrase.size()), {}, {}, &Word::hash);
}

}  // namespace akin
