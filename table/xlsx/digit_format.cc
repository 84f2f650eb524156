#include <algorithm>
#include <charconv>
#include <cmath>

#include "fmt/core.h"
#include "table/xlsx/format_token.h"

namespace akin::xlsx {
namespace {

using Kind = FormatToken::Kind;
using Tokens = std::span<const FormatToken>;

constexpr int kKeptDigits = 15;

// A spreadsheet rounds the decimal that it shows, not the binary fraction: 1.005 becomes 1.01.
class Decimal {
 public:
  explicit Decimal(double value) {
    if (value == 0) return;
    const std::string text = fmt::format("{:.{}e}", value, kKeptDigits - 1);
    const size_t exponent = text.find('e');
    digits_ = text[0] + text.substr(2, exponent - 2);
    point_ = std::stoi(text.substr(exponent + 1)) + 1;
  }

  // How many digits come before the point. Negative if zeros follow it.
  int point() const { return point_; }

  // Multiplies by a power of ten.
  void Shift(int places) { point_ += digits_.empty() ? 0 : places; }

  void Round(int decimals) {
    const int kept = point_ + decimals;
    if (kept >= std::ssize(digits_)) return;
    const bool up = kept >= 0 && digits_[kept] >= '5';
    digits_.resize(std::max(kept, 0));
    if (up) {
      digits_.erase(digits_.find_last_not_of('9') + 1);
      if (digits_.empty()) {
        digits_ += '0';
        ++point_;
      }
      ++digits_.back();
    }
    if (digits_.empty()) point_ = 0;
  }

  // Without leading zeros.
  std::string Whole() const {
    std::string whole = digits_;
    whole.resize(std::max(point_, 0), '0');
    return whole;
  }

  // Without trailing zeros.
  std::string Fraction() const {
    std::string fraction = std::string(std::max(-point_, 0), '0') +
                           digits_.substr(std::clamp<int>(point_, 0, digits_.size()));
    return fraction.erase(fraction.find_last_not_of('0') + 1);
  }

 private:
  std::string digits_;
  int point_ = 0;
};

size_t Find(Tokens tokens, Kind kind) {
  return std::ranges::find(tokens, kind, &FormatToken::kind) - tokens.begin();
}

int Count(Tokens tokens, Kind kind) { return std::ranges::count(tokens, kind, &FormatToken::kind); }

// A comma after a digit groups thousands or divides by them. Any other stands for itself.
bool IsNumericComma(Tokens tokens, size_t i) {
  if (tokens[i].kind != Kind::kComma) return false;
  while (i > 0 && tokens[i].kind == Kind::kComma) --i;
  return tokens[i].kind == Kind::kDigit;
}

int CountCommas(Tokens tokens, bool before_digit) {
  int count = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    count +=
        IsNumericComma(tokens, i) && (Count(tokens.subspan(i), Kind::kDigit) > 0) == before_digit;
  }
  return count;
}

// Fills the places from the right. The leftmost takes all the digits that remain.
std::string FillWhole(Tokens tokens, std::string digits) {
  const bool grouped = CountCommas(tokens, /*before_digit=*/true) > 0;
  const size_t leftmost = Find(tokens, Kind::kDigit);
  std::string text;
  int placed = 0;
  const auto place = [&] {
    if (grouped && placed > 0 && placed % 3 == 0) text.insert(0, 1, ',');
    text.insert(0, 1, digits.back());
    digits.pop_back();
    ++placed;
  };
  for (size_t i = tokens.size() + 1; i-- > 0;) {
    if (i < tokens.size() && tokens[i].kind == Kind::kDigit) {
      if (digits.empty() && tokens[i].text == "0") digits += '0';
      if (!digits.empty()) place();
    } else if (i < tokens.size() && !IsNumericComma(tokens, i)) {
      text.insert(0, tokens[i].text);
    }
    while (i == leftmost && !digits.empty()) place();
  }
  return text;
}

std::string FillFraction(Tokens tokens, const std::string& digits) {
  std::string text;
  size_t next = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].kind != Kind::kDigit) {
      if (!IsNumericComma(tokens, i)) text += tokens[i].text;
    } else if (next < digits.size()) {
      text += digits[next++];
    } else if (tokens[i].text == "0") {
      text += '0';
    }
  }
  return text;
}

int DecimalPlaces(Tokens tokens) {
  return Count(tokens.subspan(Find(tokens, Kind::kPoint)), Kind::kDigit);
}

