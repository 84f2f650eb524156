// Dates in any spelling, years, and dates that are spread over three columns.

#include <unicode/dtfmtsym.h>

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "matcher/kinds/identifier.h"
#include "matcher/kinds/kind.h"
#include "matcher/text/numbers.h"

namespace akin {
namespace {

// 1 to 12, or 0 for a word that names no month in these languages.
int MonthNamed(std::u16string_view word) {
  static const auto months = [] {
    absl::flat_hash_map<uint64_t, int> numbers;
    Tokenizer tokenizer({});
    for (const char* language : {"en_US", "en_GB", "de", "fr", "es", "it", "pt", "nl"}) {
      UErrorCode error = U_ZERO_ERROR;
      const icu::DateFormatSymbols symbols(icu::Locale(language), error);
      int32_t count = 0;
      for (const icu::UnicodeString* names :
           {symbols.getMonths(count), symbols.getShortMonths(count)}) {
        int month = 0;
        for (const icu::UnicodeString& spelt : std::span(names, static_cast<size_t>(count))) {
          ++month;
          std::string name;
          if (tokenizer.Read(spelt.toUTF8String(name)))
            numbers.emplace(tokenizer.words().front().hash, month);
        }
      }
    }
    return numbers;
  }();
  const auto found = months.find(HashOf(word));
  return found == months.end() ? 0 : found->second;
}

struct CalendarDate {
  // Any time of day after it is left out.
  static std::optional<CalendarDate> Of(const NormalText& text);

  bool IsValid() const { return month >= 1 && month <= 12 && day >= 1 && day <= 31; }
  // What programs store for a date that they do not know.
  bool IsFiller() const {
    const bool is_epoch =
        month == 1 && day == 1 &&
        (year == 1 || year == 1753 || year == 1800 || year == 1900 || year == 1970);
    return is_epoch || year == 9999 || (year == 1899 && month == 12 && day >= 30) ||
           year + month + day == 0;
  }
  // 1975-01-06, or 75-01-06 if the century is not known.
  std::u16string Standard() const {
    std::u16string text;
    for (const int pair : {year / 100, year % 100, -1, month, -1, day}) {
      if (pair < 0) {
        text += u'-';
      } else {
        text.append(
            {static_cast<char16_t>(u'0' + pair / 10), static_cast<char16_t>(u'0' + pair % 10)});
      }
    }
    return has_century ? text : text.substr(2);
  }

  int year = 0;
  int month = 0;
  int day = 0;
  bool has_century = true;
  // Day and month may be the other way round: 03/04/1980.
  bool unordered = false;
};

// The numbers and the month's name that a date is written with.
struct DateFields {
  struct Number {
    int value = 0;
    size_t digits = 0;
  };

  static std::optional<DateFields> Of(const NormalText& text) {
    constexpr size_t kLongest = 40;
    constexpr size_t kCompact = 8;
    if (text.size() > kLongest) return std::nullopt;
    DateFields fields;
    for (size_t begin = 0, end = 0; begin < text.size() && !fields.IsComplete(); begin = end) {
      for (end = begin + 1; end < text.size() && text.scripts[end] == text.scripts[begin];) ++end;
      const std::u16string_view run = std::u16string_view(text.symbols).substr(begin, end - begin);
      if (text.scripts[begin] == Script::kAlphabet && run.size() > 2) {
        if (fields.named_month == 0) fields.named_month = MonthNamed(run);
      } else if (text.scripts[begin] != Script::kNumber) {
        continue;
      } else if (run.size() == kCompact && fields.numbers.empty()) {
        for (const std::u16string_view part : {run.substr(0, 4), run.substr(4, 2), run.substr(6)})
          fields.Add(part);
      } else if (run.size() == 6 && run.size() == text.size()) {
        for (const size_t at : {0, 2, 4}) fields.Add(run.substr(at, 2));
        fields.is_year_first = true;
      } else if (run.size() <= 4) {
        fields.Add(run);
      } else {
        return std::nullopt;
      }
    }
    return fields.IsComplete() ? std::optional(fields) : std::nullopt;
  }

  void Add(std::u16string_view digits) {
    numbers.push_back({static_cast<int>(AmountOf(digits).value_or(0)), digits.size()});
  }
  bool IsComplete() const { return numbers.size() >= (named_month > 0 ? 2 : 3); }

  absl::InlinedVector<Number, 3> numbers;
  int named_month = 0;
  bool is_year_first = false;
};

std::optional<CalendarDate> CalendarDate::Of(const NormalText& text) {
  const std::optional<DateFields> fields = DateFields::Of(text);
  if (!fields) return std::nullopt;
  auto numbers = fields->numbers;
  // Each Japanese era, with the year before its first.
  for (const auto& [era, start] : {std::pair(u"明治", 1867),
                                   {u"大正", 1911},
                                   {u"昭和", 1925},
                                   {u"平成", 1988},
                                   {u"令和", 2018}}) {
    if (text.symbols.starts_with(era)) numbers.front() = {start + numbers.front().value, 4};
  }
  const bool is_asian = std::ranges::any_of(text.symbols, [](char16_t c) { return c >= 0x1100; });
  const bool year_first = numbers.front().digits == 4 || numbers.front().value > 31 || is_asian ||
                          fields->is_year_first;
  const DateFields::Number year = year_first ? numbers.front() : numbers.back();
  numbers.erase(year_first ? numbers.begin() : numbers.end() - 1);
  if ((year.digits != 4 && year.digits != 2) || numbers.front().digits > 2 ||
      numbers.back().digits > 2)
    return std::nullopt;
  CalendarDate date{.year = year.value,
                    .month = fields->named_month > 0 ? fields->named_month : numbers.front().value,
                    .day = numbers.back().value,
                    .has_century = year.digits == 4};
  if (fields->named_month == 0 && !year_first) {
    if (date.month > 12) std::swap(date.month, date.day);
    date.unordered = date.day <= 12 && date.day != date.month;
    if (date.unordered && date.month > date.day) std::swap(date.month, date.day);
  }
  return date;
}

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
