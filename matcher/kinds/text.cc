#include "matcher/kinds/text.h"

#include <algorithm>
#include <optional>
#include <string>

#include "absl/container/inlined_vector.h"
#include "base/edit_distance.h"
#include "matcher/align/similarity.h"
#include "matcher/kinds/kind.h"
#include "matcher/kinds/units.h"
#include "matcher/text/hangul.h"
#include "matcher/text/lexicon.h"
#include "matcher/text/numbers.h"

namespace akin {
namespace {

// Longer values are descriptions, which name many models and sizes besides their own.
constexpr size_t kLongestTitle = 48;

// The words of `value` that `suits`, as few as a title has.
template <typename Suits>
absl::InlinedVector<uint32_t, 8> WordsThat(const AlignedValue& value, Suits suits) {
  absl::InlinedVector<uint32_t, 8> found;
  for (uint32_t i = value.range().begin; i < value.range().end; ++i) {
    if (suits(i)) found.push_back(i);
  }
  return found;
}

// The tokenizer leaves these as letters, since they are more often initials.
bool IsRomanDigit(const Word& word) {
  return word.text() == u"i" || word.text() == u"v" || word.text() == u"x";
}

absl::InlinedVector<uint32_t, 8> LeftOver(const AlignedValue& value) {
  return WordsThat(value, [&](size_t i) {
    const Word& word = value.word(i);
    return value.cover(i).unmatched() && !word.is_number() && !IsRomanDigit(word) &&
           WeightOf(word.part) == 1 && !word.has(Word::kBracketed);
  });
}

size_t CountLeftOver(const AlignedValue& value) { return LeftOver(value).size(); }

void JudgeContrasts(const ValuePair& values, Findings& findings) {
  const Lexicon& contrasts = Lexicon::Of<WordList::kContrasts>();
  const auto unmatched = [&](const AlignedValue& value) {
    return WordsThat(value, [&](size_t i) {
      return value.cover(i).relation != Relation::kEqual &&
             value.cover(i).relation != Relation::kSynonym && contrasts.Has(value.word(i).hash);
    });
  };
  for (const uint32_t i : unmatched(values.a)) {
    for (const uint32_t j : unmatched(values.b)) {
      const std::u16string_view x = values.a.word(i).text();
      const std::u16string_view y = values.b.word(j).text();
      if (x.starts_with(y) || y.starts_with(x) ||  // men, mens
          !contrasts.ShareLine(values.a.word(i).hash, values.b.word(j).hash)) {
        continue;
      }
      return findings.Add({Part::kContrast, Agreement::kDifferent, Severity::kDecisive,
                           WordRange::At(i), WordRange::At(j)});
    }
  }
}

void JudgeNumbering(const ValuePair& values, Findings& findings) {
  const auto numbers = [](const AlignedValue& value) {
    return WordsThat(value, [&](size_t i) {
      const bool is_unmatched = IsUnconfirmedNumber(value.word(i), value.cover(i)) ||
                                (IsRomanDigit(value.word(i)) && value.cover(i).open());
      return is_unmatched && WeightOf(value.word(i).part) == 1;
    });
  };
  const auto of_a = numbers(values.a);
  const auto of_b = numbers(values.b);
  if ((of_a.empty() && of_b.empty()) || CountLeftOver(values.a) + CountLeftOver(values.b) > 0)
    return;
  const auto range = [](const auto& words) {
    return words.empty() ? WordRange() : WordRange::At(words.front());
  };
  const bool both = !of_a.empty() && !of_b.empty();
  findings.Add({Part::kNumbering, both ? Agreement::kDifferent : Agreement::kOneSided,
                both ? Severity::kDecisive : Severity::kNone, range(of_a), range(of_b)});
}

// A run of letters and digits with no space in it, such as WF-1000XM4.
struct ModelCode {
  std::u16string text;
  WordRange words;
};

bool IsUnitWord(const Word& word) { return Lexicon::Of<WordList::kUnits>().Has(word.hash); }

absl::InlinedVector<ModelCode, 4> ModelCodesOf(const AlignedValue& value) {
  absl::InlinedVector<ModelCode, 4> codes;
  for (uint32_t i = value.range().begin; i < value.range().end;) {
    if (!value.word(i).has(Word::kCode)) {
      ++i;
      continue;
    }
    ModelCode code{.words = {i, i}};
    do {
      code.text += value.word(i).text();
    } while (++i < value.range().end && value.word(i).has(Word::kJoined));
    code.words.end = i;
    std::erase(code.text, u'-');
    const bool is_size =
        i - code.words.begin == 2 && value.word(i - 2).is_number() && IsUnitWord(value.word(i - 1));
    if (!is_size && code.text.size() <= kMaxEditLength) codes.push_back(std::move(code));
  }
  return codes;
}

std::u16string RunTogether(const AlignedValue& value) {
  std::u16string text;
  for (size_t i = value.range().begin; i < value.range().end; ++i) text += value.word(i).text();
  std::erase(text, u'-');
  return text;
}

// Makers name the models of one range alike, so a code that is nearly the same is another model.
void JudgeModelCodes(const ValuePair& values, Findings& findings) {
  auto of_a = ModelCodesOf(values.a);
  auto of_b = ModelCodesOf(values.b);
  if (of_a.empty() && of_b.empty()) return;
  std::optional<Finding> same;
  size_t longest_same = 0;
  const auto drop_shared = [&](auto& codes, const AlignedValue& other, bool in_a) {
    const std::u16string text = RunTogether(other);
    const auto shared = std::ranges::remove_if(codes, [&](const ModelCode& code) {
      if (text.find(code.text) == std::u16string::npos) return false;
      if (code.text.size() > longest_same) {
        longest_same = code.text.size();
        same = {Part::kModel, Agreement::kSame};
        (in_a ? same->a : same->b) = code.words;
      }
      return true;
    });
    codes.erase(shared.begin(), shared.end());
  };
  drop_shared(of_a, values.b, true);
  drop_shared(of_b, values.a, false);
  if (same) findings.Add(*same);
  for (const ModelCode& x : of_a) {
    for (const ModelCode& y : of_b) {
      const size_t length = std::max(x.text.size(), y.text.size());
      if (EditDistance(x.text, y.text) > std::max<int>(1, length * 2 / 5)) continue;
      const Severity severity = length >= longest_same ? Severity::kDecisive : Severity::kNone;
      return findings.Add({Part::kModel, Agreement::kNear, severity, x.words, y.words});
    }
  }
  if (same || (of_a.empty() && of_b.empty())) return;
  findings.Add({Part::kModel,
                of_a.empty() || of_b.empty() ? Agreement::kOneSided : Agreement::kDifferent,
                Severity::kNone, of_a.empty() ? WordRange() : of_a[0].words,
                of_b.empty() ? WordRange() : of_b[0].words});
}

// A number with its unit.
struct Size {
  double amount = 0;
  uint16_t unit = 0;
  WordRange words;
};

absl::InlinedVector<Size, 4> SizesOf(const AlignedValue& value) {
  const Lexicon& units = Lexicon::Of<WordList::kUnits>();
  absl::InlinedVector<Size, 4> sizes;
  for (uint32_t i = value.range().begin; i < value.range().end; ++i) {
    if (!value.word(i).is_number()) continue;
    std::u16string_view number = value.word(i).text();
    const bool has_letter = !IsDigit(number.back());  // A unit of one letter stays with its number.
    if (!has_letter && i + 1 == value.range().end) break;
    const std::span<const Lexicon::Place> unit =
        units.Find(has_letter ? HashOf(number.substr(number.size() - 1)) : value.word(i + 1).hash);
    if (has_letter) number.remove_suffix(1);
    const std::optional<double> amount = unit.empty() ? std::nullopt : AmountOf(number);
    if (amount) sizes.push_back({*amount, unit.front().line, {i, i + (has_letter ? 1 : 2)}});
  }
  return sizes;
}

void JudgeSizes(const ValuePair& values, Findings& findings) {
  const auto of_a = SizesOf(values.a);
  if (of_a.empty()) return;
  const auto of_b = SizesOf(values.b);
  const auto lacks = [](const auto& sizes, const Size& size) {
    constexpr double kRounding = 0.03;
    return std::ranges::none_of(sizes, [&](const Size& other) {
      return other.unit == size.unit &&
             std::abs(other.amount - size.amount) <= kRounding * size.amount;
    });
  };
  for (const Size& x : of_a) {
    for (const Size& y : of_b) {
      const bool other_unit = x.amount == y.amount && values.a.cover(x.words.end - 1).open() &&
                              values.b.cover(y.words.end - 1).open();
      if ((x.unit != y.unit && !other_unit) || !lacks(of_b, x) || !lacks(of_a, y)) continue;
      return findings.Add(
          {Part::kSize, Agreement::kDifferent, Severity::kDecisive, x.words, y.words});
    }
  }
}

// A word such as Pro or XT, right after a word that both have.
void JudgeVariants(const ValuePair& values, Findings& findings) {
  const Lexicon& variants = Lexicon::Of<WordList::kProductVariants>();
  const auto find = [&](const AlignedValue& value) {
    const auto found = WordsThat(value, [&](size_t i) {
      return i > value.range().begin && value.cover(i).open() && value.IsLinked(i - 1) &&
             variants.Has(value.word(i).hash);
    });
    return found.empty() ? WordRange() : WordRange::At(found.front());
  };
  const WordRange of_a = find(values.a);
  const WordRange of_b = find(values.b);
  const size_t count = (of_a.empty() ? 0 : 1) + (of_b.empty() ? 0 : 1);
  if (count == 0) return;
  const bool is_all = CountLeftOver(values.a) + CountLeftOver(values.b) <= count;
  findings.Add({Part::kVariant, count == 2 ? Agreement::kDifferent : Agreement::kOneSided,
                is_all ? Severity::kDecisive : Severity::kNone, of_a, of_b});
}

bool SharesModel(std::span<const Finding> findings) {
  return std::ranges::any_of(findings, [](const Finding& finding) {
    return finding.part == Part::kModel && finding.agreement == Agreement::kSame;
  });
}

// Where two titles are alike but for one word, that word is what tells them apart: one in place of
// another or, beside a size, one that is added.
void JudgeOneWord(const ValuePair& values, Findings& findings) {
  const auto of_a = LeftOver(values.a);
  const auto of_b = LeftOver(values.b);
  const size_t words = values.a.range().end - values.a.range().begin;
  if (words < 3 || of_a.size() > 1 || of_b.size() > 1 || of_a.size() + of_b.size() == 0) return;
  const bool is_swap = of_a.size() == of_b.size();
  if (is_swap ? !values.scored.words_conflict
              : SharesModel(findings.all) || SizesOf(values.a).empty() || SizesOf(values.b).empty())
    return;
  const auto range = [](const auto& found) {
    return found.empty() ? WordRange() : WordRange::At(found.front());
  };
  findings.Add({is_swap ? Part::kName : Part::kVariant,
                is_swap ? Agreement::kDifferent : Agreement::kOneSided, Severity::kUnlessConfirmed,
                range(of_a), range(of_b)});
}

// Nearly every Hangul syllable is a real one, so a change of more than one jamo makes another name:
// 삼성전자, 삼성전기. That holds where it is the only difference.
void JudgeHangulNames(const ValuePair& values, Findings& findings) {
  const auto inexact = [](const AlignedValue& value) {
    return WordsThat(value, [&](size_t i) {
      return WeightOf(value.word(i).part) == 1 && !value.word(i).has(Word::kBracketed) &&
             value.cover(i).relation != Relation::kEqual;
    });
  };
  const auto of_a = inexact(values.a);
  if (of_a.size() != 1 || values.a.word(of_a[0]).spelling.script != Script::kHangul) return;
  const auto of_b = inexact(values.b);
  if (of_b.size() != 1) return;
  const Coverage& cover = values.a.cover(of_a[0]);
  const bool overlaps =
      cover.relation == Relation::kPiece && !cover.whole() && !values.b.cover(of_b[0]).whole();
  if ((overlaps || cover.relation == Relation::kTypo) &&
      EditDistance(values.a.word(of_a[0]).text(), values.b.word(of_b[0]).text()) > 1) {
    findings.Add({Part::kName, Agreement::kDifferent, Severity::kUnlessConfirmed,
                  WordRange::At(of_a[0]), WordRange::At(of_b[0])});
  }
}

bool AreLookalikes(const Word& a, const Word& b) {
  constexpr size_t kLongestInitials = 3;
  if (a.spelling.script != Script::kAlphabet || b.spelling.script != Script::kAlphabet)
    return false;
  const auto [shorter, longer] =
      std::minmax({a.text(), b.text()}, [](auto x, auto y) { return x.size() < y.size(); });
  if (longer.size() <= kLongestInitials) {
    const bool is_changed =
        shorter.size() == longer.size() && !std::ranges::is_permutation(shorter, longer);
    return shorter.size() > 1 &&
           (is_changed || longer.find_first_not_of(shorter[0]) == std::u16string_view::npos);
  }
  if (shorter.size() <= kLongestInitials || !longer.ends_with(shorter)) return false;
  const std::u16string_view prefix = longer.substr(0, longer.size() - shorter.size());
  return prefix == u"un" || prefix == u"non" || prefix == u"de" || prefix == u"in" ||
         prefix == u"anti";
}

bool IsTitle(const AlignedValue& value) {
  return value.range().end - value.range().begin <= kLongestTitle;
}

// Any text: titles, products, places, descriptions.
class PlainText : public Kind {
 public:
  bool Read(Tokenizer& value, const ColumnProfile& profile, WordWriter& out) const override {
    const std::span<const Word> words = value.words();
    for (size_t i = 0; i < words.size(); ++i) {
      const bool stands_alone = profile.subject && !words[i].has(Word::kJoined);
      const std::optional<Measure> measure = stands_alone ? Measure::At(value, i) : std::nullopt;
      const size_t end = i + (measure ? measure->words : 1);
      if (!measure || (measure->unit != u"g" && measure->unit != u"ml") ||
          (end < words.size() && words[end].has(Word::kJoined))) {
        out.Copy(i);
        continue;
      }
      out.Replace(i, 1, measure->amount, Part::kNone);
      out.Replace(end - 1, 1, measure->unit, Part::kNone);
      i = end - 1;
    }
    return true;
  }

