// Firms and institutions: a name, a legal form in any place or none, and what follows the form.

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "matcher/kinds/kind.h"
#include "matcher/kinds/text.h"
#include "matcher/text/hangul.h"
#include "matcher/text/lexicon.h"

namespace akin {
namespace {

const Lexicon& LegalForms() { return Lexicon::Of<WordList::kLegalForms>(); }
const Lexicon& OrganisationWords() { return Lexicon::Of<WordList::kOrganisationWords>(); }

// The legal form that starts at word `i`. A short one is a form only where it ends the name, since
// it is a word too: the AB of AB Foods, the Co of Co Down.
Lexicon::Hit LegalFormAt(std::span<const Word> words, size_t i) {
  static constexpr auto kAnywhere = std::to_array<std::u16string_view>(
      {u"corp", u"gmbh", u"inc", u"llc", u"llp", u"ltd", u"plc"});
  const Lexicon::Hit hit = LegalForms().Longest(words.subspan(i));
  if (!hit || hit.words == words.size()) return {};
  const std::u16string_view standard = LegalForms().StandardOf(hit.place).text;
  if (words[i].spelling.script != Script::kAlphabet) {
    const bool is_short = hit.place.position > 0 && hit.words == 1 && words[i].spelling.length <= 3;
    return !is_short || words[i].has(Word::kBracketed) ? hit : Lexicon::Hit();
  }
  if (i == 0) return words[0].text().front() >= u'\x80' ? hit : Lexicon::Hit();  // ООО comes first.
  const std::span<const Word> rest = words.subspan(i + hit.words);
  const bool is_last = rest.empty() || rest.front().has(Word::kBracketed) ||
                       LegalForms().Longest(rest) ||
                       Lexicon::Of<WordList::kSecurities>().Longest(rest);
  return is_last || std::ranges::count(kAnywhere, standard) > 0 ? hit : Lexicon::Hit();
}

// The length of the longest entry of `lexicon` that is the start or the end of a Hangul word, and
// leaves something of it.
size_t AffixOf(std::u16string_view word, bool at_end, size_t shortest, const Lexicon& lexicon) {
  constexpr size_t kLongest = 24;
  for (size_t length = std::min(kLongest, word.size() - 1); length >= shortest; --length) {
    const size_t cut = at_end ? word.size() - length : length;
    if (IsBoundary(word, cut) &&
        lexicon.Has(HashOf(at_end ? word.substr(cut) : word.substr(0, cut))))
      return length;
  }
  return 0;
}

// Takes the names of Latin letters from the start of `jamo`, and gives the letters: 케이비 is KB.
std::u16string TakeSpeltLetters(std::u16string_view& jamo) {
  static const auto names = [] {
    std::array<std::u16string, 26> decomposed;
    for (size_t i = 0;
         const std::u16string_view name :
         {u"에이", u"비",   u"씨", u"디",   u"이",     u"에프", u"지",   u"에이치", u"아이",
          u"제이", u"케이", u"엘", u"엠",   u"엔",     u"오",   u"피",   u"큐",     u"알",
          u"에스", u"티",   u"유", u"브이", u"더블유", u"엑스", u"와이", u"제트"}) {
      AppendDecomposed(name, decomposed[i++]);
    }
    return decomposed;
  }();
  constexpr size_t kShortestRest = 4;
  std::u16string letters;
  std::u16string_view rest = jamo;
  // 이, 지, 오 and 유 start many Korean words, so some letter must have a name that does not.
  bool is_foreign = false;
  std::u16string taken;
  while (true) {
    const std::u16string* best = nullptr;
    for (const std::u16string& name : names) {
      if (rest.starts_with(name) && IsBoundary(rest, name.size()) &&
          (best == nullptr || name.size() > best->size())) {
        best = &name;
      }
    }
    if (best == nullptr) return taken;
    letters += static_cast<char16_t>(u'a' + (best - names.data()));
    rest.remove_prefix(best->size());
    is_foreign = is_foreign || best->size() > 2 || letters.back() == u'c';
    if (letters.size() >= 2 && is_foreign && (rest.empty() || rest.size() >= kShortestRest)) {
      taken = letters;
      jamo = rest;
    }
  }
}

// Korean is often unspaced: 주식회사케이비화학.
void WriteHangulName(Tokenizer& value, size_t i, Part part, WordWriter& out) {
  constexpr size_t kShortestForm = 8;
  const Word& word = value.words()[i];
  std::u16string_view text = word.text();
  const auto add = [&](std::u16string_view standard, Script script, size_t length, Part as) {
    const auto begin = static_cast<uint32_t>(value.ExtentOf(i).end - text.size());
    out.Add(standard, script, {begin, static_cast<uint32_t>(begin + length)}, as,
            word.flags & Word::kBracketed);
    text.remove_prefix(length);
  };
  const auto add_own = [&](size_t length, Part as) {
    add(text.substr(0, length), Script::kHangul, length, as);
  };
  add_own(AffixOf(text, /*at_end=*/false, kShortestForm, LegalForms()), Part::kLegalForm);
  const size_t form = AffixOf(text, /*at_end=*/true, kShortestForm, LegalForms());
  std::u16string_view name = text.substr(0, text.size() - form);
  const std::u16string letters = TakeSpeltLetters(name);
  add(letters, Script::kAlphabet, text.size() - form - name.size(), part);
  add_own(name.size(), part);
  add_own(form, Part::kLegalForm);
}

// The letters of G.W.T.C., from word `first` on.
std::u16string DottedInitials(Tokenizer& value, size_t first) {
  const std::span<const Word> words = value.words();
  std::u16string letters;
  for (size_t i = first; i < words.size() && words[i].spelling.length == 1 &&
                         words[i].spelling.script == Script::kAlphabet;
       ++i) {
    const size_t begin = value.ExtentOf(i).begin;
    if (i > first &&
        (begin != value.ExtentOf(i - 1).end + 1 || value.text().symbols[begin - 1] != u'.'))
      break;
    letters += words[i].text();
  }
  return letters;
}

// Whether commas part the value into a department, an institution and a place, any of which may be
// left out. No one part of such a value is its name.
bool IsList(Tokenizer& value) {
  const std::span<const Word> words = value.words();
  const size_t comma = value.text().symbols.find(u',');
  size_t after = 0;
  while (after < words.size() && value.ExtentOf(after).begin < comma) ++after;
  return after > 0 && after < words.size() && !LegalFormAt(words, after) &&
         !LegalFormAt(words.first(after), after - 1);
}

class Organisation : public Kind {
 public:
  bool Recognises(Tokenizer& value) const override {
    constexpr size_t kMostWords = 24;
    constexpr size_t kShortestEnding = 4;
    const std::span<const Word> words = value.words();
    for (size_t i = 0; i < words.size() && words.size() <= kMostWords; ++i) {
      const Lexicon::Hit hit = OrganisationWords().Longest(words.subspan(i));
      if (LegalFormAt(words, i) ||
          (hit && (hit.place.position == 0 || words[i].spelling.length > 3)))
        return true;
      if (words[i].spelling.script == Script::kHangul &&
          AffixOf(words[i].text(), /*at_end=*/true, kShortestEnding, OrganisationWords()) > 0) {
        return true;
      }
    }
    return false;
  }

