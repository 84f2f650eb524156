// How often the columns of two unrelated records agree: the u of Fellegi and Sunter.

#ifndef AKIN_INDEX_GROUPING_CHANCE_H_
#define AKIN_INDEX_GROUPING_CHANCE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "base/processor.h"
#include "index/neighbours/comparer.h"
#include "index/tokens/token_index.h"

namespace akin {

// How far one column of a pair agrees.
enum class Level : uint8_t { kBlank, kDifferent, kPartial, kClose, kEqual };

// A number for each Level.
struct ByLevel {
  static constexpr std::array kFilled = {Level::kDifferent, Level::kPartial, Level::kClose,
                                         Level::kEqual};

  double& operator[](Level level) { return values[static_cast<size_t>(level)]; }
  double operator[](Level level) const { return values[static_cast<size_t>(level)]; }
  // A blank is no evidence either way, so it is left out.
  double total() const { return values[1] + values[2] + values[3] + values[4]; }

  std::array<double, kFilled.size() + 1> values{};
};

// Of the pair that `comparer` has just aligned.
Level LevelOf(size_t column, const Comparer& comparer, const Alignment& alignment);

// How many records of a token index have each value of each column. Values are counted in hash
// buckets, and the few that share one seem a little commoner than they are. Immutable.
class ValueCounts {
 public:
  // `of_values`, if given, gets the count of each column of each record.
  ValueCounts(const TokenIndex& index, size_t columns, std::vector<uint32_t>* of_values = nullptr);

  // Calls `visit(column, count)` for each column of a record of `from`, which may be another index.
  void ForEachValue(const TokenIndex& from, RecordId record,
                    absl::FunctionRef<void(size_t column, size_t count)> visit) const;

 private:
  template <typename Visit>
  void ForEachBucket(const TokenIndex& from, RecordId record, Visit visit) const;

  const TokenIndex& index_;
  std::vector<uint16_t> counts_;
};

// The log of the number of records that a chance is taken over.
float LogTableSize(size_t records);

// Immutable.
class ChanceAgreement {
 public:
  ChanceAgreement() = default;
  ChanceAgreement(const TokenIndex& index, std::span<const FuzzyColumn> columns);
  // For some of the `records` of `layers`, which are then numbered from 0. `log_shares` are those
  // that the whole table gave. It has no RecurringShare().
  ChanceAgreement(const Layers& layers, std::span<const RecordId> records,
                  std::vector<ByLevel> log_shares);

  const std::vector<ByLevel>& log_shares() const { return log_shares_; }

  // The log of the share of random pairs that agree so far. For kEqual, LogFrequency() is better.
  float LogShare(size_t column, Level level) const {
    return static_cast<float>(log_shares_[column][level]);
  }

  // The log of the number of records that have this record's value.
  float LogCount(RecordId record, size_t column) const {
    return kStep * static_cast<float>(log_counts_[record * log_shares_.size() + column]);
  }
  // The log of the chance that another record has it too.
  float LogFrequency(RecordId record, size_t column) const {
    return LogCount(record, column) - log_records_;
  }

  // The share of the records whose value several others have too.
  float RecurringShare(size_t column) const { return recurring_shares_[column]; }

  void Prefetch(RecordId record) const {
    PrefetchLine(log_counts_.data() + record * log_shares_.size());
  }

 private:
  static constexpr float kStep = 0.1F;

  static uint8_t Quantise(size_t count);

  void CompareRandomPairs(const TokenIndex& index, std::span<const FuzzyColumn> columns);
  void CountValues(const TokenIndex& index);

  std::vector<ByLevel> log_shares_;
  std::vector<uint8_t> log_counts_;
  std::vector<float> recurring_shares_;
  float log_records_ = 0;
};

}  // namespace akin

#endif  // AKIN_INDEX_GROUPING_CHANCE_H_
