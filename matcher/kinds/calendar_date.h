// Reads a date in any spelling.

#ifndef AKIN_MATCHER_KINDS_CALENDAR_DATE_H_
#define AKIN_MATCHER_KINDS_CALENDAR_DATE_H_

#include <optional>
#include <string>
#include <string_view>

#include "matcher/text/normalizer.h"

namespace akin {

// 1 to 12, or 0 for a word that names no month in the larger languages of western Europe.
int MonthNamed(std::u16string_view word);

struct CalendarDate {
  // Any time of day after it is left out.
  static std::optional<CalendarDate> Of(const NormalText& text);

  bool IsValid() const { return month >= 1 && month <= 12 && day >= 1 && day <= 31; }
  // What programs store for a date that they do not know.
  bool IsFiller() const;
  // 1975-01-06, or 75-01-06 if the century is not known.
  std::u16string Standard() const;

  int year = 0;
  int month = 0;
  int day = 0;
  bool has_century = true;
  // Day and month may be the other way round: 03/04/1980.
  bool unordered = false;
  // For three numbers that end in the year: whether `day` was written before `month`.
  std::optional<bool> day_first;
};

}  // namespace akin

#endif  // AKIN_MATCHER_KINDS_CALENDAR_DATE_H_
