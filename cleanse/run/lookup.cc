#include "cleanse/run/lookup.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/defaults.h"
#include "base/names.h"
#include "base/status.h"
#include "cleanse/report/text.h"
#include "cleanse/run/input.h"
#include "proto/cells.h"
#include "table/core/joined_columns.h"

namespace akin::cleanse {
namespace {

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
  report.AddDoubt(input, accepted, candidate(best), runner_up,
                  {best.explanation().reasons().begin(), best.explanation().reasons().end()});
}

}  // namespace

LookupTask::LookupTask(Parameters& parameters, Output& output)
    : session_(parameters.session()), output_(output), search_(parameters, {"explain", "against"}) {
  output.OfferReport(parameters);
}

absl::Status LookupTask::Run(const Service& service, const OpenInput& open_input,
                             const std::function<absl::Status()>& opened) {
  opened_ = opened;
  lookup_.plan = [&](const v1::Definition& index) { return Plan(index, open_input); };
  if (output_.wants_report()) lookup_.start.set_explain_doubts(kShortlistLength);
  AKIN_RETURN_IF_ERROR(search_.Run(service, lookup_));
  AKIN_RETURN_IF_ERROR(CheckOpen());
  std::vector<std::string> fuzzy;
  for (const Compared& column : compared_) {
    if (!column.exact) fuzzy.push_back(column.label);
  }
  session_.notes += KindsNote(fuzzy, kinds_);
  return report_ ? output_.report_file().Write(report_->Page()) : absl::OkStatus();
}

uint64_t LookupTask::count(v1::Verdict verdict) const {
  return verdicts_.contains(verdict) ? verdicts_.at(verdict) : 0;
}

// The input is opened only now, since the index says which columns its header must have.
absl::StatusOr<LookupPlan> LookupTask::Plan(const v1::Definition& index,
                                            const OpenInput& open_input) {
  const ColumnMap map = search_.columns();
  AKIN_ASSIGN_OR_RETURN(const auto names, map.InputsFor(index));
  AKIN_ASSIGN_OR_RETURN(TableReader* const input, open_input(names));
  AKIN_ASSIGN_OR_RETURN(const std::vector<InputColumn> inputs, map.FindInputs(index, *input));
  input_ = input;
  lookup_.inputs = RowsOf(*input, session_.progress);
  reference_header_.assign(index.header().begin(), index.header().end());
  has_entities_ = index.entities();

  // A column goes by the input's name for it, unless only the reference's is a plain name, or two
  // would then be the same.
  std::set<std::string> labels;
  for (int i = 0; i < index.columns_size(); ++i) {
    const auto& [name, cells] = inputs[i];
    const v1::Column& column = index.columns(i);
    AKIN_ASSIGN_OR_RETURN(const auto reference,
                          ColumnExpression::Parse(column.name(), reference_header_));
    compared_.push_back({!cells.is_one_column() && reference.is_one_column() ? column.name() : name,
                         cells, reference, NamesOf(cells, input->header()),
                         NamesOf(reference, reference_header_), column.exact()});
    labels.insert(compared_.back().label);
  }
  if (labels.size() < compared_.size()) {
    for (int i = 0; i < index.columns_size(); ++i) compared_[i].label = index.columns(i).name();
  }

  if (!lookup_.start.options().detail()) AKIN_RETURN_IF_ERROR(OpenOutput());
  return LookupPlan{.sink = std::bind_front(&LookupTask::Write, this),
                    .add_values = std::bind_front(AddInputValues, inputs),
                    .kinds = std::bind_front(&LookupTask::TakeKinds, this)};
}

absl::Status LookupTask::TakeKinds(const Kinds& kinds) {
  kinds_ = kinds;
  return lookup_.start.options().detail() ? OpenOutput() : absl::OkStatus();
}

absl::Status LookupTask::OpenOutput() {
  AKIN_RETURN_IF_ERROR(output_.Open({.input = *input_, .after = AddedColumns()}));
  is_open_ = true;
  if (output_.wants_report()) report_.emplace(ReportSubject());
  return opened_ ? opened_() : absl::OkStatus();
}

