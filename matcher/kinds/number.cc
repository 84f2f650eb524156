// Amounts and coordinates: numbers whose size matters.

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>

#include "matcher/kinds/identifier.h"
#include "matcher/kinds/kind.h"
#include "matcher/kinds/units.h"
#include "matcher/text/numbers.h"

namespace akin {
namespace {

// The value of a word that a kind of this file wrote.
double SignedAmount(const Word& word) {
  const bool negative = word.text().starts_with(u'-');
  return AmountOf(word.text().substr(negative ? 1 : 0)).value_or(0) * (negative ? -1 : 1);
}

// The one number of a value that has at most a currency and a unit besides.
struct Quantity {
  static std::optional<Quantity> Of(Tokenizer& value) {
    const std::span<const Word> words = value.words();
    const size_t i = std::ranges::find_if(words, &Word::is_number) - words.begin();
    if (words.size() > 3 || std::ranges::count_if(words, &Word::is_number) != 1)
      return std::nullopt;
    std::u16string_view digits = words[i].text();
    Quantity quantity{.word = i};
    if (!IsDigit(digits.back())) digits.remove_suffix(1);  // A unit of one letter.
    if (!AmountOf(digits)) return std::nullopt;
    quantity.has_fraction = digits.find(u'.') != std::u16string_view::npos;
    if (quantity.has_fraction) digits = digits.substr(0, digits.find_last_not_of(u'0') + 1);
    if (digits.ends_with(u'.')) digits.remove_suffix(1);
    while (digits.size() > 1 && digits[0] == u'0' && digits[1] != u'.') digits.remove_prefix(1);
    const size_t begin = value.ExtentOf(i).begin;
    if (begin > 0 && value.text().symbols[begin - 1] == u'-') quantity.standard += u'-';
    quantity.standard += digits;
    return quantity;
  }

  size_t word = 0;
  // Without padding or marks: 1500, -0.5.
  std::u16string standard;
  bool has_fraction = false;
};

// Prices and measures, which are compared by size and not by their digits.
class Number : public Kind {
 public:
  bool Recognises(Tokenizer& value) const override {
    const std::optional<Quantity> quantity = Quantity::Of(value);
    return quantity && (quantity->has_fraction ||
                        value.text().symbols.find_first_of(u",$€£¥₩") != std::u16string::npos);
  }

  bool Read(Tokenizer& value, const ColumnProfile& /*profile*/, WordWriter& out) const override {
    const std::optional<Quantity> quantity = Quantity::Of(value);
    if (!quantity) return false;
    const Extent extent = value.ExtentOf(quantity->word);
    const std::optional<Measure> measure = Measure::At(value, quantity->word);
    const bool is_converted = measure && measure->amount.find(u'.') == std::u16string::npos &&
                              quantity->standard[0] != u'-';
    out.Add(is_converted ? measure->amount : quantity->standard, Script::kNumber, extent,
            Part::kAmount);
    if (measure)
      out.Add(measure->unit, Script::kAlphabet, value.ExtentOf(quantity->word + measure->words - 1),
              Part::kSize);
    return true;
  }

  std::optional<WordMatch> Relate(const Word& a, const Word& b) const override {
    if (a.part != Part::kAmount || b.part != Part::kAmount) return std::nullopt;
    const float gap = GapBetween(a, b);
    return gap < 1 ? WordMatch{Relation::kOtherNumber, 0.9F * (1 - gap), 0.02F} : WordMatch();
  }

