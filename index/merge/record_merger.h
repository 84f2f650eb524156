// Makes one record of the rows of an entity.

#ifndef AKIN_INDEX_MERGE_RECORD_MERGER_H_
#define AKIN_INDEX_MERGE_RECORD_MERGER_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "base/rows.h"
#include "index/merge/value_order.h"
#include "index/tokens/definition.h"

namespace akin {

// Immutable, and safe to use from any number of threads.
class RecordMerger {
 public:
  // By the merge rules of a valid definition. `sample` gives some of the table's rows, which show
  // how it writes dates and numbers. It is called only if a rule needs that.
  RecordMerger(const Definition& definition, absl::FunctionRef<std::vector<Row>()> sample);

  // Views of cells of `rows`, which are at least one, and whose order does not matter. A
  // placeholder such as "N/A" beats only a blank.
  std::vector<std::string_view> Merge(std::span<const Row> rows) const;

 private:
  struct Rule {
    // For each row, given its value in the column `by`: the higher the better.
    std::vector<uint32_t> Rank(std::vector<std::string_view> values) const;

    MergeRule::Pick pick = MergeRule::Pick::kFrequent;
    size_t by = 0;
    std::vector<std::string> preferred;
    ValueOrder order;
  };

  // The first is for the columns that no rule names.
  std::vector<Rule> rules_{1};
  // For each column, a position in `rules_`.
  std::vector<size_t> rule_of_column_;
};

}  // namespace akin

#endif  // AKIN_INDEX_MERGE_RECORD_MERGER_H_