  bool Read(Tokenizer& value, const ColumnProfile& /*profile*/, WordWriter& out) const override {
    const std::span<const Word> words = value.words();
    Part part = IsList(value) ? Part::kNone : Part::kName;
    for (size_t i = 0; i < words.size(); ++i) {
      if (part != Part::kSecurity) {
        if (const Lexicon::Hit form = LegalFormAt(words, i)) {
          out.Replace(i, form.words, LegalForms().StandardOf(form.place).text, Part::kLegalForm);
          if (i > 0 && part == Part::kName && words[i].spelling.script == Script::kAlphabet)
            part = Part::kTail;
          i += form.words - 1;
          continue;
        }
        if (i > 0 && Lexicon::Of<WordList::kSecurities>().Longest(words.subspan(i)))
          part = Part::kSecurity;
      }
      if (words[i].spelling.script == Script::kHangul) {
        WriteHangulName(value, i, part, out);
      } else if (const std::u16string initials = DottedInitials(value, i); initials.size() > 1) {
        out.Replace(i, initials.size(), initials, part);
        i += initials.size() - 1;
      } else {
        const bool is_filler =
            words.size() > 1 && (words[i].text() == u"the" || words[i].text() == u"and");
        out.Copy(i, is_filler ? Part::kNoise : part);
      }
    }
    return true;
  }

  void AddRelatives(const Word& word, std::vector<uint64_t>& hashes) const override {
    for (const Lexicon::Place place : OrganisationWords().Find(word.hash)) {
      if (place.position > 0)
        hashes.push_back(OrganisationWords().StandardOf(place).hashes.front());
    }
  }

