#include "server/catalog/source_connection.h"

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <future>
#include <mutex>
#include <system_error>
#include <thread>

#include "absl/strings/str_join.h"
#include "base/cancellation.h"
#include "base/status.h"
#include "table/core/joined_columns.h"
#include "table/open.h"
#include "table/sql/address.h"

namespace akin {

struct SourceConnection::Session {
  Session(const std::string& table, const std::string& key, const std::string& name)
      : subscription(table, key, name) {}

  std::mutex mutex;
  Subscription subscription;
  // Only the thread that uses the SourceConnection touches this.
  bool stuck = false;
};

// What a call and its caller tell each other.
struct SourceConnection::CallState {
  std::atomic<bool> abandoned = false;
  std::atomic<uint64_t> rows = 0;
  std::atomic<double> fraction_read = 0;
};

namespace {

using namespace std::chrono_literals;

constexpr auto kTick = 100ms;
// For a call that is not hung to notice that it was abandoned.
constexpr auto kGrace = 500ms;
constexpr uint64_t kRowsPerReport = 256;
constexpr auto kStillTime = 5s;
// After this, the wait is shown as the index's problem, and begins again.
constexpr auto kLongestWaitForStillFile = 1min;

ReadOptions OptionsOf(const v1::Source& source, const std::vector<std::string>& expected) {
  ReadOptions options{.encoding = source.encoding(),
                      .no_header = source.no_header(),
                      .expected = expected,
                      .flag_prefix = "--reference-",
                      .query = source.query()};
  if (!source.separator().empty()) options.separator = source.separator().front();
  if (source.has_skip_rows()) options.skip_rows = source.skip_rows();
  return options;
}

// Changes whenever a source's file is written. A file that is still being written reads as a
// shorter table. A database has transactions instead, and its stamp is empty.
struct FileStamp {
  static FileStamp Of(const std::string& table) {
    if (sql::IsAddress(table)) return {};
    const std::string file = FileOf(table);
    std::error_code absent;  // Reading the file reports the cause.
    const auto written = std::filesystem::last_write_time(file, absent);
    return absent ? FileStamp() : FileStamp{written, std::filesystem::file_size(file, absent)};
  }

  bool operator==(const FileStamp&) const = default;

