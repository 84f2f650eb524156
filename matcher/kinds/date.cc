// Dates in any spelling, years, and dates that are spread over three columns.

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string>

#include "matcher/kinds/calendar_date.h"
#include "matcher/kinds/identifier.h"
#include "matcher/kinds/kind.h"
#include "matcher/text/numbers.h"

namespace akin {
namespace {

std::u16string WithDayAndMonthSwapped(std::u16string_view standard) {
  std::u16string swapped(standard);
  std::swap_ranges(swapped.end() - 2, swapped.end(), swapped.end() - 5);
  return swapped;
}

// The length of 75-01-06.
constexpr size_t kWithoutCentury = 8;

bool IsWholeDate(const Word& word) {
  return word.part == Part::kDate || word.part == Part::kUnorderedDate;
}

// Of a standard date, or of a year.
int YearOf(const Word& word) {
  return static_cast<int>(AmountOf(word.text().substr(0, word.text().find(u'-'))).value_or(0));
}

// One of the two may lack its century.
int YearsBetween(const Word& a, const Word& b) {
  const int years = std::abs(YearOf(a) - YearOf(b));
  return std::min(YearOf(a), YearOf(b)) < 100 ? std::min(years % 100, 100 - years % 100) : years;
}

class Date : public Kind {
 public:
  bool Recognises(Tokenizer& value) const override {
    const std::optional<CalendarDate> date = CalendarDate::Of(value.text());
    return date && date->IsValid() &&
           (!date->has_century || (date->year >= 1000 && date->year < 2200));
  }

  bool Read(Tokenizer& value, const ColumnProfile& profile, WordWriter& out) const override {
    if (const std::optional<CalendarDate> date = CalendarDate::Of(value.text())) {
      if (date->IsFiller()) return true;
      out.Add(date->Standard(), Script::kNumber, WholeOf(value),
              date->unordered ? Part::kUnorderedDate : Part::kDate, Word::kCode);
      return true;
    }
    const std::span<const Word> words = value.words();
    if (words.size() != 1) return false;
    const Part part = profile.role == Part::kNone ? Part::kYear : profile.role;
    const double number = words[0].is_number()   ? AmountOf(words[0].text()).value_or(-1)
                          : part == Part::kMonth ? MonthNamed(words[0].text())
                                                 : -1;
    if (number < 0 || number > 9999 || (part == Part::kYear && words[0].spelling.length == 3))
      return false;
    const std::string digits = std::to_string(static_cast<int>(number));
    const bool is_filler = number == 9999 || (number == 0 && words[0].spelling.length != 2);
    if (!is_filler) out.Replace(0, 1, std::u16string(digits.begin(), digits.end()), part);
    return true;
  }

  void AddRelatives(const Word& word, std::vector<uint64_t>& hashes) const override {
    if (IsWholeDate(word)) {
      const std::u16string_view brief = word.text().substr(word.spelling.length - kWithoutCentury);
      const std::u16string_view century =
          word.text().substr(0, word.spelling.length - kWithoutCentury);
      for (const std::u16string_view start : {u"", u"19", u"20"}) {
        if (!century.empty() && !start.empty() && start != century) continue;
        const std::u16string date = std::u16string(start).append(brief);
        if (start != century) hashes.push_back(HashOf(date));
        if (word.part == Part::kUnorderedDate)
          hashes.push_back(HashOf(WithDayAndMonthSwapped(date)));
      }
    }
    if (word.part != Part::kYear) return;
    for (const int step : {-1, 1}) {
      const std::string digits = std::to_string(YearOf(word) + step);
      hashes.push_back(HashOf(std::u16string(digits.begin(), digits.end())));
    }
  }

