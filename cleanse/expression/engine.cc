#include "cleanse/expression/engine.h"

#include <sqlite3.h>

#include <algorithm>

#include "absl/strings/escaping.h"
#include "absl/strings/strip.h"
#include "base/names.h"
#include "base/null.h"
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
      "numbers with marks, such as 1,500 or $9, would be put in order as text. Strip the marks "
      "with "
      "replace(), or add COLLATE BINARY if they are text.");
}

bool IsOneQuery(const std::vector<Token>& tokens) {
  const auto stop = std::ranges::find(tokens, ";", &Token::text);
  return tokens[0].Is({"SELECT", "VALUES", "WITH"}) && tokens.end() - stop <= 2;
}

}  // namespace

Statement::Statement(sqlite3_stmt* statement)
    : statement_(statement, sqlite3_finalize),
      row_(sqlite3_column_count(statement)),
      texts_(row_.size()) {}

void Statement::Start(Cells parameters) {
  sqlite3_reset(statement_.get());
  int number = 0;
  for (const std::string_view cell : parameters) {
    const char* empty = IsNull(cell) ? nullptr : "";
    sqlite3_bind_text64(statement_.get(), ++number, cell.empty() ? empty : cell.data(), cell.size(),
                        SQLITE_STATIC, SQLITE_UTF8);
  }
}

absl::StatusOr<bool> Statement::Next() {
  const int result = sqlite3_step(statement_.get());
  if (result == SQLITE_DONE) return false;
  if (result != SQLITE_ROW) return LastError(sqlite3_db_handle(statement_.get()));
  for (size_t i = 0; i < row_.size(); ++i) row_[i] = CellAt(static_cast<int>(i));
  return true;
}

std::string_view Statement::CellAt(int column) {
  sqlite3_stmt* const statement = statement_.get();
  const int type = sqlite3_column_type(statement, column);
  if (type == SQLITE_NULL) return kNull;
  if (type == SQLITE_FLOAT)
    return texts_[column] = RealText(sqlite3_column_double(statement, column));
  const char* text = reinterpret_cast<const char*>(sqlite3_column_text(statement, column));
  const size_t size = sqlite3_column_bytes(statement, column);
  if (type != SQLITE_BLOB) return {text, size};
  return texts_[column] = fmt::format("\\x{}", absl::BytesToHexString({text, size}));
}

std::vector<std::string> Statement::ColumnNames() const {
  std::vector<std::string> names(row_.size());
  for (size_t i = 0; i < names.size(); ++i) names[i] = sqlite3_column_name(statement_.get(), i);
  return names;
}

std::string Statement::Origin(size_t column) const {
  const char* name = sqlite3_column_origin_name(statement_.get(), column);
  return name == nullptr ? "" : name;
}

Engine::Engine() : database_(nullptr, sqlite3_close_v2) {
  sqlite3* database = nullptr;
  // This opens no file yet, so only a lack of memory can make it fail.
  sqlite3_open_v2("", &database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
  database_.reset(database);
  sqlite3_limit(database, SQLITE_LIMIT_ATTACHED, 0);
  // Or else a misspelt "column" is text.
  sqlite3_db_config(database, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
  AddDateFunctions(database);
  AddNumberFunctions(database);
  AddTextFunctions(database);
}

absl::StatusOr<Statement> Engine::Prepare(const std::string& sql) const {
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(database_.get(), sql.c_str(), -1, &statement, nullptr) != SQLITE_OK) {
    return LastError(database_.get());
  }
  return Statement(statement);
}

absl::Status Engine::Execute(const std::string& sql) const {
  const int result = sqlite3_exec(database_.get(), sql.c_str(), nullptr, nullptr, nullptr);
  return result == SQLITE_OK ? absl::OkStatus() : LastError(database_.get());
}

absl::StatusOr<Statement> Engine::Check(const std::string& query, const Columns& columns) const {
  const absl::Status no_query = Invalid("give one SELECT. A job's SQL can only read.");
  if (!IsOneQuery(Tokenize(query))) return no_query;
  absl::StatusOr<Statement> statement = Prepare(query);
  if (statement.ok()) {
    if (sqlite3_stmt_readonly(statement->statement_.get()) == 0) return no_query;
    if (sqlite3_bind_parameter_count(statement->statement_.get()) == 0) return statement;
    return Invalid("nothing would fill in a ? or a :name. Write a value or a column in its place.");
  }
  const std::string problem = sqlite3_errmsg(database_.get());
  absl::string_view name = problem;
  if (absl::ConsumePrefix(&name, "no such column: ")) {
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
