#include "table/sql/connection.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/names.h"
#include "base/status.h"
#include "table/sql/driver.h"

namespace akin::sql {
namespace {

constexpr size_t kMostTablesListed = 30;

}  // namespace

std::string Connection::Quote(std::string_view name) const {
  return fmt::format("\"{}\"", absl::StrReplaceAll(std::string(name), {{"\"", "\"\""}}));
}

std::string Connection::QuoteTable(const TableName& table) const {
  if (table.schema.empty()) return Quote(table.name);
  return fmt::format("{}.{}", Quote(table.schema), Quote(table.name));
}

std::string Connection::QuoteNames(std::span<const Column> columns) const {
  return absl::StrJoin(columns, ", ",
                       [&](std::string* out, const Column& column) { *out += Quote(column.name); });
}

absl::StatusOr<std::vector<std::vector<std::string>>> Connection::Fetch(
    const std::string& sql, const Parameters& parameters) {
  AKIN_ASSIGN_OR_RETURN(const auto cursor, Query(sql, parameters));
  std::vector<std::vector<std::string>> rows;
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

absl::Status Connection::Create(const TableName& table, std::span<const Column> columns) {
  const auto define = [&](std::string* out, const Column& column) {
    *out += fmt::format("{} {}", Quote(column.name), column.type);
  };
  AKIN_RETURN_IF_ERROR(Execute(fmt::format("CREATE TABLE {} ({})", QuoteTable(table),
                                           absl::StrJoin(columns, ", ", define))));
  // PostgreSQL cuts a long name short, and says nothing.
  AKIN_ASSIGN_OR_RETURN(const auto made, Columns(table));
  const auto cut = std::ranges::mismatch(columns, made, {}, &Column::name, &Column::name).in1;
  if (cut == columns.end()) return absl::OkStatus();
  return Invalid("{} cannot name a column \"{}\". Give it a shorter name.",
                 address_.DatabaseLabel(), cut->name);
}

absl::StatusOr<std::unique_ptr<Connection>> Connect(const Address& address, Access access) {
  if (address.dialect == Dialect::kSqlite) return ConnectSqlite(address, access);
  if (address.dialect == Dialect::kPostgres) return ConnectPostgres(address);
  return ConnectOdbc(address, access);
}

}  // namespace akin::sql
