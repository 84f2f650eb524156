// The numbered changes of a SQLite or PostgreSQL table, which triggers record and named subscribers
// read. See docs/indexes.md.

#ifndef AKIN_TABLE_CAPTURE_CHANGE_LOG_H_
#define AKIN_TABLE_CAPTURE_CHANGE_LOG_H_

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "table/capture/triggers.h"
#include "table/core/table.h"
#include "table/sql/connection.h"

namespace akin::capture {

// The place just after a change. The log keeps that change for as long as it keeps the next, and
// its time tells it from one that got the same number after a restore or a new installation.
struct Position {
  bool operator==(const Position&) const = default;

  int64_t number = 0;
  // Milliseconds since 1970, by the database's clock.
  int64_t made = 0;
};

// A gap stands for changes that may have been missed.
enum class Operation : char { kInsert = 'I', kUpdate = 'U', kDelete = 'D', kGap = 'G' };

using Cells = std::vector<std::optional<std::string>>;

Cells CopyCells(sql::Row row);

struct Change {
  Position position;
  Operation operation = Operation::kGap;
  // The row as it became or, for a delete, as it was, in the text that reading the table gives.
  Cells row;
};

struct Batch {
  // As the table now names them. One that was dropped has an empty name.
  std::vector<std::string> columns;
  // Their numbers follow on without a break.
  std::vector<Change> changes;
  // Whether a limit was reached.
  bool more = false;
};

struct Snapshot {
  std::unique_ptr<TableReader> rows;
  // The rows have the effects of the changes up to here, and of no others.
  Position position;
};

// For one thread at a time. It holds no lock between calls. After UNAVAILABLE, open it again.
class ChangeLog {
 public:
  // A table has a log for each `purpose`, with its own triggers and columns. This changes nothing,
  // and succeeds even if the table is gone.
  static absl::StatusOr<std::unique_ptr<ChangeLog>> Open(const std::string& table,
                                                         std::string_view purpose);

  // Fails, saying why, if the table is missing or its changes cannot be captured.
  absl::Status CheckTable();

  // Installs the log, or makes it record `watch`: changes that it already has lose the columns that
  // are no longer wanted, and get NULL in new ones. If the triggers were not Intact(), it records a
  // gap. A new subscriber starts at the end, and a known one stays where it is.
  //
  // With a `retention`, a subscriber that leaves a change unread for that long is forgotten.
  absl::Status Subscribe(const std::string& name, const Watch& watch,
                         std::optional<std::chrono::seconds> retention);
  // The last to leave removes all that was installed. An unknown name is no error.
  absl::Status Unsubscribe(const std::string& name);

  // Whether it is installed, and has recorded every change since the last Subscribe().
  absl::StatusOr<bool> Intact();

  // Numbers the changes that have been committed, and gives the position after them. It writes only
  // if there are new ones.
  absl::StatusOr<Position> End();

  // At most `limit` of the numbered changes, and about 16 MiB. OUT_OF_RANGE if `name` is not
  // subscribed, or the log does not have that position.
  absl::StatusOr<Batch> Read(const std::string& name, Position after, size_t limit);
  // The same with those that are still to be numbered, for a caller that may not write. Their
  // positions are provisional.
  absl::StatusOr<Batch> Preview(const std::string& name, Position after, size_t limit);
  absl::StatusOr<bool> HasGap(Position after);

  // Marks the changes before `position` as read, and prunes those that every subscriber has read.
  absl::Status Acknowledge(const std::string& name, Position position);

  // These read a copy: see copy.h. While a snapshot is being copied, other readers of this log
  // wait.
  absl::StatusOr<std::unique_ptr<TableReader>> Copy(const std::vector<std::string>& columns);
  absl::StatusOr<Snapshot> TakeSnapshot(const std::vector<std::string>& columns);

  sql::Connection& database() { return *database_; }
  Triggers& triggers() { return *triggers_; }

 private:
  ChangeLog(std::unique_ptr<sql::Connection> database, std::unique_ptr<Triggers> triggers)
      : database_(std::move(database)), triggers_(std::move(triggers)) {}

  absl::StatusOr<bool> Exists();
  absl::StatusOr<Batch> Select(const std::string& name, Position after, size_t limit,
                               const std::string& condition);
  absl::Status Transact(const std::function<absl::Status()>& action);
  absl::Status Install(const Watch& watch);
  absl::Status Rearrange(const std::vector<std::string>& from, const std::vector<std::string>& to);
  absl::Status Prune();
  absl::Status HistoryLostError() const;
  std::string LastChange() const;

  const std::unique_ptr<sql::Connection> database_;
  const std::unique_ptr<Triggers> triggers_;
};

}  // namespace akin::capture

#endif  // AKIN_TABLE_CAPTURE_CHANGE_LOG_H_
