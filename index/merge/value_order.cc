#include "index/merge/value_order.h"

#include <algorithm>
#include <tuple>

#include "absl/strings/ascii.h"
#include "index/merge/timestamp.h"

namespace akin {

ValueOrder ValueOrder::OfNumbers(std::span<const std::string_view> column) {
  int64_t comma_minus_point = 0;
  for (const std::string_view value : column) {
    comma_minus_point += ParseAmount(value, DecimalMark::kComma).has_value() -
                         ParseAmount(value, DecimalMark::kPoint).has_value();
  }
  ValueOrder order;
  order.mark_ = comma_minus_point > 0 ? DecimalMark::kComma : DecimalMark::kPoint;
  return order;
}

ValueOrder ValueOrder::OfDatesOrNumbers(std::span<const std::string_view> column) {
  ValueOrder order = OfNumbers(column);
  int64_t dates_minus_numbers = 0;
  int64_t day_first_minus_month_first = 0;
  bool has_slashes = false;
  for (const std::string_view value : column) {
    const std::optional<Timestamp> time = Timestamp::Of(value);
    dates_minus_numbers += time.has_value() - ParseAmount(value, order.mark_).has_value();
    if (!time || !time->date.day_first) continue;
    has_slashes |= value.find('/') != std::string_view::npos;
    if (time->date.day > 12) day_first_minus_month_first += *time->date.day_first ? 1 : -1;
  }
  order.has_dates_ = dates_minus_numbers > 0;
  // Those who put the month first write slashes.
  order.day_first_ =
      day_first_minus_month_first == 0 ? !has_slashes : day_first_minus_month_first > 0;
  return order;
}

std::optional<double> ValueOrder::NumberOf(std::string_view value) const {
  if (!has_dates_) return ParseAmount(value, mark_);
  const std::optional<Timestamp> time = Timestamp::Of(value);
  return time ? std::optional(time->Seconds(day_first_)) : std::nullopt;
}

std::vector<uint32_t> ValueOrder::Rank(std::span<const std::string_view> values,
                                       bool highest) const {
  struct Entry {
    auto Key() const { return std::tie(is_text, number, text); }

    bool is_text = false;
    double number = 0;
    absl::string_view text;
    uint32_t position = 0;
  };
  std::vector<Entry> entries;
  for (uint32_t i = 0; i < values.size(); ++i) {
    const absl::string_view text = absl::StripAsciiWhitespace({values[i].data(), values[i].size()});
    if (const std::optional<double> number = NumberOf(values[i])) {
      entries.push_back({.number = *number, .position = i});
    } else if (!text.empty()) {
      entries.push_back({.is_text = true, .text = text, .position = i});
    }
  }
  std::ranges::sort(entries, [&](const Entry& a, const Entry& b) {
    if (a.is_text != b.is_text) return a.is_text;
    return highest ? a.Key() < b.Key() : b.Key() < a.Key();
  });
  std::vector<uint32_t> ranks(values.size());
  uint32_t rank = 0;
  for (size_t i = 0; i < entries.size(); ++i) {
    if (i == 0 || entries[i].Key() != entries[i - 1].Key()) ++rank;
    ranks[entries[i].position] = rank;
  }
  return ranks;
}

}  // namespace akin
