#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "absl/time/civil_time.h"
#include "absl/time/time.h"
#include "base/status.h"
#include "cleanse/expression/call.h"
#include "cleanse/expression/functions.h"
#include "fmt/format.h"
#include "table/core/grid.h"

namespace akin::cleanse {
namespace {

// Abseil passes over some others in silence.
constexpr std::string_view kFields = "YymdeHIMSpbBaA%";
constexpr std::string_view kFieldsOfDigits = "YymdHIMS";

// Abseil's %Y takes any number of digits, and so all of 20240131.
std::string WithFourDigitYears(std::string_view format) {
  return absl::StrReplaceAll(std::string(format), {{"%%", "%%"}, {"%Y", "%E4Y"}});
}

// Whether two numbers touch, as in %m%d. Nothing if a field is unknown.
std::optional<bool> IsPacked(std::string_view format) {
  bool packed = false;
  bool after_digits = false;
  for (size_t i = 0; i < format.size(); ++i) {
    bool digits = false;
    if (format[i] == '%') {
      if (++i == format.size() || kFields.find(format[i]) == kFields.npos) return std::nullopt;
      digits = kFieldsOfDigits.find(format[i]) != kFieldsOfDigits.npos;
    }
    packed |= digits && after_digits;
    after_digits = digits;
  }
  return packed;
}

bool HasAnyField(std::string_view format, std::string_view fields) {
  for (size_t at = format.find('%'); at != format.npos && at + 1 < format.size();
       at = format.find('%', at + 2)) {
    if (fields.find(format[at + 1]) != fields.npos) return true;
  }
  return false;
}

// Moves a date into the hundred years from `first_year`. Nothing if that year lacks the day.
std::optional<absl::Time> InCenturyFrom(int64_t first_year, absl::Time time) {
  const absl::CivilSecond old = absl::ToCivilSecond(time, absl::UTCTimeZone());
  const int64_t year = first_year + ((old.year() - first_year) % 100 + 100) % 100;
  const absl::CivilSecond moved(year, old.month(), old.day(), old.hour(), old.minute(),
                                old.second());
  if (moved.day() != old.day()) return std::nullopt;
  return absl::FromCivil(moved, absl::UTCTimeZone());
}

void ReformatDate(const FunctionCall& call) {
  const std::string_view to = call.arguments.size() > 2 ? call.Text(2) : kIsoDateFormat;
  const bool has_first_year = call.arguments.size() > 3;
  absl::Status formats = CheckFormatToRead(call.Text(1), has_first_year);
  formats.Update(CheckFormatToWrite(to));
  formats.Update(CheckNothingIsInvented(call.Text(1), to));
  if (!formats.ok()) return call.Fail(std::string(absl::StripSuffix(formats.message(), ".")));
  if (IsBlank(call.Text(0))) return call.GiveArgument(0);
  std::string text(call.Text(0));
  absl::StripAsciiWhitespace(&text);
  const std::string from = WithFourDigitYears(call.Text(1));
  const absl::TimeZone zone = absl::UTCTimeZone();
  absl::Time parsed;
  std::optional<absl::Time> time;
  // With no marks between its numbers, 2024115 could be in January or in November.
  if (absl::ParseTime(from, text, &parsed, nullptr) && !text.starts_with("infinite-") &&
      (!*IsPacked(call.Text(1)) || absl::FormatTime(from, parsed, zone).size() == text.size())) {
    time = parsed;
  }
  if (time && HasAnyField(call.Text(1), "y")) {
    const int64_t first_year = sqlite3_value_int64(call.arguments[3]);
    if (first_year < 1000 || first_year > 9900) {
      return call.Fail("the last argument of reformat_date() must be a year, such as 1930");
    }
    time = InCenturyFrom(first_year, *time);
  }
  if (!time) {
    return call.Fail(
        "the date does not have the form that reformat_date() was given, or there is no such day. "
        "Correct it, or choose the form with a CASE");
  }
  call.GiveText(absl::FormatTime(WithFourDigitYears(to), *time, zone));
}

// SQLite lets any month have 31 days.
bool StartsWithImpossibleDay(std::string_view text) {
  const std::string day(text.substr(0, std::string_view("2024-01-31").size()));
  absl::CivilDay parsed;
  return day.find('-') == 4 && !absl::ParseCivilTime(day, &parsed);
}

// SQLite takes a bare number for a Julian day, unless a modifier in the call's `source` says
// otherwise. One before the year 0 is more likely a spreadsheet's serial number, or YYMMDD.
bool IsUnlikelyJulianDay(std::string_view date, std::string_view source) {
  constexpr double kJulianDayOfYear0 = 1721059.5;
  double day = 0;
  if (!absl::SimpleAtod(std::string(date), &day) || day >= kJulianDayOfYear0) return false;
  const std::string call = absl::AsciiStrToLower(std::string(source));
  return !absl::StrContains(call, "'unixepoch'") && !absl::StrContains(call, "'julianday'");
}

// Takes the result of one of SQLite's functions, the date that it was given, and its source.
void CheckDateWasReal(const FunctionCall& call) {
  const std::string_view date = call.Text(1);
  if (IsBlank(date) || (call.Type(0) != SQLITE_NULL && !StartsWithImpossibleDay(date) &&
                        !IsUnlikelyJulianDay(date, call.Text(2)))) {
    return call.GiveArgument(0);
  }
  call.Fail(fmt::format(
      "{} needs a real date in the form 2024-01-31. Correct it, pass it through reformat_date(), "
      "or cut off a time zone with substr()",
      call.Text(2)));
}

}  // namespace

absl::Status CheckFormatToRead(std::string_view format, bool has_first_year) {
  if (!IsPacked(format) || format.find('%') == format.npos) {
    return Invalid("reformat_date() reads only %Y %y %m %d %e %b %B %a %A %H %I %M %S and %p.");
  }
  if (HasAnyField(format, "y") && !has_first_year) {
    return Invalid(
        "%y does not say the century. Give the earliest year that it can mean, as in "
        "reformat_date(born, '%y%m%d', '%Y-%m-%d', 1930).");
  }
  if (format.find("%p") == format.npos || format.find("%I") != format.npos) return absl::OkStatus();
  return Invalid("reformat_date() takes %p only with %I, the hour from 1 to 12.");
}

absl::Status CheckFormatToWrite(std::string_view format) {
  if (format.find('%') != format.npos) return absl::OkStatus();
  return Invalid("reformat_date() would give the same text for every date. Write it as %Y-%m-%d.");
}

absl::Status CheckNothingIsInvented(std::string_view from, std::string_view to) {
  if (HasAnyField(from, "Yy") || !HasAnyField(to, "YyCFDGgcxsaAuw")) return absl::OkStatus();
  return Invalid(
      "reformat_date() would write a year, but reads none. Join it to the text with ||.");
}

void AddDateFunctions(sqlite3* database) {
  Define<ReformatDate>(database, "reformat_date", 2);
  Define<ReformatDate>(database, "reformat_date", 3);
  Define<ReformatDate>(database, "reformat_date", 4);
  Define<CheckDateWasReal>(database, "akin_dated", 3);
}

}  // namespace akin::cleanse
