#include <algorithm>
#include <array>
#include <clocale>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "base/status.h"
#include "table/sql/driver.h"
#include "table/sql/odbc_statement.h"

namespace akin::sql {
namespace {

// Drivers hold a whole result in memory unless they are told not to. Each ignores the others' keys.
constexpr std::string_view kSettings =
    "UseDeclareFetch=1;Fetch=1000;LFConversion=0;"  // PostgreSQL
    "StepAPI=1;BigInt=1;"                           // SQLite
    "NO_CACHE=1;FORWARDONLY=1";                     // MariaDB and MySQL

struct Product {
  // The start of the name that it gives.
  std::string_view name;
  std::string_view text, integer, real, number, bytes;
};

constexpr auto kProducts = std::to_array<Product>({
    {"Microsoft SQL Server", "nvarchar(max)", "bigint", "float", "float", "varbinary(max)"},
    {"MariaDB", "longtext CHARACTER SET utf8mb4", "bigint", "double", "double", "longblob"},
    {"MySQL", "longtext CHARACTER SET utf8mb4", "bigint", "double", "double", "longblob"},
    {"Oracle", "NVARCHAR2(2000)", "NUMBER(19)", "BINARY_DOUBLE", "NUMBER", "BLOB"},
    {"PostgreSQL", "text", "bigint", "double precision", "numeric", "bytea"},
    {"SQLite", "TEXT", "INTEGER", "REAL", "NUMERIC", "BLOB"},
    {"", "VARCHAR(4000)", "BIGINT", "DOUBLE PRECISION", "DOUBLE PRECISION", "BLOB"},
});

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

  absl::Status Open(Access access) {
    const Utf8Locale locale;
    SQLAllocHandle(SQL_HANDLE_ENV, nullptr, &environment_);
    SQLSetEnvAttr(environment_, SQL_ATTR_ODBC_VERSION, Attribute(SQL_OV_ODBC3), 0);
    SQLAllocHandle(SQL_HANDLE_DBC, environment_, &handle_);
    SQLSetConnectAttrW(handle_, SQL_ATTR_LOGIN_TIMEOUT, Attribute(kPatienceSeconds), 0);
    // Not the wide function, which unixODBC garbles for a driver that lacks it.
    std::string text = fmt::format("{};{}{}", address().ConnectionString(), kSettings,
                                   access == Access::kCreate ? "" : ";NoCreat=1");
    if (!SQL_SUCCEEDED(SQLDriverConnect(handle_, nullptr, reinterpret_cast<SQLCHAR*>(text.data()),
                                        SQL_NTS, nullptr, 0, nullptr, SQL_DRIVER_NOPROMPT))) {
      const auto [state, message] = Diagnose(SQL_HANDLE_DBC, handle_);
      if (state.starts_with("IM") || state.starts_with("01")) {
        return Failure(address(), "IM",
                       message + ". `odbcinst -q -s` lists DSNs, and `-q -d` drivers");
      }
      return Failure(address(), state.starts_with("28") ? "28" : "08", message);
    }
    product_ = Info(SQL_DBMS_NAME);
    quote_ = Info(SQL_IDENTIFIER_QUOTE_CHAR);
    // Not every driver can forbid writing, so a reader's transaction is never committed.
    return access == Access::kRead ? Begin() : absl::OkStatus();
  }

  std::string Quote(std::string_view name) const override {
    if (quote_ != "`") return Connection::Quote(name);
    return fmt::format("`{}`", absl::StrReplaceAll(std::string(name), {{"`", "``"}}));
  }

  absl::Status Execute(const std::string& sql, const Parameters& parameters) override {
    return Query(sql, parameters).status();
  }

  absl::StatusOr<std::unique_ptr<Cursor>> Query(const std::string& sql,
                                                const Parameters& parameters) override {
    auto statement = std::make_unique<OdbcStatement>(address(), handle_);
    const std::vector<Column> texts(parameters.size());
    OdbcBatch batch(texts);
    if (!batch.Add(parameters)) return Failure(address(), "22021", "");
    AKIN_RETURN_IF_ERROR(statement->Prepare(sql));
    AKIN_RETURN_IF_ERROR(statement->Execute(batch));
    AKIN_RETURN_IF_ERROR(statement->Describe());
    return statement;
  }

