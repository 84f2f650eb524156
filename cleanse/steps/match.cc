#include "cleanse/steps/match.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <utility>
#include <vector>

#include "base/status.h"
#include "cleanse/expression/mentions.h"
#include "cleanse/job/job.h"
#include "cleanse/run/input.h"
#include "table/open.h"

namespace akin::cleanse {

// The step's input, as the task reads it.
class MatchStep::Flow final : public TableReader {
 public:
  explicit Flow(MatchStep& step) : TableReader({"the flow"}), step_(step) {}

  const std::vector<std::string>& header() const override { return step_.input().names; }
  std::optional<CellType> type(size_t column) const override { return step_.input().types[column]; }
  Cells row() const override { return row_; }
  std::optional<double> fraction_read() const override { return std::nullopt; }

  absl::StatusOr<bool> Next() override {
    AKIN_ASSIGN_OR_RETURN(row_, step_.worker_.Take());
    return !row_.empty();
  }

  // For the job's thread.
  std::string Place(uint64_t row) const override {
    const uint64_t i = row - step_.first_place_;
    return i < step_.places_.size() ? step_.places_[i].ToString() : fmt::format("row {}", row);
  }

 private:
  MatchStep& step_;
  Cells row_;
};

class MatchStep::Results final : public Output {
 public:
  Results(Parameters& parameters, MatchStep& step) : Output(parameters), step_(step) {}

  const Columns& columns() const { return columns_; }
  std::vector<std::string> ReplacedTables() const override { return step_.job().replaced(); }

 private:
  absl::Status OpenTable(const std::vector<std::string>& header,
                         const std::vector<CellType>& types) override {
    columns_ = {header, types};
    return absl::OkStatus();
  }

  absl::Status WriteRow(Cells row, uint64_t input) override {
    return step_.worker_.Give(row, input);
  }

  // The job's thread waits for the check meanwhile.
  absl::StatusOr<WriteOptions> ClaimPairs(const std::string& table) override {
    Job& job = step_.job();
    AKIN_RETURN_IF_ERROR(job.Output(step_.node()["pairs"]).status());
    AKIN_RETURN_IF_ERROR(CheckNotBehind(table, job.Inputs()));
    return WriteOptions{.byte_order_mark = job.session().from_excel,
                        .mode = step_.session_.output_mode,
                        .transactions = &job.transactions()};
  }

  MatchStep& step_;
  Columns columns_;
};

MatchStep::MatchStep() : worker_(std::bind_front(&MatchStep::Forward, this)) {}

MatchStep::~MatchStep() = default;

absl::Status MatchStep::Open() {
  session_.progress.Stop();  // The job shows its own.
  session_.excluded_from = job().source_table();
  session_.output_mode = job().session().output_mode;
  session_.peeking = job().peeking();
  session_.is_masked =
      std::bind_front(IsAmong, WithAliases(MaskedColumns(job().steps()), job().steps()));
  AKIN_ASSIGN_OR_RETURN(session_.excluded, job().excluded().Texts());
  Settings& settings = settings_.emplace(session_, job().folder());
  flow_ = std::make_unique<Flow>(*this);
  results_ = std::make_unique<Results>(settings, *this);
  Declare(settings, *results_);
  service_ = job().Connect(settings);
  AKIN_RETURN_IF_ERROR(settings.Read(node()));
  if (results_->wants_report()) AKIN_RETURN_IF_ERROR(job().Output(node()["report"]).status());
  AKIN_RETURN_IF_ERROR(Annotate(worker_.Start([this] { return Work(*service_, *flow_); })));
  set_output(results_->columns());
  job().session().from_excel |= session_.from_excel;
  job().session().output_mode &= session_.output_mode;
  std::ranges::copy(results_->copies(), std::back_inserter(job().copies()));
  job().session().notes += std::exchange(session_.notes, "");
  return ClaimTables();
}

absl::Status MatchStep::ClaimTables() {
  for (const std::string& table : session_.files_read) {
    AKIN_RETURN_IF_ERROR(job().Claim(table, /*written=*/false, node().line()));
  }
  return absl::OkStatus();
}

absl::Status MatchStep::Push(Cells row) {
  places_.push_back(place());
  return Annotate(worker_.Send(row));
}

absl::Status MatchStep::Finish() {
  AKIN_RETURN_IF_ERROR(Annotate(worker_.Finish()));
  job().session().notes += session_.notes;
  Tally();
  return absl::OkStatus();
}

absl::Status MatchStep::Prepare() { return results_->PrepareExtras(); }

absl::Status MatchStep::Commit() { return results_->CommitExtras(); }

absl::Status MatchStep::Forward(Cells row, uint64_t input) {
  for (; first_place_ < input && places_.size() > 1; ++first_place_) places_.pop_front();
  set_place(places_.front());
  return Emit(row);
}

absl::Status MatchStep::Annotate(const absl::Status& status) const {
  if (status.ok() || Node::IsBlamed(status)) return status;
  return node().Blame(settings_->Translate(Locate(status, flow_.get(), nullptr)));
}

}  // namespace akin::cleanse
