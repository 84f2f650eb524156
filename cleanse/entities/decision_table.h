// Tables with a column _Decision: the review queue, the list of decisions, and a lookup's output to
// which someone has added one.

#ifndef AKIN_CLEANSE_ENTITIES_DECISION_TABLE_H_
#define AKIN_CLEANSE_ENTITIES_DECISION_TABLE_H_

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "akin/v1/entities.pb.h"
#include "cleanse/run/column_map.h"
#include "cleanse/run/service.h"
#include "table/core/table.h"

namespace akin::cleanse {

inline constexpr const char* kKeyColumn = "_Key";
inline constexpr const char* kOtherKeyColumn = "_Other_key";
inline constexpr const char* kDecisionColumn = "_Decision";
inline constexpr const char* kWhoColumn = "_Who";
// Where _Key is blank: the input of a lookup.
inline constexpr const char* kInputColumn = "_Input";

// A JSON object of the values, by the names of the index's columns, whose order a rebuild can
// change. In a cell of its own, a spreadsheet could take a value for a number or a date, and the
// decision would then be about an input that never comes.
std::string InputText(const v1::Row& input, const v1::Definition& index);

// Turns the rows of one table into decisions.
class DecisionReader {
 public:
  // It needs only the header of `table`. `on` is the --on of the lookup that wrote it, if that is
  // known.
  static absl::StatusOr<DecisionReader> For(const TableReader& table, const v1::Definition& index,
                                            const std::vector<std::string>& on = {});

  // The decision has no type if _Decision is blank. An error has no place.
  absl::StatusOr<v1::Decision> Read(Cells row) const;

 private:
  // Positions in a row.
  size_t decision_ = 0;
  size_t other_key_ = 0;
  std::optional<size_t> who_;
  std::optional<size_t> input_;
  std::vector<std::string> compared_;
  // A lookup's output has `inputs_` in its place.
  std::optional<size_t> key_;
  std::vector<InputColumn> inputs_;
  std::string other_key_name_;
  // Where --on was guessed: for each exact column, its place in `inputs_` and that of its ref_
  // column. A lookup leaves those equal.
  std::vector<std::pair<size_t, size_t>> exact_;
};

// Fails if one of `tables`, which are about to be replaced, holds an answer that `index` lacks.
absl::Status CheckNoAnswerIsLost(const Client& client, const std::string& index,
                                 const std::vector<std::string>& tables);

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_ENTITIES_DECISION_TABLE_H_
