// An expression of SQL over one row.

#ifndef AKIN_CLEANSE_EXPRESSION_EXPRESSION_H_
#define AKIN_CLEANSE_EXPRESSION_EXPRESSION_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "cleanse/expression/engine.h"
#include "cleanse/job/node.h"
#include "cleanse/job/step.h"
#include "client/cells.h"

namespace akin::cleanse {

// Every error has the line of the expression, and any `place` that was given.
class Expression {
 public:
  static absl::StatusOr<Expression> Compile(const Node& source, const Columns& columns);

  CellType type() const { return type_; }

  // Valid until the next call, and as long as `row`.
  absl::StatusOr<std::string_view> Evaluate(Cells row, Place place);
  // NULL does not hold.
  absl::StatusOr<bool> Holds(Cells row, Place place);

 private:
  explicit Expression(Node source) : source_(std::move(source)) {}

  absl::Status Prepare(const std::string& text, const Columns& columns);
  absl::Status PrepareSql(const std::string& text, const Columns& columns);

  Node source_;
  CellType type_ = CellType::kText;
  // With no statement, the value is that of the only column here or, with none, the constant.
  std::vector<size_t> used_;
  std::string constant_;
  std::optional<Engine> engine_;
  std::optional<Statement> statement_;
  std::vector<std::string_view> parameters_;
};

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_EXPRESSION_EXPRESSION_H_
