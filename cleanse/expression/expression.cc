#include "cleanse/expression/expression.h"

#include <algorithm>
#include <map>

#include "absl/strings/ascii.h"
#include "base/names.h"
#include "base/status.h"
#include "cleanse/expression/numbers.h"
#include "cleanse/expression/rewrite.h"
#include "cleanse/expression/tokens.h"
#include "table/core/grid.h"

namespace akin::cleanse {
namespace {

bool SurvivesAsNumber(const std::string& text, const Numeric& number) {
  const int64_t* integer = std::get_if<int64_t>(&number);
  return text == (integer ? std::to_string(*integer) : RealText(std::get<double>(number)));
}

bool AreBalanced(const std::vector<Token>& tokens) {
  int open = 0;
  for (const Token& token : tokens) {
    open += token.Is({"("}) - token.Is({")"});
    if (open < 0) return false;
  }
  return open == 0;
}

}  // namespace

absl::StatusOr<Expression> Expression::Compile(const Node& source, const Columns& columns) {
  AKIN_ASSIGN_OR_RETURN(std::string text, source.Text());
  absl::StripAsciiWhitespace(&text);
  Expression expression(source);
  AKIN_RETURN_IF_ERROR(source.Blame(expression.Prepare(text, columns)));
  return expression;
}

// YAML drops the quotes around a whole value, so '007' and "first name" arrive here bare.
absl::Status Expression::Prepare(const std::string& text, const Columns& columns) {
  const std::optional<Numeric> number = ParseNumber(text);
  const auto named = std::ranges::find(columns.names, text);
  if (named != columns.names.end()) {
    if (number)
      return Invalid("{0} is both a column and a number. Write \"[{0}]\" or \"'{0}'\".", text);
    used_ = {static_cast<size_t>(named - columns.names.begin())};
    type_ = columns.types[used_[0]];
    return absl::OkStatus();
  }
  if (number || text.empty()) {
    constant_ = text;
    if (number && SurvivesAsNumber(text, *number)) type_ = CellType::kNumber;
    return absl::OkStatus();
  }
  if (text.find_first_not_of("0123456789-") == std::string::npos) {
    return Invalid("{0} would be a subtraction. For the text, write \"'{0}'\".", text);
  }
  return PrepareSql(text, columns);
}

absl::Status Expression::PrepareSql(const std::string& text, const Columns& columns) {
  const std::vector<Token> tokens = Tokenize(text);
  if (!AreBalanced(tokens)) {
    return Invalid("its parentheses or quotes do not pair up. If it has commas, put it in quotes.");
  }
  // The row is a subquery with only the columns that are used, under the names that they go by.
  std::map<std::string, size_t> declared;
  std::string stand_in = "SELECT 1";
  std::string row = stand_in;
  for (const Token& token : tokens) {
    const auto column = token.is_name() ? FindName(columns.names, token.Name()) : std::nullopt;
    if (!column && token.Is({"ROWID", "OID", "_ROWID_"})) {
      return Invalid("a row has no {} here. Number the rows in a sql step.", token.text);
    }
    if (!column) continue;
    const auto [earlier, is_new] = declared.emplace(absl::AsciiStrToLower(token.Name()), *column);
    if (earlier->second != *column) {
      return Invalid("SQL cannot tell \"{}\" from \"{}\". Rename one in a select step.",
                     columns.names[earlier->second], columns.names[*column]);
    }
    if (!is_new) continue;
    used_.push_back(*column);
    stand_in += fmt::format(", NULL AS {}", Quoted(token.Name(), '"'));
    row += fmt::format(", ? AS {}", Quoted(token.Name(), '"'));
  }
  // In a WHERE, SQLite refuses what needs several rows.
  const std::string trial = fmt::format("SELECT 1 FROM ({}) WHERE ({}\n)", stand_in, text);
  AKIN_RETURN_IF_ERROR(engine_.emplace().Check(trial, columns).status());
  AKIN_ASSIGN_OR_RETURN(const Rewritten rewritten, Rewrite(text));
  if (rewritten.is_number) type_ = CellType::kNumber;
  if (tokens.size() == 2 && used_.size() == 1) type_ = columns.types[used_[0]];
  AKIN_ASSIGN_OR_RETURN(statement_,
                        engine_->Prepare(fmt::format("SELECT ({}) FROM ({})", rewritten.sql, row)));
  return absl::OkStatus();
}

absl::StatusOr<std::string_view> Expression::Evaluate(Cells row, Place place) {
  if (!statement_) return used_.empty() ? std::string_view(constant_) : row[used_[0]];
  parameters_.clear();
  for (const size_t column : used_) parameters_.push_back(row[column]);
  statement_->Start(parameters_);
  const absl::StatusOr<bool> found = statement_->Next();
  if (!found.ok()) return source_.Blame(At(place.ToString(), found.status()));
  return statement_->row()[0];
}

absl::StatusOr<bool> Expression::Holds(Cells row, Place place) {
  AKIN_ASSIGN_OR_RETURN(const std::string_view value, Evaluate(row, place));
  if (IsBlank(value)) return false;
  const std::optional<Numeric> number = ParseNumber(value);
  if (number) return std::visit([](auto truth) { return truth != 0; }, *number);
  if (const std::optional<bool> truth = ParseTruth(value)) return *truth;
  return source_.Wrong("{}: this gives text, which is neither true nor false. Compare it with =.",
                       place.ToString());
}

}  // namespace akin::cleanse