  absl::Status Load(const TableName& table, std::span<const Column> columns,
                    const RowFeed& rows) override {
    OdbcStatement insert(address(), handle_);
    AKIN_RETURN_IF_ERROR(insert.Prepare(InsertStatement(*this, table, columns)));
    // SQLite's driver cuts every blob of a batch to the length of the first.
    const bool singly = product_ == "SQLite";
    OdbcBatch batch(columns);
    for (uint64_t number = 1;; ++number) {
      AKIN_ASSIGN_OR_RETURN(const Row row, rows());
      if (batch.size() > 0 && (row.empty() || singly || !batch.HasRoomFor(row))) {
        const std::string place =
            batch.size() == 1 ? fmt::format("row {}", number - 1)
                              : fmt::format("rows {} to {}", number - batch.size(), number - 1);
        AKIN_RETURN_IF_ERROR(WhileLoading(insert.Execute(batch), table, place));
        batch = OdbcBatch(columns);
      }
      if (row.empty()) return absl::OkStatus();
      if (!batch.Add(row)) {
        return WhileLoading(Failure(address(), "22021", ""), table, fmt::format("row {}", number));
      }
    }
  }

  absl::Status Begin() override {
    return Check(
        SQLSetConnectAttrW(handle_, SQL_ATTR_AUTOCOMMIT, Attribute(SQL_AUTOCOMMIT_OFF), 0));
  }

  absl::Status Prepare() override {
    return product_ == "PostgreSQL" ? Execute("SET CONSTRAINTS ALL IMMEDIATE") : absl::OkStatus();
  }

  absl::Status Commit() override {
    AKIN_RETURN_IF_ERROR(Check(SQLEndTran(SQL_HANDLE_DBC, handle_, SQL_COMMIT)));
    made_apart_.clear();
    return absl::OkStatus();
  }

  absl::Status Rollback() override {
    AKIN_RETURN_IF_ERROR(Check(SQLEndTran(SQL_HANDLE_DBC, handle_, SQL_ROLLBACK)));
    for (const TableName& table : std::exchange(made_apart_, {})) {
      AKIN_RETURN_IF_ERROR(Execute(fmt::format("DROP TABLE {}", QuoteTable(table))));
    }
    return absl::OkStatus();
  }

  // The catalogue cannot say which schema a bare name means, but a query can.
  absl::StatusOr<std::vector<Column>> Columns(const TableName& table) override {
    const auto none = Query(fmt::format("SELECT * FROM {} WHERE 1 = 0", QuoteTable(table)), {});
    if (absl::IsNotFound(none.status())) return std::vector<Column>();
    AKIN_RETURN_IF_ERROR(none.status());
    return (*none)->columns();
  }

  absl::StatusOr<std::vector<std::string>> Tables() override {
    OdbcStatement tables(address(), handle_);
    // MariaDB would list those of every database.
    WideText database = Widen(Info(SQL_DATABASE_NAME));
    AKIN_RETURN_IF_ERROR(tables.Describe(
        SQLTablesW(tables.handle(), quote_ == "`" ? database.data() : nullptr, SQL_NTS, nullptr, 0,
                   nullptr, 0, Widen("TABLE,VIEW").data(), SQL_NTS)));
    return Names(tables, /*schema_column=*/1, [](Row) { return true; });
  }

  std::string TypeFor(Kind kind) const override {
    const Product& product = *std::ranges::find_if(
        kProducts, [&](const Product& known) { return product_.starts_with(known.name); });
    if (kind == Kind::kInteger) return std::string(product.integer);
    if (kind == Kind::kReal) return std::string(product.real);
    if (kind == Kind::kNumber) return std::string(product.number);
    return std::string(kind == Kind::kBytes ? product.bytes : product.text);
  }

