#include "index/search/expander.h"

#include <algorithm>
#include <bit>

#include "matcher/align/word_match.h"
#include "matcher/model/rarity.h"
#include "matcher/text/numbers.h"

namespace akin {
namespace {

using Text = std::u16string_view;

size_t NextBoundary(Text text, size_t at) {
  while (!IsBoundary(text, ++at)) {
  }
  return at;
}

// How much of `term` a word like `text` would confirm.
float Strength(const Spelling& text, const Spelling& term) {
  const WordMatch match = Compare(text, term);
  if (match.relation != Relation::kPiece) return match.trust;
  const size_t longer = std::max(text.length, term.length);
  const bool is_prefix =
      match.a_begin + match.b_begin == 0 && match.length == std::min(text.length, term.length);
  if (is_prefix && text.script != Script::kNumber) {
    return PrefixMatch(match.length, longer).trust;
  }
  return static_cast<float>(match.length) / static_cast<float>(longer);
}

}  // namespace

void Expander::FindExactly(Text text) {
  const TermId term = vocabulary_.Find(HashOf(text));
  if (term != kNoTerm) found_.push_back(term);
}

void Expander::FindCompletions(Text start) {
  constexpr TermId kMost = 200;
  const auto [first, end] = vocabulary_.StartingWith(start);
  for (TermId id = first; id < std::min(end, first + kMost); ++id) found_.push_back(id);
}

// Terms with the same start, which the word could shorten or be shortened to.
void Expander::FindSameStart(const Spelling& word) {
  constexpr TermId kMostScanned = 1500;
  const Text text = word.text();
  for (size_t end = NextBoundary(text, 0); end <= text.size(); end = NextBoundary(text, end)) {
    const auto [first, last] = vocabulary_.StartingWith(text.substr(0, end));
    if (last - first > kMostScanned) continue;
    for (TermId id = first; id < last; ++id) {
      const uint32_t both = vocabulary_[id].symbols & word.symbols;
      const bool longer = vocabulary_[id].length > word.length;
      if (both == (longer ? word.symbols : vocabulary_[id].symbols)) found_.push_back(id);
    }
    return;
  }
}

// There are only ten digits, so trying every slip is cheaper than storing them.
void Expander::FindNumberTypos(Text number) {
  const auto edit = [&](size_t at, size_t removed, Text added) {
    variant_.resize(number.size() - removed + added.size());
    const auto next = std::ranges::copy(number.substr(0, at), variant_.begin()).out;
    std::ranges::copy(number.substr(at + removed), std::ranges::copy(added, next).out);
    FindExactly(variant_);
  };
  for (size_t at = 0; at <= number.size(); ++at) {
    for (char16_t digit = u'0'; digit <= u'9'; ++digit) {
      edit(at, 0, {&digit, 1});
      if (at < number.size()) edit(at, 1, {&digit, 1});
    }
    if (at < number.size()) edit(at, 1, u"");
    if (at + 1 < number.size()) edit(at, 2, std::u16string{number[at + 1], number[at]});
  }
}

// Keeps the likeliest of the proposed terms as alternatives to `text`, which is all or part of
// `word`. Whether any is a good one.
bool Expander::Keep(const Spelling& text, const Word& word, size_t slot, size_t most) {
  constexpr float kLeastStrength = 0.3F;
  constexpr float kGoodStrength = 0.6F;

  // Other things being equal, a common word is the likelier to be meant.
  constexpr float kCostOfRarity = 0.025F;
  std::ranges::sort(found_);
  found_.erase(std::ranges::unique(found_).begin(), found_.end());
  ranked_.clear();
  const auto kept = std::span(alternatives_).subspan(first_kept_);
  bool good = false;
  for (const TermId id : found_) {
    const Vocabulary::Term& term = vocabulary_[id];
    if (term.hash == word.hash || std::ranges::count(kept, id, &Alternative::term) > 0) continue;
    const float strength = Strength(text, vocabulary_.SpellingOf(id));
    if (strength < kLeastStrength) continue;
    good = good || strength >= kGoodStrength;
    // Text in other scripts is often unspaced, so there a part is a word like any other.
    const float share = text.script == Script::kAlphabet
                            ? static_cast<float>(text.length) / word.spelling.length
                            : 1;
    const float worth = std::min({term.rarity, share * word.rarity,
                                  kMostNatsPerSymbol * std::min(text.length, term.length)});
    ranked_.push_back({strength - kCostOfRarity * term.rarity,
                       {id, strength * worth, static_cast<uint32_t>(slot)}});
  }
  found_.clear();
  const auto end = ranked_.begin() + static_cast<ptrdiff_t>(std::min(most, ranked_.size()));
  std::ranges::partial_sort(ranked_, end, {}, [](const auto& entry) {
    return std::pair(-entry.first, entry.second.term);
  });
  for (auto entry = ranked_.begin(); entry != end; ++entry) alternatives_.push_back(entry->second);
  return good;
}

// The terms that were run together to make `word`.
void Expander::AddParts(const Word& word, Expansion expansion) {
  constexpr size_t kLongestPart = 24;
  constexpr size_t kMostForEachPart = 4;
  const Text text = word.text();
  const Script script = word.spelling.script;
  const bool unspaced = script != Script::kAlphabet;
  const size_t shortest = unspaced ? 4 : 3;
  for (size_t begin = 0; begin + shortest <= text.size(); begin = NextBoundary(text, begin)) {
    const size_t limit = std::min(text.size(), begin + kLongestPart);
    for (size_t end = NextBoundary(text, begin + shortest - 1); end <= limit;
         end = NextBoundary(text, end)) {
      const Text part = text.substr(begin, end - begin);
      const bool at_an_end = begin == 0 || end == text.size();
      if (part.size() == text.size() || !(unspaced || at_an_end)) continue;
      FindExactly(part);
      if (unspaced && !word.known) {
        const bool is_first = end == NextBoundary(text, begin + shortest - 1);
        if (is_first && expansion == Expansion::kFar) FindCompletions(part);
        if (end == text.size() || expansion == Expansion::kFar) {
          if (found_.empty() && part.size() > 6) vocabulary_.AppendOneEditVariants(part, found_);
        }
      }
      if (!found_.empty()) Keep(Spelling::Of(part, script), word, 1 + begin, kMostForEachPart);
    }
  }
}

void Expander::AddBySound(const Word& word) {
  constexpr size_t kMost = 24;
  sounding_.clear();
  by_sound_.Find(word.spelling, sounding_);
  const auto end = sounding_.begin() + static_cast<ptrdiff_t>(std::min(kMost, sounding_.size()));
  std::ranges::partial_sort(
      sounding_, end, {}, [](SoundIndex::Hit hit) { return std::pair(-hit.similarity, hit.term); });
  for (const SoundIndex::Hit hit : std::span(sounding_.begin(), end)) {
    alternatives_.push_back(
        {hit.term, TrustOfSound(hit.similarity) * vocabulary_[hit.term].rarity});
  }
}

void Expander::ExpandLetters(const Word& word, Expansion expansion) {
  constexpr size_t kMostNear = 6;
  constexpr size_t kMostFar = 10;
  constexpr size_t kMostIfKnown = 4;
  constexpr size_t kShortestCompound = 10;
  constexpr size_t kByTrigrams = 24;
  const Spelling& spelling = word.spelling;
  if (spelling.length < 2) return;
  vocabulary_.AppendOneEditVariants(word.text(), found_);
  if (expansion == Expansion::kFar) {
    if (!word.known) AddBySound(word);
    FindSameStart(spelling);
    if (spelling.length > 3) vocabulary_.AppendByTrigrams(word.text(), kByTrigrams, found_);
    // A slip in a Hangul name often gives another real one.
    const bool is_hangul = spelling.script == Script::kHangul;
    Keep(spelling, word, 0, is_hangul ? 2 * kMostFar : word.known ? kMostIfKnown : kMostFar);
    if (word.known && spelling.length < kShortestCompound) return;
  } else if (spelling.script == Script::kAlphabet) {
    if (Keep(spelling, word, 0, kMostNear) || spelling.length < 4) return;
    FindCompletions(word.text());
    Keep(spelling, word, 0, kMostNear);
  } else {
    FindSameStart(spelling);
    Keep(spelling, word, 0, kMostNear);
  }
  AddParts(word, expansion);
}

void Expander::ExpandNumber(const Word& word, Expansion expansion) {
  constexpr size_t kMost = 8;
  constexpr size_t kLongestWithVariants = 20;
  const Text text = word.text();
  if (expansion == Expansion::kFar) {
    if (!word.known) {
      for (const Text more : {u"-", u"."}) FindCompletions(variant_.assign(text).append(more));
    }
    if (text.size() >= 3) FindCompletions(text);
    if (!word.known && text.size() >= 4 && text.size() <= kLongestWithVariants)
      FindNumberTypos(text);
  }
  vocabulary_.AppendRespellings(text, found_);
  Keep(word.spelling, word, 0, word.known ? kMost / 2 : kMost);
  if (!CounterOf(text).empty()) return;

  for (size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    end = std::find_if_not(text.begin() + begin, text.end(), IsDigit) - text.begin();
    if (end == begin || end - begin == text.size()) continue;
    const Text part = text.substr(begin, end - begin);
    FindExactly(part);
    const size_t kept = alternatives_.size();
    Keep(Spelling::Of(part, Script::kNumber), word, 1 + begin, 1);
    if (alternatives_.size() > kept) alternatives_.back().gain *= begin == 0 ? 0.7F : 0.4F;
  }
}

std::span<const Expander::Alternative> Expander::Expand(const Word& word, Expansion expansion) {
  constexpr size_t kMostRemembered = 1 << 16;
  if (expansion == Expansion::kNone || (expansion == Expansion::kNear && word.known)) return {};
  if (word.spelling.script == Script::kHan) return {};
  if (known_.size() == kMostRemembered || alternatives_.size() > 16 * kMostRemembered) {
    known_.clear();
    alternatives_.clear();
  }
  // As an index takes changes, a word can become known, or commoner.
  const uint64_t circumstances = uint64_t{std::bit_cast<uint32_t>(word.rarity)} << 4 |
                                 static_cast<uint64_t>(expansion) << 2 | (word.known ? 2 : 0) |
                                 (word.is_number() ? 1 : 0);
  const auto [entry, is_new] = known_.try_emplace(word.hash + circumstances);
  auto& [begin, end] = entry->second;
  if (is_new) {
    begin = first_kept_ = alternatives_.size();
    word.is_number() ? ExpandNumber(word, expansion) : ExpandLetters(word, expansion);
    end = alternatives_.size();
  }
  return std::span(alternatives_).subspan(begin, end - begin);
}

}  // namespace akin
