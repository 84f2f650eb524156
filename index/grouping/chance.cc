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

ChanceAgreement::ChanceAgreement(const TokenIndex& index, std::span<const FuzzyColumn> columns)
    : log_shares_(columns.size()) {
  // A small table is taken for a sample of a larger one, as it is for the rarity of words.
  constexpr float kFewestRecords = 200;
  log_records_ = std::log(static_cast<float>(index.record_count()) + kFewestRecords);
  CompareRandomPairs(index, columns);
  CountValues(index);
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

// Values are counted in hash buckets. The few that share one seem a little commoner than they are.
void ChanceAgreement::CountValues(const TokenIndex& index) {
  const size_t columns = log_shares_.size();
  std::vector<uint32_t> buckets(index.record_count() * columns);
  auto counts = ArrayOf<uint16_t>(std::bit_ceil(4 * buckets.size() + 1));
  for (RecordId record = 0; record < index.record_count(); ++record) {
    index.ForEachField(record, [&](size_t column, std::span<const uint32_t> cells) {
      uint64_t hash = column + 1;
      for (const uint32_t cell : cells)
        hash = (hash + PackedRecord::TermOf(cell)) * 0x9E3779B97F4A7C15;
      buckets[record * columns + column] = (hash >> 32) & (counts.size() - 1);
    });
  }
  for (const uint32_t bucket : buckets) counts[bucket] += counts[bucket] < UINT16_MAX ? 1 : 0;
  constexpr float kSeveral = 4;
  recurring_shares_.resize(columns);
  log_counts_.reserve(buckets.size());
  for (const uint32_t bucket : buckets) {
    const float others = static_cast<float>(counts[bucket]) - 1;
    if (others > kSeveral)
      recurring_shares_[log_counts_.size() % columns] +=
          1 / static_cast<float>(index.record_count());
    log_counts_.push_back(others > 1 ? std::lround(std::log(others) / kStep) : 0);
  }
}

}  // namespace akin
