#include "matcher/kinds/calendar_date.h"

#include <unicode/dtfmtsym.h>

#include <algorithm>
#include <span>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "matcher/text/numbers.h"
#include "matcher/text/tokenizer.h"

namespace akin {
namespace {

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

}  // namespace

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
    date.day_first = date.month > 12 || date.month > date.day;
    if (*date.day_first) std::swap(date.month, date.day);
    date.unordered = date.day <= 12 && date.day != date.month;
  }
  return date;
}

bool CalendarDate::IsFiller() const {
  const bool is_epoch = month == 1 && day == 1 &&
                        (year == 1 || year == 1753 || year == 1800 || year == 1900 || year == 1970);
  return is_epoch || year == 9999 || (year == 1899 && month == 12 && day >= 30) ||
         year + month + day == 0;
}

std::u16string CalendarDate::Standard() const {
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

}  // namespace akin
