// A private SQLite database, with our functions. It cannot reach a file of the user's.

#ifndef AKIN_CLEANSE_EXPRESSION_ENGINE_H_
#define AKIN_CLEANSE_EXPRESSION_ENGINE_H_

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "base/sqlite/sqlite.h"
#include "cleanse/job/step.h"
#include "client/cells.h"

namespace akin::cleanse {

// A statement whose parameters and results are rows of cells.
class Statement {
 public:
  // Starts afresh, with these as the text of ?1, ?2 and so on. They must outlive the last Next().
  void Start(Cells parameters);
  // Moves to the next row, or gives false at the end.
  absl::StatusOr<bool> Next();
  // Valid until Start() or Next().
  Cells row() const { return row_; }

  std::vector<std::string> ColumnNames() const { return statement_.ColumnNames(); }
  // The column of a table that a result is a copy of, or nothing.
  std::string Origin(size_t column) const;

 private:
  friend class Engine;

  explicit Statement(sqlite::Statement statement) : statement_(std::move(statement)) {}

  sqlite::Statement statement_;
  Cells row_;
};

class Engine {
 public:
  // What does not fit a few MiB goes to a temporary file that has no name.
  Engine();

  // For SQL of our own.
  absl::StatusOr<Statement> Prepare(const std::string& sql) const;
  absl::Status Execute(const std::string& sql) const { return database_.Execute(sql); }

  // For a user's SQL, which must be one query that changes nothing. An error about a name suggests
  // one of `columns`.
  absl::StatusOr<Statement> Check(const std::string& query, const Columns& columns) const;

 private:
  std::string FunctionSuggestion(const std::string& name) const;

  sqlite::Database database_;
};

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_EXPRESSION_ENGINE_H_
