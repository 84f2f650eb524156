#include "matcher/names/name_relations.h"

#include <algorithm>
#include <array>
#include <string>

#include "base/edit_distance.h"
#include "matcher/names/known_names.h"
#include "matcher/text/lexicon.h"
#include "matcher/text/sound.h"

namespace akin {
namespace {

// Names are written as they are heard, and most of all their vowels are: Hussein, Hosain.
std::optional<WordMatch> Respelling(const Word& a, const Word& b) {
  constexpr int kMostChangedBits = 5;
  constexpr float kLeastSimilarity = 0.72F;
  const auto [shorter, longer] = std::minmax(a.spelling.length, b.spelling.length);
  if (shorter < 3 || longer > shorter + 3 ||
      CountBits(a.spelling.symbols ^ b.spelling.symbols) > kMostChangedBits ||
      CountBits(a.spelling.symbols & b.spelling.symbols) < 2 ||
      WritingOf(a.spelling) != Writing::kLatin || WritingOf(b.spelling) != Writing::kLatin) {
    return std::nullopt;
  }
  const WordMatch plain = Compare(a.spelling, b.spelling);
  if (plain.trust > 0.75F && (plain.relation != Relation::kPiece || plain.length == shorter))
    return plain;
  if (shorter == longer && std::ranges::is_permutation(a.text(), b.text())) {
    return plain.relation == Relation::kTypo && plain.trust > 0.5F
               ? plain
               : WordMatch{Relation::kTypo, 0.6F, 0.5F};
  }
  const float similarity = SoundSimilarity(Sound::Of(a.text()), Sound::Of(b.text()));
  const float trust = 0.85F * TrustOfSound(similarity);
  if (similarity < kLeastSimilarity || (plain.relation != Relation::kPiece && plain.trust >= trust))
    return plain;
  return WordMatch{Relation::kSpelling, 0.9F * similarity, trust};
}

// Whether one slip at its start parts `word` from a real name with this initial: nAthony, A.
bool HasLostInitial(std::u16string_view word, char16_t initial) {
  if (word.size() < 3) return false;
  const auto is_name = [&](std::u16string_view start, std::u16string_view rest) {
    return IsGivenName(HashOf(std::u16string(1, initial).append(start).append(rest)));
  };
  return is_name({}, word) || is_name({}, word.substr(1)) ||
         (word[1] == initial &&
          (is_name({}, word.substr(2)) || is_name(word.substr(0, 1), word.substr(2))));
}

// Whether `other` is the initial of another form of a real name, or a slip in one: Peggy and M.
WordMatch ThroughNickname(const Word& real, const Word& other) {
  const Lexicon& nicknames = Lexicon::Of<WordList::kNicknames>();
  for (const Lexicon::Place place : nicknames.Find(real.hash)) {
    for (const Lexicon::Phrase& form : nicknames.lines()[place.line]) {
      const bool is_slip = other.spelling.length > 3 &&
                           form.text.size() <= other.spelling.length + 1U &&
                           form.text.size() + 1 >= other.spelling.length &&
                           EditDistance(form.text, other.text()) == 1;
      if (is_slip) return {Relation::kNickname, 0.6F, 0.6F};
      if (other.spelling.length == 1 && form.text.front() == other.text().front())
        return {Relation::kNickname, 0.3F, 0.42F};
      if (place.position > 0) break;  // A nickname leads to the full name alone.
    }
  }
  return {};
}

// Mark and Mary are one edit apart, and two people. Bill and William are one.
WordMatch RelateRealNames(const Word& a, const Word& b) {
  if (Lexicon::Of<WordList::kNameSpellings>().ShareLine(a.hash, b.hash)) {
    return {Relation::kSpelling, 0.9F, 0.9F};
  }
  const Lexicon& nicknames = Lexicon::Of<WordList::kNicknames>();
  WordMatch best;
  for (const Lexicon::Place x : nicknames.Find(a.hash)) {
    for (const Lexicon::Place y : nicknames.Find(b.hash)) {
      if (x.line != y.line) continue;
      if (x.position == 0 || y.position == 0) return {Relation::kNickname, 0.8F, 0.88F};
      best = {Relation::kNickname, 0.7F, 0.65F};
    }
  }
  return best;
}

std::optional<WordMatch> RelateKorean(const Word& a, const Word& b) {
  if (a.spelling.script != b.spelling.script) {
    if (!Lexicon::Of<WordList::kKoreanSurnames>().ShareLine(a.hash, b.hash)) return std::nullopt;
    return WordMatch{Relation::kSound, 0.9F, 0.95F};
  }
  const auto is_real = [](const Word& word) {
    return word.part == Part::kFamily ? IsKoreanSurname(word.hash) : IsKoreanGivenName(word.text());
  };
  if (is_real(a) && is_real(b)) return WordMatch();
  return std::nullopt;
}

// A Korean given name has many spellings in Latin letters, and they differ in their vowels and in
// which consonants are voiced: Chul-soo, Cheol-su. Any other change makes another name.
WordMatch RelateRomanised(const Word& a, const Word& b) {
  const auto consonants = [](const Sound& sound) {
    constexpr std::string_view kSounds = "kgtdpbCjlrRmnNsShy";
    constexpr std::string_view kClasses = "kkttppjjlllmnNsshy";
    std::string kept;
    for (const char letter : sound.letters) {
      if (kSounds.find(letter) != std::string_view::npos) kept += kClasses[kSounds.find(letter)];
    }
    return kept;
  };
  const Sound x = Sound::Of(a.text());
  const Sound y = Sound::Of(b.text());
  const bool is_same = consonants(x) == consonants(y) && SoundSimilarity(x, y) >= 0.88F;
  return is_same ? WordMatch{Relation::kSpelling, 0.9F, 0.9F} : WordMatch();
}

// Fingers seldom miss a name's first letter, and parents like names that rhyme: Jayden, Kayden.
bool Rhyme(std::u16string_view a, std::u16string_view b) {
  const auto is_vowel = [](char16_t c) {
    return std::u16string_view(u"aeiouy").find(c) != std::u16string_view::npos;
  };
  const auto sounds_as = [](char16_t x, char16_t y) {
    return std::ranges::any_of(std::array{u"ckq", u"csz", u"gj", u"vw", u"fp"},
                               [&](std::u16string_view alike) {
                                 return alike.find(x) != std::u16string_view::npos &&
                                        alike.find(y) != std::u16string_view::npos;
                               });
  };
  return a.size() >= 4 && a.substr(1) == b.substr(1) && is_vowel(a[1]) && !is_vowel(a[0]) &&
         !is_vowel(b[0]) && !sounds_as(a[0], b[0]);
}

}  // namespace

void AddOtherForms(const Word& word, std::vector<uint64_t>& hashes) {
  const auto add = [&](const Lexicon& lexicon, bool all) {
    for (const Lexicon::Place place : lexicon.Find(word.hash)) {
      for (const Lexicon::Phrase& other : lexicon.lines()[place.line]) {
        if (other.hashes.front() != word.hash) hashes.push_back(other.hashes.front());
        if (!all && place.position > 0) break;  // A nickname leads to the full name alone.
      }
    }
  };
  if (word.part == Part::kFamily && !word.known)
    add(Lexicon::Of<WordList::kKoreanSurnames>(), word.spelling.script == Script::kHangul);
  if (word.part != Part::kGiven) return;
  add(Lexicon::Of<WordList::kNicknames>(), false);
  add(Lexicon::Of<WordList::kNameSpellings>(), true);
}

std::optional<WordMatch> RelateNames(const Word& a, const Word& b) {
  const auto is_label = [](const Word& word) {
    return word.part == Part::kTitle || word.part == Part::kGeneration;
  };
  if (is_label(a) || is_label(b)) return WordMatch();
  if (a.spelling.script == Script::kHangul || b.spelling.script == Script::kHangul) {
    return RelateKorean(a, b);
  }
  if (a.part == Part::kFamily && b.part == Part::kFamily) return Respelling(a, b);
  if (a.part == Part::kGiven && b.part == Part::kGiven && a.has(Word::kJoined) &&
      b.has(Word::kJoined))
    return RelateRomanised(a, b);
  const bool a_is_real = IsGivenName(a.hash);
  const bool b_is_real = IsGivenName(b.hash);
  if (a.spelling.length == 1 || b.spelling.length == 1) {
    if (a.text().front() == b.text().front()) return std::nullopt;
    const Word& name = a.spelling.length == 1 ? b : a;
    const Word& initial = a.spelling.length == 1 ? a : b;
    if (IsGivenName(name.hash)) return ThroughNickname(name, initial);
    return HasLostInitial(name.text(), initial.text().front())
               ? WordMatch{Relation::kTypo, 0.3F, 0.42F}
               : WordMatch();
  }
  if (a_is_real && b_is_real) return RelateRealNames(a, b);
  if (Rhyme(a.text(), b.text())) return WordMatch();
  const WordMatch match = Respelling(a, b).value_or(Compare(a.spelling, b.spelling));
  if (!a_is_real && !b_is_real) return match;
  // One edit from a real name, to a word that is none, is a slip even in a short word.
  const int longer = std::max(a.spelling.length, b.spelling.length);
  if (match && longer > 2 && EditDistance(a.text(), b.text()) == 1) {
    return WordMatch{Relation::kTypo, 1 - 1 / static_cast<float>(longer), 0.85F};
  }
  if (match.trust > 0.5F) return match;
  const WordMatch through = a_is_real ? ThroughNickname(a, b) : ThroughNickname(b, a);
  return through ? through : match;
}

}  // namespace akin