  std::optional<std::filesystem::file_time_type> written;
  uintmax_t size = 0;
};

// Returns once the file has not changed for kStillTime, with its stamp.
absl::StatusOr<FileStamp> AwaitStillFile(const std::string& table,
                                         const std::atomic<bool>& abandoned) {
  using Clock = std::chrono::steady_clock;
  FileStamp stamp = FileStamp::Of(table);
  if (!stamp.written) return stamp;
  const Clock::time_point began = Clock::now();
  const Clock::duration age = std::chrono::file_clock::now() - *stamp.written;
  Clock::time_point changed = began - std::clamp<Clock::duration>(age, 0s, kStillTime);
  while (Clock::now() - changed < kStillTime) {
    if (abandoned) return absl::CancelledError();
    if (Clock::now() - began > kLongestWaitForStillFile) {
      return Error(absl::StatusCode::kUnavailable,
                   "{} keeps changing. It will be read once it has been still for {} seconds.",
                   FileOf(table), kStillTime.count());
    }
    std::this_thread::sleep_for(kTick);
    if (const FileStamp now = FileStamp::Of(table); std::exchange(stamp, now) != now) {
      changed = Clock::now();
    }
  }
  return stamp;
}

absl::Status ReadRows(const std::vector<std::string>& names, SourceConnection::Columns columns,
                      auto& state, WholeTable& whole) {
  TableReader& reader = *whole.reader;
  const auto is_there = [&](const std::string& name) {
    const auto is_column = [&](const std::string& part) { return reader.Find(part).ok(); };
    return is_column(name) || std::ranges::any_of(NamesIn(name), is_column);
  };
  if (!names.empty() && std::ranges::none_of(names, is_there)) {
    // What passes for its header may be a row, whose values must reach no log.
    return Invalid("{} has none of the columns {}. Is its header missing?{}", reader.name(),
                   absl::StrJoin(names, ", "), reader.origin().advice);
  }
  std::vector<size_t> positions;
  for (const std::string& name : names) {
    if (columns == SourceConnection::Columns::kAll) {
      AKIN_RETURN_IF_ERROR(FindJoined(reader, name).status());
    } else {
      AKIN_ASSIGN_OR_RETURN(positions.emplace_back(), reader.Find(name));
    }
  }
  whole.header = columns == SourceConnection::Columns::kAll ? reader.header() : names;
  while (!state.abandoned) {
    AKIN_ASSIGN_OR_RETURN(const bool more, reader.Next());
    if (!more) return absl::OkStatus();
    const auto row = reader.row();
    if (columns == SourceConnection::Columns::kAll) {
      whole.rows.Add(row);
    } else {
      for (const size_t position : positions) whole.rows.AddCell(row[position]);
      whole.rows.EndRow();
    }
    if (whole.rows.size() % kRowsPerReport == 0) {
      state.rows = whole.rows.size();
      state.fraction_read = reader.fraction_read().value_or(0);
    }
  }
  return absl::CancelledError();
}

}  // namespace

absl::Status WholeTable::Locate(const absl::Status& status) const {
  if (status.ok() || reader == nullptr) return status;
  std::string message(status.message());
  ReplaceRowNumbers(message, "reference row ", *reader);
  return {status.code(), message};
}

// `action` may outlive the connection, so it must own all that it uses.
template <typename Action>
auto SourceConnection::Call(Action action, std::optional<std::chrono::seconds> timeout,
                            const Work& work,
                            const std::function<void(const CallState&)>& on_wait) {
  using Result = std::invoke_result_t<Action, Subscription&, CallState&>;
  const auto state = std::make_shared<CallState>();
  std::packaged_task<Result()> task([action = std::move(action), session = session_, state] {
    const std::scoped_lock lock(session->mutex);
    return action(session->subscription, *state);
  });
  std::future<Result> result = task.get_future();
  std::jthread thread(std::move(task));
  const auto began = std::chrono::steady_clock::now();
  while (result.wait_for(kTick) != std::future_status::ready) {
    absl::Status stop = CheckCancelled(work);
    if (timeout && std::chrono::steady_clock::now() - began > *timeout) {
      stop = Error(absl::StatusCode::kUnavailable, "{} gave no answer in {} seconds.",
                   WithoutPassword(source_.table()), timeout->count());
    }
    if (on_wait) on_wait(*state);
    if (stop.ok()) continue;
    state->abandoned = true;
    session_->stuck = result.wait_for(kGrace) != std::future_status::ready;
    if (session_->stuck) thread.detach();
    return Result(stop);
  }
  return result.get();
}

void SourceConnection::EnsureSession() {
  if (session_ == nullptr || session_->stuck) {
    session_ = std::make_shared<Session>(source_.table(), key_, subscriber_);
  }
}

absl::StatusOr<WholeTable> SourceConnection::Read(const std::vector<std::string>& names,
                                                  Columns columns, const TaskContext& task) {
  const auto read = [names, columns, source = source_, subscribes = !subscriber_.empty(),
                     scheduled = task.scheduled](Subscription& subscription,
                                                 CallState& state) -> absl::StatusOr<WholeTable> {
    WholeTable whole;
    FileStamp stamp = FileStamp::Of(source.table());
    if (scheduled) {
      AKIN_ASSIGN_OR_RETURN(stamp, AwaitStillFile(source.table(), state.abandoned));
    }
    if (subscribes) {
      AKIN_ASSIGN_OR_RETURN(TableSnapshot snapshot, subscription.Start());
      whole.reader = std::move(snapshot.rows);
      whole.position = std::move(snapshot.position);
    } else {
      AKIN_ASSIGN_OR_RETURN(whole.reader, OpenReader(source.table(), OptionsOf(source, names)));
    }
    AKIN_RETURN_IF_ERROR(ReadRows(names, columns, state, whole));
    if (stamp == FileStamp::Of(source.table())) return whole;
    return Error(absl::StatusCode::kAborted,
                 "{} changed while it was being read. Try again once it is complete.",
                 whole.reader->name());
  };
  const auto report = [&](const CallState& state) {
    v1::Progress progress;
    progress.set_stage(v1::Progress::STAGE_READING);
    progress.set_rows(state.rows);
    if (const double fraction = state.fraction_read; fraction > 0) {
      progress.set_expected_rows(static_cast<uint64_t>(progress.rows() / fraction));
    }
    task.report(progress);
  };
  report(CallState());
  EnsureSession();
  return Call(read, std::nullopt, task.work, report);
}

absl::StatusOr<TableDifference> SourceConnection::Poll(const std::string& position,
                                                       const std::vector<std::string>& columns,
                                                       size_t limit, const Work& work) {
  EnsureSession();
  return Call([=](Subscription& table, CallState&) { return table.Poll(position, columns, limit); },
              kTimeout, work);
}

absl::Status SourceConnection::Acknowledge(const std::string& position, const Work& work) {
  EnsureSession();
  return Call([=](Subscription& table, CallState&) { return table.Acknowledge(position); },
              kTimeout, work);
}

absl::Status SourceConnection::Unsubscribe(std::chrono::seconds timeout, const Work& work) {
  if (session_ == nullptr) EnsureSession();
  return Call([](Subscription& table, CallState&) { return table.Leave(); }, timeout, work);
}

}  // namespace akin
