// changes: a source whose rows are the inserts, updates and deletes of a table since the last run.

#include "cleanse/changes/changes.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_join.h"
#include "base/names.h"
#include "base/status.h"
#include "cleanse/changes/captured.h"
#include "cleanse/changes/compare.h"
#include "cleanse/changes/delivery.h"
#include "cleanse/changes/state.h"
#include "cleanse/job/job.h"
#include "cleanse/job/settings.h"
#include "cleanse/run/input.h"
#include "table/capture/change_log.h"
#include "table/open.h"
#include "table/sql/address.h"

namespace akin::cleanse {
namespace {

// Whether `node` says `other`, and not `usual` or nothing.
absl::StatusOr<bool> ParseEitherOr(const Node& node, const std::string& usual,
                                   std::string_view other) {
  AKIN_ASSIGN_OR_RETURN(const std::string text, node.TextOr(usual));
  if (text != usual && text != other) return node.Wrong("give {} or {}.", usual, other);
  return text == other;
}

// The table's columns and then ours. Where a name is taken, the table's gets a numbered suffix.
Columns WithHistory(Columns columns, std::string& notes) {
  for (const std::string_view added : {kOperationColumn, kTimeColumn, kNumberColumn}) {
    if (const std::optional<size_t> taken = FindName(columns.names, added)) {
      std::string name = columns.names[*taken];
      for (int n = 2; FindName(columns.names, name); ++n) name = fmt::format("{}_{}", added, n);
      notes += fmt::format(" The table's {} is now {}.", columns.names[*taken], name);
      columns.names[*taken] = name;
    }
    columns.Add(std::string(added), added == kNumberColumn ? CellType::kCount : CellType::kText);
  }
  return columns;
}

class Changes final : public Step {
  // It gives only what is new, and makes its own check.
  bool can_be_cut_off() const override { return false; }

  std::string Describe(uint64_t row) const override {
    return fmt::format("change {} of {}", first_number_ + row - 1, label());
  }

  absl::Status Open() override {
    if (node().kind() != Node::Kind::kMap) {
      return Invalid("give the table and its key: `changes: {{table: customers.csv, key: [id]}}`.");
    }
    settings_.emplace(job().session(), job().folder());
    const TableFlags flags(*settings_);
    AKIN_RETURN_IF_ERROR(settings_->Read(node(), {"table", "query", "key", "state", "existing",
                                                  "method", "after_gap", "uninstall"}));
    AKIN_RETURN_IF_ERROR(settings_->Translate(OpenTable(flags)));
    AKIN_RETURN_IF_ERROR(FindKey());
    AKIN_RETURN_IF_ERROR(FindState());
    set_output(WithHistory(columns_, job().session().notes));
    AKIN_ASSIGN_OR_RETURN(skip_existing_, ParseEitherOr(node()["existing"], "insert", "skip"));
    return ChooseMethod();
  }

  absl::Status OpenTable(const TableFlags& flags) {
    AKIN_ASSIGN_OR_RETURN(ReadOptions options, flags.Options());
    AKIN_ASSIGN_OR_RETURN(options.query, node()["query"].TextOr(""));
    AKIN_ASSIGN_OR_RETURN(options.excluded, job().excluded().Texts());
    AKIN_ASSIGN_OR_RETURN(options.expected, node()["key"].Texts());
    for (const std::string& key : options.expected) {
      if (FindName(options.excluded, key)) {
        return node()["key"].Wrong("{} is excluded, so it cannot be part of the key.", key);
      }
    }
    AKIN_ASSIGN_OR_RETURN(table_, job().Input(node()["table"], options.query));
    set_label(WithoutPassword(*node()["table"].Text()));
    AKIN_ASSIGN_OR_RETURN(reader_, flags.OpenWith(table_, std::move(options)));
    columns_ = Columns::Of(*reader_);
    return absl::OkStatus();
  }

  absl::Status FindKey() {
    for (const Node& name : node()["key"].Items()) {
      AKIN_ASSIGN_OR_RETURN(const size_t column, columns_.Find(name));
      if (std::ranges::count(key_, column) == 0) key_.push_back(column);
    }
    if (!key_.empty()) return absl::OkStatus();
    return Invalid("name the columns that tell the rows apart, such as `key: [id]`.");
  }

  absl::Status FindState() {
    const Node name = node()["state"];
    AKIN_ASSIGN_OR_RETURN(
        const std::string file,
        name.TextOr(std::filesystem::path(job().path()).filename().replace_extension("state")));
    state_path_ = (std::filesystem::path(job().folder()) / file).lexically_normal();
    if (sql::IsAddress(file) || std::filesystem::is_directory(state_path_) ||
        !std::filesystem::is_directory(state_path_.parent_path())) {
      return name.Wrong("name a file in a folder that exists, such as customers.state.");
    }
    return name.Blame(job().Claim(state_path_, /*written=*/true, name.line()));
  }

