#include "matcher/text/synonyms.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace akin {

Synonyms::Synonyms(std::vector<Set> sets) : sets_(std::move(sets)) {
  for (size_t set = 0; set < sets_.size(); ++set) {
    std::ranges::stable_sort(sets_[set], std::greater(), &Phrase::size);
    for (size_t member = 0; member < sets_[set].size(); ++member) {
      by_first_word_[sets_[set][member].front()].push_back({set, member});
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
