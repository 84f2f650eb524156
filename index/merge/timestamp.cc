#include "index/merge/timestamp.h"

#include <charconv>
#include <cmath>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/time/civil_time.h"
#include "matcher/text/tokenizer.h"

namespace akin {
namespace {

constexpr double kMinute = 60;
constexpr double kHour = 60 * kMinute;

// Takes `prefix` and a number from the front of `text`, if both are there.
std::optional<double> TakeNumber(absl::string_view& text, absl::string_view prefix) {
  absl::string_view rest = text;
  if (!absl::ConsumePrefix(&rest, prefix) || rest.empty() || !absl::ascii_isdigit(rest.front())) {
    return std::nullopt;
  }
  double number = 0;
  const char* const end =
      std::from_chars(rest.data(), rest.data() + rest.size(), number, std::chars_format::fixed).ptr;
  text = rest.substr(end - rest.data());
  return number;
}

// In seconds, of "+09:00", "-0330" or "+09".
double TakeZone(absl::string_view& text) {
  const bool is_west = absl::StartsWith(text, "-");
  const double number = TakeNumber(text, is_west ? "-" : "+").value_or(0);
  const double offset = number >= 100
                            ? std::floor(number / 100) * kHour + std::fmod(number, 100) * kMinute
                            : number * kHour + TakeNumber(text, ":").value_or(0) * kMinute;
  return is_west ? -offset : offset;
}

// Cuts the time of day out of `text`, which is in lower case, and gives it as Timestamp::time.
double CutTime(std::string& text) {
  const size_t colon = text.find(':');
  if (colon == std::string::npos) return 0;
  const size_t begin = text.substr(0, colon).find_last_not_of("0123456789") + 1;
  absl::string_view rest = absl::string_view(text).substr(begin);
  double hour = TakeNumber(rest, "").value_or(0);
  double seconds = TakeNumber(rest, ":").value_or(0) * kMinute;
  seconds += TakeNumber(rest, ":").value_or(0);
  rest = absl::StripLeadingAsciiWhitespace(rest);

  const auto says = [&](const char* plain, const char* dotted, const char* korean,
                        const char* japanese) {
    return absl::ConsumePrefix(&rest, plain) || absl::ConsumePrefix(&rest, dotted) ||
           absl::StrContains(text, korean) || absl::StrContains(text, japanese);
  };
  if (says("am", "a.m.", "오전", "午前")) hour = std::fmod(hour, 12);
  if (says("pm", "p.m.", "오후", "午後")) hour = std::fmod(hour, 12) + 12;
  rest = absl::StripLeadingAsciiWhitespace(rest);
  seconds -= TakeZone(rest);
  text = absl::StrCat(text.substr(0, begin), " ", rest);
  return hour * kHour + seconds;
}

}  // namespace

std::optional<Timestamp> Timestamp::Of(std::string_view text) {
  constexpr size_t kLongest = 80;
  if (text.size() > kLongest) return std::nullopt;
  std::string rest = absl::AsciiStrToLower({text.data(), text.size()});
  const double time = CutTime(rest);
  thread_local Tokenizer tokenizer({});
  if (!tokenizer.Read(rest)) return std::nullopt;
  const std::optional<CalendarDate> date = CalendarDate::Of(tokenizer.text());
  if (!date || !date->IsValid()) return std::nullopt;
  return Timestamp{*date, time};
}

double Timestamp::Seconds(bool day_first) const {
  int month = date.month;
  int day = date.day;
  if (date.unordered && date.day_first != day_first) std::swap(month, day);
  const int century = date.year >= 69 ? 1900 : 2000;
  const absl::CivilSecond midnight(date.year + (date.has_century ? 0 : century), month, day);
  return static_cast<double>(midnight - absl::CivilSecond(1970)) + time;
}

}  // namespace akin
