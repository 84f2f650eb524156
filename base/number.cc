#include "base/number.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>

#include "absl/strings/ascii.h"

namespace akin {
namespace {

constexpr auto kUnitSigns =
    std::to_array<std::string_view>({"$", "€", "£", "¥", "₩", "￦", "₹", "원", "円", "元", "%"});
constexpr std::string_view kMinusSign = "\u2212";

bool Consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view WithoutOuterSpace(std::string_view text) {
  while (!text.empty() && absl::ascii_isspace(text.front())) text.remove_prefix(1);
  while (!text.empty() && absl::ascii_isspace(text.back())) text.remove_suffix(1);
  return text;
}

// The full-width forms of "+,-./0123456789" are U+FF0B to U+FF19, which share their first bytes.
constexpr std::string_view kFullWidthStart = "\xEF\xBC";

std::string WithAsciiDigits(std::string_view text) {
  std::string ascii;
  while (!text.empty()) {
    const bool wide = text.size() > 2 && text.starts_with(kFullWidthStart) && text[2] >= '\x8B' &&
                      text[2] <= '\x99';
    ascii += wide ? static_cast<char>('+' + (text[2] - '\x8B')) : text[0];
    text.remove_prefix(wide ? 3 : 1);
  }
  return ascii;
}

template <typename T>
bool ParseWhole(std::string_view text, T& number) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end();
}

std::optional<Numeric> ParsePlain(std::string_view text) {
  if (int64_t integer = 0; ParseWhole(text, integer)) return integer;
  if (double real = 0; ParseWhole(text, real) && std::isfinite(real)) return real;
  return std::nullopt;
}

// Moves the digits at the start of `text` to `out`, and gives their count.
size_t MoveDigits(std::string_view& text, std::string& out) {
  const size_t count = std::ranges::find_if_not(text, absl::ascii_isdigit) - text.begin();
  out += text.substr(0, count);
  text.remove_prefix(count);
  return count;
}

// Groups have three digits. In India, all but the last have two: 12,34,567.
std::optional<Numeric> ParseGrouped(std::string_view text, DecimalMark mark) {
  std::string plain = Consume(text, "-") || Consume(text, kMinusSign) ? "-" : "";
  const bool leading_zero = text.starts_with('0');
  const size_t first = MoveDigits(text, plain);
  if (first == 0) return std::nullopt;
  const bool point = mark == DecimalMark::kPoint;
  for (const std::string_view separator : {point ? "," : ".", "'", "’", "\u00A0", "\u202F"}) {
    if (!text.starts_with(separator)) continue;
    size_t inner = 0;
    size_t last = 0;
    while (Consume(text, separator)) {
      if (inner != 0 && last != inner) return std::nullopt;
      inner = last;
      last = MoveDigits(text, plain);
      if (last != 2 && last != 3) return std::nullopt;
    }
    if (leading_zero || last != 3 || first > (inner == 2 ? 2 : 3)) return std::nullopt;
    break;
  }
  if (Consume(text, point ? "." : ",")) {
    plain += '.';
    if (MoveDigits(text, plain) == 0) return std::nullopt;
  }
  return text.empty() ? ParsePlain(plain) : std::nullopt;
}

}  // namespace

std::optional<Numeric> ParseNumber(std::string_view text, DecimalMark mark) {
  std::string ascii;
  if (text.find(kFullWidthStart) != std::string_view::npos) text = ascii = WithAsciiDigits(text);
  text = WithoutOuterSpace(text);
  if (!text.starts_with("+-")) Consume(text, "+");
  if (mark == DecimalMark::kPoint) {
    if (const std::optional<Numeric> number = ParsePlain(text)) return number;
  }
  return ParseGrouped(text, mark);
}

std::optional<double> ParseAmount(std::string_view text, DecimalMark mark) {
  text = WithoutOuterSpace(text);
  const bool bracketed = text.starts_with('(') && text.ends_with(')');
  if (bracketed) text = text.substr(1, text.size() - 2);
  const bool trailing_minus = !bracketed && text.ends_with('-');
  if (trailing_minus) text.remove_suffix(1);
  // A leading minus may come before the currency.
  const bool minus = trailing_minus || (!bracketed && Consume(text, "-"));
  for (const std::string_view unit : kUnitSigns) {
    if (Consume(text, unit)) break;
    if (!text.ends_with(unit)) continue;
    text.remove_suffix(unit.size());
    if (text.ends_with("\u00A0")) text.remove_suffix(std::string_view("\u00A0").size());
    break;
  }
  const std::optional<Numeric> number = ParseNumber(text, mark);
  if (!number) return std::nullopt;
  const double amount = std::visit([](auto value) { return static_cast<double>(value); }, *number);
  if (!bracketed && !minus) return amount;
  return amount < 0 ? std::nullopt : std::optional(-amount);
}

}  // namespace akin