std::string ShowFixed(Tokens tokens, Decimal number) {
  const size_t point = Find(tokens, Kind::kPoint);
  number.Round(DecimalPlaces(tokens));
  return FillWhole(tokens.first(point), number.Whole()) +
         FillFraction(tokens.subspan(point), number.Fraction());
}

std::string ShowScientific(Tokens tokens, size_t mark, double value) {
  const Tokens mantissa = tokens.first(mark);
  // ##0.0E+0 keeps to exponents that divide by three.
  const int step = std::max(1, Count(mantissa, Kind::kDigit) - DecimalPlaces(mantissa));
  Decimal number(value);
  int exponent =
      value == 0 ? 0 : step * static_cast<int>(std::floor((number.point() - 1.0) / step));
  number.Shift(-exponent);
  number.Round(DecimalPlaces(mantissa));
  if (number.point() > step) {
    number.Shift(-step);
    exponent += step;
  }
  const std::string& sign = tokens[mark].text;
  return ShowFixed(mantissa, number) + sign[0] +
         (exponent < 0 ? "-" : (sign[1] == '+' ? "+" : "")) +
         FillWhole(tokens.subspan(mark + 1), std::to_string(std::abs(exponent)));
}

// The one that comes nearest to `fraction` in so many digits.
double BestDenominator(double fraction, int digits) {
  const auto miss = [&](double by) { return std::abs(fraction - std::round(fraction * by) / by); };
  const int limit = static_cast<int>(std::pow(10, std::min(digits, 4)));
  int best = 1;
  for (int each = 2; each < limit; ++each) {
    if (miss(each) < miss(best) - 1e-12) best = each;
  }
  return best;
}

// Such as "# ?/?" or "?/16". Gives nothing if the slash is only a slash.
std::optional<std::string> ShowCommonFraction(Tokens tokens, size_t slash, double value) {
  size_t begin = slash;
  while (begin > 0 && tokens[begin - 1].kind == Kind::kDigit) --begin;
  std::string below;
  size_t end = slash + 1;
  while (end < tokens.size() &&
         tokens[end].text.find_first_not_of("0123456789#?") == std::string::npos) {
    below += tokens[end++].text;
  }
  if (begin == slash || below.empty()) return std::nullopt;

  const bool mixed = Count(tokens.first(begin), Kind::kDigit) > 0;
  int given = 0;
  std::from_chars(below.data(), below.data() + below.size(), given);
  const double denominator = given > 0 ? given : BestDenominator(std::fmod(value, 1), below.size());
  double whole = mixed ? std::floor(value) : 0;
  double numerator = std::round((value - whole) * denominator);
  if (mixed && numerator == denominator) {
    ++whole;
    numerator = 0;
  }
  const bool even = mixed && numerator == 0;
  return FillWhole(tokens.first(begin), even && whole == 0 ? "0" : Decimal(whole).Whole()) +
         (even ? "" : fmt::format("{:.0f}/{:.0f}", numerator, denominator)) +
         FillFraction(tokens.subspan(end), "");
}

}  // namespace

std::string ShowGeneral(double value) {
  const Decimal number(value);
  // A spreadsheet turns to exponents sooner, but those long numbers are mostly codes.
  if (number.point() > 21 || number.point() < -9) return fmt::format("{:.{}G}", value, kKeptDigits);
  const std::string whole = number.Whole();
  const std::string fraction = number.Fraction();
  return fmt::format("{:0>1}{}{}", whole, fraction.empty() ? "" : ".", fraction);
}

std::string ShowDigits(Tokens tokens, double value) {
  if (Count(tokens, Kind::kDigit) == 0) {
    std::string text;
    for (const FormatToken& token : tokens) {
      text += token.kind == Kind::kGeneral ? ShowGeneral(value) : token.text;
    }
    return text;
  }
  if (const size_t mark = Find(tokens, Kind::kExponent); mark < tokens.size()) {
    return ShowScientific(tokens, mark, value);
  }
  if (const size_t slash = Find(tokens, Kind::kSlash); slash < tokens.size()) {
    if (auto fraction = ShowCommonFraction(tokens, slash, value)) return *std::move(fraction);
  }
  Decimal number(value);
  number.Shift(2 * Count(tokens, Kind::kPercent) - 3 * CountCommas(tokens, /*before_digit=*/false));
  return ShowFixed(tokens, number);
}

}  // namespace akin::xlsx
