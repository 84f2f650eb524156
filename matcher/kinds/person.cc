#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "absl/container/inlined_vector.h"
#include "base/edit_distance.h"
#include "matcher/kinds/kind.h"
#include "matcher/text/hangul.h"
#include "matcher/text/lexicon.h"
#include "matcher/text/sound.h"

namespace akin {
namespace {

template <size_t kSize>
bool IsOneOf(std::u16string_view word, const std::array<std::u16string_view, kSize>& words) {
  return std::ranges::find(words, word) != words.end();
}

bool IsPersonTitle(uint64_t hash) { return Lexicon::Of<WordList::kPersonTitles>().Has(hash); }

uint64_t HashOfSyllables(std::u16string_view syllables) {
  std::u16string jamo;
  AppendDecomposed(syllables, jamo);
  return HashOf(jamo);
}

bool IsKoreanSurname(uint64_t hash) { return Lexicon::Of<WordList::kKoreanSurnames>().Has(hash); }

// Whether each of one or two syllables is usual in a given name.
bool IsKoreanGivenName(std::u16string_view jamo) {
  const Lexicon& usual = Lexicon::Of<WordList::kKoreanNameSyllables>();
  size_t count = 0;
  for (size_t begin = 0, end = 0; begin < jamo.size(); begin = end) {
    for (end = begin + 1; !IsBoundary(jamo, end);) ++end;
    if (++count > 2 || !usual.Has(HashOf(jamo.substr(begin, end - begin)))) return false;
  }
  return true;
}

// 김철수님, as the number of jamo in 김, 철수 and 님.
struct KoreanName {
  static std::optional<KoreanName> Of(std::span<const Word> words);

