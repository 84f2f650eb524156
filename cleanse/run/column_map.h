// --on: which column of the input is compared with which column of the reference.

#ifndef AKIN_CLEANSE_RUN_COLUMN_MAP_H_
#define AKIN_CLEANSE_RUN_COLUMN_MAP_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "akin/v1/table.pb.h"
#include "base/column_expression.h"
#include "client/cells.h"
#include "table/core/table.h"

namespace akin::cleanse {

// What an input table gives for one compared column.
struct InputColumn {
  // As the user or the index has it, such as "first+last".
  std::string name;
  ColumnExpression cells;
};

// Adds to `row` a value for each of `columns`, as the API takes it.
void AddInputValues(const std::vector<InputColumn>& columns, Cells input, v1::Row& row);

class ColumnMap {
 public:
  struct Pair {
    std::string input;
    std::string reference;
  };

  // From lists such as "name,town=city". Either side may be a ColumnExpression.
  explicit ColumnMap(const std::vector<std::string>& lists);

  const std::vector<Pair>& pairs() const { return pairs_; }

  // One side of each pair.
  std::vector<std::string> inputs() const;
  std::vector<std::string> references() const;

  // An option may call a column by either of its names. This gives the reference's.
  std::string ReferenceName(const std::string& column) const;

  // The input column for each compared column of `index`. One that is not mapped has the same name
  // on both sides. Fails if the map asks for other columns than the index compares.
  absl::StatusOr<std::vector<std::string>> InputsFor(const v1::Definition& index) const;

  // The same, found in `input`. Of the alternatives of a column that has the same name on both
  // sides, the input needs only one.
  absl::StatusOr<std::vector<InputColumn>> FindInputs(const v1::Definition& index,
                                                      const TableReader& input) const;

  // For comparing `table` with itself, where a "=" can only give a name to joined columns or
  // alternatives. That name becomes the input's side.
  absl::StatusOr<ColumnMap> Within(const TableReader& table) const;

 private:
  std::vector<Pair> pairs_;
};

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_RUN_COLUMN_MAP_H_
