#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "base/names.h"
#include "base/status.h"
#include "table/core/output_file.h"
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

class Writer final : public TableWriter {
 public:
  Writer(Address address, std::vector<std::string> header, WriteOptions options)
      : address_(std::move(address)),
        header_(std::move(header)),
        options_(std::move(options)),
        spool_(header_.size()) {}

  absl::StatusOr<Plan> MakePlan(Connection& connection) const {
    AKIN_ASSIGN_OR_RETURN(const auto existing, connection.Columns(address_.table));
    if (existing.empty()) return Plan{Plan::Action::kCreate, NewColumns(connection)};
    std::vector<std::string> names(existing.size());
    std::ranges::transform(existing, names.begin(), &Column::name);
    Plan plan{options_.append ? Plan::Action::kKeep : Plan::Action::kEmpty};
    std::set<size_t> taken;
    for (const std::string& name : header_) {
      const std::optional<size_t> position = FindName(names, name);
      if (position && taken.insert(*position).second) {
        plan.columns.push_back(existing[*position]);
        continue;
      }
      AKIN_ASSIGN_OR_RETURN(const bool bare, connection.IsBare(address_.table));
      if (bare && !options_.append) return Plan{Plan::Action::kRecreate, NewColumns(connection)};
      return Invalid(
          "{} has no column \"{}\".{} Its columns are: {}. Add that one, or leave it out{}.",
          address_.Label(), name, Suggestion(names, name), absl::StrJoin(names, ", "),
          options_.append ? "" : ", or drop the table to have it made anew");
    }
    if (options_.append) return plan;
    AKIN_ASSIGN_OR_RETURN(const auto dependents, connection.Dependents(address_.table));
    if (dependents.empty()) return plan;
    return Invalid(
        "replacing the rows of {} would also change {}, through a foreign key. Write another "
        "table.",
        address_.Label(), dependents[0]);
  }

  absl::Status Write(Row row) override { return spool_.Write(row); }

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
      columns.push_back({header_[i], connection.TypeFor(kind), kind});
    }
    return columns;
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
      AKIN_RETURN_IF_ERROR(connection->Create(table, plan.columns));
    }
    AKIN_RETURN_IF_ERROR(connection->Load(table, plan.columns, spool_.Replay()));
    return own_.Prepare();
  }

  const Address address_;
  const std::vector<std::string> header_;
  const WriteOptions options_;
  Spool spool_;
  // Stays empty if the options have others.
  Transactions own_;
  std::optional<absl::Status> prepared_;
};

absl::StatusOr<std::string> Identify(const Address& address) {
  AKIN_ASSIGN_OR_RETURN(const auto connection, Connect(address, Access::kRead));
  return connection->Identify(address.table);
}

}  // namespace

Kind KindFor(CellType type) {
  if (type == CellType::kCount) return Kind::kInteger;
  if (type == CellType::kScore) return Kind::kReal;
  return type == CellType::kNumber ? Kind::kNumber : Kind::kText;
}

bool AreOneTable(const Address& a, const Address& b) {
  if (a.table.name.empty() || !absl::EqualsIgnoreCase(a.table.name, b.table.name)) return false;
  if (a.Label() == b.Label()) return true;
  if (a.is_file() && b.is_file()) return AreOneFile(a.target, b.target);
  const absl::StatusOr<std::string> identity = Identify(a);
  return identity.ok() && identity == Identify(b);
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