  std::u16string jamo;
  size_t family = 0;
  size_t title = 0;
};

std::optional<KoreanName> KoreanName::Of(std::span<const Word> words) {
  constexpr size_t kMostWords = 4;
  KoreanName name;
  for (const Word& word : words) {
    if (word.spelling.script != Script::kHangul || words.size() > kMostWords) return std::nullopt;
    name.jamo += word.text();
  }
  std::vector<uint32_t> starts;
  const std::u16string syllables = ComposeHangul(name.jamo, &starts);
  const std::u16string_view text = syllables;
  size_t length = text.size();
  // A title follows a whole name, which has three syllables unless a space or 님 shows its end.
  for (size_t end = 2; end < text.size() && length == text.size(); ++end) {
    const bool is_spaced = starts[end] + words.back().spelling.length == name.jamo.size();
    if ((end >= 3 || is_spaced || text.substr(end) == u"님") &&
        IsPersonTitle(HashOfSyllables(text.substr(end)))) {
      length = end;
    }
  }
  if (length < 2 || length > 4) return std::nullopt;
  const size_t family = length == 4 && IsKoreanSurname(HashOfSyllables(text.substr(0, 2))) ? 2 : 1;
  if (!IsKoreanSurname(HashOfSyllables(text.substr(0, family)))) return std::nullopt;
  // A foreign name in Hangul has its spaces elsewhere: 조지 부시.
  const size_t first_word = words.front().spelling.length;
  if (first_word != starts[family] && first_word < starts[length]) return std::nullopt;
  name.family = starts[family];
  name.title = name.jamo.size() - starts[length];
  return name;
}

void WriteKoreanName(const KoreanName& name, Tokenizer& value, WordWriter& out) {
  // Where in the value the jamo at `offset` of the name was typed.
  const auto symbol_at = [&](size_t offset) {
    size_t i = 0;
    for (; offset >= value.words()[i].spelling.length; ++i)
      offset -= value.words()[i].spelling.length;
    return static_cast<uint32_t>(value.ExtentOf(i).begin + offset);
  };
  const auto add = [&](size_t begin, size_t end, Part part) {
    if (begin == end) return;
    out.Add(std::u16string_view(name.jamo).substr(begin, end - begin), Script::kHangul,
            {symbol_at(begin), symbol_at(end - 1) + 1}, part);
  };
  const size_t end = name.jamo.size() - name.title;
  add(0, name.family, Part::kFamily);
  add(name.family, end, Part::kGiven);
  add(end, name.jamo.size(), Part::kTitle);
}

// The standard form of Jr, Senior, III and the like. Empty for any other word.
std::u16string_view GenerationOf(const Word& word) {
  using Forms = std::array<std::u16string_view, 3>;
  if (!word.is_number() && word.text().back() != u'r') return u"";
  if (IsOneOf(word.text(), Forms{u"jr", u"jnr", u"junior"})) return u"jr";
  if (IsOneOf(word.text(), Forms{u"sr", u"snr", u"senior"})) return u"sr";
  if (word.text() == u"2") return u"jr";
  return word.text() == u"3" || word.text() == u"4" ? word.text() : u"";
}

bool IsParticle(const Word& word) {
  static constexpr auto kParticles = std::to_array<std::u16string_view>(
      {u"al", u"bin", u"da", u"de", u"del", u"della", u"den", u"der", u"di",  u"dos", u"du",
       u"el", u"ibn", u"la", u"le", u"mac", u"mc",    u"st",  u"ten", u"ter", u"van", u"von"});
  return IsOneOf(word.text(), kParticles);
}

// The first of `words` that `separator` stands before, other than the very first.
size_t WordAfter(char16_t separator, Tokenizer& value, std::span<const uint32_t> words) {
  const std::u16string_view symbols = value.text().symbols;
  for (size_t i = 1; i < words.size(); ++i) {
    const size_t begin = value.ExtentOf(words[i - 1]).end;
    const std::u16string_view gap = symbols.substr(begin, value.ExtentOf(words[i]).begin - begin);
    if (gap.find(separator) != std::u16string_view::npos) return i;
  }
  return words.size();
}

// Gives parts to the words of a full name, which are at the positions `names`.
void NameParts(Tokenizer& value, std::span<const uint32_t> names, std::span<Part> parts) {
  const std::span<const Word> words = value.words();
  const auto assign = [&](size_t begin, size_t end, Part part) {
    for (size_t i = begin; i < end; ++i) parts[names[i]] = part;
  };
  const size_t count = names.size();
  if (words[names[0]].spelling.script == Script::kHan) {
    const size_t given = WordAfter(u' ', value, names);
    const size_t family = given < count ? given : std::min<size_t>(count, count > 3 ? 2 : 1);
    assign(0, family, Part::kFamily);
    return assign(family, count, Part::kGiven);
  }
  if (const size_t given = WordAfter(u',', value, names); given < count) {
    assign(0, given, Part::kFamily);
    assign(given, count, Part::kMiddle);
    return assign(given, given + 1, Part::kGiven);
  }
  size_t family = count - 1;
  while (family > 1 &&
         (words[names[family]].has(Word::kJoined) || IsParticle(words[names[family - 1]]))) {
    --family;
  }
  assign(0, family, Part::kMiddle);
  assign(family, count, Part::kFamily);
  if (count > 1 || IsGivenName(words[names[0]].hash)) assign(0, 1, Part::kGiven);
}

// Mr and Mrs, as 1 and 2. 0 if the value has neither.
int SexOfTitle(const AlignedValue& value) {
  using Titles = std::array<std::u16string_view, 4>;
  if (!value.Has(Part::kTitle)) return 0;
  const std::u16string_view title = value.First(Part::kTitle).text();
  if (IsOneOf(title, Titles{u"mr", u"sir", u"herr", u"mister"})) return 1;
  return IsOneOf(title, Titles{u"mrs", u"ms", u"miss", u"frau"}) ? 2 : 0;
}

class Person : public Kind {
 public:
  bool Recognises(Tokenizer& value) const override {
    constexpr size_t kMostWords = 6;
    const std::span<const Word> words = value.words();
    if (const std::optional<KoreanName> name = KoreanName::Of(words)) {
      const std::u16string_view given =
          std::u16string_view(name->jamo)
              .substr(name->family, name->jamo.size() - name->title - name->family);
      const std::u16string syllables = ComposeHangul(given);
      return syllables.size() == 2 && IsKoreanGivenName(given) &&
             std::u16string_view(u"동리면읍군시도로").find(syllables.back()) ==
                 std::u16string_view::npos;
    }
    if (words.size() < 2 || words.size() > kMostWords) return false;
    bool has_name = false;
    for (const Word& word : words) {
      if ((word.is_number() && GenerationOf(word).empty()) ||
          Lexicon::Of<WordList::kOrganisationWords>().Has(word.hash)) {
        return false;
      }
      has_name = has_name || IsGivenName(word.hash);
    }
    return has_name;
  }

