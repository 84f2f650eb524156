// What a run does: the work of `akin lookup`, `group`, `index create` or `index sync`.

#ifndef AKIN_CLEANSE_WORKSPACE_TASK_H_
#define AKIN_CLEANSE_WORKSPACE_TASK_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "absl/status/statusor.h"
#include "akin/v1/admin.pb.h"
#include "cleanse/run/session.h"
#include "cleanse/workspace/arguments.h"
#include "cleanse/workspace/quota.h"
#include "cleanse/workspace/result.h"
#include "cleanse/workspace/uploaded_table.h"
#include "client/client.h"

namespace akin::workspace {

struct Task {
  enum class Action : uint8_t { kLookup, kGroup, kCreateIndex, kSyncIndex };

  // The command that does the same in the folder of the user's files. `where` says how it reaches
  // the stored indexes.
  std::string Command(const Options& where) const;
  // What the result's file is called, without an ending.
  std::string OutputStem() const;

  Action action = Action::kLookup;
  UploadedTable input;
  // A lookup has this or an index.
  std::optional<UploadedTable> reference;
  std::string index;
  // None of them names a file.
  Options options;
};

struct Outcome {
  // Of a lookup or a grouping.
  std::unique_ptr<const Result> result;
  // Of a sync.
  std::optional<v1::Difference> difference;
};

struct TaskContext {
  Client client;
  std::stop_token stop;
  cleanse::Session& session;
  // Grows with the result.
  Reservation& space;
};

absl::StatusOr<Outcome> Perform(const Task& task, const TaskContext& context);

}  // namespace akin::workspace

#endif  // AKIN_CLEANSE_WORKSPACE_TASK_H_
