// The rows that a run gave, kept so that a person can try thresholds, browse and download.

#ifndef AKIN_CLEANSE_WORKSPACE_RESULT_H_
#define AKIN_CLEANSE_WORKSPACE_RESULT_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "akin/v1/matching.pb.h"
#include "base/rows.h"
#include "table/core/options.h"

namespace akin::workspace {

// Below this, a verdict does not follow from the confidence alone: each of two equal reference rows
// has up to 50%, and is never a match.
inline constexpr int kLeastAcceptPercent = 51;

// Safe to use from any number of threads.
class Result {
 public:
  // In a grouping, a row's "answer" is its canonical row, so a canonical row has none. Merged
  // groups have no answers at all.
  enum class Shape : uint8_t { kLookup, kGrouping, kMerged };

  struct Table {
    std::vector<std::string> header;
    std::vector<CellType> types;
    Rows rows;
  };

  // The answers whose confidence, in percent and rounded down, is the bin's position.
  struct Bin {
    uint64_t answers = 0;
    // How many of them are wrong, if the confidence is right.
    double expected_wrong = 0;
  };
  using Histogram = std::array<Bin, 101>;

  struct Filter {
    bool operator==(const Filter&) const = default;

    int accept_percent = 0;
    std::optional<v1::Verdict> verdict;
    // Some cell has it, whatever the case of its Latin letters.
    std::string text;
    // Default: the input's order, except that a group's rows are together, the largest group first.
    std::optional<size_t> sort_column;
    bool descending = false;
  };

  Result(Shape shape, Table table);

  const std::vector<std::string>& header() const { return table_.header; }
  const std::vector<CellType>& types() const { return table_.types; }
  size_t size() const { return table_.rows.size(); }
  const Histogram& histogram() const { return histogram_; }

  // The rows that pass, in order. The last selection is kept, so further pages of it cost nothing.
  std::shared_ptr<const std::vector<uint32_t>> Select(Filter filter) const;

  v1::Verdict VerdictOf(size_t row, int accept_percent) const;
  // As the command writes them with that --accept.
  void GetCells(size_t row, int accept_percent, std::vector<std::string_view>& cells) const;

  // Writes all rows, in the format that `path` names.
  absl::Status Save(const std::string& path, int accept_percent) const;

 private:
  static constexpr int8_t kNoAnswer = -1;

  size_t ColumnNamed(std::string_view name) const;
  void ScoreAnswers(Shape shape);
  void OrderByGroup();
  void Sort(size_t column, bool descending, std::vector<uint32_t>& rows) const;

  const Table table_;
  std::optional<size_t> verdict_column_;
  // For each row: its bin, or kNoAnswer.
  std::vector<int8_t> bins_;
  Histogram histogram_;
  std::vector<uint32_t> default_order_;

  mutable std::mutex mutex_;
  mutable Filter last_filter_;
  mutable std::shared_ptr<const std::vector<uint32_t>> last_selection_;
};

}  // namespace akin::workspace

#endif  // AKIN_CLEANSE_WORKSPACE_RESULT_H_
