#include <numeric>
#include <set>
#include <utility>

#include "base/status.h"
#include "table/core/encoding.h"
#include "table/core/exclude.h"
#include "table/sql/tables.h"

namespace akin::sql {
namespace {

class Reader final : public TableReader {
 public:
  Reader(std::string name, std::unique_ptr<Connection> connection)
      : TableReader({std::move(name)}), connection_(std::move(connection)) {}

  absl::Status OpenTable(const TableName& table, const std::vector<std::string>& excluded) {
    AKIN_ASSIGN_OR_RETURN(const auto all, connection_->ExistingColumns(table));
    AKIN_ASSIGN_OR_RETURN(const auto columns, Choose(all, excluded));
    std::iota(kept_.begin(), kept_.end(), 0);
    AKIN_ASSIGN_OR_RETURN(cursor_, connection_->Stream(fmt::format(
                                       "SELECT {} FROM {}", connection_->QuoteNames(columns),
                                       connection_->QuoteTable(table))));
    return absl::OkStatus();
  }

  absl::Status OpenQuery(const std::string& query, const std::vector<std::string>& excluded) {
    AKIN_ASSIGN_OR_RETURN(cursor_, connection_->Stream(query));
    if (cursor_->columns().empty()) return Invalid("{} gives no columns. Write a SELECT.", name());
    return Choose(cursor_->columns(), excluded).status();
  }

  absl::StatusOr<bool> Next() override {
    if (cursor_ == nullptr) return false;
    AKIN_ASSIGN_OR_RETURN(const bool more, cursor_->Next());
    if (!more) {  // Releases the locks, which a writer of the same run may need.
      cursor_.reset();
      connection_.reset();
      return false;
    }
    ++rows_;
    size_t bytes = 0;
    for (size_t i = 0; i < kept_.size(); ++i) {
      row_[i] = cursor_->row()[kept_[i]];
      bytes += row_[i].size();
      if (IsUtf8(row_[i])) continue;
      return Invalid("{}: \"{}\" is not UTF-8 text. Repair it, or read a query without it.",
                     Place(rows_), header_[i]);
    }
    if (bytes <= kMaxRowBytes) return true;
    return Invalid("{}: the row has more than {} MiB. Read a query without its largest column.",
                   Place(rows_), kMaxRowBytes >> 20);
  }

  const std::vector<std::string>& header() const override { return header_; }
  std::optional<CellType> type(size_t column) const override { return types_[column]; }
  Row row() const override { return row_; }
  std::string Place(uint64_t row) const override { return fmt::format("{}, row {}", name(), row); }
  std::optional<double> fraction_read() const override { return std::nullopt; }

 private:
  absl::StatusOr<std::vector<Column>> Choose(const std::vector<Column>& all,
                                             const std::vector<std::string>& excluded) {
    std::vector<std::string> names;
    names.reserve(all.size());
    for (const Column& column : all) {  // SQL Server gives an expression no name.
      names.push_back(column.name.empty() ? fmt::format("column{}", names.size() + 1)
                                          : column.name);
    }
    AKIN_ASSIGN_OR_RETURN(kept_, KeptColumns(name(), names, excluded));
    std::vector<Column> chosen;
    std::set<std::string_view> seen;
    for (const size_t position : kept_) {
      if (!seen.insert(names[position]).second) {
        return Invalid("{}: two columns are named \"{}\". Rename one with AS.", name(),
                       names[position]);
      }
      chosen.push_back(all[position]);
      header_.push_back(names[position]);
      types_.push_back(TypeOf(all[position].kind));
    }
    row_.resize(kept_.size());
    return chosen;
  }

  std::unique_ptr<Connection> connection_;
  std::unique_ptr<Cursor> cursor_;
  // Of the cursor's columns.
  std::vector<size_t> kept_;
  std::vector<std::string> header_;
  std::vector<std::optional<CellType>> types_;
  std::vector<std::string_view> row_;
  uint64_t rows_ = 0;
};

absl::StatusOr<std::unique_ptr<TableReader>> ReadOn(std::unique_ptr<Connection> connection,
                                                    const Address& address,
                                                    const ReadOptions& options) {
  const std::string& query = options.query.empty() ? address.query : options.query;
  if (!query.empty()) {
    return ReadQuery(std::move(connection), query,
                     fmt::format("the query on {}", address.DatabaseLabel()), options.excluded);
  }
  auto reader = std::make_unique<Reader>(address.Label(), std::move(connection));
  AKIN_RETURN_IF_ERROR(reader->OpenTable(address.table, options.excluded));
  return reader;
}

absl::StatusOr<std::unique_ptr<TableReader>> ReadSqliteDirectly(Connection& odbc,
                                                                const ReadOptions& options) {
  AKIN_ASSIGN_OR_RETURN(const auto files,
                        odbc.List("SELECT file FROM pragma_database_list ORDER BY seq"));
  Address file = odbc.address();
  file.dialect = Dialect::kSqlite;
  file.target = files[0];
  AKIN_ASSIGN_OR_RETURN(auto connection, Connect(file, Access::kRead));
  return ReadOn(std::move(connection), odbc.address(), options);
}

}  // namespace

std::optional<CellType> TypeOf(Kind kind) {
  if (kind == Kind::kAny) return std::nullopt;
  if (kind == Kind::kInteger) return CellType::kCount;
  return kind == Kind::kReal || kind == Kind::kNumber ? CellType::kNumber : CellType::kText;
}

absl::StatusOr<std::unique_ptr<TableReader>> ReadQuery(std::unique_ptr<Connection> connection,
                                                       const std::string& query, std::string name,
                                                       const std::vector<std::string>& excluded) {
  auto reader = std::make_unique<Reader>(std::move(name), std::move(connection));
  AKIN_RETURN_IF_ERROR(reader->OpenQuery(query, excluded));
  return reader;
}

absl::StatusOr<std::unique_ptr<TableReader>> OpenReader(const Address& address,
                                                        const ReadOptions& options) {
  if (!options.query.empty() && !(address.table.name.empty() && address.query.empty())) {
    return Invalid("{} has a query, so leave out what follows its #.", address.DatabaseLabel());
  }
  if (!options.encoding.empty() || options.separator || options.skip_rows || options.no_header) {
    return Invalid(
        "{0} is a database. Leave out {1}encoding, {1}separator, {1}skip-rows and {1}no-header.",
        address.DatabaseLabel(), options.flag_prefix);
  }
  AKIN_ASSIGN_OR_RETURN(auto connection, Connect(address, Access::kRead));
  if (address.dialect == Dialect::kPostgres) {
    AKIN_RETURN_IF_ERROR(connection->Execute("BEGIN READ ONLY"));
  }
  // SQLite's ODBC driver cuts a real to 15 digits. It is only used for what needs its extensions.
  if (address.dialect == Dialect::kOdbc && connection->product().vendor == Vendor::kSqlite) {
    auto reader = ReadSqliteDirectly(*connection, options);
    if (reader.ok()) return reader;
  }
  return ReadOn(std::move(connection), address, options);
}

}  // namespace akin::sql
