#include <sqlite3.h>

#include <charconv>
#include <cmath>
#include <filesystem>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "base/null.h"
#include "base/status.h"
#include "table/sql/driver.h"

namespace akin::sql {
namespace {

namespace fs = std::filesystem;

using Statement = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

absl::Status LastError(const Address& address, sqlite3* database) {
  using enum absl::StatusCode;
  const std::string message = sqlite3_errmsg(database);
  switch (sqlite3_errcode(database)) {
    case SQLITE_BUSY:
      return Failure(address, kUnavailable,
                     "another program holds a lock. Try again when it is done");
    case SQLITE_CORRUPT:
      return Failure(address, kDataLoss, message);
    case SQLITE_FULL:
      return Failure(address, kResourceExhausted, message);
    case SQLITE_ERROR:  // Of its messages, only a few of functions quote a value.
      return Failure(address, message.starts_with("no such table") ? kNotFound : kInvalidArgument,
                     message.substr(0, message.find(" near '")));
    default:
      return Failure(address, kFailedPrecondition, message);
  }
}

// By SQLite's rules of affinity.
Kind KindOf(const std::string& declared) {
  const std::string type = absl::AsciiStrToUpper(declared);
  const auto has = [&](auto... words) { return (absl::StrContains(type, words) || ...); };
  if (has("INT")) return Kind::kInteger;
  if (has("CHAR", "CLOB", "TEXT")) return Kind::kText;
  if (has("BLOB")) return Kind::kBytes;
  if (has("REAL", "FLOA", "DOUB")) return Kind::kReal;
  if (has("NUM", "DEC")) return Kind::kNumber;
  return type.empty() || type == "ANY" ? Kind::kAny : Kind::kOther;
}

// Whether SQLite, in a column of any type but text, would round off more than a long fraction.
bool IsTooLong(std::string_view cell) {
  constexpr double kLeastThatLosesCents = 1e13;
  int64_t integer = 0;
  const auto [end, error] = std::from_chars(cell.begin(), cell.end(), integer);
  if (end == cell.end()) return error == std::errc::result_out_of_range;
  double real = 0;
  if (std::from_chars(cell.begin(), cell.end(), real, std::chars_format::fixed).ptr != cell.end() ||
      !std::isfinite(real) || std::abs(real) < kLeastThatLosesCents) {
    return false;
  }
  return fmt::format("{:.{}f}", real, cell.end() - end - 1) != cell &&
         !cell.starts_with(fmt::format("{}0", real));
}

void BindText(sqlite3_stmt* statement, int place, std::string_view text) {
  const char* start = text.empty() ? "" : text.data();  // A null pointer binds NULL.
  sqlite3_bind_text64(statement, place, IsNull(text) ? nullptr : start, text.size(),
                      SQLITE_TRANSIENT, SQLITE_UTF8);
}

class SqliteCursor final : public Cursor {
 public:
  SqliteCursor(const Address& address, Statement statement)
      : address_(address), statement_(std::move(statement)) {
    for (int i = 0; i < sqlite3_column_count(statement_.get()); ++i) {
      const char* declared = sqlite3_column_decltype(statement_.get(), i);
      columns_.push_back({.name = sqlite3_column_name(statement_.get(), i),
                          .kind = KindOf(declared == nullptr ? "" : declared)});
    }
    row_.resize(columns_.size());
    spelled_.resize(columns_.size());
  }

  absl::StatusOr<bool> Next() override {
    if (statement_ == nullptr) return false;
    const int result = sqlite3_step(statement_.get());
    if (result == SQLITE_DONE) {
      statement_.reset();
      return false;
    }
    if (result != SQLITE_ROW) return LastError(address_, sqlite3_db_handle(statement_.get()));
    for (size_t i = 0; i < row_.size(); ++i) row_[i] = Cell(i);
    return true;
  }

