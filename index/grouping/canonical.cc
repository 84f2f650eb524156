#include "index/grouping/canonical.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string_view>
#include <tuple>

#include "absl/strings/ascii.h"
#include "base/number.h"

namespace akin {
namespace {

absl::string_view Trimmed(std::string_view cell) {
  return absl::StripAsciiWhitespace({cell.data(), cell.size()});
}

// The one under which more of the column's values are numbers. With "1,500" alone it is the point.
DecimalMark DecimalMarkOf(const TokenIndex& index, size_t column) {
  int64_t comma_minus_point = 0;
  std::vector<std::string_view> cells;
  for (uint32_t row = 0; row < index.row_count(); ++row) {
    index.row(row).Unpack(cells);
    comma_minus_point += ParseAmount(cells[column], DecimalMark::kComma).has_value() -
                         ParseAmount(cells[column], DecimalMark::kPoint).has_value();
  }
  return comma_minus_point > 0 ? DecimalMark::kComma : DecimalMark::kPoint;
}

// For each row, a number that grows with its value in `column`, or shrinks; 0 for a blank.
std::vector<uint32_t> RanksBy(const TokenIndex& index, size_t column, bool highest) {
  struct Value {
    auto Key() const { return std::tie(is_text, number, text); }

    bool is_text = false;
    double number = 0;
    absl::string_view text;
    uint32_t row = 0;
  };
  const DecimalMark mark = DecimalMarkOf(index, column);
  std::vector<Value> values;
  std::vector<std::string_view> cells;
  for (uint32_t row = 0; row < index.row_count(); ++row) {
    index.row(row).Unpack(cells);
    const absl::string_view text = Trimmed(cells[column]);
    if (const std::optional<double> number = ParseAmount(cells[column], mark)) {
      values.push_back({.number = *number, .row = row});
    } else if (!text.empty()) {
      values.push_back({.is_text = true, .text = text, .row = row});
    }
  }
  // Among numbers, a text such as "n/a" is neither the highest nor the lowest.
  std::ranges::sort(values, [&](const Value& a, const Value& b) {
    if (a.is_text != b.is_text) return a.is_text;
    return highest ? a.Key() < b.Key() : b.Key() < a.Key();
  });
  std::vector<uint32_t> ranks(index.row_count());
  uint32_t rank = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    if (i == 0 || values[i].Key() != values[i - 1].Key()) ++rank;
    ranks[values[i].row] = rank;
  }
  return ranks;
}

std::vector<uint32_t> RanksOfRows(const TokenIndex& index, Canonical rule, size_t column) {
  if (rule == Canonical::kHighest || rule == Canonical::kLowest) {
    return RanksBy(index, column, rule == Canonical::kHighest);
  }
  std::vector<uint32_t> ranks(index.row_count());
  if (rule == Canonical::kComplete) {
    std::vector<std::string_view> cells;
    for (size_t row = 0; row < ranks.size(); ++row) {
      index.row(row).Unpack(cells);
      ranks[row] = std::ranges::count_if(cells, [](auto cell) { return !Trimmed(cell).empty(); });
    }
  }
  return ranks;
}

// The length of a record's words. One that no other record has may be a typo, and counts for less.
float Fullness(const TokenIndex& index, RecordId record) {
  float fullness = 1;
  PackedRecord::ForEachTerm(index.Packed(record), [&](TermId id) {
    const Vocabulary::Term& term = index.vocabulary()[id];
    if (term.script == Script::kDelimiter) return;
    const bool confirmed = term.rarity < index.unique_rarity() || index.RowsOf(record).size() > 1;
    fullness += static_cast<float>(term.length) * (confirmed ? 1 : 0.75F);
  });
  return fullness;
}

}  // namespace

CanonicalOrder::CanonicalOrder(const TokenIndex& index, Canonical rule, size_t column)
    : index_(index) {
  const std::vector<uint32_t> of_rows = RanksOfRows(index, rule, column);
  for (RecordId record = 0; record < index.record_count(); ++record) {
    const std::span<const uint32_t> rows = index.RowsOf(record);
    rows_.push_back(std::ranges::max(rows, {}, [&](uint32_t row) { return of_rows[row]; }));
    ranks_.push_back(rule == Canonical::kFrequent ? rows.size() : of_rows[rows_.back()]);
    fullness_.push_back(Fullness(index, record));
  }
}

void CanonicalOrder::MeasureTypicality(const Graph& graph, const Labels* labels) {
  constexpr float kWorthOfFullness = 0.35F;
  const auto copies = [&](RecordId of) { return static_cast<float>(index_.RowsOf(of).size()); };
  typicality_.resize(rows_.size());
  for (RecordId record = 0; record < rows_.size(); ++record) {
    float support = copies(record);
    for (const uint32_t i : graph.incident[record]) {
      const Edge& edge = graph.edges[i];
      const RecordId other = edge.Other(record);
      if (labels == nullptr ? edge.allowed : (*labels)[other] == (*labels)[record]) {
        support += copies(other) * edge.similarity;
      }
    }
    typicality_[record] = support * std::pow(fullness_[record], kWorthOfFullness);
  }
}

bool CanonicalOrder::Prefers(RecordId a, RecordId b) const {
  if (ranks_[a] != ranks_[b]) return ranks_[a] > ranks_[b];
  if (typicality_[a] != typicality_[b]) return typicality_[a] > typicality_[b];
  return index_.row(rows_[a]).Precedes(index_.row(rows_[b]));
}

}  // namespace akin