  bool Read(Tokenizer& value, const ColumnProfile& profile, WordWriter& out) const override {
    const std::span<const Word> words = value.words();
    if (words.empty()) return false;
    if (profile.role == Part::kNone && words[0].spelling.script == Script::kHangul) {
      if (const std::optional<KoreanName> name = KoreanName::Of(words)) {
        WriteKoreanName(*name, value, out);
        return true;
      }
    }
    // Kim Yang-gon
    if (profile.role == Part::kNone && words.size() == 3 && words[2].has(Word::kJoined) &&
        !words[1].has(Word::kJoined) && words[0].spelling.script == Script::kAlphabet &&
        IsKoreanSurname(words[0].hash)) {
      out.Copy(0, Part::kFamily);
      out.Replace(1, 2, std::u16string(words[1].text()).append(words[2].text()), Part::kGiven);
      return true;
    }
    absl::InlinedVector<Part, 8> parts(words.size(), profile.role);
    absl::InlinedVector<uint32_t, 8> names;
    for (uint32_t i = 0; i < words.size(); ++i) {
      // What is a title before a name may be the surname after it: Dr Jane Major.
      const bool may_be_title = names.empty() ? i + 1 < words.size() : names.size() >= 2;
      if (words.size() > 1 && i > 0 && !GenerationOf(words[i]).empty()) {
        parts[i] = Part::kGeneration;
      } else if (may_be_title && IsPersonTitle(words[i].hash) && !IsSurname(words[i].hash)) {
        parts[i] = Part::kTitle;
      } else if (words[i].has(Word::kBracketed) && !names.empty()) {
        parts[i] = Part::kNone;
      } else {
        names.push_back(i);
      }
    }
    if (profile.role == Part::kNone) {
      if (!names.empty()) NameParts(value, names, parts);
    } else if (profile.role == Part::kGiven && words[0].spelling.script == Script::kAlphabet) {
      for (size_t i = 1; i < names.size(); ++i) parts[names[i]] = Part::kMiddle;
    }
    for (size_t i = 0; i < words.size(); ++i) {
      if (parts[i] == Part::kGeneration) {
        out.Replace(i, 1, GenerationOf(words[i]), parts[i]);
      } else {
        out.Copy(i, parts[i]);
      }
    }
    return true;
  }

