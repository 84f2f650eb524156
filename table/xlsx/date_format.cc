#include <unicode/dtfmtsym.h>
#include <unicode/uloc.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <map>

#include "absl/time/civil_time.h"
#include "absl/time/time.h"
#include "fmt/format.h"
#include "table/xlsx/format_token.h"

namespace akin::xlsx {
namespace {

using Kind = FormatToken::Kind;
using Symbols = icu::DateFormatSymbols;
using Tokens = std::span<const FormatToken>;

constexpr int64_t kSecondsInDay = 86'400;
constexpr double kYear10000 = 2'958'466;
// Excel's 1900 system wrongly has a 29 February 1900, with this number.
constexpr int kFalseLeapDay = 60;

absl::CivilDay DayZero(Epoch epoch) {
  return epoch == Epoch::k1904 ? absl::CivilDay(1904, 1, 1) : absl::CivilDay(1899, 12, 30);
}

// Loading a language takes far longer than a cell does.
const Symbols& SymbolsOf(uint32_t language) {
  thread_local std::map<uint32_t, Symbols> loaded;
  if (!loaded.contains(language)) {
    std::array<char, ULOC_FULLNAME_CAPACITY> name{};
    UErrorCode error = U_ZERO_ERROR;
    uloc_getLocaleForLCID(language, name.data(), name.size(), &error);
    const icu::Locale locale(language == 0 || U_FAILURE(error) ? "en" : name.data());
    error = U_ZERO_ERROR;
    loaded.try_emplace(language, locale, error);
  }
  return loaded.at(language);
}

std::string NameAt(const icu::UnicodeString* names, int position) {
  std::string utf8;
  return std::next(names, position)->toUTF8String(utf8);
}

bool IsField(const FormatToken& token) {
  return token.kind == Kind::kDate || token.kind == Kind::kElapsed;
}

// An m is minutes after hours or before seconds, and otherwise the month.
bool IsMinutes(Tokens tokens, size_t i) {
  const auto before = std::find_if(tokens.rend() - i, tokens.rend(), IsField);
  const auto after = std::find_if(tokens.begin() + i + 1, tokens.end(), IsField);
  return tokens[i].text.size() <= 2 && ((before != tokens.rend() && before->text[0] == 'h') ||
                                        (after != tokens.end() && after->text[0] == 's'));
}

class DateText {
 public:
  DateText(Tokens tokens, double value, Epoch epoch, uint32_t language)
      : tokens_(tokens), language_(language) {
    const int64_t milliseconds = std::llround(value * kSecondsInDay * 1000);
    seconds_ = milliseconds / 1000;
    fraction_ = fmt::format("{:03}", milliseconds % 1000);
    const bool early = epoch == Epoch::k1900 && value < kFalseLeapDay;
    time_ = absl::CivilSecond(DayZero(epoch) + (early ? 1 : 0)) + seconds_;
  }

  std::string Show() const {
    if (!ShowsAll()) return Iso();
    std::string text;
    size_t digits = 0;
    for (size_t i = 0; i < tokens_.size(); ++i) {
      const FormatToken& token = tokens_[i];
      if (token.kind == Kind::kDate) {
        text += Field(i);
      } else if (token.kind == Kind::kElapsed) {
        const int unit = token.text[0] == 'h' ? 3600 : (token.text[0] == 'm' ? 60 : 1);
        text += fmt::format("{:0{}}", seconds_ / unit, token.text.size());
      } else if (token.kind == Kind::kMeridiem) {
        text += Meridiem(token.text);
      } else if (token.kind == Kind::kDigit && digits < fraction_.size()) {
        text += fraction_[digits++];
      } else {
        text += token.text;
      }
    }
    return text;
  }

 private:
  // Whether the format has a field of this letter, of at least this length. 'M' is for minutes.
  bool HasField(char letter, size_t length = 1) const {
    for (size_t i = 0; i < tokens_.size(); ++i) {
      if (!IsField(tokens_[i]) || tokens_[i].text.size() < length) continue;
      const char first = tokens_[i].text[0];
      const bool elapsed = tokens_[i].kind == Kind::kElapsed;
      if (first == 'd' && tokens_[i].text.size() > 2) continue;  // The day of the week.
      if ((first == 'm' && (elapsed || IsMinutes(tokens_, i)) ? 'M' : first) == letter) return true;
    }
    return false;
  }

  bool is_elapsed() const {
    return std::ranges::count(tokens_, Kind::kElapsed, &FormatToken::kind) > 0;
  }