  bool HasAcronyms() const override { return true; }

  std::optional<WordMatch> Relate(const Word& a, const Word& b) const override {
    if (a.part == Part::kLegalForm && b.part == Part::kLegalForm) return WordMatch();
    if (OrganisationWords().ShareLine(a.hash, b.hash))
      return WordMatch{Relation::kAbbreviation, 0.9F, 0.97F};
    return RelateLookalikes(a, b);
  }

  void Judge(const ValuePair& values, Findings& findings) const override {
    JudgeWording(values, findings);
    JudgeNames(values, findings);
    const std::optional<Agreement> form = values.CompareWords(Part::kLegalForm);
    if (form == Agreement::kDifferent) findings.Add(values.About(Part::kLegalForm, *form));
    for (const Part part : {Part::kLegalForm, Part::kSecurity, Part::kNoise}) {
      if (part == Part::kLegalForm && form == Agreement::kDifferent) continue;
      findings.optional_in_a |= values.a.WordsOf(part);
      findings.optional_in_b |= values.b.WordsOf(part);
    }
  }

 private:
  // Whether an unspaced name goes on for two syllables after the other has ended: 전자, 전자서비스.
  static bool RunsOn(const AlignedValue& longer, const AlignedValue& shorter) {
    constexpr int kTwoSyllables = 4;
    const size_t i = longer.RangeOf(Part::kName).end - 1;
    const Coverage& cover = longer.cover(i);
    if (longer.word(i).spelling.script != Script::kHangul || longer.word(i).has(Word::kBracketed))
      return false;
    if (cover.open())
      return !shorter.HasUnlinked(Part::kName) && OrganisationWords().Has(longer.word(i).hash);
    return cover.relation == Relation::kPrefix &&
           longer.word(i).spelling.length >=
               shorter.word(cover.partner).spelling.length + kTwoSyllables;
  }

  static bool HasOwnWord(const AlignedValue& one, const AlignedValue& other) {
    const WordRange name = one.RangeOf(Part::kName);
    const bool both_have_brackets =
        other.word(other.RangeOf(Part::kName).end - 1).has(Word::kBracketed);
    for (size_t i = name.begin; i < name.end; ++i) {
      const Word& word = one.word(i);
      if (word.part != Part::kName || (word.has(Word::kBracketed) && !both_have_brackets)) continue;
      const bool is_contraction = word.spelling.script == Script::kHangul &&
                                  one.cover(i).relation == Relation::kAbbreviation;
      // Initials and words such as "of" come and go.
      const bool is_slight = word.spelling.script == Script::kAlphabet &&
                             word.spelling.length <= 2 && !word.has(Word::kBracketed);
      if (is_contraction || (one.cover(i).trust < 0.1F && !is_slight)) return true;
    }
    return RunsOn(one, other);
  }

  static void JudgeNames(const ValuePair& values, Findings& findings) {
    constexpr size_t kLongestName = 5;
    const auto& [a, b, scored] = values;
    if (!a.Has(Part::kName) || !b.Has(Part::kName)) return;
    Finding finding = values.About(Part::kName, *values.CompareWords(Part::kName));
    // A name with its legal form is the registered name, and an affiliate's differs by a word.
    if (a.Has(Part::kLegalForm) && b.Has(Part::kLegalForm) &&
        (HasOwnWord(a, b) || HasOwnWord(b, a))) {
      if (finding.agreement != Agreement::kDifferent) finding.agreement = Agreement::kOneSided;
      finding.severity = Severity::kDecisive;
    } else if (finding.agreement == Agreement::kDifferent) {
      const bool is_short = std::max(finding.a.end - finding.a.begin,
                                     finding.b.end - finding.b.begin) <= kLongestName;
      if (is_short && scored.words_conflict) finding.severity = Severity::kUnlessConfirmed;
    } else if (RunsOn(a, b) || RunsOn(b, a)) {
      finding.agreement = Agreement::kOneSided;
      finding.severity = Severity::kUnlessConfirmed;
    } else if (a.HasUnlinked(Part::kName) || b.HasUnlinked(Part::kName)) {
      finding.agreement = Agreement::kOneSided;
    }
    findings.Add(finding);
  }
};

}  // namespace

const Kind& OrganisationKind() {
  static const Organisation kind;
  return kind;
}

}  // namespace akin
