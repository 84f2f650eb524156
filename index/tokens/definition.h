// What a table holds, and how its rows are compared.

#ifndef AKIN_INDEX_TOKENS_DEFINITION_H_
#define AKIN_INDEX_TOKENS_DEFINITION_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "base/column_expression.h"
#include "matcher/text/options.h"

namespace akin {

inline constexpr size_t kMaxComparedColumns = 64;
// Of a value in a compared column. Other columns only pass through.
inline constexpr size_t kMaxValueBytes = 65'536;

struct Column {
  // A name in the header, or a ColumnExpression of several.
  std::string name;
  // An exact column is a filter; the others are fuzzy.
  bool exact = false;
  // This column's share in the row's similarity. Positive.
  double weight = 1;
  TextOptions text;
  // Unset: it is detected. A column with other than the default `text` options is then text.
  std::optional<ColumnKind> kind;

  bool operator==(const Column&) const = default;
};

// Which of an entity's values stands for a column. proto/akin/v1/table.proto describes each.
struct MergeRule {
  enum class Pick : uint8_t { kFrequent, kNewest, kLongest, kPreferred };

  // A name in the header, or "*" for each column that has no rule of its own.
  std::string column;
  Pick pick = Pick::kFrequent;
  std::string by;
  std::vector<std::string> preferred;

  bool operator==(const MergeRule&) const = default;
};

// What tuning adds to the weights of the confidence model, by name. Names that a release does not
// know are ignored.
using Calibration = std::map<std::string, double>;

struct Definition {
  // The names of all of the table's columns.
  std::vector<std::string> header;
  // The column that identifies a row. Only the store needs it; empty otherwise.
  std::string key;
  // The compared columns.
  std::vector<Column> columns;
  std::vector<SynonymSet> synonyms;
  // What each fuzzy column holds. Building an index fills it in, unless it is there already.
  std::vector<ColumnProfile> profiles;
  // Empty until the index is tuned.
  Calibration calibration;
  // Whether the store also keeps the rows grouped.
  bool entities = false;
  std::vector<MergeRule> merge_rules;

  bool operator==(const Definition&) const = default;
};

// INVALID_ARGUMENT, naming the cause, unless `definition` is usable.
absl::Status Validate(const Definition& definition);

// INVALID_ARGUMENT, naming the field, unless `score` is from 0 to 1.
absl::Status ValidateScore(std::string_view field, double score);

// The same for the limits that lookup and grouping both take.
absl::Status ValidateLimits(std::optional<double> threshold,
                            const std::vector<double>& column_thresholds,
                            std::optional<double> min_confidence, const Definition& definition);

// Where the key is in the header. The header's size if there is no key.
size_t KeyPosition(const Definition& definition);

// Where each compared column is in the header of a valid definition.
std::vector<ColumnExpression> ComparedColumns(const Definition& definition);
// The same, as one list of all their parts.
std::vector<size_t> ComparedPositions(const Definition& definition);

}  // namespace akin

#endif  // AKIN_INDEX_TOKENS_DEFINITION_H_
