#include "cleanse/expression/engine.h"

#include <algorithm>

#include "absl/strings/strip.h"
#include "base/names.h"
#include "base/status.h"
#include "cleanse/expression/functions.h"
#include "cleanse/expression/numbers.h"
#include "cleanse/expression/tokens.h"

namespace akin::cleanse {
namespace {

absl::Status LastError(sqlite3* database) {
  if (sqlite3_errcode(database) != SQLITE_INTERRUPT)
    return Invalid("{}.", sqlite3_errmsg(database));
  return Invalid(
      "numbers with marks, such as $9 or 15%, would be put in order as text. Strip the marks "
      "with replace(), or add COLLATE BINARY if they are text.");
}

bool IsOneQuery(const std::vector<Token>& tokens) {
  const auto stop = std::ranges::find(tokens, ";", &Token::text);
  return tokens[0].Is({"SELECT", "VALUES", "WITH"}) && tokens.end() - stop <= 2;
}

}  // namespace

void Statement::Start(Cells parameters) {
  statement_.Reset();
  for (const std::string_view cell : parameters) statement_.BindCell(cell);
}

absl::StatusOr<bool> Statement::Next() {
  AKIN_ASSIGN_OR_RETURN(const bool more, statement_.Step());
  if (more) row_ = statement_.Cells(RealText);
  return more;
}

std::string Statement::Origin(size_t column) const {
  const char* name = sqlite3_column_origin_name(statement_.handle(), column);
  return name == nullptr ? "" : name;
}

Engine::Engine() : database_(LastError) {
  // This opens no file yet, so only a lack of memory can make it fail, and then so does each query.
  if (!database_.Open("", SQLITE_OPEN_READWRITE).ok()) return;
  sqlite3* const database = database_.handle();
  sqlite3_limit(database, SQLITE_LIMIT_ATTACHED, 0);
  database_.Disable(SQLITE_DBCONFIG_DQS_DML);  // With it, a misspelt "column" is text.
  AddDateFunctions(database);
  AddNumberFunctions(database);
  AddTextFunctions(database);
}

absl::StatusOr<Statement> Engine::Prepare(const std::string& sql) const {
  AKIN_ASSIGN_OR_RETURN(sqlite::Statement statement, database_.Prepare(sql));
  return Statement(std::move(statement));
}

absl::StatusOr<Statement> Engine::Check(const std::string& query, const Columns& columns) const {
  const absl::Status no_query = Invalid("give one SELECT. A job's SQL can only read.");
  if (!IsOneQuery(Tokenize(query))) return no_query;
  absl::StatusOr<Statement> statement = Prepare(query);
  if (statement.ok()) {
    if (sqlite3_stmt_readonly(statement->statement_.handle()) == 0) return no_query;
    if (sqlite3_bind_parameter_count(statement->statement_.handle()) == 0) return statement;
    return Invalid("nothing would fill in a ? or a :name. Write a value or a column in its place.");
  }
  const std::string problem = sqlite3_errmsg(database_.handle());
  absl::string_view name = problem;
  if (absl::ConsumePrefix(&name, "no such column: ")) {
    if (absl::ConsumeSuffix(&name, "\" - should this be a string literal in single-quotes?")) {
      name.remove_prefix(1);
    }
    return Invalid("{} Text goes in single quotes, within the double ones of YAML.",
                   std::string(columns.Lacks(std::string(name)).message()));
  }
  if (absl::ConsumePrefix(&name, "no such function: ")) {
    return Invalid("there is no function \"{}\".{}", std::string(name),
                   FunctionSuggestion(std::string(name)));
  }
  if (problem.starts_with("no such table")) return Invalid("{}. The rows are in `flow`.", problem);
  if (problem.starts_with("misuse of")) {
    return Invalid("{}. What needs several rows goes in the SELECT list of a sql step.", problem);
  }
  if (!problem.ends_with("syntax error")) return statement.status();
  return Invalid(
      "{}. The SQL is SQLite's. A column whose name has spaces or is a word of SQL goes in "
      "[brackets].",
      problem);
}

std::string Engine::FunctionSuggestion(const std::string& name) const {
  absl::StatusOr<Statement> list =
      Prepare("SELECT name FROM pragma_function_list WHERE name NOT GLOB 'akin_*'");
  std::vector<std::string> names;
  while (list.ok() && list->Next().value_or(false)) names.emplace_back(list->row()[0]);
  return Suggestion(names, name);
}

}  // namespace akin::cleanse
