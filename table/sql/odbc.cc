#include <algorithm>
#include <array>
#include <clocale>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/status.h"
#include "table/sql/driver.h"
#include "table/sql/odbc_statement.h"
#include "table/sql/tokens.h"

namespace akin::sql {
namespace {

// Drivers hold a whole result in memory unless they are told not to. Each ignores the others' keys.
constexpr std::string_view kSettings =
    "UseDeclareFetch=1;Fetch=1000;LFConversion=0;"  // PostgreSQL
    "StepAPI=1;BigInt=1;"                           // SQLite
    "NO_CACHE=1;FORWARDONLY=1";                     // MariaDB and MySQL

// The first version of MariaDB's driver that has NO_CACHE, in the form of SQL_DRIVER_VER.
constexpr std::string_view kStreamingMariaDbDriver = "03.01.0017";

// At the default level, a row that moves during a scan can be missed, or read twice.
constexpr std::string_view kSqlServerSnapshot = R"(
    IF EXISTS (SELECT 1 FROM sys.databases
               WHERE database_id = DB_ID() AND snapshot_isolation_state = 1)
      SET TRANSACTION ISOLATION LEVEL SNAPSHOT)";

// For a driver with no wide functions, unixODBC converts text to the encoding that the locale has
// while it connects.
class Utf8Locale {
 public:
  Utf8Locale() = default;
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() { uselocale(outer_); }

 private:
  static inline const locale_t kUtf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t outer_ = uselocale(kUtf8);
};

class OdbcConnection final : public Connection {
 public:
  using Connection::Connection;
  using Connection::Execute;

  ~OdbcConnection() override {
    Rollback().IgnoreError();
    SQLDisconnect(handle_);
    SQLFreeHandle(SQL_HANDLE_DBC, handle_);
    SQLFreeHandle(SQL_HANDLE_ENV, environment_);
  }

  const Product& product() const override { return ProductOf(driver_.vendor); }

  absl::Status Open(Access access) {
    const Utf8Locale locale;
    SQLAllocHandle(SQL_HANDLE_ENV, nullptr, &environment_);
    SQLSetEnvAttr(environment_, SQL_ATTR_ODBC_VERSION, Attribute(SQL_OV_ODBC3), 0);
    SQLAllocHandle(SQL_HANDLE_DBC, environment_, &handle_);
    SQLSetConnectAttrW(handle_, SQL_ATTR_LOGIN_TIMEOUT, Attribute(kTimeoutSeconds), 0);
    // Not the wide function, which unixODBC garbles for a driver that lacks it.
    std::string text = fmt::format("{};{}{}", address().ConnectionString(), kSettings,
                                   access == Access::kCreate ? "" : ";NoCreat=1");
    if (!SQL_SUCCEEDED(SQLDriverConnect(handle_, nullptr, reinterpret_cast<SQLCHAR*>(text.data()),
                                        SQL_NTS, nullptr, 0, nullptr, SQL_DRIVER_NOPROMPT))) {
      const auto [state, message, number] = Diagnose(SQL_HANDLE_DBC, handle_);
      if (state.starts_with("IM") || state.starts_with("01")) {
        return Failure(address(), "IM",
                       message + ". `odbcinst -q -s` lists DSNs, and `-q -d` drivers");
      }
      return Failure(address(), state.starts_with("28") ? "28" : "08", message);
    }
    driver_.vendor = VendorNamed(Info(SQL_DBMS_NAME));
    quote_ = Info(SQL_IDENTIFIER_QUOTE_CHAR);
    const std::string library = Info(SQL_DRIVER_NAME);
    driver_.bind_long_values_unsized = absl::StrContains(library, "msodbcsql");
    if (absl::StrContains(library, "maodbc")) {
      AKIN_ASSIGN_OR_RETURN(const auto charset, List("SELECT @@character_set_results"));
      driver_.fetch_text_as_bytes = charset[0].starts_with("utf8");
      needs_pages_ = Info(SQL_DRIVER_VER) < kStreamingMariaDbDriver;
    }
    // Not every driver can forbid writing, so a reader's transaction is never committed.
    if (access == Access::kRead) return Begin();
    if (product().write_settings.empty()) return absl::OkStatus();
    return Execute(std::string(product().write_settings));
  }

