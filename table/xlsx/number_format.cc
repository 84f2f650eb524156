#include "table/xlsx/number_format.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "fmt/format.h"

namespace akin::xlsx {
namespace {

using Kind = FormatToken::Kind;

constexpr size_t kLongestCode = 1024;

// Removes the first `count` bytes, or as many as there are, and gives them.
std::string Take(std::string_view& code, size_t count) {
  std::string taken(code.substr(0, count));
  code.remove_prefix(taken.size());
  return taken;
}

std::string TakeCharacter(std::string_view& code) {
  size_t length = 1;
  while (length < code.size() && (code[length] & 0xC0) == 0x80) ++length;
  return Take(code, length);
}

// Gives what lies between the first byte and `close`.
std::string TakeEnclosed(std::string_view& code, char close) {
  Take(code, 1);
  std::string inside = Take(code, code.find(close));
  Take(code, 1);
  return inside;
}

bool StartsWith(std::string_view code, const char* word) {
  return absl::StartsWithIgnoreCase({code.data(), code.size()}, word);
}

size_t RunLength(std::string_view code) {
  const auto differs = [&](char c) {
    return absl::ascii_tolower(c) != absl::ascii_tolower(code[0]);
  };
  return std::ranges::find_if(code, differs) - code.begin();
}

Kind KindOfSign(char sign) {
  switch (sign) {
    case '0':
    case '#':
    case '?':
      return Kind::kDigit;
    case '.':
      return Kind::kPoint;
    case ',':
      return Kind::kComma;
    case '%':
    case '/':
      return Kind::kScale;
    case '@':
      return Kind::kGeneral;
    default:
      return Kind::kLiteral;
  }
}

}  // namespace

void NumberFormat::Section::TakeToken(std::string_view& code) {
  const char first = absl::ascii_tolower(code.front());
  if (first == '[') {
    TakeBracket(code);
  } else if (first == '"') {
    tokens.push_back({Kind::kLiteral, TakeEnclosed(code, '"')});
  } else if (first == '\\' || first == '_' || first == '*') {
    Take(code, 1);
    std::string character = TakeCharacter(code);
    if (first == '\\') tokens.push_back({Kind::kLiteral, std::move(character)});
  } else if (StartsWith(code, "general")) {
    tokens.push_back({Kind::kGeneral, Take(code, 7)});
  } else if (StartsWith(code, "am/pm") || StartsWith(code, "a/p")) {
    tokens.push_back({Kind::kMeridiem, Take(code, code[1] == '/' ? 3 : 5)});
  } else if (!is_date && (StartsWith(code, "e+") || StartsWith(code, "e-"))) {
    tokens.push_back({Kind::kScale, Take(code, 2)});
  } else if (absl::StrContains("ymdhseg", first) || StartsWith(code, "aaa")) {
    tokens.push_back({Kind::kDate, absl::AsciiStrToLower(Take(code, RunLength(code)))});
    is_date = true;
  } else {
    tokens.push_back({KindOfSign(first), TakeCharacter(code)});
  }
}

void NumberFormat::Section::TakeBracket(std::string_view& code) {
  const std::string enclosed = TakeEnclosed(code, ']');
  std::string_view inside = enclosed;
  if (inside.empty()) return;
  if (inside.front() == '$') {  // A currency, which is left out, and a language: [$€-407].
    Take(inside, inside.find('-'));
    Take(inside, 1);
    std::from_chars(inside.begin(), inside.end(), language, 16);
    language &= 0xFFFF;
  } else if (absl::StrContains("<>=", inside.front())) {
    comparison = Take(inside, inside.find_first_not_of("<>="));
    std::from_chars(inside.begin(), inside.end(), bound);
  } else if (absl::StrContains("hmsHMS", inside.front()) && RunLength(inside) == inside.size()) {
    tokens.push_back({Kind::kElapsed, absl::AsciiStrToLower(enclosed)});
    is_date = true;
  }
}

bool NumberFormat::Section::Admits(double value) const {
  return comparison.empty() ||
         absl::StrContains(comparison, value == bound ? '=' : (value < bound ? '<' : '>'));
}

NumberFormat::NumberFormat(std::string_view code, Epoch epoch) : sections_(1), epoch_(epoch) {
  if (code.empty() || code.size() > kLongestCode) code = "General";
  // These two stand for the region's own date and time, whatever follows them.
  if (StartsWith(code, "[$-F800]") || StartsWith(code, "[$-x-sysdate]")) code = "yyyy-mm-dd";
  if (StartsWith(code, "[$-F400]") || StartsWith(code, "[$-x-systime]")) code = "hh:mm:ss";
  while (!code.empty()) {
    if (code.front() == ';') {
      code.remove_prefix(1);
      sections_.emplace_back();
    } else {
      sections_.back().TakeToken(code);
    }
  }
  const auto is_for_text = [](const FormatToken& token) {
    return token.kind == Kind::kGeneral && token.text == "@";
  };
  if (sections_.size() > 1 && std::ranges::any_of(sections_.back().tokens, is_for_text)) {
    sections_.pop_back();
  }
  sections_.resize(std::min<size_t>(sections_.size(), 3));
  is_signed_ = sections_.size() > 1 && sections_[0].comparison.empty();
  if (is_signed_) {
    sections_[0].comparison += sections_.size() == 2 ? ">=" : ">";
  }
  if (sections_.size() > 2 && sections_[1].comparison.empty()) sections_[1].comparison += '<';
}

std::string NumberFormat::Show(double value, std::string_view stored) const {
  if (stored.starts_with('-')) stored.remove_prefix(1);
  // A program may store a whole number of more digits than a double keeps.
  const bool whole = std::abs(value) >= 1e15 && !stored.empty() &&
                     std::ranges::all_of(stored, absl::ascii_isdigit);
  const std::string digits = whole ? std::string(stored) : ShowGeneral(std::abs(value));
  const char* const sign = value < 0 ? "-" : "";
  const auto section =
      std::ranges::find_if(sections_, [&](const Section& each) { return each.Admits(value); });
  if (section == sections_.end()) return sign + digits;
  if (section->is_date) {
    // Where a spreadsheet would show ####, the number is the most that can be said.
    if (value < 0) return sign + digits;
    return ShowDate(section->tokens, value, epoch_, section->language).value_or(digits);
  }
  std::string shown = ShowDigits(section->tokens, digits, value >= 0 && !is_signed_);
  absl::StripAsciiWhitespace(&shown);
  return sign + shown;
}

std::string_view BuiltInFormat(int id) {
  static const std::map<int, std::string_view> kCodes = {
      {2, "0.00"},           {4, "0.00"},
      {15, "d-mmm-yy"},      {16, "d-mmm"},
      {17, "mmm-yy"},        {18, "h:mm AM/PM"},
      {19, "h:mm:ss AM/PM"}, {20, "h:mm"},
      {21, "h:mm:ss"},       {22, "yyyy-mm-dd h:mm"},
      {32, "h:mm"},          {33, "h:mm:ss"},
      {45, "mm:ss"},         {46, "[h]:mm:ss"},
      {47, "mm:ss.0"},
  };
  if (kCodes.contains(id)) return kCodes.at(id);
  const auto within = [id](int first, int last) { return id >= first && id <= last; };
  // Regional currencies with cents.
  if (within(7, 8) || within(39, 40) || within(43, 44)) return "0.00";
  // Regional dates. In China, some of these are times.
  if (id == 14) return "yyyy-mm-dd";
  if (within(27, 36) || within(50, 58) || within(71, 81)) return "[<1]h:mm:ss;yyyy-mm-dd";
  return "General";
}

}  // namespace akin::xlsx
