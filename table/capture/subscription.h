// Keeps a copy of a SQLite or PostgreSQL table, such as an index, equal to the table. See
// docs/indexes.md.
//
//   Subscription source(table, key, name);
//   snapshot = source.Start();                    // Store its rows and its position.
//   difference = source.Poll(position, columns);  // Store these and the new position...
//   source.Acknowledge(difference.position);      // ...and only then acknowledge it.

#ifndef AKIN_TABLE_CAPTURE_SUBSCRIPTION_H_
#define AKIN_TABLE_CAPTURE_SUBSCRIPTION_H_

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "table/core/table.h"

namespace akin {

namespace capture {
class ChangeLog;
}  // namespace capture

// A table as it was at one moment. The rows come from a temporary copy, so reading them slowly
// holds no lock, and they may outlive the Subscription. Here and in a difference, a row may be of
// any length, and SQLite's text need not be UTF-8.
struct TableSnapshot {
  std::unique_ptr<TableReader> rows;
  // A short text. Polling from it gives all that has happened since that moment.
  std::string position;
};

// What to do to a copy. Doing it twice is harmless.
struct TableDifference {
  // The present rows of the keys that were touched, in the text that reading the table gives, but
  // with a NULL key as empty text. A key comes twice only if the table has it twice.
  std::vector<std::vector<std::optional<std::string>>> rows;
  // The keys that were touched, and now have no row.
  std::vector<std::string> removed;
  // The position that was asked for, if nothing has happened since.
  std::string position;
  // Whether to poll again at once.
  bool more = false;
  // How long ago the oldest of these changes was made, by the database's clock.
  std::chrono::milliseconds age{0};
};

// For one thread at a time. It connects on first use, and again after any error, so every call can
// simply be tried again. It holds no lock between calls.
class Subscription {
 public:
  // `name` is this copy's own: no other server or index may use it. If it leaves a change unread
  // for longer than `retention`, the other subscribers stop keeping changes for it.
  Subscription(std::string table, std::string key, std::string name,
               std::chrono::seconds retention = std::chrono::hours(24));
  ~Subscription();

  // Subscribes, installs or repairs the triggers where needed, and reads all of the table. Call it
  // again for each rebuild: earlier positions stay good. A file, a view or an ODBC source is
  // INVALID_ARGUMENT.
  absl::StatusOr<TableSnapshot> Start();

  // The effect on `columns`, which include the key, of at most `limit` changes after `position`.
  // It writes nothing if there are none. OUT_OF_RANGE means that the changes are not all known
  // (this name is not subscribed, they were pruned, the table was altered or replaced, or the
  // database was restored): Start() again.
  absl::StatusOr<TableDifference> Poll(const std::string& position,
                                       const std::vector<std::string>& columns,
                                       size_t limit = 5000);

  // Marks the changes up to this position as read, and prunes what no subscriber needs. It writes,
  // so call it only when the position has moved. Leaving a call out loses nothing.
  absl::Status Acknowledge(const std::string& position);

  // The last subscriber to leave removes all that was installed. Leaving twice is harmless.
  absl::Status Leave();

 private:
  template <typename Action>
  auto WithLog(Action action);

  const std::string table_;
  const std::string key_;
  const std::string name_;
  const std::chrono::seconds retention_;
  std::unique_ptr<capture::ChangeLog> log_;
  uint64_t inode_ = 0;
};

}  // namespace akin

#endif  // AKIN_TABLE_CAPTURE_SUBSCRIPTION_H_
