#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "base/names.h"
#include "base/status.h"
#include "table/core/result_header.h"
#include "table/sql/column_fit.h"
#include "table/sql/spool.h"
#include "table/sql/tables.h"
#include "table/sql/transactions.h"

namespace akin::sql {
namespace {

// What must happen to a table before it takes the rows.
struct Plan {
  enum class Action : uint8_t { kCreate, kRecreate, kEmpty, kKeep };

  Action action = Action::kCreate;
  // For each of the header.
  std::vector<Column> columns;
};

// The comment on a table that akin makes. It no longer fits once a user has added a column.
std::string OwnTableComment(size_t columns) {
  return fmt::format("Made by akin, with {} columns.", columns);
}

std::vector<std::string> NamesOf(const std::vector<Column>& columns) {
  std::vector<std::string> names(columns.size());
  std::ranges::transform(columns, names.begin(), &Column::name);
  return names;
}

// Fails if deleting the rows would change another table, or could not be undone.
absl::Status CheckCanEmpty(Connection& connection, const Address& address) {
  AKIN_ASSIGN_OR_RETURN(const auto tables, TablesBehind(connection, address.table));
  for (const auto& [identity, table] : tables) {
    AKIN_ASSIGN_OR_RETURN(const auto obstacles,
                          connection.Inspect(connection.product().obstacle, table));
    if (!obstacles.empty()) {
      return Invalid("{}#{} {}.", address.DatabaseLabel(), table.Label(), obstacles[0][0]);
    }
    AKIN_ASSIGN_OR_RETURN(const auto dependents, connection.Dependents(table));
    for (const TableName& dependent : dependents) {
      AKIN_ASSIGN_OR_RETURN(const std::string other, connection.Identify(dependent));
      if (tables.contains(other)) continue;
      return Invalid(
          "replacing the rows of {} would also change {}, through a foreign key. Write another "
          "table.",
          address.Label(), dependent.Label());
    }
  }
  return absl::OkStatus();
}

// PostgreSQL does not move a sequence past the numbers that rows bring with them, so the next
// ordinary insert would get one of those.
absl::Status AdvanceSequences(Connection& connection, const TableName& table,
                              const std::vector<Column>& written) {
  constexpr std::string_view kSequences = R"(
      SELECT attname, seqrelid, seqmin
      FROM pg_attribute LEFT JOIN pg_attrdef d ON adrelid = attrelid AND adnum = attnum
        JOIN pg_sequence ON seqrelid IN (
          SELECT refobjid FROM pg_depend WHERE classid = 'pg_attrdef'::regclass AND objid = d.oid
          UNION SELECT objid FROM pg_depend
          WHERE refclassid = 'pg_class'::regclass AND refobjid = attrelid AND refobjsubid = attnum
            AND deptype = 'i')
      WHERE attrelid = to_regclass({table}) AND seqincrement > 0)";
  // nextval() keeps a sequence that was restarted further on from going back.
  constexpr std::string_view kAdvance = R"(
      SELECT setval('{0}'::regclass, greatest(highest, nextval('{0}'::regclass)))
      FROM (SELECT max({1}) FROM {2}) AS used (highest)
      WHERE highest >= {3} AND coalesce(highest > pg_sequence_last_value('{0}'::regclass), true))";
  AKIN_ASSIGN_OR_RETURN(const auto sequences, connection.Inspect(kSequences, table));
  for (const auto& sequence : sequences) {
    const auto column = std::ranges::find(written, sequence[0], &Column::name);
    if (column == written.end() || column->kind != Kind::kInteger) continue;
    AKIN_RETURN_IF_ERROR(
        connection.Execute(fmt::format(kAdvance, sequence[1], connection.Quote(column->name),
                                       connection.QuoteTable(table), sequence[2])));
  }
  return absl::OkStatus();
}

class Writer final : public TableWriter {
 public:
  Writer(Address address, std::vector<std::string> header, WriteOptions options)
      : address_(std::move(address)),
        header_(std::move(header)),
        options_(std::move(options)),
        spool_(header_.size()),
        profiles_(header_.size()) {}

