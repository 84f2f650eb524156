#include "index/grouping/canonical.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <string_view>

#include "index/merge/best_value.h"
#include "index/merge/value_order.h"

namespace akin {
namespace {

std::vector<uint32_t> RanksOfRows(const TokenIndex& index, Canonical rule, size_t column) {
  if (rule == Canonical::kHighest || rule == Canonical::kLowest) {
    std::vector<std::string_view> values(index.row_count());
    for (size_t row = 0; row < values.size(); ++row) values[row] = index.row(row).Cell(column);
    return ValueOrder::OfNumbers(values).Rank(values, rule == Canonical::kHighest);
  }
  std::vector<uint32_t> ranks(index.row_count());
  if (rule == Canonical::kComplete) {
    std::vector<std::string_view> cells;
    for (size_t row = 0; row < ranks.size(); ++row) {
      index.row(row).Unpack(cells);
      ranks[row] = std::ranges::count_if(cells, std::not_fn(IsBlankCell));
    }
  }
  return ranks;
}

// The length of each record's words. One that no other row has may be a typo, and counts for less.
std::vector<float> FullnessOfRecords(const TokenIndex& index) {
  // A byte for each term, so that the cache holds them.
  struct Brief {
    uint8_t length : 7;
    bool is_unique : 1;
  };
  std::vector<Brief> briefs(index.vocabulary().size());
  for (TermId id = 0; id < briefs.size(); ++id) {
    const Vocabulary::Term& term = index.vocabulary()[id];
    if (term.script != Script::kDelimiter)
      briefs[id] = {term.length, term.rarity >= index.unique_rarity()};
  }
  std::vector<float> fullness(index.record_count(), 1);
  for (RecordId record = 0; record < fullness.size(); ++record) {
    const float worth_if_unique = index.RowsOf(record).size() > 1 ? 1 : 0.75F;
    PackedRecord::ForEachTerm(index.Packed(record), [&](TermId id) {
      fullness[record] +=
          static_cast<float>(briefs[id].length) * (briefs[id].is_unique ? worth_if_unique : 1);
    });
  }
  return fullness;
}

}  // namespace

CanonicalOrder::CanonicalOrder(const TokenIndex& index, Canonical rule, size_t column)
    : index_(index), fullness_(FullnessOfRecords(index)) {
  const std::vector<uint32_t> of_rows = RanksOfRows(index, rule, column);
  for (RecordId record = 0; record < index.record_count(); ++record) {
    const std::span<const uint32_t> rows = index.RowsOf(record);
    rows_.push_back(std::ranges::max(rows, {}, [&](uint32_t row) { return of_rows[row]; }));
    ranks_.push_back(rule == Canonical::kFrequent ? rows.size() : of_rows[rows_.back()]);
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
