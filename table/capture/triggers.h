// The part of change capture that each database does in its own way.

#ifndef AKIN_TABLE_CAPTURE_TRIGGERS_H_
#define AKIN_TABLE_CAPTURE_TRIGGERS_H_

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "fmt/format.h"
#include "table/sql/connection.h"

namespace akin::capture {

// What triggers record.
struct Watch {
  // As the table spells them. The first goes in the log's column c1, and so on.
  std::vector<std::string> columns;
  // Positions in `columns`. An update of these is recorded as a delete and an insert.
  std::vector<size_t> key;
};

// A table, and the objects that capture its changes, all of whose names start with `prefix`:
//
//   _changes      number, made, operation, c1, c2...
//   _subscribers  name, number, seen, patience
//   _columns      slot, name, origin
//
// `made` is the time of a change, `seen` that of a subscriber's last read, and `patience` how long
// changes are kept for it. All are in milliseconds. The connection must outlive this.
class Triggers {
 public:
  Triggers(sql::Connection& database, sql::TableName table, std::string prefix)
      : database_(database), table_(std::move(table)), prefix_(std::move(prefix)) {}
  virtual ~Triggers() = default;

  sql::TableName Part(std::string_view suffix) const {
    return {table_.schema, fmt::format("{}_{}", prefix_, suffix)};
  }
  std::string Quoted(std::string_view suffix) const { return database_.QuoteTable(Part(suffix)); }
  std::string table() const { return database_.QuoteTable(table_); }

  // Fails, saying why, if the table's changes cannot be captured.
  virtual absl::Status CheckTable() = 0;
  // Changes with any ALTER TABLE that may change what a row reads as.
  virtual absl::StatusOr<std::string> Shape() = 0;

  // Starts a transaction that excludes any other that this method has started.
  virtual absl::Status Begin() = 0;
  // Within Begin(). Create() holds off the table's writers until the transaction ends. It and
  // Drop() are UNAVAILABLE if they would keep them waiting.
  virtual absl::Status CreateLog() = 0;
  virtual absl::Status ExcludeFromReplication() { return absl::OkStatus(); }
  virtual absl::Status Create(const Watch& watch) = 0;
  virtual absl::Status Drop() = 0;

  // The rest need the log to exist.

  // Whether the triggers are in place, and can have missed nothing since Create().
  virtual absl::StatusOr<bool> Intact() = 0;
  // Whether Create() would change nothing.
  virtual absl::StatusOr<bool> Match(const Watch& watch) = 0;
  // The present names of the columns that c1, c2 and so on were made for.
  virtual absl::StatusOr<std::vector<std::string>> Columns() = 0;

  // Gives the next numbers to the committed changes that have none.
  virtual absl::Status Number() = 0;

  // Pieces of SQL.
  virtual std::string Now() const = 0;
  virtual std::string CellType() const = 0;
  // A cell of the log, as a value that can be compared with `column`.
  virtual std::string Value(const std::string& cell, const sql::Column& column) const = 0;
  // Sorts the log, with the changes that have no number last.
  virtual std::string Order() const = 0;
  // Starts a transaction in which the table has the effects of just the numbered changes.
  virtual std::string BeginNumbered() const = 0;

 protected:
  sql::Connection& database_;
  const sql::TableName table_;
  const std::string prefix_;
};

// These succeed even if the table is gone, so that what was installed can be removed.
std::unique_ptr<Triggers> SqliteTriggers(sql::Connection& database, std::string prefix);
absl::StatusOr<std::unique_ptr<Triggers>> PostgresTriggers(sql::Connection& database,
                                                           std::string prefix);

// What `piece` gives for each of 0 to `count` - 1, with `separator` between.
template <typename Piece>
std::string Join(size_t count, Piece piece, std::string_view separator = ", ") {
  std::string joined;
  for (size_t i = 0; i < count; ++i) joined.append(i ? separator : "").append(piece(i));
  return joined;
}

inline std::string CellName(size_t slot) { return fmt::format("c{}", slot + 1); }

}  // namespace akin::capture

#endif  // AKIN_TABLE_CAPTURE_TRIGGERS_H_
