#include "base/column_expression.h"

#include <optional>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/names.h"
#include "base/status.h"

namespace akin {

absl::StatusOr<ColumnExpression> ColumnExpression::Parse(std::string_view text,
                                                         const std::vector<std::string>& header) {
  // Each level first tries its whole text as a name, so that a column may be called "C++".
  const auto pieces = [&](const std::string& whole, char separator) {
    return FindName(header, whole) ? std::vector{whole}
                                   : std::vector<std::string>(absl::StrSplit(whole, separator));
  };
  ColumnExpression expression;
  for (const std::string& alternative : pieces(std::string(text), '|')) {
    std::vector<size_t>& parts = expression.alternatives.emplace_back();
    for (const std::string& name : pieces(alternative, '+')) {
      const std::optional<size_t> position = FindName(header, name);
      if (!position) {
        return Invalid("the table has no column \"{}\". Its columns are: {}.", name,
                       absl::StrJoin(header, ", "));
      }
      parts.push_back(*position);
    }
  }
  if (expression.alternatives.size() > kMaxAlternatives) {
    return Invalid("\"{}\" has {} alternatives. Give at most {}.", text,
                   expression.alternatives.size(), kMaxAlternatives);
  }
  return expression;
}

std::string ColumnExpression::ToString(const std::vector<std::string>& header) const {
  std::string text;
  for (const std::vector<size_t>& parts : alternatives) {
    for (const size_t& part : parts) {
      if (!text.empty()) text += &part == parts.data() ? '|' : '+';
      text += header[part];
    }
  }
  return text;
}

std::string ColumnExpression::ValueOf(std::span<const std::string_view> cells) const {
  std::string value;
  for (const std::vector<size_t>& parts : alternatives) {
    for (const size_t part : parts) value.append(cells[part]).push_back(kPartSeparator);
    value.back() = kAlternativeSeparator;
  }
  value.pop_back();
  return value;
}

}  // namespace akin
