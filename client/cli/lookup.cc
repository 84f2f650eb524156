#include <algorithm>
#include <map>

#include "base/status.h"
#include "client/cli/commands.h"
#include "client/cli/input.h"
#include "client/cli/output.h"
#include "client/cli/search.h"
#include "client/cli/text.h"
#include "table/open.h"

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

class Lookup {
 public:
  explicit Lookup(Command command) : search_(command, {"explain"}), output_(command) {
    command.Bind({"INPUT", "TABLE", "The rows to look up: a .csv or .tsv file, or -."}, table_);
  }

  absl::Status Run() {
    if (table_ == "-" && search_.reference() == "-") {
      return Invalid("only one table can come from standard input. Give a file for the other.");
    }
    AKIN_ASSIGN_OR_RETURN(const auto input, OpenReader(table_));
    BulkLookup lookup{.inputs = RowsOf(*input)};
    lookup.plan = [&](const v1::Definition& index) {
      return Plan(index, *input, lookup.start.options().rest());
    };
    AKIN_RETURN_IF_ERROR(search_.Run(lookup, input.get()));
    const size_t match = verdicts_[v1::VERDICT_MATCH];
    const size_t review = verdicts_[v1::VERDICT_REVIEW];
    const size_t none = verdicts_[v1::VERDICT_NONE];
    return output_.Finish(fmt::format("{} looked up: {} match, {} review, {} none.",
                                      Count(match + review + none, "row"), match, review, none));
  }

 private:
  absl::StatusOr<LookupPlan> Plan(const v1::Definition& index, const TableReader& input,
                                  bool rest) {
    AKIN_ASSIGN_OR_RETURN(const auto inputs, search_.columns().InputsFor(index));
    LookupPlan plan{.sink = std::bind_front(&Lookup::Write, this)};
    AKIN_ASSIGN_OR_RETURN(plan.positions, FindAll(input, inputs));

    std::vector<std::string> added;
    for (const std::string& name : index.header()) {
      added.push_back("ref_" + name);
      unmatched_.add_row();
    }
    added.insert(added.end(), {"_Similarity", "_Confidence", "_Verdict"});
    const std::vector<std::string> fuzzy = FuzzyNames(index, inputs);
    for (const std::string& name : fuzzy) {
      added.push_back("_Similarity_" + name);
      unmatched_.add_column_similarities(0);
    }
    if (rest) {
      for (const std::string& name : fuzzy) {
        added.push_back("_Rest_" + name);
        unmatched_.add_rest();
      }
    }
    AKIN_RETURN_IF_ERROR(output_.Open({.input = input.header(), .after = std::move(added)},
                                      {table_, search_.reference()}));
    return plan;
  }

  absl::Status Write(Cells input, const v1::Answer& answer) {
    ++verdicts_[answer.verdict()];
    if (answer.matches().empty()) return WriteMatch(input, unmatched_);
    for (const v1::Match& match : answer.matches()) AKIN_RETURN_IF_ERROR(WriteMatch(input, match));
    return absl::OkStatus();
  }

  absl::Status WriteMatch(Cells input, const v1::Match& match) {
    row_.assign(input.begin(), input.end());
    row_.insert(row_.end(), match.row().begin(), match.row().end());
    row_.insert(row_.end(), {ScoreText(match.similarity()), ScoreText(match.confidence()),
                             VerdictText(match.verdict())});
    for (const double score : match.column_similarities()) row_.push_back(ScoreText(score));
    row_.insert(row_.end(), match.rest().begin(), match.rest().end());
    return output_.Write(row_);
  }

  std::string table_;
  Search search_;
  Output output_;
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
        "akin lookup orders.csv --index customers --data-dir data --max-matches 3",
        "akin lookup orders.csv --index customers --server localhost:7411 --select id,ref_id"}});
}

}  // namespace akin::cli
