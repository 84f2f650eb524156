// Calls to a source that can be cancelled or time out. A database's driver cannot be
// interrupted, so each call runs on a thread of its own, which is left behind if it hangs.

#ifndef AKIN_SERVER_CATALOG_SOURCE_CONNECTION_H_
#define AKIN_SERVER_CATALOG_SOURCE_CONNECTION_H_

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "akin/v1/admin.pb.h"
#include "base/parallel.h"
#include "base/rows.h"
#include "table/capture/subscription.h"
#include "table/core/table.h"

namespace akin {

// The threads and cancellation of a long task, and where its progress goes.
struct TaskContext {
  void Begin(v1::Progress::Stage stage) const {
    v1::Progress progress;
    progress.set_stage(stage);
    report(progress);
  }

  Work work;
  std::function<void(const v1::Progress&)> report = [](const v1::Progress& /*progress*/) {};
  // Nobody has said that the source is ready, so a file is read only once it has stopped changing.
  bool scheduled = false;
};

// All of a table.
struct WholeTable {
  // Rewrites each "reference row N" in an error as its place in the table.
  absl::Status Locate(const absl::Status& status) const;

  std::vector<std::string> header;
  Rows rows;
  // The position in the change log, if the table is subscribed to.
  std::string position;
  // It has finished reading, and is kept to give the line numbers of rows.
  std::unique_ptr<TableReader> reader;
};

// For one thread at a time. The calls are those of Subscription.
class SourceConnection {
 public:
  // How long a database gets for anything but reading a whole table.
  static constexpr std::chrono::seconds kTimeout{20};

  enum class Columns : uint8_t { kAll, kOnlyThese };

  // `source` has a table. With no `subscriber`, it can only be read.
  SourceConnection(v1::Source source, std::string key, std::string subscriber)
      : source_(std::move(source)), key_(std::move(key)), subscriber_(std::move(subscriber)) {}

  const v1::Source& source() const { return source_; }
  const std::string& subscriber() const { return subscriber_; }

  // The table must have the columns `names`.
  absl::StatusOr<WholeTable> Read(const std::vector<std::string>& names, Columns columns,
                                  const TaskContext& task);
  absl::StatusOr<TableDifference> Poll(const std::string& position,
                                       const std::vector<std::string>& columns, size_t limit,
                                       const Work& work);
  absl::Status Acknowledge(const std::string& position, const Work& work);
  // Runs after any call that was left behind, so that it undoes that too.
  absl::Status Unsubscribe(std::chrono::seconds timeout, const Work& work);

 private:
  struct Session;
  struct CallState;

  template <typename Action>
  auto Call(Action action, std::optional<std::chrono::seconds> timeout, const Work& work,
            const std::function<void(const CallState&)>& on_wait = {});
  // Opens a new session if there is none, or if an earlier call is stuck in it.
  void EnsureSession();

  const v1::Source source_;
  const std::string key_;
  const std::string subscriber_;
  std::shared_ptr<Session> session_;
};

}  // namespace akin

#endif  // AKIN_SERVER_CATALOG_SOURCE_CONNECTION_H_