  std::optional<WordMatch> Relate(const Word& a, const Word& b) const override {
    const Lexicon& units = Lexicon::Of<WordList::kUnits>();
    if (std::min(a.spelling.length, b.spelling.length) <= 3 && units.Has(a.hash) &&
        units.Has(b.hash)) {
      return units.ShareLine(a.hash, b.hash) ? WordMatch{Relation::kAbbreviation, 0.9F, 0.97F}
                                             : WordMatch();
    }
    return RelateLookalikes(a, b);
  }

  bool HasAcronyms() const override { return true; }

  void Judge(const ValuePair& values, Findings& findings) const override {
    if (!IsTitle(values.a) || !IsTitle(values.b)) return;
    const size_t first = findings.all.size();
    JudgeModelCodes(values, findings);
    if (values.scored.similarity == 1) return;
    JudgeSizes(values, findings);
    JudgeVariants(values, findings);
    JudgeOneWord(values, findings);
    JudgeWording(values, findings);
    // Shops add codes and sizes of their own. Beside a code that both have, those leave a doubt.
    if (!SharesModel(std::span(findings.all).subspan(first))) return;
    for (Finding& finding : std::span(findings.all).subspan(first))
      finding.severity = std::min(finding.severity, Severity::kUnlessConfirmed);
  }
};

}  // namespace

std::optional<WordMatch> RelateLookalikes(const Word& a, const Word& b) {
  if (!AreLookalikes(a, b)) return std::nullopt;
  const WordMatch match = Compare(a.spelling, b.spelling);
  return match ? WordMatch{Relation::kTypo, std::min(match.quality, 0.7F), 0.05F} : match;
}

void JudgeWording(const ValuePair& values, Findings& findings) {
  if (values.scored.similarity == 1 || !IsTitle(values.a) || !IsTitle(values.b)) return;
  JudgeContrasts(values, findings);
  JudgeNumbering(values, findings);
  JudgeHangulNames(values, findings);
  if (values.scored.labels_conflict && CountLeftOver(values.a) + CountLeftOver(values.b) <= 2) {
    findings.Add(values.AboutAll(Part::kContrast, Agreement::kDifferent, Severity::kDecisive));
  }
}

const Kind& TextKind() {
  static const PlainText kind;
  return kind;
}

}  // namespace akin
