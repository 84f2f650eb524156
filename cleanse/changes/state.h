// What a `changes` step remembers between runs: a SQLite file.
//
// A run's rows of history are numbered and saved here before any destination commits, and are
// forgotten once all have. If a run dies in between, the next one gives the same rows again,
// even if the source has changed since.

#ifndef AKIN_CLEANSE_CHANGES_STATE_H_
#define AKIN_CLEANSE_CHANGES_STATE_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/cells.h"
#include "table/sql/connection.h"

namespace akin::cleanse {

// The columns that follow the table's own.
inline constexpr std::string_view kOperationColumn = "_Operation";
inline constexpr std::string_view kTimeColumn = "_Time";
inline constexpr std::string_view kNumberColumn = "_Number";

// From milliseconds since 1970: 2024-03-01T09:30:00.250Z.
std::string TimeText(int64_t milliseconds);
std::string TimeNow();

// Without a Save(), the file stays as it was, or absent. One run has it at a time.
class State {
 public:
  static absl::StatusOr<std::unique_ptr<State>> Open(const std::string& path);

  // Before any rows are touched. It forgets the values of all other columns.
  absl::Status SetColumns(const std::vector<std::string>& names);

  const std::string& path() const { return path_; }
  bool is_new() const { return is_new_; }

  // Empty if it was never set.
  absl::StatusOr<std::string> Get(const std::string& name);
  absl::Status Set(const std::string& name, const std::string& value);

  // Numbers and keeps rows of history: the table's cells, an operation and a time.
  absl::Status AddPending(const RowSource& rows);
  // Gives each with its number last, in order.
  absl::Status ForEachPending(const std::function<absl::Status(Cells)>& visit);
  absl::StatusOr<bool> HasPending();
  absl::StatusOr<bool> IsPending(std::string_view number, std::string_view time);
  absl::Status ClearPending();
  // Clears them, and starts the numbers from 1 again.
  absl::Status Restart();

  absl::Status Save();
  // After Save(): forgets the pending rows for good.
  absl::Status ForgetPending();

  // The tables `pending` and `known`, which has the rows that a comparison last saw, name the
  // table's columns as this does.
  const std::vector<sql::Column>& columns() const { return columns_; }
  sql::Connection& database() { return *database_; }

 private:
  State() = default;

  absl::Status Lock();
  absl::Status NotAStateFile() const;
  absl::Status FitColumns(const std::string& table);

  std::string path_;
  bool is_new_ = false;
  std::vector<sql::Column> columns_;
  std::unique_ptr<sql::Connection> database_;
};

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_CHANGES_STATE_H_