  std::string Quote(std::string_view name) const override {
    if (quote_ != "`") return Connection::Quote(name);
    return fmt::format("`{}`", absl::StrReplaceAll(std::string(name), {{"`", "``"}}));
  }

  absl::Status Execute(const std::string& sql, const Parameters& parameters) override {
    AKIN_ASSIGN_OR_RETURN(const auto statement, Run(sql, parameters));
    return statement->Finish();
  }

  absl::StatusOr<std::unique_ptr<Cursor>> Query(const std::string& sql,
                                                const Parameters& parameters) override {
    AKIN_ASSIGN_OR_RETURN(auto statement, Run(sql, parameters));
    AKIN_RETURN_IF_ERROR(statement->Describe());
    return statement;
  }

  absl::StatusOr<std::unique_ptr<Cursor>> Stream(const std::string& sql) override {
    if (needs_pages_) {
      AKIN_RETURN_IF_ERROR(Rollback());  // Only a new transaction can change its isolation.
      AKIN_ASSIGN_OR_RETURN(auto pages, QueryInPages(*this, sql));
      if (pages != nullptr) return pages;
    }
    if (driver_.vendor == Vendor::kSqlServer) AKIN_RETURN_IF_ERROR(UseSnapshot(sql));
    AKIN_ASSIGN_OR_RETURN(auto cursor, Query(sql, {}));
    if (driver_.vendor != Vendor::kPostgres) return cursor;
    return KeepTimeZones(std::move(cursor), sql);
  }

  absl::Status Load(const TableName& table, std::span<const Column> columns,
                    const RowFeed& rows) override {
    if (std::ranges::none_of(columns, &Column::is_identity)) return Insert(table, columns, rows);
    AKIN_RETURN_IF_ERROR(Execute(fmt::format("SET IDENTITY_INSERT {} ON", QuoteTable(table))));
    AKIN_RETURN_IF_ERROR(Insert(table, columns, rows));
    return Execute(fmt::format("SET IDENTITY_INSERT {} OFF", QuoteTable(table)));
  }

  absl::Status Begin() override {
    return Check(
        SQLSetConnectAttrW(handle_, SQL_ATTR_AUTOCOMMIT, Attribute(SQL_AUTOCOMMIT_OFF), 0));
  }

  absl::Status Commit() override {
    AKIN_RETURN_IF_ERROR(Check(SQLEndTran(SQL_HANDLE_DBC, handle_, SQL_COMMIT)));
    created_.clear();
    return absl::OkStatus();
  }

  absl::Status Rollback() override {
    AKIN_RETURN_IF_ERROR(Check(SQLEndTran(SQL_HANDLE_DBC, handle_, SQL_ROLLBACK)));
    for (const TableName& table : std::exchange(created_, {})) {
      AKIN_RETURN_IF_ERROR(Execute(fmt::format("DROP TABLE {}", QuoteTable(table))));
    }
    return absl::OkStatus();
  }

  // The catalog cannot say which schema a bare name means, but a query can.
  absl::StatusOr<std::vector<Column>> Columns(const TableName& table) override {
    const auto none = Query(fmt::format("SELECT * FROM {} WHERE 1 = 0", QuoteTable(table)), {});
    if (absl::IsNotFound(none.status())) return std::vector<Column>();
    AKIN_RETURN_IF_ERROR(none.status());
    return (*none)->columns();
  }

