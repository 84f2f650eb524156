#include <libpq-fe.h>

#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "base/null.h"
#include "base/status.h"
#include "table/sql/driver.h"
#include "table/sql/postgres_result.h"

namespace akin::sql {
namespace {

using postgres::Check;
using postgres::Field;
using postgres::Own;
using postgres::Result;

constexpr size_t kCopyBytes = 1 << 16;

// In COPY's text format. A zero byte is escaped too, for the server to refuse.
void AppendLine(Row row, std::span<const Column> columns, std::string& text) {
  for (size_t i = 0; i < row.size(); ++i) {
    if (LoadsAsNull(row[i], columns[i])) text += "\\N";
    for (const char c : row[i]) {
      if (c == '\\' || c == '\t' || c == '\n' || c == '\r' || c == '\0') {
        text += fmt::format("\\{:03o}", static_cast<int>(c));
      } else {
        text += c;
      }
    }
    text += i + 1 < row.size() ? '\t' : '\n';
  }
}

// From an error's context, `COPY t, line 7, column c: "value"`, all but the value.
std::string PlaceOfCopyError(std::string_view context, std::span<const Column> columns) {
  constexpr std::string_view kLead = ", line ";
  const size_t lead = context.find(kLead, context.find("COPY "));
  if (lead == std::string_view::npos) return "the rows";
  context.remove_prefix(lead + kLead.size());
  const std::string_view line = context.substr(0, context.find_first_not_of("0123456789"));
  for (const Column& column : columns) {
    if (context.substr(line.size()).starts_with(fmt::format(", column {}:", column.name))) {
      return fmt::format("\"{}\" of row {}", column.name, line);
    }
  }
  return fmt::format("row {}", line);
}

class PostgresConnection final : public Connection {
 public:
  using Connection::Connection;
  using Connection::Execute;

  ~PostgresConnection() override { PQfinish(session_); }

  const Product& product() const override { return ProductOf(Vendor::kPostgres); }

  absl::Status Open() {
    // Why libpq cannot parse a URL is not shown, as it quotes the URL.
    PQconninfoOption* parsed = PQconninfoParse(address().target.c_str(), nullptr);
    if (parsed == nullptr) {
      return Invalid("a PostgreSQL address has an unknown setting, or a % that should be %25.");
    }
    PQconninfoFree(parsed);
    const std::string timeout = std::to_string(kTimeoutSeconds);
    // The URL overrides what comes before it.
    const auto keys = std::to_array<const char*>(
        {"connect_timeout", "keepalives_idle", "keepalives_interval", "keepalives_count",
         "fallback_application_name", "dbname", "client_encoding", nullptr});
    const auto values = std::to_array<const char*>(
        {timeout.c_str(), "30", "10", "3", "akin", address().target.c_str(), "UTF8", nullptr});
    session_ = PQconnectdbParams(keys.data(), values.data(), /*expand_dbname=*/1);
    if (PQstatus(session_) != CONNECTION_OK) {
      const std::string message = PQerrorMessage(session_);
      if (PQconnectionNeedsPassword(session_) == 1) {
        return Failure(address(), "28", "it needs a password. Set PGPASSWORD, or use ~/.pgpass");
      }
      return Failure(address(), absl::StrContains(message, "authentication") ? "28" : "08",
                     message);
    }
    PQsetNoticeProcessor(session_, [](void*, const char*) {}, nullptr);  // They may quote rows.
    return Execute(
        "SET DateStyle = ISO; SET IntervalStyle = postgres; "
        "SET extra_float_digits = 3; SET bytea_output = hex");
  }

  absl::Status Execute(const std::string& sql, const Parameters& parameters) override {
    if (!parameters.empty()) return Fetch(sql, parameters).status();
    return Check(address(), session_, Own(PQexec(session_, sql.c_str())).get());
  }

  absl::StatusOr<std::unique_ptr<Cursor>> Query(const std::string& sql,
                                                const Parameters& parameters) override {
    const std::vector<std::string> texts(parameters.begin(), parameters.end());
    std::vector<const char*> values;
    for (size_t i = 0; i < texts.size(); ++i) {
      if (absl::StrContains(texts[i], '\0')) return Failure(address(), "22021", "");
      values.push_back(IsNull(parameters[i]) ? nullptr : texts[i].c_str());
    }
    if (PQsendQueryParams(session_, sql.c_str(), values.size(), nullptr, values.data(), nullptr,
                          nullptr, /*resultFormat=*/0) == 0) {
      return Check(address(), session_, nullptr);
    }
    return postgres::ReceiveRows(address(), session_);
  }

