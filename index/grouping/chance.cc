#include "index/grouping/chance.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

namespace akin {

Level LevelOf(size_t column, const Comparer& comparer, const Alignment& alignment) {
  const TokenizedRow::Field& a = comparer.a().fields[column];
  if (a.blank() || comparer.b().fields[column].blank()) return Level::kBlank;
  const float similarity = alignment.columns[column].similarity;
  if (similarity > 0.94F) return Level::kEqual;
  // A given name and a surname may have changed places.
  const bool has_moved =
      std::ranges::all_of(std::span(alignment.a).subspan(a.begin, a.size()),
                          [](const Coverage& cover) { return cover.moved && cover.trust > 0.6F; });
  if (similarity > 0.74F || has_moved) return Level::kClose;
  return similarity > 0.4F ? Level::kPartial : Level::kDifferent;
}

template <typename Visit>
void ValueCounts::ForEachBucket(const TokenIndex& from, RecordId record, Visit visit) const {
  from.ForEachField(record, [&](size_t column, std::span<const uint32_t> cells) {
    uint64_t hash = column + 1;
    for (const uint32_t cell : cells) {
      TermId term = PackedRecord::TermOf(cell);
      if (&from != &index_) term = index_.vocabulary().Find(from.vocabulary()[term].hash);
      if (term == kNoTerm) return;
      hash = (hash + term) * 0x9E3779B97F4A7C15;
    }
    visit(column, (hash >> 32) & (counts_.size() - 1));
  });
}

ValueCounts::ValueCounts(const TokenIndex& index, size_t columns, std::vector<uint32_t>* of_values)
    : index_(index),
      counts_(ArrayOf<uint16_t>(std::bit_ceil(4 * index.record_count() * columns + 1))) {
  constexpr size_t kAhead = 32;
  std::vector<uint32_t> buckets(index.record_count() * columns);
  for (RecordId record = 0; record < index.record_count(); ++record) {
    ForEachBucket(index, record, [&](size_t column, size_t bucket) {
      buckets[record * columns + column] = bucket;
    });
  }
  const auto count_at = [&](size_t i) -> uint16_t& {
    PrefetchLine(&counts_[buckets[std::min(i + kAhead, buckets.size() - 1)]]);
    return counts_[buckets[i]];
  };
  for (size_t i = 0; i < buckets.size(); ++i) {
    if (uint16_t& count = count_at(i); count < UINT16_MAX) ++count;
  }
  if (of_values == nullptr) return;
  for (size_t i = 0; i < buckets.size(); ++i) buckets[i] = count_at(i);
  *of_values = std::move(buckets);
}

void ValueCounts::ForEachValue(const TokenIndex& from, RecordId record,
                               absl::FunctionRef<void(size_t column, size_t count)> visit) const {
  ForEachBucket(from, record,
                [&](size_t column, size_t bucket) { visit(column, counts_[bucket]); });
}

float LogTableSize(size_t records) {
  // A small table is taken for a sample of a larger one, as it is for the rarity of words.
  constexpr float kFewestRecords = 200;
  return std::log(static_cast<float>(records) + kFewestRecords);
}

ChanceAgreement::ChanceAgreement(const TokenIndex& index, std::span<const FuzzyColumn> columns)
    : log_shares_(columns.size()), log_records_(LogTableSize(index.record_count())) {
  CompareRandomPairs(index, columns);
  CountValues(index);
}

ChanceAgreement::ChanceAgreement(const Layers& layers, std::span<const RecordId> records,
                                 std::vector<ByLevel> log_shares)
    : log_shares_(std::move(log_shares)), log_records_(LogTableSize(layers.row_count())) {
  const size_t columns = log_shares_.size();
  std::vector<size_t> counts(records.size() * columns);
  for (const TokenIndex* counted : {&layers.built(), layers.recent()}) {
    if (counted == nullptr) continue;
    const auto& values = counted->attachments().Get<ValueCounts>(*counted, columns);
    std::vector<size_t> of_record(columns);
    for (size_t i = 0; i < records.size(); ++i) {
      const auto [layer, record] = layers.Locate(records[i]);
      std::ranges::fill(of_record, 0);
      values.ForEachValue(layer, record,
                          [&](size_t column, size_t count) { of_record[column] = count; });
      for (size_t column = 0; column < columns; ++column)
        counts[i * columns + column] += of_record[column];
    }
  }
  std::ranges::transform(counts, std::back_inserter(log_counts_), Quantise);
}

// The log of how many others there are, in steps.
uint8_t ChanceAgreement::Quantise(size_t count) {
  return count > 2 ? std::lround(std::log(static_cast<float>(count - 1)) / kStep) : 0;
}

void ChanceAgreement::CompareRandomPairs(const TokenIndex& index,
                                         std::span<const FuzzyColumn> columns) {
  constexpr size_t kMostPairs = 3000;
  // What a table that is too small to show it is taken to have.
  constexpr ByLevel kUsual{{0, 94, 5, 0.7, 0.3}};
  const size_t records = index.record_count();
  std::vector<ByLevel> counts(columns.size(), kUsual);
  Comparer comparer(index, columns);
  std::mt19937
      random;  // Records are numbered by their hashes, so the order of the rows is of no account.
  for (size_t pair = 0; pair < std::min(kMostPairs, records * records / 8); ++pair) {
    const RecordId a = random() % records;
    const RecordId b = (a + 1 + random() % (records - 1)) % records;
    const Alignment& alignment = comparer.Align(a, b);
    for (size_t column = 0; column < columns.size(); ++column)
      ++counts[column][LevelOf(column, comparer, alignment)];
  }
  for (size_t column = 0; column < columns.size(); ++column) {
    for (const Level level : ByLevel::kFilled)
      log_shares_[column][level] = std::log(counts[column][level] / counts[column].total());
  }
}

void ChanceAgreement::CountValues(const TokenIndex& index) {
  constexpr size_t kSeveral = 5;
  const size_t columns = log_shares_.size();
  std::vector<uint32_t> counts;
  const ValueCounts values(index, columns, &counts);
  std::vector<uint8_t> quantised(std::min<size_t>(index.record_count() * columns, UINT16_MAX) + 1);
  for (size_t count = 0; count < quantised.size(); ++count) quantised[count] = Quantise(count);
  std::vector<size_t> recurring(columns);
  log_counts_.resize(counts.size());
  for (size_t i = 0, column = 0; i < counts.size();
       ++i, column = column + 1 < columns ? column + 1 : 0) {
    recurring[column] += counts[i] > kSeveral ? 1 : 0;
    log_counts_[i] = quantised[counts[i]];
  }
  for (const size_t records : recurring) {
    recurring_shares_.push_back(static_cast<float>(records) /
                                static_cast<float>(std::max<size_t>(index.record_count(), 1)));
  }
}

}  // namespace akin
