#include "index/grouping/number_guard.h"

#include <algorithm>

namespace akin {
namespace {

// Rows that are numbered in so many ways are compared on a sample.
constexpr size_t kMostSamples = 16;

}  // namespace

NumberGuard::NumberGuard(const TokenIndex& index, std::span<const FuzzyColumn> columns,
                         const Limits& limits)
    : index_(index),
      limits_(limits),
      comparer_(index, columns),
      active_(
          (limits.numbers_must_agree && std::ranges::count(limits.has_open_numbers, true) > 0) ||
          std::ranges::any_of(columns, [](const FuzzyColumn& column) {
            return column.numerals != Numerals::kUnset && column.numerals != Numerals::kNeither;
          })) {}

NumberGuard::Samples NumberGuard::SamplesOf(RecordId head) const {
  if (const auto found = samples_.find(head); found != samples_.end()) return found->second;
  uint64_t numbers = 0;
  uint64_t place = 0;
  PackedRecord::ForEachField(index_.Packed(head), [&](uint32_t, std::span<const uint32_t> cells) {
    for (const uint32_t& cell : cells) {
      const Vocabulary::Term& term = index_.vocabulary()[PackedRecord::TermOf(cell)];
      const int at_ends = (&cell == &cells.front() ? 1 : 0) + (&cell == &cells.back() ? 2 : 0);
      if (term.script == Script::kNumber) numbers = numbers * 31 + term.hash + place + at_ends;
    }
    place += 4;
  });
  return numbers == 0 ? Samples() : Samples{{head, numbers}};
}

bool NumberGuard::Allows(RecordId head, RecordId other) {
  return Allows(head, other, [&](RecordId x, RecordId y) {
    return limits_.AllowNumbers(comparer_.Align(x, y));
  });
}

bool NumberGuard::Allows(RecordId head, RecordId other,
                         absl::FunctionRef<bool(RecordId, RecordId)> agree) const {
  if (!active_) return true;
  const Samples theirs = SamplesOf(other);
  return std::ranges::all_of(SamplesOf(head), [&](const Sample& a) {
    return std::ranges::all_of(theirs, [&](const Sample& b) {
      return a.numbers == b.numbers || agree(a.record, b.record);
    });
  });
}

void NumberGuard::Join(RecordId head, RecordId other) {
  if (!active_) return;
  Samples all = SamplesOf(head);
  for (const Sample& sample : SamplesOf(other)) {
    const bool is_new = std::ranges::count(all, sample.numbers, &Sample::numbers) == 0;
    if (is_new && all.size() < kMostSamples) all.push_back(sample);
  }
  samples_.erase(other);
  samples_[head] = std::move(all);
}

}  // namespace akin
