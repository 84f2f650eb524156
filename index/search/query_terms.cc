#include "index/search/query_terms.h"

#include <algorithm>
#include <numeric>

#include "matcher/align/near_linker.h"

namespace akin {

void ClueFinder::AddClue(uint64_t hash, float scale) {
  const TermId term = vocabulary_.Find(hash);
  if (term == kNoTerm) return;
  clues_.leads.push_back(
      {term, static_cast<uint32_t>(clues_.count++), scale * vocabulary_[term].rarity});
}

void ClueFinder::AddWord(const Word& word, TermId term, float weight, Reach reach) {
  auto clue = static_cast<uint32_t>(clues_.count);
  const size_t first_lead = clues_.leads.size();
  if (term != kNoTerm) clues_.leads.push_back({term, clue, weight});
  uint32_t slot = 0;
  for (const Expander::Alternative& alternative : expander_.Expand(word, reach)) {
    if (std::exchange(slot, alternative.slot) != slot && clues_.leads.size() > first_lead) ++clue;
    clues_.leads.push_back({alternative.term, clue, alternative.gain * weight / word.rarity});
  }
  if (clues_.leads.size() > first_lead) clues_.count = clue + 1;
}

// The terms that the first of `words` makes with those after it.
void ClueFinder::AddJoins(std::span<const Word> words, float scale, Reach reach) {
  constexpr size_t kMostJoined = 3;
  constexpr size_t kShortestSpacedNumber = 6;
  joined_ = words.front().text();
  for (size_t i = 1; i < std::min(words.size(), kMostJoined); ++i) {
    const Script script = words[i].spelling.script;
    if (script != words.front().spelling.script || script == Script::kHan) return;
    if (reach == Reach::kNear && words[i].known && words[i - 1].known) return;
    joined_.append(words[i].text());
    if (script != Script::kNumber) {
      AddClue(HashOf(joined_), scale);
    } else if (joined_.size() >= kShortestSpacedNumber) {
      respellings_.clear();
      vocabulary_.AppendRespellings(joined_, respellings_);
      for (const TermId term :
           std::span(respellings_).first(std::min(respellings_.size(), kMostJoined)))
        AddClue(vocabulary_[term].hash, scale);
    }
  }
}

void ClueFinder::AddAcronym(std::span<const Word> words) {
  constexpr size_t kLongestFiller = 3;
  constexpr float kTrust = 0.8F;
  for (const size_t longest_filler : {size_t{0}, kLongestFiller}) {
    joined_.clear();
    for (const Word& word : words) {
      if (word.spelling.length > longest_filler) joined_ += word.text().front();
    }
    const bool is_new = longest_filler == 0 || joined_.size() < words.size();
    if (joined_.size() >= 2 && is_new) AddClue(HashOf(joined_), kTrust);
  }
}

void ClueFinder::AddSynonyms(std::span<const Word> words, float scale) {
  const Synonyms& synonyms = columns_[words.front().column].synonyms;
  synonyms.ForEachAlternative(words, [&](size_t /*length*/, const Synonyms::Phrase& other) {
    for (const uint64_t hash : other) AddClue(hash, scale);
  });
}

const Clues& ClueFinder::Find(const Wording& input, std::span<const TermId> terms,
                              std::span<const float> weights, Reach reach) {
  constexpr size_t kMostWords = 96;
  clues_.leads.clear();
  clues_.count = 0;
  clues_.weight = 0;

  chosen_.resize(input.words.size());
  std::iota(chosen_.begin(), chosen_.end(), 0);
  if (chosen_.size() > kMostWords) {
    std::ranges::nth_element(chosen_, chosen_.begin() + kMostWords, {}, [&](uint32_t i) {
      return std::tuple(terms[i] == kNoTerm, -weights[i], i);
    });
    chosen_.resize(kMostWords);
    std::ranges::sort(chosen_);
  }
  for (const uint32_t i : chosen_) {
    const Word& word = input.words[i];
    const Wording::Field& field = input.fields[word.column];
    const std::span<const Word> onward = std::span(input.words).subspan(i, field.end - i);
    const bool is_short = field.size() <= NearLinker::kMostWords;
    const float scale = weights[i] / word.rarity;
    clues_.weight += weights[i];
    AddWord(word, terms[i], weights[i], is_short ? reach : Reach::kNone);
    if (!columns_[word.column].synonyms.empty()) AddSynonyms(onward, scale);
    if (!is_short || reach == Reach::kNone) continue;
    AddJoins(onward, scale, reach);
    if (i == field.begin && reach == Reach::kFar) AddAcronym(onward);
  }
  return clues_;
}

}  // namespace akin
