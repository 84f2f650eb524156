// A compared column that is made of several: `+` joins columns, and `|` gives alternatives.

#ifndef AKIN_BASE_COLUMN_EXPRESSION_H_
#define AKIN_BASE_COLUMN_EXPRESSION_H_

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace akin {

// In the value that an input gives for one compared column, these stand where `+` and `|` stand in
// its name. They are ASCII's unit and record separators.
inline constexpr char kPartSeparator = '\x1F';
inline constexpr char kAlternativeSeparator = '\x1E';

inline constexpr size_t kMaxAlternatives = 16;

struct ColumnExpression {
  // Finds the columns of "first+last|alias" in `header`, as FindName() does. A real column of that
  // name wins. INVALID_ARGUMENT names a column that is not there.
  static absl::StatusOr<ColumnExpression> Parse(std::string_view text,
                                                const std::vector<std::string>& header);

  bool is_one_column() const {
    return alternatives.size() == 1 && alternatives.front().size() == 1;
  }

  // With the header's own spelling of each name.
  std::string ToString(const std::vector<std::string>& header) const;

  // What a row with these cells gives for it as an input.
  std::string ValueOf(std::span<const std::string_view> cells) const;

  // For each alternative, the positions of its parts in the header.
  std::vector<std::vector<size_t>> alternatives;
};

}  // namespace akin

#endif  // AKIN_BASE_COLUMN_EXPRESSION_H_