  absl::Status Load(const TableName& table, std::span<const Column> columns,
                    const RowFeed& rows) override {
    AKIN_RETURN_IF_ERROR(
        Execute(fmt::format("COPY {} ({}) FROM STDIN", QuoteTable(table), QuoteNames(columns))));
    const absl::Status sent = Send(columns, rows);
    PQputCopyEnd(session_, sent.ok() ? nullptr : "abandoned");
    const Result result = Own(PQgetResult(session_));
    const absl::Status stored = Check(address(), session_, result.get());
    Own(PQgetResult(session_));  // The null that ends every command.
    AKIN_RETURN_IF_ERROR(sent);
    return WhileLoading(stored, table,
                        PlaceOfCopyError(Field(result.get(), PG_DIAG_CONTEXT), columns));
  }

  absl::Status Begin() override {
    return Execute(fmt::format("BEGIN; SET LOCAL lock_timeout = '{}s'", kTimeoutSeconds));
  }

  absl::Status Commit() override {
    // The server would answer COMMIT by rolling back, with no error.
    if (PQtransactionStatus(session_) != PQTRANS_INERROR) return Execute("COMMIT");
    return Failure(address(), absl::StatusCode::kAborted, "a failed transaction cannot commit");
  }

  absl::StatusOr<std::vector<Column>> Columns(const TableName& table) override {
    AKIN_ASSIGN_OR_RETURN(const auto rows, Fetch(R"(
        SELECT attname, format_type(atttypid, atttypmod),
          CASE WHEN typcategory = 'S' THEN 25 WHEN typtype = 'd' THEN typbasetype ELSE atttypid END
        FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid
        WHERE attrelid = to_regclass($1) AND attnum > 0 AND NOT attisdropped
        ORDER BY attnum)",
                                                 {QuoteTable(table)}));
    std::vector<Column> columns;
    columns.reserve(rows.size());
    for (const auto& row : rows)
      columns.push_back({row[0], row[1], postgres::KindOf(std::stoul(row[2]))});
    return columns;
  }

  absl::StatusOr<std::vector<std::string>> Tables() override {
    return List(R"(
        SELECT CASE WHEN pg_table_is_visible(pg_class.oid) THEN '' ELSE nspname || '.' END || relname
        FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
        WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND nspname !~ '^(pg_|information_schema$)'
          AND relname !~ '^akin_capture_'
        ORDER BY 1)");
  }

 private:
  absl::Status Send(std::span<const Column> columns, const RowFeed& rows) {
    std::string text;
    while (true) {
      AKIN_ASSIGN_OR_RETURN(const Row row, rows());
      AppendLine(row, columns, text);
      if (!row.empty() && text.size() < kCopyBytes) continue;
      // If the server has refused a row, the result of the COPY says why.
      if (PQputCopyData(session_, text.data(), text.size()) != 1 || row.empty()) break;
      text.clear();
    }
    return absl::OkStatus();
  }

  PGconn* session_ = nullptr;
};

}  // namespace

std::string ImpliedPostgresSettings(const Address& address) {
  using Options = std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)>;
  const Options given(PQconninfoParse(address.target.c_str(), nullptr), PQconninfoFree);
  const Options implied(PQconndefaults(), PQconninfoFree);
  const auto find = [](const Options& options, std::string_view key) -> const char* {
    for (const PQconninfoOption* option = options.get(); option && option->keyword; ++option) {
      if (option->keyword == key) return option->val;
    }
    return nullptr;
  };
  if (given == nullptr || find(given, "service") != nullptr) return "";
  std::string settings;
  for (const std::string_view key : {"host", "port", "dbname"}) {
    if (find(given, key) != nullptr) continue;
    const char* value = find(implied, key);
    if (value == nullptr && key == "dbname")
      value = find(find(given, "user") ? given : implied, "user");
    settings += fmt::format("&{}=", key);  // An empty host is the local socket.
    for (const unsigned char c : std::string_view(value == nullptr ? "" : value)) {
      const bool plain = absl::ascii_isalnum(c) || absl::StrContains("._-/", c);
      settings += plain ? std::string(1, c) : fmt::format("%{:02X}", c);
    }
  }
  return settings;
}

absl::StatusOr<std::unique_ptr<Connection>> ConnectPostgres(const Address& address) {
  auto connection = std::make_unique<PostgresConnection>(address);
  AKIN_RETURN_IF_ERROR(connection->Open());
  return connection;
}

}  // namespace akin::sql