  absl::StatusOr<Plan> MakePlan(Connection& connection) const {
    AKIN_ASSIGN_OR_RETURN(const auto existing, connection.DetailedColumns(address_.table));
    if (existing.empty()) return Plan{Plan::Action::kCreate, NewColumns(connection)};
    const std::vector<std::string> names = NamesOf(existing);
    Plan plan{options_.append ? Plan::Action::kKeep : Plan::Action::kEmpty};
    std::set<size_t> taken;
    for (const std::string& name : header_) {
      const std::optional<size_t> position = FindName(names, name);
      if (position && taken.insert(*position).second) {
        plan.columns.push_back(existing[*position]);
        continue;
      }
      AKIN_ASSIGN_OR_RETURN(const auto bare,
                            connection.Inspect(connection.product().bare, address_.table));
      if (!bare.empty() && !options_.append) {
        AKIN_RETURN_IF_ERROR(CheckMayDiscard(connection, existing, existing));
        return Plan{Plan::Action::kRecreate, NewColumns(connection)};
      }
      return Invalid(
          "{} has no column \"{}\".{} Its columns are: {}. Add that one, or leave it out{}.",
          address_.Label(), name, Suggestion(names, name), absl::StrJoin(names, ", "),
          options_.append ? "" : ", or drop the table to have it made anew");
    }
    if (options_.append) return plan;
    std::vector<Column> others;
    for (size_t i = 0; i < existing.size(); ++i) {
      if (!taken.contains(i) && !existing[i].has_default) others.push_back(existing[i]);
    }
    AKIN_RETURN_IF_ERROR(CheckCanEmpty(connection, address_));
    AKIN_RETURN_IF_ERROR(CheckMayDiscard(connection, existing, others));
    return plan;
  }

  absl::Status Write(Row row) override {
    for (size_t i = 0; i < row.size(); ++i) {
      const CellType::Family type = options_.types[i].family;
      if (type == CellType::kCount || type == CellType::kNumber) profiles_[i].Add(row[i]);
    }
    return spool_.Write(row);
  }

  absl::Status Prepare() override {
    if (!prepared_) prepared_ = Load();
    return *prepared_;
  }

  absl::Status Commit() override {
    AKIN_RETURN_IF_ERROR(Prepare());
    return own_.Commit();
  }

 private:
  std::vector<Column> NewColumns(const Connection& connection) const {
    std::vector<Column> columns;
    for (size_t i = 0; i < header_.size(); ++i) {
      const Kind kind = KindFor(options_.types[i]);
      columns.push_back(
          profiles_[i].Fit({header_[i], connection.TypeFor(kind), kind}, connection.product()));
    }
    return columns;
  }

  // Fails if the `lost` columns have values, unless the table is an earlier output.
  absl::Status CheckMayDiscard(Connection& connection, const std::vector<Column>& existing,
                               const std::vector<Column>& lost) const {
    if (lost.empty() || options_.overwrite || IsResultHeader(NamesOf(existing))) {
      return absl::OkStatus();
    }
    AKIN_ASSIGN_OR_RETURN(const auto comment,
                          connection.Inspect(connection.product().comment, address_.table));
    if (!comment.empty() && absl::StrContains(comment[0][0], OwnTableComment(existing.size()))) {
      return absl::OkStatus();
    }
    const auto has_value = [&](std::string* out, const Column& column) {
      *out += fmt::format("{} IS NOT NULL", connection.Quote(column.name));
    };
    AKIN_ASSIGN_OR_RETURN(const auto count,
                          connection.List(fmt::format("SELECT count(*) FROM {} WHERE {}",
                                                      connection.QuoteTable(address_.table),
                                                      absl::StrJoin(lost, " OR ", has_value))));
    if (count == std::vector<std::string>{"0"}) return absl::OkStatus();
    return Invalid(
        "{} has other columns, and is not an earlier result. The values of {} would be lost. Give "
        "another name, or --overwrite to replace it.",
        address_.Label(), absl::StrJoin(NamesOf(lost), ", "));
  }

