#include "cleanse/run/lookup.h"

#include <algorithm>
#include <set>

#include "base/defaults.h"
#include "base/status.h"
#include "cleanse/report/text.h"
#include "cleanse/run/input.h"
#include "proto/cells.h"

namespace akin::cleanse {
namespace {

// A fuzzy column goes by the input's name for it, unless that name feeds several.
std::vector<std::string> FuzzyNames(const v1::Definition& index,
                                    const std::vector<std::string>& inputs) {
  const bool distinct = std::set(inputs.begin(), inputs.end()).size() == inputs.size();
  std::vector<std::string> names;
  for (int i = 0; i < index.columns_size(); ++i) {
    if (!index.columns(i).exact()) names.push_back(distinct ? inputs[i] : index.columns(i).name());
  }
  return names;
}

std::vector<size_t> ComparedPositions(const v1::Definition& index) {
  std::vector<size_t> positions;
  for (const v1::Column& column : index.columns()) {
    positions.push_back(std::ranges::find(index.header(), column.name()) - index.header().begin());
  }
  return positions;
}

void AddToReport(Cells input, const v1::Answer& answer, LookupReport& report) {
  if (answer.matches().empty()) return report.AddUnanswered();
  const auto candidate = [](const auto& found) -> LookupReport::Candidate {
    return {{found.row().begin(), found.row().end()}, found.confidence()};
  };
  const v1::Match& best = answer.matches(0);
  const bool accepted = answer.verdict() == v1::VERDICT_MATCH;
  report.AddAnswer(accepted, best.confidence(), best.similarity());
  if (!best.has_explanation()) return;
  std::optional<LookupReport::Candidate> runner_up;
  if (best.explanation().has_rival()) runner_up = candidate(best.explanation().rival());
  report.AddDoubt(input, accepted, candidate(best), runner_up);
}

}  // namespace

LookupTask::LookupTask(Parameters& parameters, Output& output)
    : session_(parameters.session()), output_(output), search_(parameters, {"explain"}) {}

absl::Status LookupTask::Run(const Service& service, const OpenInput& open_input,
                             const std::function<absl::Status()>& opened) {
  lookup_.plan = [&](const v1::Definition& index) -> absl::StatusOr<LookupPlan> {
    absl::StatusOr<LookupPlan> plan = Plan(index, open_input);
    if (plan.ok() && opened) AKIN_RETURN_IF_ERROR(opened());
    return plan;
  };
  if (output_.wants_report()) lookup_.start.set_explain_doubts(kShortlistLength);
  AKIN_RETURN_IF_ERROR(search_.Run(service, lookup_));
  return report_ ? output_.report_file().Write(report_->Page()) : absl::OkStatus();
}

uint64_t LookupTask::count(v1::Verdict verdict) const {
  return verdicts_.contains(verdict) ? verdicts_.at(verdict) : 0;
}

// The input is opened only now, since the index says which columns its header must have.
absl::StatusOr<LookupPlan> LookupTask::Plan(const v1::Definition& index,
                                            const OpenInput& open_input) {
  AKIN_ASSIGN_OR_RETURN(const auto inputs, search_.columns().InputsFor(index));
  AKIN_ASSIGN_OR_RETURN(TableReader* const input, open_input(inputs));
  lookup_.inputs = RowsOf(*input, session_.progress);
  LookupPlan plan{.sink = std::bind_front(&LookupTask::Write, this)};
  AKIN_ASSIGN_OR_RETURN(plan.positions, FindAll(*input, inputs));
  AKIN_RETURN_IF_ERROR(output_.Open({.input = *input, .after = AddedColumns(index, inputs)}));
  if (output_.wants_report()) {
    const v1::LookupOptions& options = lookup_.start.options();
    LookupReport::Subject subject{fmt::format("{}, looked up in {}", input->name(), search_.name()),
                                  plan.positions, ComparedPositions(index),
                                  options.has_accept() ? options.accept() : kDefaultAccept};
    for (int i = 0; i < index.columns_size(); ++i) {
      if (session_.is_masked(inputs[i]) || session_.is_masked("ref_" + index.columns(i).name())) {
        subject.input_positions[i] = subject.reference_positions[i] = kMaskedPosition;
      }
    }
    report_.emplace(std::move(subject));
  }
  return plan;
}

// Also gives `unmatched_` a cell for each.
std::vector<Output::Column> LookupTask::AddedColumns(const v1::Definition& index,
                                                     const std::vector<std::string>& inputs) {
  const std::vector<std::string> fuzzy = FuzzyNames(index, inputs);
  const auto input_for = [&](const std::string& name) {
    const auto column = std::ranges::find(index.columns(), name, &v1::Column::name);
    return column == index.columns().end() ? name : inputs[column - index.columns().begin()];
  };
  std::vector<Output::Column> added;
  for (const std::string& name : index.header()) {
    added.push_back({.name = "ref_" + name, .copy_of = input_for(name)});
    unmatched_.add_nulls(unmatched_.row_size());
    unmatched_.add_row();
  }
  added.insert(
      added.end(),
      {{"_Similarity", CellType::kScore}, {"_Confidence", CellType::kScore}, {"_Verdict"}});
  for (const std::string& name : fuzzy) {
    added.push_back({"_Similarity_" + name, CellType::kScore});
    unmatched_.add_column_similarities(0);
  }
  if (!lookup_.start.options().rest()) return added;
  for (const std::string& name : fuzzy) {
    added.push_back({.name = "_Rest_" + name, .copy_of = input_for(name)});
    unmatched_.add_rest();
  }
  return added;
}

absl::Status LookupTask::Write(Cells input, const v1::Answer& answer) {
  if (answered_++ == 0) session_.progress.Begin("looking up");
  session_.progress.Advance();
  ++verdicts_[answer.verdict()];
  if (report_) AddToReport(input, answer, *report_);
  if (answer.matches().empty()) return WriteMatch(input, unmatched_);
  further_matches_ += answer.matches_size() - 1;
  for (const v1::Match& match : answer.matches()) AKIN_RETURN_IF_ERROR(WriteMatch(input, match));
  return absl::OkStatus();
}

absl::Status LookupTask::WriteMatch(Cells input, const v1::Match& match) {
  row_.assign(input.begin(), input.end());
  AppendCells(match.row(), match.nulls(), row_);
  row_.insert(row_.end(), {ScoreText(match.similarity()), ScoreText(match.confidence()),
                           VerdictText(match.verdict())});
  for (const double score : match.column_similarities()) row_.push_back(ScoreText(score));
  row_.insert(row_.end(), match.rest().begin(), match.rest().end());
  return output_.Write(row_, answered_);
}

}  // namespace akin::cleanse
