#include "table/core/totals.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <string>

#include "absl/strings/ascii.h"
#include "base/number.h"

namespace akin {
namespace {

constexpr auto kTotalLabels = std::to_array<std::string_view>(
    {"total", "totals", "grandtotal", "subtotal", "sum", "summe", "gesamt", "totale", "totaal",
     "합계", "총계", "총합계", "소계", "계", "合計", "小計", "合计", "总计", "小计"});
constexpr size_t kLongestLabel = 16;
constexpr int64_t kCellsThatShowText = 100;

bool IsTotalLabel(std::string_view cell) {
  if (cell.empty() || cell.size() > kLongestLabel || absl::ascii_isdigit(cell.front()))
    return false;
  std::string word;
  for (const char c : cell) {
    if (c != ' ' && c != ':' && c != '-') word += absl::ascii_tolower(c);
  }
  return std::ranges::count(kTotalLabels, word) > 0;
}

std::optional<double> AmountIn(std::string_view cell) {
  uint32_t whole = 0;  // Most numbers in a table are ids and postcodes.
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), whole);
  if (error == std::errc() && end == cell.data() + cell.size()) return whole;
  const std::optional<double> amount = ParseAmount(cell, DecimalMark::kPoint);
  return amount ? amount : ParseAmount(cell, DecimalMark::kComma);
}

// A total may have been rounded to cents.
bool IsSum(double total, double sum) {
  return total != 0 && std::abs(total - sum) <= 0.005 + 1e-12 * std::abs(total);
}

}  // namespace

TotalsDetector::Row TotalsDetector::Classify(std::span<const std::string_view> row) {
  columns_.resize(row.size());
  const size_t label = std::ranges::find_if_not(row, &std::string_view::empty) - row.begin();
  bool labelled = rows_ >= 2 && row.size() > 1 && label < row.size() && IsTotalLabel(row[label]);
  bool adds_up = false;
  for (size_t i = label + 1; labelled && i < row.size(); ++i) {
    const std::optional<double> total = AmountIn(row[i]);
    labelled = total || row[i].empty() || row[i] == "-";
    const bool is_row_number = total == static_cast<double>(rows_ + 1);  // 1 + 2 is 3.
    adds_up |= total && !(is_row_number && columns_[i].counts_rows) &&
               (IsSum(*total, columns_[i].all) || IsSum(*total, columns_[i].since_subtotal));
  }
  if (labelled && adds_up) {
    for (Sums& sums : columns_) sums.since_subtotal = 0;
    return Row::kTotals;
  }
  Add(row);
  return labelled ? Row::kLabelledOnly : Row::kData;
}

void TotalsDetector::Add(std::span<const std::string_view> row) {
  ++rows_;
  for (size_t i = 0; i < row.size(); ++i) {
    Sums& sums = columns_[i];
    if (row[i].empty() || sums.text_minus_numbers >= kCellsThatShowText) continue;
    const std::optional<double> amount = AmountIn(row[i]);
    sums.text_minus_numbers += amount ? -1 : 1;
    sums.counts_rows &= amount == static_cast<double>(rows_);
    sums.all += amount.value_or(0);
    sums.since_subtotal += amount.value_or(0);
  }
}

}  // namespace akin