 private:
  std::string_view Cell(int column) {
    sqlite3_stmt* statement = statement_.get();
    const int type = sqlite3_column_type(statement, column);
    if (type == SQLITE_NULL) return kNull;
    if (type == SQLITE_FLOAT) {  // SQLite's own text has only 15 digits.
      return spelled_[column] = fmt::format("{}", sqlite3_column_double(statement, column));
    }
    const void* start = type == SQLITE_BLOB ? sqlite3_column_blob(statement, column)
                                            : sqlite3_column_text(statement, column);
    const std::string_view bytes(static_cast<const char*>(start),
                                 sqlite3_column_bytes(statement, column));
    if (type == SQLITE_BLOB) return spelled_[column] = SpellBytes(bytes);
    return bytes;
  }

  const Address& address_;
  Statement statement_;
  std::vector<std::string> spelled_;
};

class SqliteConnection final : public Connection {
 public:
  using Connection::Connection;
  using Connection::Execute;

  ~SqliteConnection() override {
    sqlite3_close_v2(database_);
    std::error_code gone;
    if (created_ && fs::file_size(path_, gone) == 0) fs::remove(path_, gone);
  }

  absl::Status Open(Access access) {
    std::error_code error;
    // SQLite would take a relative path that starts with "file:" for a URI.
    path_ = address().is_file() ? fs::absolute(address().target, error).string() : address().target;
    created_ = access == Access::kCreate && address().is_file() && !fs::exists(path_, error);
    // A connection that is opened read-only leaves -wal and -shm files behind.
    const int flags = SQLITE_OPEN_READWRITE | (created_ ? SQLITE_OPEN_CREATE : 0);
    if (sqlite3_open_v2(path_.c_str(), &database_, flags, nullptr) != SQLITE_OK) {
      return SystemError("open", address().DatabaseLabel(), sqlite3_system_errno(database_));
    }
    sqlite3_busy_timeout(database_, kPatienceSeconds * 1000);
    // In a user's query, a misspelt "name" would pass for text. An old view may depend on that.
    if (access == Access::kRead && address().table.name.empty()) {
      sqlite3_db_config(database_, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
    }
    return access == Access::kRead ? Execute("PRAGMA query_only = ON") : absl::OkStatus();
  }

  absl::Status Execute(const std::string& sql, const Parameters& parameters) override {
    if (!parameters.empty()) return Fetch(sql, parameters).status();
    return Check(sqlite3_exec(database_, sql.c_str(), nullptr, nullptr, nullptr));
  }

  absl::StatusOr<std::unique_ptr<Cursor>> Query(const std::string& sql,
                                                const Parameters& parameters) override {
    AKIN_ASSIGN_OR_RETURN(Statement statement, Compile(sql));
    for (size_t i = 0; i < parameters.size(); ++i) {
      const std::string mark = fmt::format("${}", i + 1);
      const int place = sqlite3_bind_parameter_index(statement.get(), mark.c_str());
      if (place > 0) BindText(statement.get(), place, parameters[i]);
    }
    return std::make_unique<SqliteCursor>(address(), std::move(statement));
  }

  absl::Status Load(const TableName& table, std::span<const Column> columns,
                    const RowFeed& rows) override {
    AKIN_ASSIGN_OR_RETURN(const Statement insert, Compile(InsertStatement(*this, table, columns)));
    for (uint64_t number = 1;; ++number) {
      AKIN_ASSIGN_OR_RETURN(const Row row, rows());
      if (row.empty()) return absl::OkStatus();
      if (const absl::Status status = Insert(insert.get(), columns, row); !status.ok()) {
        return WhileLoading(status, table, fmt::format("row {}", number));
      }
    }
  }

  absl::Status Begin() override { return Execute("BEGIN IMMEDIATE"); }

  // Waits for readers to leave, and finds out if the disk is full.
  absl::Status Prepare() override {
    const int result = sqlite3_db_cacheflush(database_);
    if (result == SQLITE_OK) return absl::OkStatus();
    return Failure(address(), absl::StatusCode::kUnavailable, sqlite3_errstr(result));
  }

  absl::StatusOr<std::vector<Column>> Columns(const TableName& table) override {
    AKIN_ASSIGN_OR_RETURN(
        const auto rows,
        Fetch("SELECT name, type FROM pragma_table_xinfo($1) WHERE hidden <> 1", {table.name}));
    std::vector<Column> columns;
    columns.reserve(rows.size());
    for (const auto& row : rows) columns.push_back({row[0], row[1], KindOf(row[1])});
    return columns;
  }

  absl::StatusOr<std::vector<std::string>> Tables() override {
    return List(R"(
        SELECT name FROM sqlite_schema WHERE type IN ('table', 'view')
          AND name NOT GLOB 'sqlite_*' AND name NOT GLOB 'akin_capture_*' ORDER BY name)");
  }

  std::string TypeFor(Kind kind) const override {
    if (kind == Kind::kInteger) return "INTEGER";
    if (kind == Kind::kReal) return "REAL";
    if (kind == Kind::kNumber) return "NUMERIC";
    return kind == Kind::kBytes ? "BLOB" : "TEXT";
  }

  absl::StatusOr<bool> IsBare(const TableName& table) override {
    AKIN_ASSIGN_OR_RETURN(const auto extras, List(R"(
        SELECT 1 FROM sqlite_schema WHERE tbl_name = $1 COLLATE NOCASE AND
          (type <> 'table' OR sql LIKE '% CHECK(%' OR sql LIKE '% CHECK (%' OR rootpage = 0)
        UNION SELECT 1 FROM pragma_foreign_key_list($1)
        UNION SELECT 1 FROM pragma_table_xinfo($1)
          WHERE pk OR "notnull" OR hidden OR dflt_value IS NOT NULL)",
                                                  {table.name}));
    return extras.empty();
  }