  absl::Status ChooseMethod() {
    const auto address = sql::ParseAddress(table_);
    const bool can_capture = sql::IsAddress(table_) && address.ok() &&
                             address->dialect != sql::Dialect::kOdbc &&
                             !address->table.name.empty();
    AKIN_ASSIGN_OR_RETURN(const bool compare,
                          ParseEitherOr(node()["method"], "capture", "compare"));
    if (!can_capture && !compare && node()["method"].given()) {
      return node()["method"].Wrong(
          "only a table of SQLite or PostgreSQL can capture its changes.");
    }
    if (compare || !can_capture) {
      for (const Node& option : {node()["after_gap"], node()["uninstall"]}) {
        if (option.given()) return option.Wrong("this is only for changes that are captured.");
      }
      return absl::OkStatus();
    }

    reader_.reset();  // It may hold a lock.
    CapturedChanges::Options options{.table = table_,
                                     .watch = {columns_.names, key_},
                                     .existing = !skip_existing_,
                                     .peek = job().peeking()};
    AKIN_ASSIGN_OR_RETURN(options.reload, ParseEitherOr(node()["after_gap"], "fail", "reload"));
    AKIN_ASSIGN_OR_RETURN(options.uninstall, node()["uninstall"].FlagOr(false));
    captured_.emplace(std::move(options));
    AKIN_ASSIGN_OR_RETURN(const auto log, capture::ChangeLog::Open(table_, ""));
    const absl::Status capturable = log->CheckTable();
    if (!absl::IsInvalidArgument(capturable) && !absl::IsPermissionDenied(capturable))
      return capturable;
    return Error(capturable.code(), "{} Or add `method: compare`, for the net changes.",
                 std::string(capturable.message()));
  }

  absl::Status Finish() override {
    AKIN_RETURN_IF_ERROR(OpenState());
    AKIN_RETURN_IF_ERROR(ClearIfDelivered(job(), *state_));
    AKIN_ASSIGN_OR_RETURN(repeats_, state_->HasPending());
    if (repeats_) {
      job().session().notes +=
          " The last run did not finish, so its rows were given again, with the same numbers.";
    }
    AKIN_RETURN_IF_ERROR(Collect());

    std::map<std::string, uint64_t, std::less<>> counts;
    job().session().progress.Begin("writing the history");
    AKIN_RETURN_IF_ERROR(state_->ForEachPending([&](Cells row) {
      if (counts.empty()) first_number_ = std::stoull(std::string(row.back()));
      ++counts[std::string(row[columns_.size()])];
      job().session().progress.Advance();
      return EmitNew(row);
    }));
    for (const auto& [operation, count] : counts) Count(operation, count);
    return absl::OkStatus();
  }

  absl::Status OpenState() {
    std::vector<std::string> key(key_.size());
    std::ranges::transform(key_, key.begin(), [&](size_t i) { return columns_.names[i]; });
    std::ranges::sort(key);
    const std::string method =
        captured_ ? "capture" : fmt::format("comparison by {}", absl::StrJoin(key, ", "));
    AKIN_ASSIGN_OR_RETURN(state_, State::Open(state_path_));
    AKIN_ASSIGN_OR_RETURN(const std::string earlier, state_->Get("method"));
    if (!state_->is_new() && earlier != method) {
      return Invalid(
          "{} has a history that was made by {}, and this would be by {}. To start a new "
          "history, give `state` another name.",
          state_->path(), earlier, method);
    }
    if (state_->is_new() && !job().peeking()) {
      job().session().notes +=
          fmt::format(" A new history has begun. Keep {} for the next run.", state_->path());
    }
    AKIN_RETURN_IF_ERROR(state_->Set("method", method));
    return state_->SetColumns(columns_.names);
  }

  absl::Status Collect() {
    if (captured_) {
      job().session().progress.Begin("collecting changes");
      return captured_->Collect(*state_);
    }
    AKIN_RETURN_IF_ERROR(settings_->Translate(CompareWithState(*reader_, key_, *state_, job())));
    return state_->is_new() && skip_existing_ ? state_->Restart() : absl::OkStatus();
  }

  absl::Status Prepare() override {
    AKIN_RETURN_IF_ERROR(NoteDestinations(job(), repeats_, *state_));
    AKIN_RETURN_IF_ERROR(state_->Save());
    if (captured_) captured_->KeepTriggers();
    return absl::OkStatus();
  }

  absl::Status Commit() override {
    AKIN_RETURN_IF_ERROR(state_->ForgetPending());
    return captured_ ? captured_->Release() : absl::OkStatus();
  }

  std::optional<Settings> settings_;
  std::string table_;
  Columns columns_;
  std::vector<size_t> key_;
  bool skip_existing_ = false;
  std::filesystem::path state_path_;
  std::unique_ptr<State> state_;
  // One or the other.
  std::unique_ptr<TableReader> reader_;
  std::optional<CapturedChanges> captured_;
  bool repeats_ = false;
  uint64_t first_number_ = 1;
};

}  // namespace

std::unique_ptr<Step> NewChanges() { return std::make_unique<Changes>(); }

}  // namespace akin::cleanse