  bool has_date() const {
    return !is_elapsed() && (seconds_ >= kSecondsInDay || HasField('y') || HasField('d'));
  }

  bool ShowsAll() const {
    const size_t places = std::ranges::count(tokens_, Kind::kDigit, &FormatToken::kind);
    if (fraction_.find_first_not_of('0', places) != std::string::npos) return false;
    if (time_.second() != 0 && !HasField('s')) return false;
    if (is_elapsed()) return time_.minute() == 0 || HasField('M') || !HasField('h');
    if ((time_.minute() != 0 && !HasField('M')) || (time_.hour() != 0 && !HasField('h')))
      return false;
    return !has_date() || ((HasField('y', 3) || HasField('e')) && HasField('m') && HasField('d'));
  }

  std::string Iso() const {
    std::string clock =
        fmt::format("{:02}:{:02}:{:02}{}", is_elapsed() ? seconds_ / 3600 : time_.hour(),
                    time_.minute(), time_.second(), fraction_ == "000" ? "" : "." + fraction_);
    if (!has_date()) return clock;
    const std::string day = absl::FormatCivilTime(absl::CivilDay(time_));
    return clock == "00:00:00" && !HasField('h') ? day : day + " " + clock;
  }

  std::string Field(size_t i) const {
    const size_t length = tokens_[i].text.size();
    const auto number = [&](int64_t value) {
      return fmt::format("{:0{}}", value, std::min<size_t>(length, 2));
    };
    switch (tokens_[i].text[0]) {
      case 'y':
      case 'e':  // The year of an era, whose name is g. The Western year says the same.
        return number(time_.year());
      case 'm':
        if (IsMinutes(tokens_, i)) return number(time_.minute());
        return length <= 2 ? number(time_.month()) : Month(length);
      case 'd':
      case 'a':
        return length <= 2 ? number(time_.day()) : Weekday(length);
      case 'h':
        if (std::ranges::count(tokens_, Kind::kMeridiem, &FormatToken::kind) == 0)
          return number(time_.hour());
        return number((time_.hour() + 11) % 12 + 1);
      case 's':
        return number(time_.second());
      default:
        return "";
    }
  }

  static Symbols::DtWidthType Width(size_t length) {
    return length == 3 ? Symbols::ABBREVIATED : (length == 5 ? Symbols::NARROW : Symbols::WIDE);
  }

  std::string Month(size_t length) const {
    int32_t count = 0;
    return NameAt(SymbolsOf(language_).getMonths(count, Symbols::FORMAT, Width(length)),
                  time_.month() - 1);
  }

  std::string Weekday(size_t length) const {
    const int from_sunday = (static_cast<int>(absl::GetWeekday(time_)) + 1) % 7;
    int32_t count = 0;
    return NameAt(SymbolsOf(language_).getWeekdays(count, Symbols::FORMAT, Width(length)),
                  from_sunday + 1);
  }

  std::string Meridiem(const std::string& code) const {
    const bool afternoon = time_.hour() >= 12;
    if (code.size() == 3) return code.substr(afternoon ? 2 : 0, 1);
    int32_t count = 0;
    return NameAt(SymbolsOf(language_).getAmPmStrings(count), afternoon ? 1 : 0);
  }

  const Tokens tokens_;
  const uint32_t language_;
  // Since the epoch.
  int64_t seconds_ = 0;
  // The milliseconds, as three digits.
  std::string fraction_;
  absl::CivilSecond time_;
};

}  // namespace

std::optional<std::string> ShowDate(Tokens tokens, double value, Epoch epoch, uint32_t language) {
  if (value >= kYear10000) return std::nullopt;
  return DateText(tokens, value, epoch, language).Show();
}

std::optional<double> SerialOf(std::string_view iso, Epoch epoch) {
  if (iso.ends_with('Z')) iso.remove_suffix(1);
  const char* const layout =
      iso.find('T') == std::string_view::npos ? "%Y-%m-%d" : "%Y-%m-%dT%H:%M:%E*S";
  absl::Time time;
  if (!absl::ParseTime(layout, std::string(iso), &time, nullptr)) return std::nullopt;
  const double serial = absl::FDivDuration(
      time - absl::FromCivil(DayZero(epoch), absl::UTCTimeZone()), absl::Hours(24));
  if (serial <= kFalseLeapDay + 1) return std::nullopt;
  return serial;
}

}  // namespace akin::xlsx