  absl::Status Create(const TableName& table, std::span<const Column> columns) override {
    SQLUSMALLINT capable = SQL_TC_NONE;
    SQLGetInfoW(handle_, SQL_TXN_CAPABLE, &capable, sizeof capable, nullptr);
    if (capable == SQL_TC_ALL) return Connection::Create(table, columns);
    // In MariaDB and Oracle, CREATE would commit all that this transaction has done.
    OdbcConnection apart(address());
    AKIN_RETURN_IF_ERROR(apart.Open(Access::kWrite));
    AKIN_RETURN_IF_ERROR(apart.Connection::Create(table, columns));
    made_apart_.push_back(table);
    return absl::OkStatus();
  }

  absl::StatusOr<bool> IsBare(const TableName& /*table*/) override { return false; }

  absl::StatusOr<std::vector<std::string>> Dependents(const TableName& table) override {
    if (product_ == "SQLite") return std::vector<std::string>();
    OdbcStatement keys(address(), handle_);
    WideText schema = Widen(table.schema);
    AKIN_RETURN_IF_ERROR(keys.Describe(SQLForeignKeysW(
        keys.handle(), nullptr, 0, table.schema.empty() ? nullptr : schema.data(), SQL_NTS,
        Widen(table.name).data(), SQL_NTS, nullptr, 0, nullptr, 0, nullptr, 0)));
    return Names(keys, /*schema_column=*/5, [&](Row key) {
      const std::string_view on_delete = key[10];
      return key[6] != table.name && on_delete != std::to_string(SQL_RESTRICT) &&
             on_delete != std::to_string(SQL_NO_ACTION);
    });
  }

  absl::StatusOr<std::string> Identify(const TableName& table) override {
    if (product_ == "SQLite") return SqliteIdentity(Info(SQL_DATABASE_NAME), table);
    if (product_ != "PostgreSQL") {  // With no schema, as one address may leave it out.
      return fmt::format("{} {} {}", Info(SQL_SERVER_NAME), Info(SQL_DATABASE_NAME), table.name);
    }
    AKIN_ASSIGN_OR_RETURN(const auto identity,
                          List(PostgresIdentityQuery("?"), {QuoteTable(table)}));
    return identity[0];
  }

 private:
  absl::Status Check(SQLRETURN result) const {
    if (SQL_SUCCEEDED(result)) return absl::OkStatus();
    const auto [state, message] = Diagnose(SQL_HANDLE_DBC, handle_);
    return Failure(address(), state, message.substr(0, message.find('\n')));
  }

  std::string Info(SQLUSMALLINT what) const {
    std::array<SQLWCHAR, 4096> text{};
    SQLGetInfoW(handle_, what, text.data(), sizeof text - sizeof(SQLWCHAR), nullptr);
    return Narrow({text.begin(), std::ranges::find(text, 0)});
  }

  // The tables in a catalogue's rows, where each name follows its schema.
  static absl::StatusOr<std::vector<std::string>> Names(Cursor& catalogue, size_t schema_column,
                                                        const std::function<bool(Row)>& wanted) {
    std::vector<std::string> names;
    while (true) {
      AKIN_ASSIGN_OR_RETURN(const bool more, catalogue.Next());
      if (!more) return names;
      const Row row = catalogue.row();
      const TableName table{std::string(row[schema_column]), std::string(row[schema_column + 1])};
      if (wanted(row)) names.push_back(table.Label());
    }
  }

  SQLHENV environment_ = nullptr;
  SQLHDBC handle_ = nullptr;
  std::string product_;
  std::string quote_;
  // Tables that a rollback must drop by itself.
  std::vector<TableName> made_apart_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Connection>> ConnectOdbc(const Address& address, Access access) {
  auto connection = std::make_unique<OdbcConnection>(address);
  AKIN_RETURN_IF_ERROR(connection->Open(access));
  return connection;
}

}  // namespace akin::sql