  // SQLite acts on foreign keys only for a connection that asks it to.
  absl::StatusOr<std::vector<std::string>> Dependents(const TableName& /*table*/) override {
    return std::vector<std::string>();
  }

  absl::StatusOr<std::string> Identify(const TableName& table) override {
    return SqliteIdentity(path_, table);
  }

 private:
  absl::Status Check(int result) const {
    return result == SQLITE_OK ? absl::OkStatus() : LastError(address(), database_);
  }

  absl::StatusOr<Statement> Compile(const std::string& sql) {
    sqlite3_stmt* compiled = nullptr;
    const char* rest = nullptr;
    AKIN_RETURN_IF_ERROR(Check(sqlite3_prepare_v2(database_, sql.c_str(), -1, &compiled, &rest)));
    Statement statement(compiled, sqlite3_finalize);
    AKIN_RETURN_IF_ERROR(Check(sqlite3_prepare_v2(database_, rest, -1, &compiled, nullptr)));
    const Statement second(compiled, sqlite3_finalize);
    if (statement != nullptr && second == nullptr) return statement;
    return Failure(address(), absl::StatusCode::kInvalidArgument, "a query is one statement");
  }

  absl::Status Insert(sqlite3_stmt* insert, std::span<const Column> columns, Row row) {
    for (size_t i = 0; i < row.size(); ++i) {
      const Kind kind = columns[i].kind;
      if (const auto bytes = kind == Kind::kBytes ? ParseBytes(row[i]) : std::nullopt) {
        sqlite3_bind_blob64(insert, i + 1, bytes->data(), bytes->size(), SQLITE_TRANSIENT);
      } else if (kind != Kind::kText && kind != Kind::kAny && IsTooLong(row[i])) {
        return Invalid(
            "{}: column \"{}\" would round a number that is too long for 64 bits. Make it TEXT.",
            address().DatabaseLabel(), columns[i].name);
      } else {
        BindText(insert, i + 1, LoadsAsNull(row[i], columns[i]) ? kNull : row[i]);
      }
    }
    sqlite3_step(insert);
    return Check(sqlite3_reset(insert));
  }

  std::string path_;
  bool created_ = false;
  sqlite3* database_ = nullptr;
};

}  // namespace

std::string SqliteIdentity(const std::string& path, const TableName& table) {
  std::error_code gone;
  return fmt::format("{}#{}", fs::weakly_canonical(path, gone).string(),
                     absl::AsciiStrToLower(table.name));
}

absl::StatusOr<std::unique_ptr<Connection>> ConnectSqlite(const Address& address, Access access) {
  auto connection = std::make_unique<SqliteConnection>(address);
  AKIN_RETURN_IF_ERROR(connection->Open(access));
  return connection;
}

}  // namespace akin::sql
