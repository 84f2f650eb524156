#include "table/sql/column_fit.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>

#include "absl/strings/ascii.h"
#include "base/status.h"

namespace akin::sql {
namespace {

// From this many decimals on, a column whose values all have the same number is taken for money or
// a decimal, although doubles would hold these values.
constexpr int kFixedScale = 2;
constexpr int kUtf8CodePage = 65001;

bool TakeOneOf(std::string_view& text, std::string_view characters) {
  if (text.empty() || characters.find(text[0]) == std::string_view::npos) return false;
  text.remove_prefix(1);
  return true;
}

std::string_view TakeDigits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

std::string_view WithoutTrailing(char character, std::string_view text) {
  return text.substr(0, text.find_last_not_of(character) + 1);
}

std::string_view Unpadded(std::string_view text) {
  while (TakeOneOf(text, " \t\r\n")) {
  }
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

// The exact value of a number without its sign: 0.`digits` times ten to the power of `exponent`.
struct Decimal {
  static std::optional<Decimal> Parse(std::string_view text) {
    text = Unpadded(text);
    TakeOneOf(text, "+-");
    Decimal number{.text = text};
    const std::string_view whole = TakeDigits(text);
    const std::string_view fraction = TakeOneOf(text, ".") ? TakeDigits(text) : "";
    int16_t power = 0;
    if (TakeOneOf(text, "eE")) {
      TakeOneOf(text, "+");
      text = {std::from_chars(text.begin(), text.end(), power).ptr, text.end()};
    }
    if (!text.empty() || (whole.empty() && fraction.empty())) return std::nullopt;
    const std::string all = std::string(whole).append(fraction);
    const size_t zeros = std::min(all.find_first_not_of('0'), all.size());
    number.digits = WithoutTrailing('0', std::string_view(all).substr(zeros));
    if (!number.digits.empty()) number.exponent = static_cast<int>(whole.size() - zeros) + power;
    number.written_scale = std::max(0, static_cast<int>(fraction.size()) - power);
    return number;
  }

  // The decimals that it needs.
  int scale() const { return std::max(0, static_cast<int>(digits.size()) - exponent); }

  bool Equals(const std::string& other_text) const {
    const std::optional<Decimal> other = Parse(other_text);
    return other && other->digits == digits && other->exponent == exponent;
  }

  template <typename Real>
  Real Nearest() const {
    Real real = std::numeric_limits<Real>::infinity();
    std::from_chars(text.begin(), text.end(), real);
    return real;
  }

  // Whether it reads back the same from a float or a double.
  template <typename Real>
  bool Survives() const {
    using Limits = std::numeric_limits<Real>;
    if (digits.size() <= Limits::digits10 && std::abs(exponent) < -Limits::min_exponent10) {
      return true;
    }
    return Equals(fmt::format("{}", Nearest<Real>()));
  }

  // Also true of a longer spelling of the same binary number, such as 0.070000000000000007.
  template <typename Real>
  bool Is() const {
    return Survives<Real>() ||
           (digits.size() <= std::numeric_limits<Real>::max_digits10 &&
            Equals(fmt::format("{:.{}e}", Nearest<Real>(), static_cast<int>(digits.size()) - 1)));
  }

  std::string_view text;
  std::string digits;
  int exponent = 0;
  int written_scale = 0;
};

bool IsInteger64(std::string_view cell) {
  cell = Unpadded(cell);
  TakeOneOf(cell, "+");
  int64_t integer = 0;
  const auto [end, error] = std::from_chars(cell.begin(), cell.end(), integer);
  return end == cell.end() && error == std::errc();
}

// The time of day in a cell, and what follows it.
struct TimeOfDay {
  static std::optional<TimeOfDay> Find(std::string_view cell) {
    const size_t colon = cell.find(':');
    if (colon == std::string_view::npos || colon == 0) return std::nullopt;
    const size_t start = cell.find_last_not_of("0123456789", colon - 1) + 1;
    TimeOfDay time;
    time.clock = cell.substr(start, cell.find_first_not_of("0123456789:", start) - start);
    cell.remove_prefix(start + time.clock.size());
    if (TakeOneOf(cell, ".")) time.fraction = WithoutTrailing('0', TakeDigits(cell));
    time.zone = Unpadded(cell);
    return time;
  }

  static bool IsZero(std::string_view text) {
    return text.find_first_of("123456789") == std::string_view::npos;
  }

  std::string_view clock;
  std::string_view fraction;
  std::string_view zone;
};

}  // namespace

void NumberProfile::Add(std::string_view cell) {
  const std::optional<Decimal> number = Decimal::Parse(cell);
  if (!number) return;
  integer_digits_ = std::max(integer_digits_, number->exponent);
  max_scale_ = std::max(max_scale_, number->written_scale);
  min_scale_ = std::min(min_scale_.value_or(number->written_scale), number->written_scale);
  const bool is_double = number->Survives<double>();
  const bool is_integer = IsInteger64(cell);
  all_doubles_ &= is_double;
  all_doubles_or_integers_ &= is_double || is_integer;
  exceeds_64_bits_ |= !is_integer && number->exponent > std::numeric_limits<int64_t>::digits10;
}

Column NumberProfile::Fit(Column column, const Product& product) const {
  if (column.kind != Kind::kNumber && (column.kind != Kind::kInteger || !exceeds_64_bits_)) {
    return column;
  }
  const bool is_fixed =
      column.kind == Kind::kInteger || (max_scale_ >= kFixedScale && min_scale_ == max_scale_);
  Column number{column.name, std::string(product.number_type), Kind::kNumber};
  Column text{column.name, std::string(product.text_type), Kind::kText};
  if (product.vendor == Vendor::kSqlite) return all_doubles_or_integers_ ? number : text;
  if (product.max_precision == 0 || (all_doubles_ && !is_fixed)) return number;
  if (max_scale_ > product.max_scale || integer_digits_ + max_scale_ > product.max_precision) {
    return all_doubles_ ? number : text;
  }
  return {column.name, fmt::format("decimal({}, {})", product.max_precision, max_scale_),
          Kind::kNumber};
}

ValueCheck::ValueCheck(const Column& column, Vendor vendor) : column_(column), vendor_(vendor) {
  if (column.code_page == 0 || column.code_page == kUtf8CodePage) return;
  auto encoder = Transcoder::Open("UTF-8", fmt::format("windows-{}", column.code_page));
  if (encoder.ok()) encoder_ = *std::move(encoder);
}

absl::StatusOr<std::string_view> ValueCheck::Check(std::string_view cell) {
  if (cell.empty() || column_.kind == Kind::kAny) return cell;
  const std::string& type = column_.type;
  if ((vendor_ == Vendor::kMariaDb && type == "bit(1)") ||
      (vendor_ == Vendor::kSqlServer && type == "bit"))
    return SpellBit(cell);
  if (column_.kind == Kind::kBytes) return cell;
  if (column_.kind == Kind::kText) {
    AKIN_RETURN_IF_ERROR(CheckText(cell));
  } else if (vendor_ == Vendor::kSqlite || column_.kind != Kind::kOther || type == "money") {
    AKIN_RETURN_IF_ERROR(CheckNumber(cell));
  } else if (type.find("date") != std::string::npos || type.starts_with("time")) {
    AKIN_RETURN_IF_ERROR(CheckTime(cell));
    if (vendor_ == Vendor::kSqlServer && type.ends_with("datetime")) return SpellDateTime(cell);
  }
  return cell;
}

// A database refuses text that is too long, unless the excess is spaces.
absl::Status ValueCheck::CheckText(std::string_view cell) {
  const auto starts_character = [](char byte) { return (byte & 0xC0) != 0x80; };
  if (column_.length && std::ssize(cell) > *column_.length &&
      std::ranges::count_if(cell, starts_character) > *column_.length) {
    return Invalid("a value is too long for its column");
  }
  buffer_.clear();
  if (encoder_ == nullptr || encoder_->Convert(cell, /*last=*/false, buffer_)) {
    return absl::OkStatus();
  }
  return Invalid("a value has a character that code page {} lacks. Make the column nvarchar",
                 column_.code_page);
}

absl::Status ValueCheck::CheckNumber(std::string_view cell) const {
  const std::optional<Decimal> number = Decimal::Parse(cell);
  if (!number) return absl::OkStatus();
  bool fits = !column_.scale || number->scale() <= *column_.scale;
  if (vendor_ == Vendor::kSqlite) {
    fits = (column_.kind != Kind::kReal && IsInteger64(cell)) || number->Is<double>();
  } else if (column_.kind == Kind::kReal) {
    const bool single = column_.type == (vendor_ == Vendor::kMariaDb ? "float" : "real");
    fits &= single ? number->Is<float>() : number->Is<double>();
  }
  if (fits) return absl::OkStatus();
  return Invalid(
      "a number has more digits than its column keeps, which would round it. Round it yourself, "
      "or change the column's type");
}

absl::Status ValueCheck::CheckTime(std::string_view cell) const {
  const std::optional<TimeOfDay> time = TimeOfDay::Find(cell);
  if (!time) return absl::OkStatus();
  const std::string& type = column_.type;
  if (!TimeOfDay::IsZero(time->zone) && !type.ends_with("with time zone") &&
      type != "datetimeoffset") {
    return Invalid("a time has a zone, which its column would drop");
  }
  bool fits = !column_.scale || std::ssize(time->fraction) <= *column_.scale;
  if (type == "date") {
    fits = TimeOfDay::IsZero(time->clock) && time->fraction.empty();
  } else if (type == "smalldatetime" && std::ranges::count(time->clock, ':') == 2) {
    fits &= TimeOfDay::IsZero(time->clock.substr(time->clock.rfind(':')));
  } else if (vendor_ == Vendor::kSqlServer && type == "datetime" && time->fraction.size() == 3) {
    fits = time->fraction.ends_with('3') || time->fraction.ends_with('7');  // It counts in 1/300 s.
  }
  if (fits) return absl::OkStatus();
  return Invalid(
      "a time is more exact than its column, which would round it. Shorten it, or change the "
      "column's type");
}

// SQL Server would store any other number as 1, and MariaDB takes text for the bits of its bytes.
absl::StatusOr<std::string_view> ValueCheck::SpellBit(std::string_view cell) const {
  const std::string word = absl::AsciiStrToLower(std::string(Unpadded(cell)));
  const bool as_bytes = column_.kind == Kind::kBytes;
  if (word == "1" || word == "t" || word == "true") return as_bytes ? "\\x01" : "1";
  if (word == "0" || word == "f" || word == "false") return as_bytes ? "\\x00" : "0";
  return Invalid("a value for a bit is neither 0 nor 1");
}

// For SQL Server's datetime, a British or German login takes 2024-03-09 for 3 September. The full
// form with a T is read the same by all. SET DATEFORMAT would also change what the user's own
// 09/03/2024 means.
std::string_view ValueCheck::SpellDateTime(std::string_view cell) {
  std::string_view rest = Unpadded(cell);
  const std::string_view year = TakeDigits(rest);
  const std::string_view month = TakeOneOf(rest, "-/.") ? TakeDigits(rest) : "";
  const std::string_view day = TakeOneOf(rest, "-/.") ? TakeDigits(rest) : "";
  if (year.size() != 4 || month.empty() || day.empty()) return cell;
  TakeOneOf(rest, " T");
  const std::optional<TimeOfDay> time = TimeOfDay::Find(rest.empty() ? "00:00" : rest);
  if (!time || !(time->zone.empty() || time->zone == "Z")) {
    // The other unambiguous form, which may be followed by a time such as 2:30 PM.
    buffer_ = fmt::format("{}{:0>2}{:0>2} {}", year, month, day, rest);
    return buffer_;
  }
  const bool has_seconds = std::ranges::count(time->clock, ':') > 1;
  buffer_ = fmt::format("{}-{:0>2}-{:0>2}T{:0>8}", year, month, day,
                        fmt::format("{}{}", time->clock, has_seconds ? "" : ":00"));
  if (!time->fraction.empty()) buffer_ += fmt::format(".{:0<3}", time->fraction);
  return buffer_;
}

}  // namespace akin::sql
