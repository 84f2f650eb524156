// People: what each difference between two names means. matcher/names/ reads and relates them.

#include <algorithm>
#include <array>
#include <optional>

#include "base/edit_distance.h"
#include "matcher/kinds/kind.h"
#include "matcher/names/known_names.h"
#include "matcher/names/name_reader.h"
#include "matcher/names/name_relations.h"
#include "matcher/text/sound.h"

namespace akin {
namespace {

// Mr and Mrs, as 1 and 2. 0 if the value has neither.
int SexOfTitle(const AlignedValue& value) {
  using Titles = std::array<std::u16string_view, 4>;
  if (!value.Has(Part::kTitle)) return 0;
  const std::u16string_view title = value.First(Part::kTitle).text();
  if (std::ranges::count(Titles{u"mr", u"sir", u"herr", u"mister"}, title) > 0) return 1;
  return std::ranges::count(Titles{u"mrs", u"ms", u"miss", u"frau"}, title) > 0 ? 2 : 0;
}

// In many languages a final a makes a woman's name of a man's: Александр, Александра. In Latin
// letters alone, the lists know which those are.
bool DifferInSex(const Word& a, const Word& b) {
  const auto is_european = [](const Word& word) {
    return WritingOf(word.spelling) == Writing::kGreek ||
           WritingOf(word.spelling) == Writing::kCyrillic;
  };
  const auto ends_in = [](const Word& word, std::u16string_view letters) {
    return letters.find(word.text().back()) != std::u16string_view::npos;
  };
  const auto is_woman_and_man = [&](const Word& x, const Word& y) {
    return ends_in(x, u"aаα") && !ends_in(y, u"aeiouyhаеиоуяыьαεηιο") && y.spelling.length > 3 &&
           x.spelling.length >= y.spelling.length && x.spelling.length <= y.spelling.length + 1;
  };
  return (is_european(a) || is_european(b)) && (is_woman_and_man(a, b) || is_woman_and_man(b, a));
}

// Jay and Jan, or an initial and a name that is misspelt. Not in Hangul, where brothers and sisters
// share a syllable by custom.
bool MayBeSlip(const Word& a, const Word& b) {
  if (a.spelling.script != Script::kAlphabet || b.spelling.script != Script::kAlphabet)
    return false;
  const bool are_real = (a.spelling.length == 1 || IsGivenName(a.hash)) &&
                        (b.spelling.length == 1 || IsGivenName(b.hash));
  if (a.spelling.length == 1 || b.spelling.length == 1) return !are_real;
  return EditDistance(a.text(), b.text()) <= (are_real ? 1 : 2);
}

// The order of given and family name may be swapped on one side.
void JudgeGivenNames(const ValuePair& values, Findings& findings) {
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
  if (given == Agreement::kNear && cover.relation != Relation::kNickname &&
      DifferInSex(a.First(Part::kGiven), b.First(Part::kGiven))) {
    given = Agreement::kDifferent;
  }
  Finding finding = values.About(
      Part::kGiven, *given, given == Agreement::kDifferent ? Severity::kDecisive : Severity::kNone);
  if (given == Agreement::kNear)
    finding.gap = 1 - std::min(a.cover(finding.a.begin).trust, b.cover(finding.b.begin).trust);
  if (given == Agreement::kDifferent && !finding.a.empty() && !finding.b.empty())
    finding.may_be_slip = MayBeSlip(a.word(finding.a.begin), b.word(finding.b.begin));
  findings.Add(finding);
}

void JudgeFamilyNames(const ValuePair& values, Findings& findings) {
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

class Person : public Kind {
 public:
  bool Recognises(Tokenizer& value) const override { return LooksLikeFullName(value); }

  bool Read(Tokenizer& value, const ColumnProfile& profile, WordWriter& out) const override {
    return ReadPersonName(value, profile.role, out);
  }

  void AddRelatives(const Word& word, std::vector<uint64_t>& hashes) const override {
    AddOtherForms(word, hashes);
  }

  std::optional<WordMatch> Relate(const Word& a, const Word& b) const override {
    return RelateNames(a, b);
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
};

}  // namespace

const Kind& PersonKind() {
  static const Person kind;
  return kind;
}

}  // namespace akin
