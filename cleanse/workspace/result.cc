#include "cleanse/workspace/result.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <functional>
#include <numeric>
#include <tuple>
#include <utility>

#include "absl/strings/ascii.h"
#include "base/status.h"
#include "cleanse/run/search.h"
#include "table/file_format.h"
#include "table/open.h"

namespace akin::workspace {
namespace {

// Nothing unless all of `cell` is a finite number.
std::optional<double> NumberIn(std::string_view cell) {
  double number = 0;
  const auto [stop, error] = std::from_chars(cell.data(), cell.data() + cell.size(), number);
  if (error != std::errc() || stop != cell.data() + cell.size() || !std::isfinite(number))
    return std::nullopt;
  return number;
}

// `lower` has no capitals. The memory of `buffer` is reused.
bool AnyCellHas(const std::vector<std::string_view>& cells, const std::string& lower,
                std::string& buffer) {
  buffer.clear();
  for (const std::string_view cell : cells) buffer.append(cell).push_back('\0');
  absl::AsciiStrToLower(&buffer);
  return buffer.find(lower) != std::string::npos;
}

}  // namespace

Result::Result(Shape shape, Table table)
    : table_(std::move(table)), bins_(size(), kNoAnswer), default_order_(size()) {
  std::iota(default_order_.begin(), default_order_.end(), 0);
  if (shape == Shape::kLookup) verdict_column_ = ColumnNamed("_Verdict");
  if (shape != Shape::kMerged) ScoreAnswers(shape);
  if (shape == Shape::kGrouping) OrderByGroup();
}

// An input's column of the same name as one of the output's own has been renamed.
size_t Result::ColumnNamed(std::string_view name) const {
  return std::ranges::find(header(), name) - header().begin();
}

void Result::ScoreAnswers(Shape shape) {
  const size_t confidence_column = ColumnNamed("_Confidence");
  const size_t key_in = ColumnNamed("_key_in");
  const size_t key_out = ColumnNamed("_key_out");
  std::vector<std::string_view> cells;
  for (size_t row = 0; row < size(); ++row) {
    table_.rows[row].Unpack(cells);
    const bool answered = shape == Shape::kLookup
                              ? cells[*verdict_column_] != cleanse::VerdictText(v1::VERDICT_NONE)
                              : cells[key_in] != cells[key_out];
    if (!answered) continue;
    const double confidence = NumberIn(cells[confidence_column]).value_or(0);
    const auto bin = static_cast<size_t>(std::lround(confidence * 10'000) / 100);
    bins_[row] = static_cast<int8_t>(bin);
    ++histogram_[bin].answers;
    histogram_[bin].expected_wrong += 1 - confidence;
  }
}

void Result::OrderByGroup() {
  const size_t key_out = ColumnNamed("_key_out");
  std::vector<uint32_t> groups(size());
  std::vector<int> sizes(size() + 1);
  std::vector<std::string_view> cells;
  for (size_t row = 0; row < size(); ++row) {
    table_.rows[row].Unpack(cells);
    groups[row] = static_cast<uint32_t>(NumberIn(cells[key_out]).value_or(0));
    ++sizes[groups[row]];
  }
  std::ranges::sort(default_order_, {}, [&](uint32_t row) {
    return std::tuple(-sizes[groups[row]], groups[row], bins_[row] != kNoAnswer, row);
  });
}

v1::Verdict Result::VerdictOf(size_t row, int accept_percent) const {
  if (bins_[row] == kNoAnswer) return v1::VERDICT_NONE;
  return bins_[row] >= accept_percent ? v1::VERDICT_MATCH : v1::VERDICT_REVIEW;
}

void Result::GetCells(size_t row, int accept_percent, std::vector<std::string_view>& cells) const {
  table_.rows[row].Unpack(cells);
  if (verdict_column_) {
    cells[*verdict_column_] = cleanse::VerdictText(VerdictOf(row, accept_percent));
  }
}

// As a spreadsheet does: numbers before text, and blank cells last in either direction.
void Result::Sort(size_t column, bool descending, std::vector<uint32_t>& rows) const {
  struct Key {
    std::optional<double> number;
    std::string_view text;
    uint32_t row = 0;
  };
  std::vector<Key> keys;
  keys.reserve(rows.size());
  std::vector<std::string_view> cells;
  for (const uint32_t row : rows) {
    table_.rows[row].Unpack(cells);
    keys.push_back({NumberIn(cells[column]), cells[column], row});
  }
  const auto precedes = [](const Key& a, const Key& b) {
    if (a.number && b.number) return *a.number < *b.number;
    return a.number || b.number ? a.number.has_value() : a.text < b.text;
  };
  std::ranges::stable_sort(keys, [&](const Key& a, const Key& b) {
    if (a.text.empty() || b.text.empty()) return b.text.empty() && !a.text.empty();
    return descending ? precedes(b, a) : precedes(a, b);
  });
  std::ranges::transform(keys, rows.begin(), &Key::row);
}

std::shared_ptr<const std::vector<uint32_t>> Result::Select(Filter filter) const {
  absl::AsciiStrToLower(&filter.text);
  if (!filter.verdict) filter.accept_percent = 0;  // It then selects nothing.
  const std::scoped_lock lock(mutex_);
  if (last_selection_ != nullptr && filter == last_filter_) return last_selection_;

  std::vector<uint32_t> rows;
  std::vector<std::string_view> cells;
  std::string buffer;
  for (const uint32_t row : default_order_) {
    if (filter.verdict && VerdictOf(row, filter.accept_percent) != filter.verdict) continue;
    if (!filter.text.empty()) {
      table_.rows[row].Unpack(cells);
      if (verdict_column_) cells[*verdict_column_] = "";  // It may be out of date.
      if (!AnyCellHas(cells, filter.text, buffer)) continue;
    }
    rows.push_back(row);
  }
  if (filter.sort_column) Sort(*filter.sort_column, filter.descending, rows);
  last_filter_ = std::move(filter);
  last_selection_ = std::make_shared<const std::vector<uint32_t>>(std::move(rows));
  return last_selection_;
}

absl::Status Result::Save(const std::string& path, int accept_percent) const {
  const WriteOptions options{.byte_order_mark = FormatOf(path) == FileFormat::kCsv,
                             .types = types()};
  AKIN_ASSIGN_OR_RETURN(const auto writer, OpenWriter(path, header(), options));
  std::vector<std::string_view> cells;
  for (size_t row = 0; row < size(); ++row) {
    GetCells(row, accept_percent, cells);
    AKIN_RETURN_IF_ERROR(writer->Write(cells));
  }
  return writer->Commit();
}

}  // namespace akin::workspace