  absl::StatusOr<std::vector<std::string>> Tables() override {
    OdbcStatement tables(address(), handle_, driver_);
    // MariaDB would list those of every database.
    WideText database = Widen(Info(SQL_DATABASE_NAME));
    AKIN_RETURN_IF_ERROR(tables.Describe(
        SQLTablesW(tables.handle(), quote_ == "`" ? database.data() : nullptr, SQL_NTS, nullptr, 0,
                   nullptr, 0, Widen("TABLE,VIEW").data(), SQL_NTS)));
    AKIN_ASSIGN_OR_RETURN(const auto found,
                          Names(tables, /*schema_column=*/1, [](Row) { return true; }));
    std::vector<std::string> labels(found.size());
    std::ranges::transform(found, labels.begin(), &TableName::Label);
    return labels;
  }

  absl::Status Create(const TableName& table, std::span<const Column> columns,
                      std::string_view comment) override {
    SQLUSMALLINT capable = SQL_TC_NONE;
    SQLGetInfoW(handle_, SQL_TXN_CAPABLE, &capable, sizeof capable, nullptr);
    if (capable == SQL_TC_ALL) return Connection::Create(table, columns, comment);
    // In MariaDB and Oracle, CREATE would commit all that this transaction has done.
    OdbcConnection second(address());
    AKIN_RETURN_IF_ERROR(second.Open(Access::kWrite));
    AKIN_RETURN_IF_ERROR(second.Connection::Create(table, columns, comment));
    created_.push_back(table);
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<TableName>> Dependents(const TableName& table) override {
    if (!product().dependents.empty()) return Connection::Dependents(table);
    OdbcStatement keys(address(), handle_, driver_);
    WideText schema = Widen(table.schema);
    AKIN_RETURN_IF_ERROR(keys.Describe(SQLForeignKeysW(
        keys.handle(), nullptr, 0, table.schema.empty() ? nullptr : schema.data(), SQL_NTS,
        Widen(table.name).data(), SQL_NTS, nullptr, 0, nullptr, 0, nullptr, 0)));
    return Names(keys, /*schema_column=*/5, [](Row key) {
      const std::string_view on_delete = key[10];
      return on_delete != std::to_string(SQL_RESTRICT) &&
             on_delete != std::to_string(SQL_NO_ACTION);
    });
  }

  absl::StatusOr<std::string> Identify(const TableName& table) override {
    if (!product().identity.empty()) return Connection::Identify(table);
    // Without the schema, since one address may leave it out.
    return fmt::format("{} {} {}", Info(SQL_SERVER_NAME), Info(SQL_DATABASE_NAME), table.name);
  }

 private:
  absl::StatusOr<std::unique_ptr<OdbcStatement>> Run(const std::string& sql,
                                                     const Parameters& parameters) {
    auto statement = std::make_unique<OdbcStatement>(address(), handle_, driver_);
    // SQL Server forgets what a prepared statement SETs.
    if (driver_.vendor == Vendor::kSqlServer && parameters.empty()) {
      AKIN_RETURN_IF_ERROR(statement->ExecuteDirectly(sql));
      return statement;
    }
    const std::vector<Column> texts(parameters.size());
    OdbcBatch batch(texts);
    if (!batch.Add(parameters)) return Failure(address(), "22021", "");
    AKIN_RETURN_IF_ERROR(statement->Prepare(sql));
    AKIN_RETURN_IF_ERROR(statement->Execute(batch));
    return statement;
  }

  absl::Status UseSnapshot(const std::string& sql) {
    // Another database may not allow snapshots.
    const auto is_local = [](const Reference& table) { return table.name.catalog.empty(); };
    if (!std::ranges::all_of(ReferencesIn(sql, driver_.vendor), is_local)) return absl::OkStatus();
    AKIN_RETURN_IF_ERROR(Execute(std::string(kSqlServerSnapshot)));
    return Rollback();  // A transaction that has read anything cannot become a snapshot.
  }

  // PostgreSQL's driver drops the zone of a time, so the server must make the text.
  absl::StatusOr<std::unique_ptr<Cursor>> KeepTimeZones(std::unique_ptr<Cursor> cursor,
                                                        std::string_view sql) {
    const auto has_zone = [](const Column& column) { return column.type == "timestamptz"; };
    if (std::ranges::none_of(cursor->columns(), has_zone)) return cursor;
    const std::string list =
        absl::StrJoin(cursor->columns(), ", ", [&](std::string* out, const Column& column) {
          const std::string name = Quote(column.name);
          *out += has_zone(column) ? fmt::format("CAST({0} AS text) AS {0}", name) : name;
        });
    cursor.reset();
    return Query(fmt::format("SELECT {} FROM ({}\n) AS akin_rows", list,
                             sql.substr(0, sql.find_last_not_of("; \t\r\n") + 1)),
                 {});
  }

  absl::Status Insert(const TableName& table, std::span<const Column> columns,
                      const RowFeed& rows) {
    OdbcStatement insert(address(), handle_, driver_);
    AKIN_RETURN_IF_ERROR(insert.Prepare(InsertStatement(*this, table, columns)));
    // SQLite's driver cuts every blob of a batch to the length of the first.
    const bool singly = driver_.vendor == Vendor::kSqlite;
    OdbcBatch batch(columns);
    for (uint64_t number = 1;; ++number) {
      AKIN_ASSIGN_OR_RETURN(const Row row, rows());
      if (batch.size() > 0 && (row.empty() || singly || !batch.HasRoomFor(row))) {
        const std::string place =
            batch.size() == 1 ? fmt::format("row {}", number - 1)
                              : fmt::format("rows {} to {}", number - batch.size(), number - 1);
        AKIN_RETURN_IF_ERROR(WhileLoading(InsertBatch(insert, batch), table, place));
        batch = OdbcBatch(columns);
      }
      if (row.empty()) return absl::OkStatus();
      if (!batch.Add(row)) {
        return WhileLoading(Failure(address(), "22021", ""), table, fmt::format("row {}", number));
      }
    }
  }

  absl::Status InsertBatch(OdbcStatement& insert, OdbcBatch& batch) const {
    AKIN_RETURN_IF_ERROR(insert.Execute(batch));
    // MariaDB's driver reports a plain success for a batch that a bad value has stopped. Elsewhere
    // the count says nothing: a trigger may take rows for itself, or turn the counting off.
    SQLLEN stored = 0;
    SQLRowCount(insert.handle(), &stored);
    if (driver_.vendor == Vendor::kMariaDb && std::cmp_less(stored, batch.size())) {
      return Failure(address(), "22000", "");
    }
    return insert.Finish();
  }

  absl::Status Check(SQLRETURN result) const {
    if (SQL_SUCCEEDED(result)) return absl::OkStatus();
    const auto [state, message, number] = Diagnose(SQL_HANDLE_DBC, handle_);
    return Failure(address(), state, message.substr(0, message.find('\n')));
  }

  std::string Info(SQLUSMALLINT what) const {
    std::array<SQLWCHAR, 4096> text{};
    SQLGetInfoW(handle_, what, text.data(), sizeof text - sizeof(SQLWCHAR), nullptr);
    return Narrow({text.begin(), std::ranges::find(text, 0)});
  }

  // The tables in a catalog's rows, where each name follows its schema.
  static absl::StatusOr<std::vector<TableName>> Names(Cursor& catalog, size_t schema_column,
                                                      const std::function<bool(Row)>& wanted) {
    std::vector<TableName> names;
    while (true) {
      AKIN_ASSIGN_OR_RETURN(const bool more, catalog.Next());
      if (!more) return names;
      const Row row = catalog.row();
      const TableName table{std::string(row[schema_column]), std::string(row[schema_column + 1])};
      if (wanted(row)) names.push_back(table);
    }
  }

  SQLHENV environment_ = nullptr;
  SQLHDBC handle_ = nullptr;
  OdbcDriver driver_;
  bool needs_pages_ = false;
  std::string quote_;
  // Tables that a second connection has made, and that a rollback must drop.
  std::vector<TableName> created_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Connection>> ConnectOdbc(const Address& address, Access access) {
  auto connection = std::make_unique<OdbcConnection>(address);
  AKIN_RETURN_IF_ERROR(connection->Open(access));
  return connection;
}

}  // namespace akin::sql
