#include "table/sql/connection.h"

#include <algorithm>
#include <map>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/names.h"
#include "base/status.h"
#include "table/sql/driver.h"

namespace akin::sql {
namespace {

constexpr size_t kMostTablesListed = 30;

std::optional<int64_t> OptionalInteger(const std::string& text) {
  int64_t integer = 0;
  return absl::SimpleAtoi(text, &integer) ? std::optional(integer) : std::nullopt;
}

}  // namespace

std::string Connection::Quote(std::string_view name) const {
  return fmt::format("\"{}\"", absl::StrReplaceAll(std::string(name), {{"\"", "\"\""}}));
}

std::string Connection::QuoteTable(const TableName& table) const {
  std::string quoted = table.catalog.empty() ? "" : Quote(table.catalog) + '.';
  if (!table.schema.empty()) quoted += Quote(table.schema);
  return quoted.empty() ? Quote(table.name) : fmt::format("{}.{}", quoted, Quote(table.name));
}

std::string Connection::QuoteNames(std::span<const Column> columns) const {
  return absl::StrJoin(columns, ", ",
                       [&](std::string* out, const Column& column) { *out += Quote(column.name); });
}

absl::StatusOr<TextRows> Connection::Fetch(const std::string& sql, const Parameters& parameters) {
  AKIN_ASSIGN_OR_RETURN(const auto cursor, Query(sql, parameters));
  TextRows rows;
  while (true) {
    AKIN_ASSIGN_OR_RETURN(const bool more, cursor->Next());
    if (!more) return rows;
    rows.emplace_back(cursor->row().begin(), cursor->row().end());
  }
}

absl::StatusOr<std::vector<std::string>> Connection::List(const std::string& sql,
                                                          const Parameters& parameters) {
  AKIN_ASSIGN_OR_RETURN(const auto rows, Fetch(sql, parameters));
  std::vector<std::string> values;
  values.reserve(rows.size());
  for (const auto& row : rows) values.push_back(row[0]);
  return values;
}

absl::StatusOr<TextRows> Connection::Inspect(std::string_view query, const TableName& table) {
  if (query.empty()) return TextRows();
  const std::string quoted = QuoteTable(table);
  const std::map<std::string_view, std::string_view> values = {{"table", quoted},
                                                               {"catalog", table.catalog},
                                                               {"schema", table.schema},
                                                               {"name", table.name}};
  std::string sql;
  Parameters parameters;
  for (size_t open = 0; (open = query.find('{')) != std::string_view::npos;) {
    const size_t close = query.find('}');
    const std::string_view key = query.substr(open + 1, close - open - 1);
    sql += query.substr(0, open);
    query.remove_prefix(close + 1);
    if (key == "catalog.") {
      if (!table.catalog.empty()) sql += Quote(table.catalog) + '.';
    } else {
      parameters.push_back(values.at(key));
      sql += dialect() == Dialect::kOdbc ? "?" : fmt::format("${}", parameters.size());
    }
  }
  return Fetch(sql.append(query), parameters);
}

absl::Status Connection::Prepare() {
  if (product().vendor != Vendor::kPostgres) return absl::OkStatus();
  return Execute("SET CONSTRAINTS ALL IMMEDIATE");
}

absl::StatusOr<std::vector<Column>> Connection::ExistingColumns(const TableName& table) {
  if (!table.name.empty()) {
    AKIN_ASSIGN_OR_RETURN(auto columns, Columns(table));
    if (!columns.empty()) return columns;
  }
  AKIN_ASSIGN_OR_RETURN(auto tables, Tables());
  const std::string problem =
      table.name.empty()
          ? "needs a #TABLE after it."
          : fmt::format("has no table \"{}\".{}", table.Label(), Suggestion(tables, table.Label()));
  if (tables.size() > kMostTablesListed) {
    tables.resize(kMostTablesListed);
    tables.emplace_back("and more");
  }
  return Error(
      absl::StatusCode::kNotFound, "{} {} {}{}.", address_.DatabaseLabel(), problem,
      tables.empty() ? "It has no tables" : "Its tables are: ", absl::StrJoin(tables, ", "));
}

absl::StatusOr<std::vector<Column>> Connection::DetailedColumns(const TableName& table) {
  AKIN_ASSIGN_OR_RETURN(std::vector<Column> columns, Columns(table));
  if (columns.empty()) return columns;
  AKIN_ASSIGN_OR_RETURN(const TextRows details, Inspect(product().columns, table));
  for (const auto& detail : details) {
    const auto column = std::ranges::find(columns, detail[0], &Column::name);
    if (column == columns.end()) continue;
    column->type = detail[1];
    column->length = OptionalInteger(detail[2]);
    column->scale = OptionalInteger(detail[3]);
    column->has_default = !detail[4].empty();
    column->is_identity = detail[4] == "identity";
    column->code_page = OptionalInteger(detail[5]).value_or(0);
    if (product().vendor == Vendor::kSqlite) column->kind = SqliteKind(column->type);
    if (product().vendor == Vendor::kMariaDb && column->type.starts_with("bit(")) {
      column->kind = Kind::kBytes;
    }
  }
  return columns;
}

std::string Connection::TypeFor(Kind kind) const {
  if (kind == Kind::kInteger) return std::string(product().integer_type);
  if (kind == Kind::kReal) return std::string(product().real_type);
  if (kind == Kind::kNumber) return std::string(product().number_type);
  return std::string(kind == Kind::kBytes ? product().bytes_type : product().text_type);
}

absl::Status Connection::Create(const TableName& table, std::span<const Column> columns,
                                std::string_view comment) {
  const auto define = [&](std::string* out, const Column& column) {
    *out += fmt::format("{} {}", Quote(column.name), column.type);
  };
  const Vendor vendor = product().vendor;
  std::string definition = absl::StrJoin(columns, ", ", define);
  if (vendor == Vendor::kSqlite && !comment.empty()) {
    definition = fmt::format("/* {} */ {}", comment, definition);
  }
  // MariaDB's default engine may be one without transactions.
  AKIN_RETURN_IF_ERROR(Execute(fmt::format(
      "CREATE TABLE {} ({}){}", QuoteTable(table), definition,
      vendor == Vendor::kMariaDb ? fmt::format(" ENGINE = InnoDB COMMENT = '{}'", comment) : "")));
  if (vendor == Vendor::kPostgres && !comment.empty()) {
    AKIN_RETURN_IF_ERROR(
        Execute(fmt::format("COMMENT ON TABLE {} IS '{}'", QuoteTable(table), comment)));
  }
  // PostgreSQL cuts a long name short, and says nothing.
  AKIN_ASSIGN_OR_RETURN(const auto made, Columns(table));
  const auto cut = std::ranges::mismatch(columns, made, {}, &Column::name, &Column::name).in1;
  if (cut == columns.end()) return absl::OkStatus();
  return Invalid("{} cannot name a column \"{}\". Give it a shorter name.",
                 address_.DatabaseLabel(), cut->name);
}

absl::Status Connection::Lock(const TableName& table) {
  if (product().vendor != Vendor::kPostgres) return absl::OkStatus();
  return Execute(fmt::format("LOCK TABLE {} IN SHARE ROW EXCLUSIVE MODE", QuoteTable(table)));
}

absl::StatusOr<std::vector<TableName>> Connection::Dependents(const TableName& table) {
  AKIN_ASSIGN_OR_RETURN(const TextRows rows, Inspect(product().dependents, table));
  std::vector<TableName> tables;
  tables.reserve(rows.size());
  for (const auto& row : rows) tables.push_back({row[0], row[1], table.catalog});
  return tables;
}

absl::StatusOr<std::string> Connection::Identify(const TableName& table) {
  AKIN_ASSIGN_OR_RETURN(const TextRows rows, Inspect(product().identity, table));
  return rows.empty() ? fmt::format("{}#{}", address_.DatabaseLabel(), table.Label()) : rows[0][0];
}

absl::StatusOr<std::unique_ptr<Connection>> Connect(const Address& address, Access access) {
  if (address.dialect == Dialect::kSqlite) return ConnectSqlite(address, access);
  if (address.dialect == Dialect::kPostgres) return ConnectPostgres(address);
  return ConnectOdbc(address, access);
}

}  // namespace akin::sql
