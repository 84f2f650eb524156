// Turns what happens in one index's source into rows and batches for the store.

#ifndef AKIN_SERVER_CATALOG_CHANGE_FEED_H_
#define AKIN_SERVER_CATALOG_CHANGE_FEED_H_

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "index/store/requests.h"
#include "server/catalog/source_binding.h"
#include "server/catalog/source_connection.h"
#include "server/catalog/sources.h"

namespace akin {

// A batch of changes from the source.
struct Update {
  Batch batch;
  // What the batch stores.
  SyncCheckpoint checkpoint;
  // Whether more changes are waiting.
  bool more = false;
  // If the whole table was read. Its rows have moved to `batch`.
  WholeTable whole;
};

// What to do about a row that cannot be indexed.
enum class BadRows : uint8_t { kRefuse, kSkip };

// For one thread at a time. Each binding has a source.
class ChangeFeed {
 public:
  ChangeFeed(Sources& sources, std::filesystem::path data_dir, std::string index)
      : sources_(sources), data_dir_(std::move(data_dir)), index_(std::move(index)) {}

  // Reads the whole table, and moves the checkpoint to it. A maintained one is subscribed to.
  absl::StatusOr<WholeTable> Read(SourceBinding& binding, const std::vector<std::string>& names,
                                  SourceConnection::Columns columns, const TaskContext& task);

  // The whole table, in the columns of `definition`.
  absl::StatusOr<Update> FullUpdate(SourceBinding binding, const Definition& definition,
                                    BadRows bad_rows, const TaskContext& task);

  // At most `limit` changes after a maintained index's checkpoint. OUT_OF_RANGE if they are not all
  // known, so that only FullUpdate() will do.
  absl::StatusOr<Update> Changes(const Manifest& manifest, size_t limit, const Work& work);

  // Whether the checkpoint is of the table that the source now stands for. Any thread may ask.
  bool IsSameTable(const SourceBinding& binding) const;

  // These two are for a maintained index.
  absl::Status Acknowledge(const SourceBinding& binding, const Work& work);
  absl::Status Unsubscribe(const SourceBinding& binding, std::chrono::seconds timeout,
                           const Work& work);

 private:
  absl::StatusOr<SourceConnection*> Connect(const SourceBinding& binding);

  Sources& sources_;
  const std::filesystem::path data_dir_;
  const std::string index_;
  // Of the data directory. Empty until it is needed.
  std::string identity_;
  std::unique_ptr<SourceConnection> connection_;
};

}  // namespace akin

#endif  // AKIN_SERVER_CATALOG_CHANGE_FEED_H_
