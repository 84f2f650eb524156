#include "index/suggest/clauses.h"

#include <optional>

#include "matcher/text/word.h"

namespace akin::suggest {
namespace {

// In the search for typos, for the whole text.
constexpr size_t kMostTypoSteps = 8'000;
constexpr size_t kMostTermRanges = 48;

size_t CountSyllables(Keys keys) {
  size_t syllables = 0;
  for (size_t at = 0; at < keys.size(); ++at) syllables += StartsSyllable(keys, at) ? 1 : 0;
  return syllables;
}

}  // namespace

ClauseFinder::ClauseFinder(const PrefixIndex& index, std::span<const char16_t> scopes,
                           const Aliases& aliases, const KeyText& text)
    : index_(index),
      trie_(index.trie()),
      aliases_(aliases),
      text_(text),
      steps_left_(kMostTypoSteps) {
  for (const char16_t scope : scopes) {
    if (const std::optional<Prefix> root = trie_.Extend({}, scope)) roots_.push_back(*root);
  }
  MarkBoundaries();
  FindKnownWords();
}

void ClauseFinder::FindKnownWords() {
  for (size_t i = 0; i < text_.word_count(); ++i) {
    Known& known = known_.emplace_back(Known::kNo);
    for (const Prefix root : roots_) {
      const std::optional<Prefix> prefix = trie_.Extend(root, text_.Word(i));
      if (prefix)
        known = std::max(known, trie_.IsTerm(*prefix) ? Known::kAsTerm : Known::kAsPrefix);
    }
  }
}

// A finished word that the table has is seldom two words, though most could be read so.
bool ClauseFinder::IsPlainWord(size_t begin) const {
  const size_t word = WordAt(begin);
  const bool is_finished = word + 1 < text_.word_count() || text_.is_finished;
  return boundaries_[begin] == Boundary::kWord && is_finished && known_[word] == Known::kAsTerm;
}

// A space may be missing between any two letters, but never inside a number or a syllable.
void ClauseFinder::MarkBoundaries() {
  boundaries_.assign(text_.keys.size() + 1, Boundary::kWord);
  for (size_t i = 0; i < text_.word_count(); ++i) {
    const Keys word = text_.Word(i);
    // Any consonant after the last vowel may be an initial one.
    bool vowel_follows = false;
    for (size_t at = word.size() - 1; at > 0; --at) {
      vowel_follows = vowel_follows || IsKoreanVowel(word[at]);
      const bool can_part = IsKorean(word[at]) ? StartsSyllable(word, at) || !vowel_follows
                                               : StartsCharacter(word[at]) && !IsDigit(word[at]);
      boundaries_[text_.starts[i] + at] = can_part ? Boundary::kMissingSpace : Boundary::kNone;
    }
  }
}

// Before a missing space, only Hangul of two characters or more is: 서울 in 서울강남구.
bool ClauseFinder::MayBeCutShort(size_t begin, size_t end) const {
  const Keys keys = Keys(text_.keys).substr(begin, end - begin);
  if (!IsKorean(keys.back())) return false;
  const size_t syllables = CountSyllables(keys);
  return (syllables == 0 ? keys.size() : syllables) >= 2;
}

void ClauseFinder::Find(size_t begin, Leniency leniency, std::vector<const Clause*>& found) {
  begin_ = begin;
  leniency_ = leniency;
  first_clause_ = clauses_.size();
  switch (leniency) {
    case Leniency::kAsTyped:
      for (const Prefix root : roots_) FindAsTyped(root, !IsPlainWord(begin), /*words=*/true);
      FindAliases();
      break;
    case Leniency::kTypos:
      // The words that the table has are suspected only if it has them all.
      if (IsPlainWord(begin) && std::ranges::count(known_, Known::kNo) > 0) break;
      FindTypos();
      if (!IsPlainWord(begin)) break;
      for (const Prefix root : roots_) FindAsTyped(root, /*parts=*/true, /*words=*/false);
      break;
    case Leniency::kWordOmitted:
      AddOmission(WordAt(begin) + 1);
      break;
    case Leniency::kEndOmitted:
      if (WordAt(begin) + 1 < text_.word_count()) AddOmission(text_.word_count());
      break;
  }
  for (size_t i = first_clause_; i < clauses_.size(); ++i) found.push_back(&clauses_[i]);
}

// Finds the clauses that end inside a word if `parts`, and those that end with one if `words`.
void ClauseFinder::FindAsTyped(Prefix root, bool parts, bool words) {
  // 12-3 is not 123, but 555-014 may be the start of 5550147.
  constexpr size_t kShortestJoinedNumber = 6;
  constexpr size_t kLongestScrap = 3;
  const Keys keys = text_.keys;
  // Alone, the parts are of a plain word, and that is no likelier than a typo.
  Cost spaces = words ? 0 : cost::kTypo;
  std::optional<Prefix> prefix = root;
  for (size_t end = begin_ + 1; end <= keys.size(); ++end) {
    prefix = trie_.Extend(*prefix, keys[end - 1]);
    if (!prefix) return;
    if (boundaries_[end] == Boundary::kNone) continue;
    if (boundaries_[end] == Boundary::kMissingSpace) {
      if (!parts) continue;
      if (MayBeCutShort(begin_, end)) {
        AddPrefix(end, spaces, *prefix);
      } else {
        const bool is_scrap = boundaries_[begin_] != Boundary::kWord && !IsKorean(keys[begin_]) &&
                              end - begin_ <= kLongestScrap;
        AddTerm(end, spaces + (is_scrap ? cost::kScrap : 0), *prefix);
      }
      continue;
    }
    if (!words) return;
    if (!IsDigit(keys[end - 1])) {
      AddPrefix(end, spaces, *prefix);
    } else if (spaces == 0 || end - begin_ >= kShortestJoinedNumber) {
      // The number itself has its own clause, or the longer ones could crowd it out.
      AddTerm(end, spaces, *prefix);
      const bool goes_on = end == keys.size() && !text_.is_finished;
      if (trie_.TermsOf(*prefix).size() > 1 || !trie_.IsTerm(*prefix)) {
        AddPrefix(end, spaces + (goes_on ? cost::kNumberGoesOn : cost::kNumberCutShort), *prefix);
      }
    }
    spaces += cost::kExtraSpace;
  }
}

void ClauseFinder::FindAliases() {
  const Keys keys = text_.keys;
  const size_t last_end = std::min(keys.size(), begin_ + aliases_.longest());
  for (size_t end = begin_ + 1; end <= last_end; ++end) {
    // Latin aliases are so short that any word would have some inside it.
    const bool is_word =
        boundaries_[begin_] == Boundary::kWord && boundaries_[end] == Boundary::kWord;
    if (!is_word && (boundaries_[end] == Boundary::kNone || !IsKorean(keys[begin_]))) continue;
    for (const std::u16string& word : aliases_.Of(keys.substr(begin_, end - begin_))) {
      for (const Prefix root : roots_) {
        if (const auto prefix = trie_.Extend(root, word)) AddTerm(end, cost::kAlias, *prefix);
      }
    }
  }
}

// A wrong digit makes another number, so only letters have typos.
void ClauseFinder::FindTypos() {
  constexpr size_t kShortestWithOne = 4;
  constexpr size_t kShortestWithTwo = 8;
  const size_t word_end = text_.starts[WordAt(begin_) + 1];
  const bool starts_word = boundaries_[begin_] == Boundary::kWord;
  const char16_t first = text_.keys[begin_];
  if (IsDigit(first) || word_end - begin_ < kShortestWithOne) return;
  if (!starts_word && !IsKorean(first)) return;
  for (const Prefix root : roots_) WalkWithTypos(root, begin_, word_end, 0, 1);
  if (clauses_.size() > first_clause_ || !starts_word || word_end - begin_ < kShortestWithTwo)
    return;
  for (const Prefix root : roots_) {
    // Few people miss the first key, and trusting it spares most of the search.
    if (const auto prefix = trie_.Extend(root, first)) {
      WalkWithTypos(*prefix, begin_ + 1, word_end, 0, 2);
    }
  }
}

// `prefix` stands for the keys before `at`, with `made` typos.
void ClauseFinder::WalkWithTypos(Prefix prefix, size_t at, size_t word_end, int made, int allowed) {
  constexpr size_t kShortestInside = 6;
  if (steps_left_ == 0) return;
  --steps_left_;
  const Keys keys = text_.keys;
  if (at == word_end) {
    if (made == allowed) AddPrefix(at, made * cost::kTypo, prefix);
    return;
  }
  if (made == allowed && boundaries_[at] == Boundary::kMissingSpace && IsKorean(keys[at]) &&
      at - begin_ >= kShortestInside) {
    AddTerm(at, made * cost::kTypo, prefix);
  }
  if (const auto longer = trie_.Extend(prefix, keys[at])) {
    WalkWithTypos(*longer, at + 1, word_end, made, allowed);
  }
  if (made == allowed) return;

  const auto walk_on = [&](Prefix from, size_t next) {
    WalkWithTypos(from, next, word_end, made + 1, allowed);
  };
  walk_on(prefix, at + 1);  // A key too many.
  // That covers any other slip in the last key.
  if (at + 1 == word_end) return;
  const Keys next_keys = trie_.NextKeys(prefix);
  for (size_t i = 0; i < next_keys.size(); ++i) {
    if (next_keys[i] == keys[at]) continue;
    const Prefix other = trie_.ExtendByNext(prefix, i);
    walk_on(other, at + 1);  // A wrong key.
    walk_on(other, at);      // A missing key.
    if (next_keys[i] != keys[at + 1]) continue;
    if (const auto swapped = trie_.Extend(other, keys[at])) walk_on(*swapped, at + 2);
  }
}

Clause& ClauseFinder::AddClause(size_t end, Cost cost) {
  Clause& clause = clauses_.emplace_back();
  clause.begin = static_cast<uint32_t>(begin_);
  clause.end = static_cast<uint32_t>(end);
  clause.leniency = leniency_;
  clause.cost = cost;
  return clause;
}

// Of the words from the one at `begin_` to `end_word`. Most of the text must be left.
void ClauseFinder::AddOmission(size_t end_word) {
  const size_t end = text_.starts[end_word];
  if (boundaries_[begin_] != Boundary::kWord || 3 * (end - begin_) > 2 * text_.keys.size()) return;
  Cost total = cost::kOmission;
  for (size_t i = WordAt(begin_); i < end_word; ++i) {
    const Keys word = text_.Word(i);
    const bool is_short = IsDigit(word[0]) || word.size() == 1 || CountSyllables(word) == 1;
    total += is_short ? cost::kOmittedShortWord : cost::kOmittedWord;
  }
  AddClause(end, total);
}

void ClauseFinder::AddPrefix(size_t end, Cost cost, Prefix prefix) {
  AddTerms(end, cost, {trie_.TermsOf(prefix), trie_.IsTerm(prefix)});
}

void ClauseFinder::AddTerm(size_t end, Cost cost, Prefix prefix) {
  const uint32_t term = trie_.TermsOf(prefix).begin;
  if (trie_.IsTerm(prefix)) AddTerms(end, cost, {{term, term + 1}, true});
}

// Terms of one stretch and one cost share a clause.
void ClauseFinder::AddTerms(size_t end, Cost cost, Clause::Terms terms) {
  if (boundaries_[end] != Boundary::kWord) cost += cost::kMissingSpace;
  size_t i = first_clause_;
  while (i < clauses_.size() && (clauses_[i].end != end || clauses_[i].cost != cost)) ++i;
  if (i == clauses_.size()) {
    const bool goes_on = end == text_.keys.size() && !text_.is_finished;
    Clause& added = AddClause(end, cost);
    added.cost_of_longer = goes_on ? cost::kWordGoesOn : cost::kWordCutShort;
    // Koreans skip words as well as spaces. In other scripts, that would match by chance.
    added.must_follow = boundaries_[begin_] != Boundary::kWord && !IsKorean(text_.keys[begin_]);
  }
  Clause& clause = clauses_[i];
  const auto covers = [&](const Clause::Terms& other) {
    return other.range.begin <= terms.range.begin && terms.range.end <= other.range.end;
  };
  if (clause.terms.size() == kMostTermRanges || std::ranges::any_of(clause.terms, covers)) return;
  clause.terms.push_back(terms);
  clause.postings += index_.PostingsOf(terms.range).size();
}

}  // namespace akin::suggest
