#include "cleanse/changes/captured.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <sstream>
#include <vector>

#include "base/bytes.h"
#include "base/null.h"
#include "base/status.h"
#include "table/core/encoding.h"

namespace akin::cleanse {
namespace {

using capture::Operation;
using capture::Position;

constexpr size_t kBatchRows = 5000;
constexpr size_t kPeekRows = 100000;

// The name is not random, so after a first run is killed, the next one finds and reuses its log.
std::string NewName(const State& state) {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return fmt::format("job {}:{}", host.data(), state.path());
}

std::string_view NameOf(Operation operation) {
  if (operation == Operation::kInsert) return "insert";
  return operation == Operation::kUpdate ? "update" : "delete";
}

// Makes the rows that State::AddPending() takes.
class RowMaker {
 public:
  Cells Make(Cells cells, std::string_view operation, std::string_view time) {
    row_.assign(cells.begin(), cells.end());
    spelled_.resize(cells.size());
    // Text that is not UTF-8 is spelled as bytes. The user cannot correct the log, so an error
    // would stop every later run.
    for (size_t i = 0; i < cells.size(); ++i) {
      if (!IsUtf8(cells[i])) row_[i] = spelled_[i] = FormatBytes(cells[i]);
    }
    row_.insert(row_.end(), {operation, time});
    return row_;
  }

 private:
  std::vector<std::string_view> row_;
  std::vector<std::string> spelled_;
};

absl::Status AddRows(State& state, TableReader& table, std::string_view operation) {
  const std::string time = TimeNow();
  RowMaker maker;
  return state.AddPending([&]() -> absl::StatusOr<Cells> {
    AKIN_ASSIGN_OR_RETURN(const bool more, table.Next());
    return more ? maker.Make(table.row(), operation, time) : Cells();
  });
}

}  // namespace

CapturedChanges::~CapturedChanges() {
  if (provisional_) log_->Unsubscribe(name_).IgnoreError();
}

absl::Status CapturedChanges::Collect(State& state) {
  AKIN_ASSIGN_OR_RETURN(name_, state.Get("subscriber"));
  if (state.is_new()) name_ = NewName(state);
  AKIN_ASSIGN_OR_RETURN(log_, capture::ChangeLog::Open(options_.table, name_));
  if (!options_.peek) {
    AKIN_RETURN_IF_ERROR(log_->Subscribe(name_, options_.watch, std::nullopt));
    provisional_ = state.is_new();
  }
  if (!state.is_new()) {
    AKIN_RETURN_IF_ERROR(Continue(state));
  } else if (options_.existing) {
    AKIN_ASSIGN_OR_RETURN(const capture::Snapshot snapshot, Snapshot());
    AKIN_RETURN_IF_ERROR(AddRows(state, *snapshot.rows, "insert"));
    position_ = snapshot.position;
  } else if (!options_.peek) {
    AKIN_ASSIGN_OR_RETURN(position_, log_->End());
  }
  AKIN_RETURN_IF_ERROR(state.Set("subscriber", name_));
  return state.Set("position", fmt::format("{} {}", position_.number, position_.made));
}

absl::Status CapturedChanges::Release() {
  return options_.uninstall ? log_->Unsubscribe(name_) : log_->Acknowledge(name_, position_);
}

absl::Status CapturedChanges::Continue(State& state) {
  AKIN_ASSIGN_OR_RETURN(const std::string position, state.Get("position"));
  std::istringstream(position) >> position_.number >> position_.made;
  Position end;
  if (!options_.peek) {
    AKIN_ASSIGN_OR_RETURN(end, log_->End());
  }
  const absl::Status found = log_->Read(name_, position_, 0).status();
  if (!absl::IsOutOfRange(found)) AKIN_RETURN_IF_ERROR(found);
  AKIN_ASSIGN_OR_RETURN(const bool gap, found.ok() ? HasGap() : true);
  if (!gap) return AddChanges(state, end);

  if (!options_.reload) {
    return Error(
        absl::StatusCode::kDataLoss,
        "some changes of {} may be missing: {}. To go on, add `after_gap: reload`, which gives the "
        "changes that are known and then every row.",
        log_->database().address().Label(),
        found.ok() ? "it was replaced, its triggers were off, or it changed in a way that they "
                     "cannot see"
                   : fmt::format("its capture was removed, or it or {} was restored from a backup",
                                 state.path()));
  }
  AKIN_ASSIGN_OR_RETURN(const capture::Snapshot snapshot, Snapshot());
  if (found.ok()) AKIN_RETURN_IF_ERROR(AddChanges(state, snapshot.position));
  position_ = snapshot.position;
  return AddRows(state, *snapshot.rows, "reload");
}

absl::StatusOr<bool> CapturedChanges::HasGap() {
  AKIN_ASSIGN_OR_RETURN(const bool intact, log_->Intact());
  return intact ? log_->HasGap(position_) : true;
}

absl::StatusOr<capture::Snapshot> CapturedChanges::Snapshot() {
  if (!options_.peek) return log_->TakeSnapshot(options_.watch.columns);
  AKIN_ASSIGN_OR_RETURN(auto rows, log_->Copy(options_.watch.columns));
  return capture::Snapshot{std::move(rows), {}};
}

absl::Status CapturedChanges::AddChanges(State& state, Position end) {
  if (options_.peek) {
    AKIN_ASSIGN_OR_RETURN(const capture::Batch batch, log_->Preview(name_, position_, kPeekRows));
    return AddBatch(state, batch);
  }
  while (position_.number < end.number) {
    const size_t limit = std::min<size_t>(kBatchRows, end.number - position_.number);
    AKIN_ASSIGN_OR_RETURN(const capture::Batch batch, log_->Read(name_, position_, limit));
    if (batch.changes.empty()) break;
    AKIN_RETURN_IF_ERROR(AddBatch(state, batch));
    position_ = batch.changes.back().position;
  }
  return absl::OkStatus();
}

absl::Status CapturedChanges::AddBatch(State& state, const capture::Batch& batch) const {
  // In a peek, the log may still have the columns of the last run.
  std::vector<size_t> slots;
  slots.reserve(options_.watch.columns.size());
  for (const std::string& column : options_.watch.columns) {
    slots.push_back(std::ranges::find(batch.columns, column) - batch.columns.begin());
  }
  auto next = batch.changes.begin();
  RowMaker maker;
  std::string time;
  std::vector<std::string_view> row;
  return state.AddPending([&]() -> absl::StatusOr<Cells> {
    while (next != batch.changes.end() && next->operation == Operation::kGap) ++next;
    if (next == batch.changes.end()) return Cells();
    const capture::Change& change = *next++;
    row.clear();
    for (const size_t slot : slots) {
      const bool has_value = slot < change.row.size() && change.row[slot];
      row.push_back(has_value ? std::string_view(*change.row[slot]) : kNull);
    }
    time = TimeText(change.position.made);
    return maker.Make(row, NameOf(change.operation), time);
  });
}

}  // namespace akin::cleanse