absl::Status LookupTask::CheckOpen() const {
  if (is_open_) return absl::OkStatus();
  return absl::UnimplementedError("--detail: the server is too old for it. Upgrade the server.");
}

// Also gives `unmatched_` a cell for each.
std::vector<Output::Column> LookupTask::AddedColumns() {
  std::vector<Output::Column> added;
  for (const std::string& name : reference_header_) {
    std::vector<std::string> sources;
    for (const Compared& column : compared_) {
      if (!FindName(column.reference_names, name)) continue;
      const std::vector<std::string>& inputs = column.input_names;
      if (FindName(inputs, name)) {
        sources.push_back(name);
      } else {
        sources.insert(sources.end(), inputs.begin(), inputs.end());
      }
    }
    added.push_back(
        {.name = "ref_" + name, .copy_of = sources.empty() ? std::vector{name} : sources});
    unmatched_.add_nulls(unmatched_.row_size());
    unmatched_.add_row();
  }
  if (has_entities_) added.push_back({"_Entity", CellType::kCount});
  added.insert(
      added.end(),
      {{"_Similarity", CellType::kScore}, {"_Confidence", CellType::kScore}, {"_Verdict"}});
  std::vector<Compared> fuzzy = compared_;
  std::erase_if(fuzzy, std::mem_fn(&Compared::exact));
  for (const Compared& column : fuzzy) {
    added.push_back({"_Similarity_" + column.label, CellType::kScore});
    unmatched_.add_column_similarities(0);
  }
  if (lookup_.start.options().rest()) {
    for (const Compared& column : fuzzy) {
      added.push_back({.name = "_Rest_" + column.label, .copy_of = column.input_names});
      unmatched_.add_rest();
    }
  }
  if (!lookup_.start.options().detail()) return added;
  for (int i = 0; i < kinds_.size() && std::cmp_less(i, fuzzy.size()); ++i) {
    if (kinds_[i] != v1::KIND_ADDRESS) continue;
    added.push_back({.name = "_Detail_" + fuzzy[i].label, .copy_of = fuzzy[i].input_names});
    addresses_.push_back(i);
  }
  return added;
}

LookupReport::Subject LookupTask::ReportSubject() const {
  const v1::LookupOptions& options = lookup_.start.options();
  LookupReport::Subject subject{
      .title = fmt::format("{}, looked up in {}", input_->name(), search_.name()),
      .accept = options.has_accept() ? options.accept() : kDefaultAccept};
  const auto is_copy_masked = [&](const std::string& name) {
    return session_.is_masked("ref_" + name);
  };
  for (const Compared& column : compared_) {
    const bool masked = std::ranges::any_of(column.input_names, session_.is_masked) ||
                        std::ranges::any_of(column.reference_names, is_copy_masked) ||
                        session_.is_masked("_Detail_" + column.label);
    subject.input_columns.push_back(masked ? ShownColumn() : column.input);
    subject.reference_columns.push_back(masked ? ShownColumn() : column.reference);
  }
  return subject;
}

absl::Status LookupTask::Write(Cells input, const v1::Answer& answer) {
  AKIN_RETURN_IF_ERROR(CheckOpen());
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
  if (has_entities_) {
    entity_ = std::to_string(match.entity());
    row_.push_back(match.entity() == 0 ? kNull : std::string_view(entity_));
  }
  row_.insert(row_.end(), {ScoreText(match.similarity()), ScoreText(match.confidence()),
                           VerdictText(match.verdict())});
  for (const double score : match.column_similarities()) row_.push_back(ScoreText(score));
  row_.insert(row_.end(), match.rest().begin(), match.rest().end());
  for (const int i : addresses_) {
    row_.push_back(i < match.details_size() ? match.details(i) : std::string_view(""));
  }
  return output_.Write(row_, answered_);
}

}  // namespace akin::cleanse