  void Judge(const ValuePair& values, Findings& findings) const override {
    if (!values.a.Has(Part::kAmount) || !values.b.Has(Part::kAmount)) return;
    Finding finding = values.AboutAll(Part::kAmount, Agreement::kSame);
    const bool other_unit = values.CompareFirst(Part::kSize) == Agreement::kDifferent;
    finding.gap =
        other_unit ? 1 : GapBetween(values.a.First(Part::kAmount), values.b.First(Part::kAmount));
    if (finding.gap > 0) {
      finding.agreement = Agreement::kDifferent;
      finding.severity = Severity::kDecisive;
      findings.optional_in_a |= values.a.WordsOf(Part::kAmount);
      findings.optional_in_b |= values.b.WordsOf(Part::kAmount);
    }
    // A price of 0 is one that is not known.
    const bool is_known = SignedAmount(values.a.First(Part::kAmount)) != 0 &&
                          SignedAmount(values.b.First(Part::kAmount)) != 0;
    if (is_known) findings.Add(finding);
  }

 private:
  // 0 for equal amounts, and 1 once one is over four times the other.
  static float GapBetween(const Word& a, const Word& b) {
    constexpr double kFarApart = 1.5;
    if (a.hash == b.hash) return 0;
    const double ratio = SignedAmount(a) / SignedAmount(b);
    return ratio > 0 ? static_cast<float>(std::min(std::abs(std::log(ratio)) / kFarApart, 1.0)) : 1;
  }
};

// A latitude or a longitude in degrees. Side by side, the two are one place.
class Coordinate : public Kind {
 public:
  bool Recognises(Tokenizer& value) const override {
    constexpr size_t kFewestDecimals = 4;
    constexpr double kMostDegrees = 180;
    const std::span<const Word> words = value.words();
    if (words.size() != 1) return false;
    const size_t point = words[0].text().find(u'.');
    return point != std::u16string_view::npos &&
           words[0].spelling.length > point + kFewestDecimals &&
           AmountOf(words[0].text()).value_or(kMostDegrees) < kMostDegrees;
  }

  bool Read(Tokenizer& value, const ColumnProfile& /*profile*/, WordWriter& out) const override {
    const std::optional<Quantity> quantity = Quantity::Of(value);
    if (!quantity) return false;
    // 0 is where programs put a place that they do not know.
    if (quantity->standard != u"0")
      out.Add(quantity->standard, Script::kNumber, WholeOf(value), Part::kCoordinate);
    return true;
  }

  std::optional<WordMatch> Relate(const Word& a, const Word& b) const override {
    if (a.part != Part::kCoordinate || b.part != Part::kCoordinate) return std::nullopt;
    const double metres = MetresBetween(a, b);
    if (metres <= kSamePlace) return WordMatch{Relation::kSameNumber, 0.98F, 0.95F};
    return metres <= kNearPlace ? WordMatch{Relation::kOtherNumber, 0.8F, 0.3F} : WordMatch();
  }

  void Judge(const ValuePair& values, Findings& findings) const override {
    const WordRange a = values.a.RangeOf(Part::kCoordinate);
    const WordRange b = values.b.RangeOf(Part::kCoordinate);
    if (a.empty() || a.end - a.begin != b.end - b.begin) return;
    double metres = 0;
    for (size_t i = a.begin, j = b.begin; i < a.end; ++i, ++j) {
      metres = std::hypot(metres, MetresBetween(values.a.word(i), values.b.word(j)));
    }
    const Agreement agreement = metres <= kSamePlace * 1.5 ? Agreement::kSame
                                : metres <= kNearPlace     ? Agreement::kNear
                                                           : Agreement::kDifferent;
    findings.Add(
        values.About(Part::kCoordinate, agreement,
                     agreement == Agreement::kSame ? Severity::kNone : Severity::kDecisive));
  }

 private:
  static constexpr double kSamePlace = 30;
  static constexpr double kNearPlace = 500;

  // Along a meridian. A degree of longitude is shorter, so this errs towards "apart".
  static double MetresBetween(const Word& a, const Word& b) {
    constexpr double kMetresInDegree = 111'000;
    return std::abs(SignedAmount(a) - SignedAmount(b)) * kMetresInDegree;
  }
};

}  // namespace

const Kind& NumberKind() {
  static const Number kind;
  return kind;
}

const Kind& CoordinateKind() {
  static const Coordinate kind;
  return kind;
}

}  // namespace akin
