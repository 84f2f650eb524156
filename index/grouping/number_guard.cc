#include "index/grouping/number_guard.h"

#include <algorithm>

namespace akin {
namespace {

// Rows that are numbered in so many ways are compared on a sample.
constexpr size_t kMostWitnesses = 16;

}  // namespace

NumberGuard::NumberGuard(const TokenIndex& index, std::span<const FuzzyColumn> columns,
                         const Limits& limits)
    : index_(index),
      limits_(limits),
      comparer_(index, columns),
      active_(std::ranges::count(limits.numbers_must_agree, true) > 0 ||
              std::ranges::any_of(columns, [](const FuzzyColumn& column) {
                return column.numerals != Numerals::kUnset && column.numerals != Numerals::kNeither;
              })) {}

NumberGuard::Witnesses NumberGuard::WitnessesOf(RecordId head) const {
  if (const auto found = witnesses_.find(head); found != witnesses_.end()) return found->second;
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
  return numbers == 0 ? Witnesses() : Witnesses{{head, numbers}};
}

bool NumberGuard::Allows(RecordId head, RecordId other) {
  if (!active_) return true;
  const Witnesses theirs = WitnessesOf(other);
  return std::ranges::all_of(WitnessesOf(head), [&](const Witness& a) {
    return std::ranges::all_of(theirs, [&](const Witness& b) {
      return a.numbers == b.numbers || limits_.AllowNumbers(comparer_.Align(a.record, b.record));
    });
  });
}

void NumberGuard::Join(RecordId head, RecordId other) {
  if (!active_) return;
  Witnesses all = WitnessesOf(head);
  for (const Witness& witness : WitnessesOf(other)) {
    const bool is_new = std::ranges::count(all, witness.numbers, &Witness::numbers) == 0;
    if (is_new && all.size() < kMostWitnesses) all.push_back(witness);
  }
  witnesses_.erase(other);
  witnesses_[head] = std::move(all);
}

}  // namespace akin
