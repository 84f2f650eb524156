// What a job says of a dimension: its table, and the role of each column.

#ifndef AKIN_CLEANSE_DIMENSION_SPEC_H_
#define AKIN_CLEANSE_DIMENSION_SPEC_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cleanse/job/node.h"
#include "cleanse/job/step.h"
#include "table/sql/connection.h"

namespace akin::cleanse::dimension {

enum class ColumnRole : uint8_t { kKey, kFixed, kOverwrite, kOverwriteAll, kHistory, kPrevious };

// A column that the input fills.
struct Attribute {
  ColumnRole role = ColumnRole::kKey;
  size_t input = 0;
  sql::Column column;
  // For kPrevious: where the value goes when it changes.
  std::optional<sql::Column> previous;
};

// Its columns have no types until BindToTable() of schema.h has read them from the database.
struct Spec {
  static absl::StatusOr<Spec> Read(const Node& node, const Columns& input);

  // In the order of a new table.
  std::vector<sql::Column*> AllColumns();

  sql::TableName table;
  sql::Column surrogate{.name = "surrogate_key", .kind = sql::Kind::kInteger};
  bool surrogate_named = false;
  // Whether the database numbers new rows by itself.
  bool surrogate_generated = true;
  // The key comes first.
  std::vector<Attribute> attributes;
  std::optional<sql::Column> current_flag;
  // Both or neither.
  std::optional<sql::Column> valid_from;
  std::optional<sql::Column> valid_to;
  std::optional<sql::Column> inferred_flag;

  // What the flag has for a current row and for an old one. Empty to go by its type.
  std::vector<std::string> current_values;
  // YYYY-MM-DD, or empty if not given.
  std::string date;
  std::string first_date;
  bool close_missing = false;
};

}  // namespace akin::cleanse::dimension

#endif  // AKIN_CLEANSE_DIMENSION_SPEC_H_
