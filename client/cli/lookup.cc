#include <algorithm>
#include <map>

#include "base/status.h"
#include "client/cli/commands.h"
#include "client/cli/input.h"
#include "client/cli/output.h"
#include "client/cli/report/lookup_report.h"
#include "client/cli/search.h"
#include "client/cli/text.h"
#include "index/answer.h"
#include "proto/cells.h"

namespace akin::cli {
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

class Lookup {
 public:
  explicit Lookup(Command command)
      : progress_(command.session().progress),
        search_(command, {"explain"}),
        output_(command),
        input_flags_(command) {
    command.Bind({"[INPUT]", "TABLE", "The rows to look up: a .csv, .tsv or .xlsx file, or -."},
                 table_);
    command.Bind(
        {"--value", "TEXT", "One row to try instead of INPUT: once for each compared column."},
        values_);
  }

  absl::Status Run() {
    if (table_.empty() == values_.empty())
      return Invalid("give either an INPUT table or --value TEXT.");
    if (table_ == "-" && search_.reference() == "-") {
      return Invalid("only one table can come from standard input. Give a file for the other.");
    }
    lookup_.plan = std::bind_front(&Lookup::Plan, this);
    if (output_.wants_report()) lookup_.start.set_explain_doubts(kShortlistLength);
    const absl::Status searched = search_.Run(lookup_);
    AKIN_RETURN_IF_ERROR(Locate(searched, input_.get(), nullptr));

    const size_t match = verdicts_[v1::VERDICT_MATCH];
    const size_t review = verdicts_[v1::VERDICT_REVIEW];
    const size_t none = verdicts_[v1::VERDICT_NONE];
    return output_.Finish(fmt::format("{} looked up: {} match, {} review, {} none.",
                                      Count(match + review + none, "row"), Number(match),
                                      Number(review), Number(none)),
                          [&] { return report_->Page(); });
  }

 private:
  // The input is opened only now, since the index says which columns its header must have.
  absl::StatusOr<LookupPlan> Plan(const v1::Definition& index) {
    AKIN_ASSIGN_OR_RETURN(const auto inputs, search_.columns().InputsFor(index));
    AKIN_ASSIGN_OR_RETURN(input_, values_.empty() ? input_flags_.Open(table_, inputs)
                                                  : TypedRow("--value", inputs, values_));
    lookup_.inputs = RowsOf(*input_, progress_);
    LookupPlan plan{.sink = std::bind_front(&Lookup::Write, this)};
    AKIN_ASSIGN_OR_RETURN(plan.positions, FindAll(*input_, inputs));
    AKIN_RETURN_IF_ERROR(output_.Open(
        {.input = input_->header(), .after = AddedColumns(index, FuzzyNames(index, inputs))}));
    if (output_.wants_report()) {
      const v1::LookupOptions& options = lookup_.start.options();
      report_.emplace(
          LookupReport::Subject{fmt::format("{}, looked up in {}", input_->name(), search_.name()),
                                plan.positions, ComparedPositions(index),
                                options.has_accept() ? options.accept() : LookupOptions().accept});
    }
    return plan;
  }

  // Also gives `unmatched_` a cell for each.
  std::vector<Output::Column> AddedColumns(const v1::Definition& index,
                                           const std::vector<std::string>& fuzzy) {
    std::vector<Output::Column> added;
    for (const std::string& name : index.header()) {
      added.push_back({"ref_" + name});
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
      added.push_back({"_Rest_" + name});
      unmatched_.add_rest();
    }
    return added;
  }

  absl::Status Write(Cells input, const v1::Answer& answer) {
    if (verdicts_.empty()) progress_.Begin("looking up");
    progress_.Advance();
    ++verdicts_[answer.verdict()];
    if (report_) AddToReport(input, answer, *report_);
    if (answer.matches().empty()) return WriteMatch(input, unmatched_);
    for (const v1::Match& match : answer.matches()) AKIN_RETURN_IF_ERROR(WriteMatch(input, match));
    return absl::OkStatus();
  }

  absl::Status WriteMatch(Cells input, const v1::Match& match) {
    row_.assign(input.begin(), input.end());
    AppendCells(match.row(), match.nulls(), row_);
    row_.insert(row_.end(), {ScoreText(match.similarity()), ScoreText(match.confidence()),
                             VerdictText(match.verdict())});
    for (const double score : match.column_similarities()) row_.push_back(ScoreText(score));
    row_.insert(row_.end(), match.rest().begin(), match.rest().end());
    return output_.Write(row_);
  }

  Progress& progress_;
  std::string table_;
  std::vector<std::string> values_;
  Search search_;
  Output output_;
  TableFlags input_flags_;

  BulkLookup lookup_;
  std::unique_ptr<TableReader> input_;
  std::optional<LookupReport> report_;
  // What is written for an input with no answer.
  v1::Match unmatched_;
  std::vector<std::string_view> row_;
  std::map<v1::Verdict, size_t> verdicts_;
};

}  // namespace

void AddLookup(Command parent) {
  parent.Add<Lookup>(
      {"lookup",
       "Find the reference row that each input row means.",
       {"akin lookup orders.csv --reference customers.csv --on name,town=city -o matched.csv",
        "akin lookup orders.xlsx --index customers --data-dir data -o out.xlsx --report out.html",
        "akin lookup orders.csv --index customers --server localhost:7411 --select id,ref_id",
        "akin lookup --index districts --data-dir data --value '서울 강남 삼성' --max-matches 3"}});
}

}  // namespace akin::cli