  void AddRelatives(const Word& word, std::vector<uint64_t>& hashes) const override {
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

  std::optional<WordMatch> Relate(const Word& a, const Word& b) const override {
    const auto is_label = [](const Word& word) {
      return word.part == Part::kTitle || word.part == Part::kGeneration;
    };
    if (is_label(a) || is_label(b)) return WordMatch();
    if (a.spelling.script == Script::kHangul || b.spelling.script == Script::kHangul) {
      return RelateKorean(a, b);
    }
    if (a.part == Part::kFamily && b.part == Part::kFamily) return Respelling(a, b);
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
    WordMatch match = Respelling(a, b).value_or(Compare(a.spelling, b.spelling));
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

  void Judge(const ValuePair& values, Findings& findings) const override {
    JudgeGivenNames(values, findings);
    JudgeFamilyNames(values, findings);
    if (const std::optional<Agreement> middle = values.CompareWords(Part::kMiddle)) {
      findings.Add(values.About(
          Part::kMiddle, *middle,
          middle == Agreement::kDifferent ? Severity::kUnlessConfirmed : Severity::kNone));
    }
    if (const std::optional<Agreement> generation = values.CompareFirst(Part::kGeneration)) {
      const Severity severity =
          generation == Agreement::kDifferent ? Severity::kDecisive : Severity::kNone;
      findings.Add(values.About(Part::kGeneration, *generation, severity));
    }
    if (SexOfTitle(values.a) + SexOfTitle(values.b) == 3) {
      findings.Add(values.About(Part::kTitle, Agreement::kDifferent, Severity::kDecisive));
    }
    findings.optional_in_a |= values.a.WordsOf(Part::kTitle);
    findings.optional_in_b |= values.b.WordsOf(Part::kTitle);
  }

 private:
  // Names are written as they are heard, and most of all their vowels are: Hussein, Hosain.
  static std::optional<WordMatch> Respelling(const Word& a, const Word& b) {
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
    if (similarity < kLeastSimilarity ||
        (plain.relation != Relation::kPiece && plain.trust >= trust))
      return plain;
    return WordMatch{Relation::kSpelling, 0.9F * similarity, trust};
  }

  // Whether one slip at its start parts `word` from a real name with this initial: nAthony, A.
  static bool HasLostInitial(std::u16string_view word, char16_t initial) {
    if (word.size() < 3) return false;
    const auto is_name = [&](std::u16string_view start, std::u16string_view rest) {
      return IsGivenName(HashOf(std::u16string(1, initial).append(start).append(rest)));
    };
    return is_name({}, word) || is_name({}, word.substr(1)) ||
           (word[1] == initial &&
            (is_name({}, word.substr(2)) || is_name(word.substr(0, 1), word.substr(2))));
  }

  // Whether `other` is the initial of another form of a real name, or a slip in one: Peggy and M.
  static WordMatch ThroughNickname(const Word& real, const Word& other) {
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
  static WordMatch RelateRealNames(const Word& a, const Word& b) {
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

  static std::optional<WordMatch> RelateKorean(const Word& a, const Word& b) {
    if (a.spelling.script != b.spelling.script) {
      if (!Lexicon::Of<WordList::kKoreanSurnames>().ShareLine(a.hash, b.hash)) return std::nullopt;
      return WordMatch{Relation::kSound, 0.9F, 0.95F};
    }
    const auto is_real = [](const Word& word) {
      return word.part == Part::kFamily ? IsKoreanSurname(word.hash)
                                        : IsKoreanGivenName(word.text());
    };
    if (is_real(a) && is_real(b)) return WordMatch();
    return std::nullopt;
  }

  // The order of given and family name may be swapped on one side.
  static void JudgeGivenNames(const ValuePair& values, Findings& findings) {
    const auto& [a, b, scored] = values;
    const auto crosses = [](const AlignedValue& x, const AlignedValue& y) {
      return x.HasUnlinked(Part::kGiven) && x.HasLinked(Part::kFamily) &&
             y.HasUnlinked(Part::kFamily) && y.HasLinked(Part::kGiven);
    };
    if (crosses(a, b) || crosses(b, a)) {
      const bool in_a = crosses(a, b);
      return findings.Add({Part::kGiven, Agreement::kDifferent, Severity::kDecisive,
                           a.RangeOf(in_a ? Part::kGiven : Part::kFamily),
                           b.RangeOf(in_a ? Part::kFamily : Part::kGiven)});
    }
    std::optional<Agreement> given = values.CompareWords(Part::kGiven);
    if (!given) return;
    // Real names are never linked as slips, so even a poor link shows a damaged word.
    const Coverage& cover =
        a.cover(a.Has(Part::kGiven) ? a.RangeOf(Part::kGiven).begin : a.range().begin);
    const bool is_damaged = cover.relation == Relation::kTypo &&
                            a.word(a.range().begin).spelling.script == Script::kAlphabet;
    if (given == Agreement::kDifferent && (is_damaged || cover.relation == Relation::kSound))
      given = Agreement::kNear;
    Finding finding =
        values.About(Part::kGiven, *given,
                     given == Agreement::kDifferent ? Severity::kDecisive : Severity::kNone);
    if (given == Agreement::kNear)
      finding.gap = 1 - std::min(a.cover(finding.a.begin).trust, b.cover(finding.b.begin).trust);
    findings.Add(finding);
  }

  static void JudgeFamilyNames(const ValuePair& values, Findings& findings) {
    constexpr int kLongestSlip = 2;
    const std::optional<Agreement> family = values.CompareWords(Part::kFamily);
    if (!family) return;
    Finding finding = values.About(Part::kFamily, *family);
    if (family == Agreement::kNear) {
      // Tull is not Tullabash. An initial is no surname of its own.
      const size_t i = finding.a.end - 1;
      const size_t j = finding.b.end - 1;
      const auto [shorter, longer] =
          std::minmax(values.a.word(i).spelling.length, values.b.word(j).spelling.length);
      if (values.a.cover(i).relation == Relation::kPrefix && shorter > 1 &&
          longer > shorter + kLongestSlip) {
        finding.agreement = Agreement::kDifferent;
      }
    }
    if (finding.agreement == Agreement::kDifferent) {
      // Koreans keep their surnames when they marry.
      const bool is_korean = values.a.First(Part::kFamily).spelling.script == Script::kHangul &&
                             IsKoreanSurname(values.a.First(Part::kFamily).hash);
      finding.severity = is_korean ? Severity::kDecisive : Severity::kUnlessConfirmed;
    }
    findings.Add(finding);
  }
};

}  // namespace

bool IsGivenName(uint64_t hash) {
  static const auto names = [] {
    absl::flat_hash_set<uint64_t> all;
    for (const Lexicon* lexicon :
         {&Lexicon::Of<WordList::kMaleNames>(), &Lexicon::Of<WordList::kFemaleNames>(),
          &Lexicon::Of<WordList::kNicknames>(), &Lexicon::Of<WordList::kNameSpellings>()}) {
      for (const std::vector<Lexicon::Phrase>& line : lexicon->lines()) {
        for (const Lexicon::Phrase& name : line) {
          if (name.hashes.size() == 1) all.insert(name.hashes.front());
        }
      }
    }
    return all;
  }();
  return names.contains(hash);
}

bool IsSurname(uint64_t hash) { return Lexicon::Of<WordList::kSurnames>().Has(hash); }

const Kind& PersonKind() {
  static const Person kind;
  return kind;
}

}  // namespace akin
