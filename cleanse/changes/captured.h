// Every change of a SQLite or PostgreSQL table, from a log that is this job's alone.

#ifndef AKIN_CLEANSE_CHANGES_CAPTURED_H_
#define AKIN_CLEANSE_CHANGES_CAPTURED_H_

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "cleanse/changes/state.h"
#include "table/capture/change_log.h"

namespace akin::cleanse {

class CapturedChanges {
 public:
  struct Options {
    std::string table;
    capture::Watch watch;
    // Whether the first run gives the rows that are already there.
    bool existing = true;
    // Whether to go on after a gap, with all of the table.
    bool reload = false;
    bool uninstall = false;
    // Leaves the database as it is.
    bool peek = false;
  };

  explicit CapturedChanges(Options options) : options_(std::move(options)) {}
  CapturedChanges(const CapturedChanges&) = delete;
  CapturedChanges& operator=(const CapturedChanges&) = delete;
  // Removes what a first run installed, unless KeepTriggers() was called.
  ~CapturedChanges();

  // Makes the changes since the position in `state` pending there, and moves that position.
  absl::Status Collect(State& state);
  // Once the state is saved.
  void KeepTriggers() { provisional_ = false; }
  // Once every destination has committed: lets the database forget those changes.
  absl::Status Release();

 private:
  absl::Status Continue(State& state);
  absl::StatusOr<bool> HasGap();
  absl::StatusOr<capture::Snapshot> Snapshot();
  absl::Status AddChanges(State& state, capture::Position end);
  absl::Status AddBatch(State& state, const capture::Batch& batch) const;

  const Options options_;
  std::unique_ptr<capture::ChangeLog> log_;
  std::string name_;
  capture::Position position_;
  bool provisional_ = false;
};

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_CHANGES_CAPTURED_H_
