#include "index/merge/record_merger.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "base/names.h"
#include "base/null.h"
#include "index/merge/best_value.h"
#include "matcher/kinds/value_reader.h"

namespace akin {
namespace {

using Pick = MergeRule::Pick;

bool IsPlaceholder(std::string_view value) {
  constexpr size_t kLongest = 80;
  thread_local Tokenizer tokenizer({});
  return value.size() <= kLongest && tokenizer.Read(value) &&
         (tokenizer.words().empty() || IsListedPlaceholder(tokenizer));
}

// Padding does not count.
int64_t CountCharacters(std::string_view value) {
  return std::ranges::count_if(absl::StripAsciiWhitespace({value.data(), value.size()}),
                               [](char byte) { return (byte & 0xC0) != 0x80; });
}

// `ranks` has one for each value, or is empty if the rule does not rank rows.
std::string_view PickValue(std::span<const std::string_view> values, Pick pick,
                           std::span<const uint32_t> ranks) {
  std::vector<RankedValue> ranked;
  for (size_t row = 0; row < values.size(); ++row) {
    if (IsBlankCell(values[row])) continue;
    RankedValue& entry = ranked.emplace_back(RankedValue{values[row]});
    if (pick == Pick::kLongest) entry.rank = CountCharacters(entry.value);
    if (!ranks.empty()) entry.rank = ranks[row];
  }
  if (ranked.empty()) {
    return std::ranges::min(values, {}, [](auto blank) { return std::pair(IsNull(blank), blank); });
  }
  if (std::ranges::adjacent_find(ranked, std::not_equal_to(), &RankedValue::value) ==
      ranked.end()) {
    return ranked.front().value;
  }
  for (RankedValue& entry : ranked) {
    if (IsPlaceholder(entry.value)) entry.rank = -1;
  }
  return BestValue(ranked);
}

}  // namespace

RecordMerger::RecordMerger(const Definition& definition,
                           absl::FunctionRef<std::vector<Row>()> sample)
    : rule_of_column_(definition.header.size()) {
  std::optional<std::vector<Row>> sampled;
  for (const MergeRule& given : definition.merge_rules) {
    Rule rule{.pick = given.pick,
              .by = FindName(definition.header, given.by).value_or(0),
              .preferred = given.preferred};
    if (rule.pick == Pick::kNewest) {
      if (!sampled) sampled = sample();
      std::vector<std::string_view> column;
      for (const Row row : *sampled) column.push_back(row.Cell(rule.by));
      rule.order = ValueOrder::OfDatesOrNumbers(column);
    }
    if (given.column == "*") {
      rules_.front() = std::move(rule);
    } else {
      rule_of_column_[FindName(definition.header, given.column).value()] = rules_.size();
      rules_.push_back(std::move(rule));
    }
  }
}

std::vector<uint32_t> RecordMerger::Rule::Rank(std::vector<std::string_view> values) const {
  if (pick == Pick::kNewest) {
    std::ranges::replace_if(values, IsPlaceholder, std::string_view());
    return order.Rank(values);
  }
  std::vector<uint32_t> ranks;
  ranks.reserve(values.size());
  for (const std::string_view value : values) {
    ranks.push_back(preferred.size() - FindName(preferred, value).value_or(preferred.size()));
  }
  return ranks;
}

std::vector<std::string_view> RecordMerger::Merge(std::span<const Row> rows) const {
  std::vector<std::string_view> merged = rows.front().Cells();
  if (rows.size() == 1) return merged;
  std::vector<std::string_view> by_column(merged.size() * rows.size());
  for (size_t row = 0; row < rows.size(); ++row) {
    rows[row].Unpack(merged);
    for (size_t i = 0; i < merged.size(); ++i) by_column[i * rows.size() + row] = merged[i];
  }
  const auto column = [&](size_t i) {
    return std::span(by_column).subspan(i * rows.size(), rows.size());
  };

  std::vector<std::vector<uint32_t>> ranks(rules_.size());
  for (size_t i = 0; i < rules_.size(); ++i) {
    const Rule& rule = rules_[i];
    if (rule.pick != Pick::kNewest && rule.pick != Pick::kPreferred) continue;
    ranks[i] = rule.Rank({column(rule.by).begin(), column(rule.by).end()});
  }
  for (size_t i = 0; i < merged.size(); ++i) {
    const size_t rule = rule_of_column_[i];
    merged[i] = PickValue(column(i), rules_[rule].pick, ranks[rule]);
  }
  return merged;
}

}  // namespace akin