  std::optional<WordMatch> Relate(const Word& a, const Word& b) const override {
    constexpr WordMatch kSameDate{Relation::kSameNumber, 0.95F, 0.95F};
    if (a.part == Part::kNone || b.part == Part::kNone) return std::nullopt;
    if (a.part == Part::kYear || b.part == Part::kYear) {
      const int years = YearsBetween(a, b);
      if (years == 0)
        return a.part == b.part ? kSameDate : WordMatch{Relation::kOtherNumber, 0.6F, 0.5F};
      return years <= 2 ? WordMatch{Relation::kOtherNumber, 0.75F, 0.5F / static_cast<float>(years)}
                        : RelateIdentifiers(a, b);
    }
    if (!IsWholeDate(a) || !IsWholeDate(b)) return WordMatch();
    if (YearsBetween(a, b) == 0) {
      const std::u16string_view x = a.text().substr(a.spelling.length - kWithoutCentury);
      const std::u16string_view y = b.text().substr(b.spelling.length - kWithoutCentury);
      if (x == y) return kSameDate;
      if (x == WithDayAndMonthSwapped(y)) {
        return a.part == Part::kDate && b.part == Part::kDate
                   ? WordMatch{Relation::kOtherNumber, 0.85F, 0.7F}
                   : kSameDate;
      }
    }
    const WordMatch slips = RelateIdentifiers(a, b);
    // One field that is wrong by one can change two digits: 09 and 10.
    const auto field = [](const Word& word, size_t from_end) {
      return AmountOf(word.text().substr(word.spelling.length - from_end, 2)).value_or(0);
    };
    const double steps = YearsBetween(a, b) + std::abs(field(a, 5) - field(b, 5)) +
                         std::abs(field(a, 2) - field(b, 2));
    if (steps == 1) return WordMatch{Relation::kOtherNumber, 0.9F, 0.6F};
    return !slips && steps <= 3 ? WordMatch{Relation::kOtherNumber, 0.6F, 0.2F} : slips;
  }

  // Whether the severities hold depends on what the rows are, which the model knows.
  void Judge(const ValuePair& values, Findings& findings) const override {
    const auto& [a, b, scored] = values;
    const Word& x = a.word(a.range().begin);
    const Word& y = b.word(b.range().begin);
    if (IsWholeDate(x) && IsWholeDate(y)) {
      const Coverage& cover = a.cover(a.range().begin);
      const bool is_same = x.hash == y.hash || cover.relation == Relation::kSameNumber;
      Finding finding =
          values.AboutAll(Part::kDate, is_same                            ? Agreement::kSame
                                       : cover.unmatched() || cover.moved ? Agreement::kDifferent
                                                                          : Agreement::kNear);
      finding.gap = GapOfYears(YearsBetween(x, y));
      return findings.Add(finding);
    }
    int compared = 0;
    int differing = 0;
    for (const Part part : {Part::kYear, Part::kMonth, Part::kDay}) {
      if (!a.Has(part) || !b.Has(part)) continue;
      ++compared;
      if (values.CompareFirst(part) != Agreement::kSame) ++differing;
    }
    const bool has_years = a.Has(Part::kYear) && b.Has(Part::kYear);
    const int years = has_years ? YearsBetween(a.First(Part::kYear), b.First(Part::kYear)) : 0;
    Finding finding = values.AboutAll(Part::kDate, Agreement::kSame);
    finding.gap = GapOfYears(years);
    if (compared == 3) {
      const bool is_swap = years == 0 && a.First(Part::kMonth).hash == b.First(Part::kDay).hash &&
                           a.First(Part::kDay).hash == b.First(Part::kMonth).hash;
      if (differing > 0)
        finding.agreement = differing == 1 || is_swap ? Agreement::kNear : Agreement::kDifferent;
      findings.Add(finding);
    } else if (has_years) {
      finding.part = Part::kYear;
      if (years > 0) finding.agreement = years <= 2 ? Agreement::kNear : Agreement::kDifferent;
      findings.Add(finding);
    }
  }

 private:
  static float GapOfYears(int years) { return static_cast<float>(std::min(years, 10)) / 10; }
};

}  // namespace

const Kind& DateKind() {
  static const Date kind;
  return kind;
}

}  // namespace akin