  // Stops at a value that its column would change.
  absl::Status LoadChecked(Connection& connection, const std::vector<Column>& columns) {
    std::vector<ValueCheck> checks;
    checks.reserve(columns.size());
    for (const Column& column : columns) checks.emplace_back(column, connection.product().vendor);
    const RowFeed spooled = spool_.Replay();
    std::vector<std::string_view> cells;
    uint64_t number = 0;
    return connection.Load(address_.table, columns, [&]() -> absl::StatusOr<Row> {
      AKIN_ASSIGN_OR_RETURN(const Row row, spooled());
      cells.assign(row.begin(), row.end());
      ++number;
      for (size_t i = 0; i < cells.size(); ++i) {
        if (options_.types[i].family == CellType::kScore) continue;  // Rounding it is no loss.
        const absl::StatusOr<std::string_view> cell = checks[i].Check(cells[i]);
        if (!cell.ok()) {
          const std::string reason(cell.status().message());
          return WhileLoading(Failure(address_, cell.status().code(), reason), address_.table,
                              fmt::format("\"{}\" of row {}", columns[i].name, number));
        }
        cells[i] = *cell;
      }
      return Row(cells);
    });
  }

  absl::Status Load() {
    Transactions& transactions = options_.transactions != nullptr ? *options_.transactions : own_;
    AKIN_ASSIGN_OR_RETURN(Connection* const connection, transactions.Join(address_));
    AKIN_ASSIGN_OR_RETURN(const Plan plan, MakePlan(*connection));
    const TableName& table = address_.table;
    const std::string quoted = connection->QuoteTable(table);
    if (plan.action == Plan::Action::kRecreate) {
      AKIN_RETURN_IF_ERROR(connection->Execute(fmt::format("DROP TABLE {}", quoted)));
    }
    if (plan.action == Plan::Action::kEmpty) {
      // Unlike TRUNCATE, this lets readers go on with the old rows, and every database can undo it.
      AKIN_RETURN_IF_ERROR(connection->Lock(table));
      AKIN_RETURN_IF_ERROR(connection->Execute(fmt::format("DELETE FROM {}", quoted)));
    } else if (plan.action != Plan::Action::kKeep) {
      const std::string comment = options_.append ? "" : OwnTableComment(header_.size());
      AKIN_RETURN_IF_ERROR(connection->Create(table, plan.columns, comment));
    }
    AKIN_RETURN_IF_ERROR(LoadChecked(*connection, plan.columns));
    if (connection->product().vendor == Vendor::kPostgres) {
      AKIN_RETURN_IF_ERROR(AdvanceSequences(*connection, table, plan.columns));
    }
    return own_.Prepare();
  }

  const Address address_;
  const std::vector<std::string> header_;
  const WriteOptions options_;
  Spool spool_;
  std::vector<NumberProfile> profiles_;
  // Unused if the options give the transactions.
  Transactions own_;
  std::optional<absl::Status> prepared_;
};

}  // namespace

Kind KindFor(const CellType& type) {
  if (type.family == CellType::kCount) return Kind::kInteger;
  if (type.family == CellType::kScore) return Kind::kReal;
  return type.family == CellType::kNumber ? Kind::kNumber : Kind::kText;
}

absl::StatusOr<std::unique_ptr<Connection>> ConnectToInspect(const Address& address) {
  if (address.table.name.empty()) {
    return Invalid("{} needs a #TABLE after it, to write to.", address.DatabaseLabel());
  }
  if (address.dialect != Dialect::kSqlite) return Connect(address, Access::kCreate);
  if (!address.is_file()) return Invalid("{} would keep nothing. Name a file.", address.Label());
  std::error_code error;
  const std::filesystem::path file = std::filesystem::absolute(address.target, error);
  const bool exists = std::filesystem::exists(file, error);
  if (access((exists ? file : file.parent_path()).c_str(), W_OK) != 0) {
    return SystemError("write", address.DatabaseLabel());
  }
  if (exists) return Connect(address, Access::kRead);
  return nullptr;
}

absl::StatusOr<std::unique_ptr<TableWriter>> OpenWriter(const Address& address,
                                                        const std::vector<std::string>& header,
                                                        const WriteOptions& options) {
  if (options.separator || !options.encoding.empty()) {
    return Invalid("{} is a database. Leave out --output-encoding and --output-separator.",
                   address.DatabaseLabel());
  }
  auto writer = std::make_unique<Writer>(address, header, options);
  AKIN_ASSIGN_OR_RETURN(const auto connection, ConnectToInspect(address));
  if (connection != nullptr) {
    AKIN_RETURN_IF_ERROR(writer->MakePlan(*connection).status());
  }
  return writer;
}

}  // namespace akin::sql
