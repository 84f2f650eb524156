#include "base/sqlite/sqlite.h"

#include <charconv>
#include <cmath>
#include <filesystem>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "base/bytes.h"
#include "base/null.h"
#include "base/status.h"
#include "table/sql/driver.h"

namespace akin::sql {
namespace {

namespace fs = std::filesystem;

absl::Status LastError(const Address& address, sqlite3* database) {
  using enum absl::StatusCode;
  const std::string message = sqlite3_errmsg(database);
  switch (sqlite3_errcode(database)) {
    case SQLITE_BUSY:
      return Failure(address, kUnavailable,
                     "another program holds a lock. Try again when it is done");
    case SQLITE_CANTOPEN:
      return SystemError("open", address.DatabaseLabel(), sqlite3_system_errno(database));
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

// SQLite's own text of a real has only 15 digits.
std::string AllDigits(double real) { return fmt::format("{}", real); }

class SqliteCursor final : public Cursor {
 public:
  SqliteCursor(sqlite::Statement statement, const Parameters& parameters)
      : parameters_(parameters.begin(), parameters.end()), statement_(std::move(statement)) {
    sqlite3_stmt* const handle = statement_.handle();
    // SQLite numbers $1, $2 and so on in the order in which they first appear.
    for (int i = 1; !parameters.empty() && i <= sqlite3_bind_parameter_count(handle); ++i) {
      const size_t given = std::stoul(sqlite3_bind_parameter_name(handle, i) + 1) - 1;
      statement_.BindCell(IsNull(parameters[given]) ? kNull : std::string_view(parameters_[given]));
    }
    for (const std::string& name : statement_.ColumnNames()) {
      const char* declared = sqlite3_column_decltype(handle, columns_.size());
      columns_.push_back({.name = name, .kind = SqliteKind(declared == nullptr ? "" : declared)});
    }
  }

  absl::StatusOr<bool> Next() override {
    if (!more_) return false;  // Another step would start the query again.
    AKIN_ASSIGN_OR_RETURN(more_, statement_.Step());
    if (more_) row_ = statement_.Cells(AllDigits);
    return more_;
  }

 private:
  const std::vector<std::string> parameters_;
  sqlite::Statement statement_;
  bool more_ = true;
};

class SqliteConnection final : public Connection {
 public:
  using Connection::Connection;
  using Connection::Execute;

  ~SqliteConnection() override {
    database_.Close();
    std::error_code gone;
    if (created_ && fs::file_size(path_, gone) == 0) fs::remove(path_, gone);
  }

  const Product& product() const override { return ProductOf(Vendor::kSqlite); }

  absl::Status Open(Access access) {
    std::error_code error;
    // SQLite would take a relative path that starts with "file:" for a URI.
    path_ = address().is_file() ? fs::absolute(address().target, error).string() : address().target;
    created_ = access == Access::kCreate && address().is_file() && !fs::exists(path_, error);
    // A connection that is opened read-only leaves -wal and -shm files behind.
    const int flags = SQLITE_OPEN_READWRITE | (created_ ? SQLITE_OPEN_CREATE : 0);
    AKIN_RETURN_IF_ERROR(database_.Open(path_, flags));
    // In a user's query, a misspelt "name" would pass for text. An old view may depend on that.
    if (access == Access::kRead && address().table.name.empty()) {
      database_.Disable(SQLITE_DBCONFIG_DQS_DML);
    }
    return access == Access::kRead ? Execute("PRAGMA query_only = ON") : absl::OkStatus();
  }

  absl::Status Execute(const std::string& sql, const Parameters& parameters) override {
    if (!parameters.empty()) return Fetch(sql, parameters).status();
    return database_.Execute(sql);
  }

  absl::StatusOr<std::unique_ptr<Cursor>> Query(const std::string& sql,
                                                const Parameters& parameters) override {
    AKIN_ASSIGN_OR_RETURN(sqlite::Statement statement, database_.Prepare(sql));
    return std::make_unique<SqliteCursor>(std::move(statement), parameters);
  }

  absl::Status Load(const TableName& table, std::span<const Column> columns,
                    const RowFeed& rows) override {
    AKIN_ASSIGN_OR_RETURN(sqlite::Statement insert,
                          database_.Prepare(InsertStatement(*this, table, columns)));
    for (uint64_t number = 1;; ++number) {
      AKIN_ASSIGN_OR_RETURN(const Row row, rows());
      if (row.empty()) return absl::OkStatus();
      if (const absl::Status status = Insert(insert, columns, row); !status.ok()) {
        return WhileLoading(status, table, fmt::format("row {}", number));
      }
    }
  }

  absl::Status Begin() override { return Execute("BEGIN IMMEDIATE"); }

  // Waits for readers to leave, and finds out if the disk is full.
  absl::Status Prepare() override {
    const int result = sqlite3_db_cacheflush(database_.handle());
    if (result == SQLITE_OK) return absl::OkStatus();
    return Failure(address(), absl::StatusCode::kUnavailable, sqlite3_errstr(result));
  }

  absl::StatusOr<std::vector<Column>> Columns(const TableName& table) override {
    AKIN_ASSIGN_OR_RETURN(
        const auto rows,
        Fetch("SELECT name, type FROM pragma_table_xinfo($1) WHERE hidden <> 1", {table.name}));
    std::vector<Column> columns;
    columns.reserve(rows.size());
    for (const auto& row : rows) columns.push_back({row[0], row[1], SqliteKind(row[1])});
    return columns;
  }

  absl::StatusOr<std::vector<std::string>> Tables() override {
    return List(R"(
        SELECT name FROM sqlite_schema WHERE type IN ('table', 'view')
          AND name NOT GLOB 'sqlite_*' AND name NOT GLOB 'akin_capture_*' ORDER BY name)");
  }

 private:
  absl::Status Insert(sqlite::Statement& insert, std::span<const Column> columns, Row row) {
    blobs_.resize(row.size());
    for (size_t i = 0; i < row.size(); ++i) {
      const Kind kind = columns[i].kind;
      if (const auto bytes = kind == Kind::kBytes ? ParseBytes(row[i]) : std::nullopt) {
        insert.BindBlob(blobs_[i] = *bytes);
      } else if (kind != Kind::kText && kind != Kind::kAny && IsTooLong(row[i])) {
        return Invalid(
            "{}: column \"{}\" would round a number that is too long for 64 bits. Make it TEXT.",
            address().DatabaseLabel(), columns[i].name);
      } else {
        insert.BindCell(LoadsAsNull(row[i], columns[i]) ? kNull : row[i]);
      }
    }
    return insert.Step().status();
  }

  std::string path_;
  bool created_ = false;
  sqlite::Database database_{[this](sqlite3* failed) { return LastError(address(), failed); }};
  // Of the row that is being inserted.
  std::vector<std::string> blobs_;
};

}  // namespace

Kind SqliteKind(const std::string& declared) {
  const std::string type = absl::AsciiStrToUpper(declared);
  const auto has = [&](auto... words) { return (absl::StrContains(type, words) || ...); };
  if (has("INT")) return Kind::kInteger;
  if (has("CHAR", "CLOB", "TEXT")) return Kind::kText;
  if (has("BLOB")) return Kind::kBytes;
  if (has("REAL", "FLOA", "DOUB")) return Kind::kReal;
  if (has("NUM", "DEC")) return Kind::kNumber;
  return type.empty() || type == "ANY" ? Kind::kAny : Kind::kOther;
}

absl::StatusOr<std::unique_ptr<Connection>> ConnectSqlite(const Address& address, Access access) {
  auto connection = std::make_unique<SqliteConnection>(address);
  AKIN_RETURN_IF_ERROR(connection->Open(access));
  return connection;
}

}  // namespace akin::sql
