#include "cleanse/expression/numbers.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "cleanse/expression/call.h"
#include "fmt/format.h"
#include "table/core/grid.h"

namespace akin::cleanse {
namespace {

constexpr int kSureDigits = 15;

// Holds any 64-bit integer exactly.
long double Magnitude(const Numeric& number) {
  return std::visit([](auto value) -> long double { return value; }, number);
}

int Sign(auto order) { return order < 0 ? -1 : order > 0; }

bool IsNumber(const FunctionCall& call, size_t i) {
  return call.Type(i) == SQLITE_INTEGER || call.Type(i) == SQLITE_FLOAT;
}

std::optional<Numeric> NumberAt(const FunctionCall& call, size_t i) {
  if (call.Type(i) == SQLITE_INTEGER) return int64_t{sqlite3_value_int64(call.arguments[i])};
  if (call.Type(i) == SQLITE_FLOAT) return sqlite3_value_double(call.arguments[i]);
  return ParseNumber(call.Text(i));
}

bool GiveNumber(const FunctionCall& call) {
  const std::optional<Numeric> number = NumberAt(call, 0);
  if (!number) return false;
  if (const int64_t* integer = std::get_if<int64_t>(&*number)) {
    sqlite3_result_int64(call.context, *integer);
  } else {
    sqlite3_result_double(call.context, std::get<double>(*number));
  }
  return true;
}

void NumberOrNull(const FunctionCall& call) { GiveNumber(call); }

void IfNumberFunction(const FunctionCall& call) {
  if (!GiveNumber(call)) call.GiveArgument(0);
}

void NumberOrError(const FunctionCall& call) {
  if (GiveNumber(call) || IsBlank(call.Text(0))) return;
  call.Fail(fmt::format(
      "{0} is not a number. Correct it, strip marks with replace(), or write number({0}), which "
      "is NULL for such text",
      call.Text(1)));
}

// Takes the last condition of a band, the number that it limits, and that number's source.
void CheckBandHasValue(const FunctionCall& call) {
  if (call.Type(0) != SQLITE_NULL || call.Type(1) != SQLITE_NULL) return call.GiveArgument(0);
  call.Fail(fmt::format(
      "{0} is empty, and would land in the top band. Start the CASE with WHEN number({0}) IS NULL "
      "THEN what such a row should get",
      call.Text(2)));
}

void Truth(const FunctionCall& call) {
  if (GiveNumber(call) || IsBlank(call.Text(0))) return;
  if (const std::optional<bool> truth = ParseTruth(call.Text(0))) {
    return sqlite3_result_int(call.context, *truth);
  }
  call.Fail(
      fmt::format("{} is text that is neither true nor false. Compare it with =", call.Text(1)));
}

// Such as $9, 15% or 12,5, which would be ordered wrongly as text.
bool IsMarkedNumber(std::string_view text) {
  if (text.find_first_of(",$%") == text.npos && std::ranges::all_of(text, absl::ascii_isascii)) {
    return false;
  }
  return !ParseNumber(text) &&
         (ParseAmount(text, DecimalMark::kPoint) || ParseAmount(text, DecimalMark::kComma));
}

// SQLite's own / drops the fraction when both sides are whole, and its % drops that of each side.
template <bool kRemainder>
void Divide(const FunctionCall& call) {
  if (!IsNumber(call, 0) || !IsNumber(call, 1)) return;
  const long double dividend = Magnitude(*NumberAt(call, 0));
  const long double divisor = Magnitude(*NumberAt(call, 1));
  if (divisor == 0) return;
  const long double remainder = std::fmod(dividend, divisor);
  const long double result = kRemainder ? remainder : dividend / divisor;
  const bool whole = call.Type(0) == SQLITE_INTEGER && call.Type(1) == SQLITE_INTEGER &&
                     (kRemainder || remainder == 0) && result <= INT64_MAX;
  if (whole) return sqlite3_result_int64(call.context, static_cast<int64_t>(result));
  sqlite3_result_double(call.context, static_cast<double>(result));
}

void SortKey(const FunctionCall& call) {
  if (IsMarkedNumber(call.Text(0))) return NumberOrError(call);
  if (!IsBlank(call.Text(0))) IfNumberFunction(call);
}

void AsText(const FunctionCall& call) {
  if (call.Type(0) != SQLITE_FLOAT) return call.GiveArgument(0);
  call.GiveText(RealText(sqlite3_value_double(call.arguments[0])));
}

void AsCell(const FunctionCall& call) {
  if (call.Type(0) != SQLITE_INTEGER) return AsText(call);
  call.GiveText(std::string(call.Text(0)));
}

std::optional<bool> AreEqual(const FunctionCall& call) {
  if (call.Type(0) == SQLITE_NULL || call.Type(1) == SQLITE_NULL) return std::nullopt;
  if (!IsNumber(call, 0) && !IsNumber(call, 1)) return call.Text(0) == call.Text(1);
  const std::optional<Numeric> a = NumberAt(call, 0);
  const std::optional<Numeric> b = NumberAt(call, 1);
  return a && b && Magnitude(*a) == Magnitude(*b);
}

void Equal(const FunctionCall& call) {
  if (const std::optional<bool> equal = AreEqual(call)) sqlite3_result_int(call.context, *equal);
}

void NullIf(const FunctionCall& call) {
  if (!AreEqual(call).value_or(false)) call.GiveArgument(0);
}

// Nothing if the arguments have no order, or if the call has failed. The last one is its source.
std::optional<int> Order(const FunctionCall& call, size_t i, size_t j, bool as_text) {
  if (call.Type(i) == SQLITE_NULL || call.Type(j) == SQLITE_NULL) return std::nullopt;
  const bool texts = !IsNumber(call, i) && !IsNumber(call, j);
  if (!texts || !as_text) {
    const std::optional<Numeric> a = NumberAt(call, i);
    const std::optional<Numeric> b = NumberAt(call, j);
    if (a && b) return Sign(Magnitude(*a) <=> Magnitude(*b));
    if ((a || b) && IsBlank(call.Text(a ? j : i))) return std::nullopt;
  }
  if (texts && (as_text || (!IsMarkedNumber(call.Text(i)) && !IsMarkedNumber(call.Text(j))))) {
    return Sign(call.Text(i) <=> call.Text(j));
  }
  call.Fail(fmt::format(
      "{} compares a number with text that is not one. Correct it, strip marks with replace(), or "
      "put number() around it",
      call.Text(call.arguments.size() - 1)));
  return std::nullopt;
}

template <bool kAsText>
void Compare(const FunctionCall& call) {
  if (const auto order = Order(call, 0, 1, kAsText)) sqlite3_result_int(call.context, *order);
}

template <int kWinningOrder>
void Extreme(const FunctionCall& call) {
  size_t best = 0;
  for (size_t i = 1; i + 1 < call.arguments.size(); ++i) {
    const std::optional<int> order = Order(call, i, best, /*as_text=*/false);
    if (!order) return;
    if (*order == kWinningOrder) best = i;
  }
  call.GiveArgument(best);
}

// The text itself breaks ties, so only the same text is equal.
int CollateCells(void* /*state*/, int size_a, const void* a, int size_b, const void* b) {
  const auto key = [](const void* data, int size) {
    const std::string_view text(static_cast<const char*>(data), size);
    const std::optional<Numeric> number = ParseNumber(text);
    return std::tuple(!IsBlank(text), !number, number ? Magnitude(*number) : 0, text);
  };
  return Sign(key(a, size_a) <=> key(b, size_b));
}

// A collation cannot fail, but it can interrupt its statement.
int OrderCells(void* database, int size_a, const void* a, int size_b, const void* b) {
  if (IsMarkedNumber({static_cast<const char*>(a), static_cast<size_t>(size_a)}) ||
      IsMarkedNumber({static_cast<const char*>(b), static_cast<size_t>(size_b)})) {
    sqlite3_interrupt(static_cast<sqlite3*>(database));
  }
  return CollateCells(nullptr, size_a, a, size_b, b);
}

}  // namespace

std::optional<bool> ParseTruth(std::string_view text) {
  const std::string word = absl::AsciiStrToLower(absl::StripAsciiWhitespace(std::string(text)));
  if (word == "true" || word == "t" || word == "yes" || word == "y") return true;
  if (word == "false" || word == "f" || word == "no" || word == "n") return false;
  return std::nullopt;
}

std::string RealText(double number) {
  if (number == 0) return "0";  // Or else it may have a sign.
  std::string text = fmt::format("{:.{}g}", number, kSureDigits);
  const size_t e = text.find('e');
  const int exponent = e == std::string::npos ? 0 : std::stoi(text.substr(e + 1));
  if (exponent == 0 || std::abs(exponent) > 20) return text;
  if (exponent > 0) {
    std::string digits = absl::StrReplaceAll(text.substr(0, e), {{".", ""}});
    digits.resize(exponent + (number < 0 ? 2 : 1), '0');
    return digits;
  }
  text = fmt::format("{:.{}f}", number, kSureDigits - 1 - exponent);
  return text.substr(0, text.find_last_not_of('0') + 1);
}

void AddNumberFunctions(sqlite3* database) {
  Define<NumberOrNull>(database, "number", 1);
  Define<NullIf>(database, "nullif", 2);
  Define<NumberOrError>(database, "akin_number", 2);
  Define<IfNumberFunction>(database, "akin_if_number", 1);
  Define<Divide<false>>(database, "akin_divide", 2);
  Define<Divide<true>>(database, "akin_remainder", 2);
  Define<CheckBandHasValue>(database, "akin_known", 3);
  Define<Truth>(database, "akin_truth", 2);
  Define<SortKey>(database, "akin_sort_key", 2);
  Define<AsText>(database, "akin_text", 1);
  Define<AsCell>(database, "akin_cell", 1);
  Define<Equal>(database, "akin_equal", 2);
  Define<Compare<false>>(database, "akin_compare", 3);
  Define<Compare<true>>(database, "akin_compare_text", 3);
  Define<Extreme<-1>>(database, "akin_min", -1);
  Define<Extreme<1>>(database, "akin_max", -1);
  sqlite3_create_collation(database, "akin_cells", SQLITE_UTF8, nullptr, CollateCells);
  sqlite3_create_collation(database, "akin_order", SQLITE_UTF8, database, OrderCells);
}

}  // namespace akin::cleanse
