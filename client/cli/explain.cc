#include <iostream>
#include <numeric>
#include <utility>

#include "absl/strings/str_join.h"
#include "base/status.h"
#include "client/cli/commands.h"
#include "client/cli/search.h"
#include "client/cli/text.h"

namespace akin::cli {
namespace {

std::string RowText(const auto& row) { return absl::StrJoin(row, " | "); }

// The words come last, since their width on a terminal is not their length.
std::string PairLine(const v1::Explanation::Pair& pair) {
  if (pair.reference().empty()) {
    return fmt::format("{:<24}{}: {}", "only in the input", pair.input_column(), pair.input());
  }
  if (pair.input().empty()) {
    return fmt::format("{:<24}{}: {}", "only in the reference", pair.reference_column(),
                       pair.reference());
  }
  const bool moved = pair.input_column() != pair.reference_column();
  return fmt::format("{:<16}{}  {}: {} -> {}{}", pair.how(), ScoreText(pair.similarity()),
                     pair.input_column(), pair.input(), moved ? pair.reference_column() + ": " : "",
                     pair.reference());
}

void Print(const v1::Match& match) {
  const v1::Explanation& why = match.explanation();
  std::cout << fmt::format("{}: {}\n  confidence {}, similarity {}\n\nWords\n",
                           VerdictText(match.verdict()), RowText(match.row()),
                           ScoreText(match.confidence()), ScoreText(match.similarity()));
  for (const auto& pair : why.pairs()) std::cout << "  " << PairLine(pair) << "\n";

  std::cout << "\nEvidence, in log-odds\n";
  if (why.contributions().empty()) std::cout << "  None is needed: the input is an exact copy.\n";
  for (const auto& part : why.contributions()) {
    std::cout << fmt::format("  {:+6.2f}  {} = {:.3g}\n", part.log_odds(), part.signal(),
                             part.value());
  }
  if (why.has_rival()) {
    std::cout << fmt::format("\nNearest rival: {}\n  confidence {}, similarity {}\n",
                             RowText(why.rival().row()), ScoreText(why.rival().confidence()),
                             ScoreText(why.rival().similarity()));
  }
}

absl::Status PrintAnswer(Cells /*input*/, const v1::Answer& answer) {
  if (answer.matches().empty()) {
    std::cout << "none: no row is close enough. --min-confidence 0 shows the nearest, if any.\n";
  }
  for (int i = 0; i < answer.matches_size(); ++i) {
    if (i > 0) std::cout << "\n";
    Print(answer.matches(i));
  }
  return absl::OkStatus();
}

class Explain {
 public:
  explicit Explain(Command command) : search_(command, {"explain", "rest"}) {
    command.Bind({"VALUES", "TEXT", "One for each compared column, in order."}, values_);
  }

  absl::Status Run() const {
    const std::vector<std::string_view> input(values_.begin(), values_.end());
    Cells unread = input;
    BulkLookup lookup{.inputs = [&] { return std::exchange(unread, {}); },
                      .plan = std::bind_front(&Explain::Plan, this)};
    lookup.start.mutable_options()->set_explain(true);
    return search_.Run(lookup, nullptr);
  }

 private:
  absl::StatusOr<LookupPlan> Plan(const v1::Definition& index) const {
    AKIN_ASSIGN_OR_RETURN(const auto columns, search_.columns().InputsFor(index));
    if (values_.size() != columns.size()) {
      return Invalid("give one value for each of: {}. Quote a value that has spaces.",
                     absl::StrJoin(columns, ", "));
    }
    LookupPlan plan{std::vector<size_t>(columns.size()), PrintAnswer};
    std::iota(plan.positions.begin(), plan.positions.end(), 0);
    return plan;
  }

  std::vector<std::string> values_;
  Search search_;
};

}  // namespace

void AddExplain(Command parent) {
  parent.Add<Explain>({"explain",
                       "Show why one input gets its answer.",
                       {"akin explain '서울 강남 삼성' --reference districts.csv --on address",
                        "akin explain 'Tern Freigth' 'Leeds' --index customers --data-dir data"}});
}

}  // namespace akin::cli
