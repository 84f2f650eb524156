#include <algorithm>
#include <cmath>

#include "fmt/format.h"
#include "table/xlsx/format_token.h"

namespace akin::xlsx {
namespace {

using Kind = FormatToken::Kind;
using Tokens = std::span<const FormatToken>;

// Beyond these, the digits of a fraction are only the noise of binary arithmetic.
constexpr int kKeptDigits = 15;

size_t Find(Tokens tokens, Kind kind) {
  return std::ranges::find(tokens, kind, &FormatToken::kind) - tokens.begin();
}

bool Has(Tokens tokens, Kind kind) { return Find(tokens, kind) < tokens.size(); }

size_t CountZeros(Tokens tokens) {
  return std::ranges::count_if(tokens, [](const FormatToken& token) {
    return token.kind == Kind::kDigit && token.text == "0";
  });
}

// Fills the places from the right. The leftmost takes all the digits that remain.
std::string FillPlaces(Tokens tokens, std::string digits) {
  const size_t leftmost = std::min(Find(tokens, Kind::kDigit), Find(tokens, Kind::kGeneral));
  std::string text;
  for (size_t i = tokens.size(); i-- > 0;) {
    if (tokens[i].kind == Kind::kLiteral) {
      text.insert(0, tokens[i].text);
    } else if (digits.empty()) {
      if (tokens[i].text == "0") text.insert(0, "0");
    } else {
      const size_t rest = i == leftmost ? 0 : digits.size() - 1;
      text.insert(0, digits, rest);
      digits.resize(rest);
    }
  }
  return text;
}

}  // namespace

std::string ShowGeneral(double value) {
  if (value == 0) return "0";
  const std::string scientific = fmt::format("{:.{}e}", value, kKeptDigits - 1);
  const int exponent = std::stoi(scientific.substr(scientific.find('e') + 1));
  // A spreadsheet turns to exponents sooner, but those long numbers are mostly codes.
  if (exponent > 20 || exponent < -10) return fmt::format("{:.{}G}", value, kKeptDigits);
  if (exponent >= kKeptDigits - 1) {
    std::string digits = scientific[0] + scientific.substr(2, kKeptDigits - 1);
    digits.resize(exponent + 1, '0');
    return digits;
  }
  std::string text = fmt::format("{:.{}f}", value, kKeptDigits - 1 - exponent);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

std::string ShowDigits(Tokens tokens, const std::string& digits, bool may_be_code) {
  if (Has(tokens, Kind::kScale) || digits.find('E') != std::string::npos) return digits;
  const size_t point = std::min(digits.find('.'), digits.size());
  const bool has_places = Has(tokens, Kind::kDigit) || Has(tokens, Kind::kGeneral);
  if (may_be_code && has_places && point == digits.size() && !Has(tokens, Kind::kPoint) &&
      !Has(tokens, Kind::kComma)) {
    return FillPlaces(tokens, digits);
  }
  const size_t format_point = Find(tokens, Kind::kPoint);
  const std::string fraction =
      fmt::format("{:0<{}}", digits.substr(std::min(point + 1, digits.size())),
                  CountZeros(tokens.subspan(format_point)));
  return fmt::format("{:0>{}}{}{}", digits.substr(0, point), CountZeros(tokens.first(format_point)),
                     fraction.empty() ? "" : ".", fraction);
}

}  // namespace akin::xlsx
