// The SQL of jobs. An input is an expression or a query and then, after form feeds, the cells x and
// y of the table `flow`.

#include <algorithm>
#include <optional>

#include "base/sqlite/sqlite.h"
#include "base/status.h"
#include "cleanse/expression/functions.h"
#include "cleanse/expression/numbers.h"
#include "cleanse/expression/rewrite.h"
#include "cleanse/expression/tokens.h"
#include "tests/fuzz/support.h"

namespace akin::fuzz {
namespace {

using cleanse::Token;

class Flow {
 public:
  Flow(std::string_view x, std::string_view y)
      : database_([](sqlite3* database) { return Invalid("{}", sqlite3_errmsg(database)); }) {
    FUZZ_CHECK_OK(database_.Open(":memory:", SQLITE_OPEN_READWRITE));
    sqlite3* const database = database_.handle();
    database_.Disable(SQLITE_DBCONFIG_DQS_DML);
    cleanse::AddDateFunctions(database);
    cleanse::AddNumberFunctions(database);
    cleanse::AddTextFunctions(database);
    FUZZ_CHECK_OK(database_.Execute("CREATE TABLE flow (x TEXT COLLATE akin_cells, y TEXT)"));
    sqlite::Statement insert = *Prepare("INSERT INTO flow VALUES (?1, ?2), (?2, '7'), ('', NULL)");
    insert.BindCell(x);
    insert.BindCell(y);
    FUZZ_CHECK_OK(insert.Step().status());
    // SQL may rightly ask for endless work, or for a huge value.
    sqlite3_progress_handler(database, 10'000, [](void*) { return 1; }, nullptr);
    sqlite3_limit(database, SQLITE_LIMIT_LENGTH, 1 << 16);
  }

  absl::StatusOr<sqlite::Statement> Prepare(const std::string& query) const {
    return database_.Prepare(query);
  }

 private:
  sqlite::Database database_;
};

// Whether it is one expression or query, which parentheses can enclose.
bool IsWhole(const std::vector<Token>& tokens) {
  int open = 0;
  return std::ranges::none_of(tokens, [&](const Token& token) {
    open += token.Is({"("}) - token.Is({")"});
    return open < 0 || token.Is({";"}) || (token.kind == Token::Kind::kEnd && open > 0);
  });
}

// With only these, rewriting must not change the value.
bool MeansTheSameToSqlite(const Token& token) {
  return token.kind == Token::Kind::kEnd ||
         token.Is({"0",    "1",    "2",    "3",   "(",       ")",      ",",      "+",    "-",
                   "*",    "&",    "|",    "~",   "<<",      "<",      "<=",     ">",    ">=",
                   "=",    "<>",   "IS",   "IN",  "AND",     "OR",     "NOT",    "NULL", "CASE",
                   "WHEN", "THEN", "ELSE", "END", "BETWEEN", "ISNULL", "NOTNULL"});
}

// The first cell of each of the first rows, or nothing after an error.
std::optional<std::vector<std::string>> Run(sqlite::Statement& statement, bool gives_numbers) {
  std::vector<std::string> values;
  while (values.size() < 10) {
    const absl::StatusOr<bool> more = statement.Step();
    if (!more.ok()) return std::nullopt;
    if (!*more) break;
    const int type = sqlite3_column_type(statement.handle(), 0);
    FUZZ_CHECK(!gives_numbers || (type != SQLITE_TEXT && type != SQLITE_BLOB));
    values.emplace_back(statement.Cells(cleanse::RealText)[0]);
  }
  return values;
}

// Rewritten SQL is longer and deeper, so it meets SQLite's limits sooner.
bool IsPastALimit(const absl::Status& status) {
  const std::string message(status.message());
  return std::ranges::any_of(
      std::initializer_list<const char*>{"overflow", "too "},
      [&](const char* words) { return message.find(words) != message.npos; });
}

}  // namespace

void Fuzz(std::string_view input) {
  const std::string text(TakeUntil('\f', input));
  const std::vector<Token> tokens = cleanse::Tokenize(text);
  if (text.find('\0') != std::string::npos || !IsWhole(tokens)) return;
  const std::string_view x = TakeUntil('\f', input);
  const Flow flow(x, input);

  // Rewrite() takes only what SQLite has accepted.
  const bool is_query = tokens[0].Is({"SELECT", "VALUES", "WITH"});
  const auto as_query = [&](const std::string& sql) {
    return is_query ? sql : fmt::format("SELECT ({}\n) FROM flow", sql);
  };
  if (!is_query && !flow.Prepare(fmt::format("SELECT 1 FROM flow WHERE ({}\n)", text)).ok()) return;
  absl::StatusOr<sqlite::Statement> plain = flow.Prepare(as_query(text));
  if (!plain.ok() || sqlite3_stmt_readonly(plain->handle()) == 0 ||
      sqlite3_bind_parameter_count(plain->handle()) > 0) {
    return;
  }

  const absl::StatusOr<cleanse::Rewritten> rewritten = cleanse::Rewrite(text);
  if (!rewritten.ok()) return CheckRefusal(rewritten.status());
  absl::StatusOr<sqlite::Statement> statement = flow.Prepare(as_query(rewritten->sql));
  if (!statement.ok() && IsPastALimit(statement.status())) return;
  FUZZ_CHECK(statement.ok(), statement.status().ToString(), rewritten->sql);
  FUZZ_CHECK(statement->ColumnNames().size() == plain->ColumnNames().size(), rewritten->sql);
  const auto values = Run(*statement, !is_query && rewritten->is_number);
  if (values && std::ranges::all_of(tokens, MeansTheSameToSqlite)) {
    FUZZ_CHECK(values == Run(*plain, /*gives_numbers=*/true), rewritten->sql);
  }
}

}  // namespace akin::fuzz
