#include <iostream>
#include <utility>

#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "base/status.h"
#include "cleanse/report/text.h"
#include "cleanse/run/kinds.h"
#include "cleanse/run/search.h"
#include "cli/commands.h"
#include "cli/common/connection.h"
#include "table/aligned_writer.h"

namespace akin::cli {
namespace {

std::string RowText(const auto& row) { return Printable(absl::StrJoin(row, " | ")); }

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
  std::cout << fmt::format("{}: {}\n  confidence {}, similarity {}\n",
                           cleanse::VerdictText(match.verdict()), RowText(match.row()),
                           ScoreText(match.confidence()), ScoreText(match.similarity()));
  if (match.entity() != 0) std::cout << fmt::format("  entity {}\n", match.entity());
  if (!why.reasons().empty()) std::cout << "\nWhy\n";
  for (const std::string& reason : why.reasons()) std::cout << "  " << Printable(reason) << "\n";

  std::cout << "\nWords\n";
  for (const auto& pair : why.pairs()) std::cout << "  " << Printable(PairLine(pair)) << "\n";

  std::cout << "\nEvidence, in log-odds\n";
  if (why.contributions().empty() && !match.decided())
    std::cout << "  None is needed: the input is an exact copy.\n";
  for (const auto& part : why.contributions()) {
    std::cout << fmt::format("  {:+6.2f}  {}\n", part.log_odds(), part.signal());
  }
  if (why.has_rival()) {
    std::cout << fmt::format("\nNearest rival: {}\n  confidence {}, similarity {}\n",
                             RowText(why.rival().row()), ScoreText(why.rival().confidence()),
                             ScoreText(why.rival().similarity()));
  }
}

void Print(const v1::Answer& answer) {
  if (answer.matches().empty()) {
    std::cout << "none: no row is close enough. --min-confidence 0 shows the nearest, if any.\n";
  }
  for (int i = 0; i < answer.matches_size(); ++i) {
    if (i > 0) std::cout << "\n";
    Print(answer.matches(i));
  }
}

class Explain {
 public:
  explicit Explain(Command command)
      : session_(command.session()),
        search_(command, {"explain", "rest", "detail", "against", "one_to_one", "keep_reviews"}),
        connection_(command) {
    command.Bind({"VALUES", "TEXT", "One for each compared column, in order."}, values_);
    command.Bind({"--row", "[COL=]VALUE",
                  "Explains the reference row with this value, however unlikely it is. COL is the\n"
                  "key of a stored index, unless it is given."},
                 row_);
  }

  absl::Status Run() {
    lookup_.plan = std::bind_front(&Explain::Plan, this);
    lookup_.start.mutable_options()->set_explain(true);
    if (!row_.empty()) {
      const auto [column, value] = cleanse::SplitAlias(row_);
      v1::RowChoice& choice = *lookup_.start.mutable_options()->mutable_against();
      if (value != row_) choice.set_column(column);
      choice.set_value(value);
      AKIN_RETURN_IF_ERROR(cleanse::CheckTyped("--row", row_));
    }
    const absl::Status status = search_.Run(connection_, lookup_);
    absl::string_view message = status.message();
    return absl::ConsumePrefix(&message, "against: ") ? At("--row", {status.code(), message})
                                                      : status;
  }

 private:
  absl::StatusOr<LookupPlan> Plan(const v1::Definition& index) {
    AKIN_ASSIGN_OR_RETURN(const auto columns, search_.columns().InputsFor(index));
    AKIN_ASSIGN_OR_RETURN(input_, cleanse::TypedRow("VALUES", columns, values_));
    lookup_.inputs = RowsOf(*input_, session_.progress);
    AKIN_ASSIGN_OR_RETURN(auto inputs, search_.columns().FindInputs(index, *input_));
    const auto print = [this](Cells /*input*/, const v1::Answer& answer) {
      session_.progress.Stop();
      Print(answer);
      return absl::OkStatus();
    };
    const auto note = [this, index](const cleanse::Kinds& kinds) {
      session_.notes += cleanse::KindsNote(index, kinds);
      return absl::OkStatus();
    };
    return LookupPlan{.sink = print,
                      .add_values = std::bind_front(cleanse::AddInputValues, std::move(inputs)),
                      .kinds = note};
  }

  Session& session_;
  std::string row_;
  std::vector<std::string> values_;
  cleanse::Search search_;
  Connection connection_;
  BulkLookup lookup_;
  std::unique_ptr<TableReader> input_;
};

}  // namespace

void AddExplain(Command parent) {
  parent.Add<Explain>(
      {"explain",
       "Show why one input gets its answer, or why not another.",
       {"akin explain '서울 강남 삼성' --reference districts.csv --on address",
        "akin explain 'Tern Freigth' 'Leeds' --index customers --data-dir data",
        "akin explain 'Tern Freigth' 'Leeds' --index customers --data-dir data --row 7"}});
}

}  // namespace akin::cli
