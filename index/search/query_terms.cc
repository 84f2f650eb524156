#include "index/search/query_terms.h"

#include <algorithm>
#include <numeric>

#include "matcher/align/near_linker.h"
#include "matcher/kinds/acronym.h"
#include "matcher/kinds/kind.h"

namespace akin {

void QueryBuilder::AddClause(uint64_t hash, float scale) {
  const TermId term = vocabulary_.Find(hash);
  if (term == kNoTerm) return;
  query_.entries.push_back(
      {term, static_cast<uint32_t>(query_.count++), scale * vocabulary_[term].rarity});
}

// The words that the column's kind knows for this one, such as William for Bill.
void QueryBuilder::AddRelatives(const Word& word, uint32_t clause, float weight) {
  constexpr size_t kLongestAcronym = 7;
  constexpr float kTrust = 0.8F;
  const Kind& kind = KindOf(columns_[word.column].kind);
  relatives_.clear();
  kind.AddRelatives(word, relatives_);
  if (kind.HasAcronyms() && word.spelling.script == Script::kAlphabet &&
      word.spelling.length <= kLongestAcronym) {
    relatives_.push_back(HashOf(AcronymTerm(word.text())));
  }
  for (const uint64_t hash : relatives_) {
    const TermId term = vocabulary_.Find(hash);
    if (term == kNoTerm) continue;
    query_.entries.push_back(
        {term, clause, kTrust * weight * std::min(1.0F, vocabulary_[term].rarity / word.rarity)});
  }
}

void QueryBuilder::AddWord(const Word& word, TermId term, float weight, Expansion expansion) {
  auto clause = static_cast<uint32_t>(query_.count);
  const size_t first_entry = query_.entries.size();
  if (term != kNoTerm) query_.entries.push_back({term, clause, weight});
  if (expansion != Expansion::kNone) AddRelatives(word, clause, weight);
  uint32_t slot = 0;
  for (const Expander::Alternative& alternative : expander_.Expand(word, expansion)) {
    if (std::exchange(slot, alternative.slot) != slot && query_.entries.size() > first_entry)
      ++clause;
    query_.entries.push_back({alternative.term, clause, alternative.gain * weight / word.rarity});
  }
  if (query_.entries.size() > first_entry) query_.count = clause + 1;
}

// The terms that the first of `words` makes with those after it.
void QueryBuilder::AddJoins(std::span<const Word> words, float scale, Expansion expansion) {
  constexpr size_t kMostJoined = 3;
  constexpr size_t kShortestSpacedNumber = 6;
  joined_ = words.front().text();
  for (size_t i = 1; i < std::min(words.size(), kMostJoined); ++i) {
    const Script script = words[i].spelling.script;
    if (script != words.front().spelling.script || script == Script::kHan) return;
    if (expansion == Expansion::kNear && words[i].known && words[i - 1].known) return;
    joined_.append(words[i].text());
    if (script != Script::kNumber) {
      AddClause(HashOf(joined_), scale);
    } else if (joined_.size() >= kShortestSpacedNumber) {
      respellings_.clear();
      vocabulary_.AppendRespellings(joined_, respellings_);
      for (const TermId term :
           std::span(respellings_).first(std::min(respellings_.size(), kMostJoined)))
        AddClause(vocabulary_[term].hash, scale);
    }
  }
}

void QueryBuilder::AddAcronym(std::span<const Word> words) {
  constexpr size_t kLongestFiller = 3;
  constexpr float kTrust = 0.8F;
  for (const size_t longest_filler : {size_t{0}, kLongestFiller}) {
    joined_.clear();
    for (const Word& word : words) {
      if (word.spelling.length > longest_filler) joined_ += word.text().front();
    }
    const bool is_new = longest_filler == 0 || joined_.size() < words.size();
    if (joined_.size() >= 2 && is_new) AddClause(HashOf(joined_), kTrust);
  }
}

void QueryBuilder::AddSynonyms(std::span<const Word> words, float scale) {
  const Synonyms& synonyms = columns_[words.front().column].synonyms;
  synonyms.ForEachAlternative(words, [&](size_t /*length*/, const Synonyms::Phrase& other) {
    for (const uint64_t hash : other) AddClause(hash, scale);
  });
}

const QueryTerms& QueryBuilder::Find(const TokenizedRow& input, std::span<const TermId> terms,
                                     std::span<const float> weights, Expansion expansion) {
  constexpr size_t kMostWords = 96;
  constexpr float kLeastWeight = 0.1F;
  query_.entries.clear();
  query_.count = 0;
  query_.weight = 0;

  chosen_.resize(input.words.size());
  std::iota(chosen_.begin(), chosen_.end(), 0);
  if (chosen_.size() > kMostWords) {
    std::ranges::nth_element(chosen_, chosen_.begin() + kMostWords, {}, [&](uint32_t i) {
      return std::tuple(terms[i] == kNoTerm, -weights[i], i);
    });
    chosen_.resize(kMostWords);
    std::ranges::sort(chosen_);
  }
  size_t at_field = 0;
  for (const uint32_t i : chosen_) {
    const Word& word = input.words[i];
    if (WeightOf(word.part) < kLeastWeight && chosen_.size() > 1) continue;
    while (input.fields[at_field].end <= i) ++at_field;
    const TokenizedRow::Field& field = input.fields[at_field];
    const std::span<const Word> onward = std::span(input.words).subspan(i, field.end - i);
    const bool is_short = field.size() <= NearLinker::kMostWords;
    const float scale = weights[i] / word.rarity;
    query_.weight += weights[i];
    AddWord(word, terms[i], weights[i], is_short ? expansion : Expansion::kNone);
    if (!columns_[word.column].synonyms.empty()) AddSynonyms(onward, scale);
    if (!is_short || expansion == Expansion::kNone) continue;
    AddJoins(onward, scale, expansion);
    if (i == field.begin && expansion == Expansion::kFar) AddAcronym(onward);
  }
  return query_;
}

}  // namespace akin
