#include <algorithm>
#include <cmath>
#include <iostream>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "base/number.h"
#include "base/status.h"
#include "cleanse/report/text.h"
#include "cleanse/run/input.h"
#include "cli/commands.h"
#include "index/tune/measures.h"

namespace akin::cli {
namespace {

void Print(std::string_view measure, double value) {
  std::cout << fmt::format("{:<20}{:.4f}\n", measure, value);
}

void Print(const std::string& prefix, const Accuracy& accuracy) {
  Print(prefix + "precision", accuracy.precision);
  Print(prefix + "recall", accuracy.recall);
  Print(prefix + "f1", accuracy.f1);
}

// What both kinds of evaluation are given.
class Evaluation {
 public:
  // For each id, the values that the truth has beside it.
  using Truth = absl::flat_hash_map<std::string, std::vector<std::string>>;

  Evaluation(Command command, const std::string& truth_help)
      : session_(command.session()), output_flags_(command), truth_flags_(command, "truth") {
    command.Bind({"OUTPUT", "TABLE", "What akin wrote."}, output_);
    command.Bind({"--truth", "TABLE", truth_help, /*required=*/true}, truth_);
    command.Bind({"--truth-columns", "ID,TRUTH", "Which those two are. Default: the only two."},
                 truth_columns_);
    command.Bind({"--id", "COL", "The column of OUTPUT that identifies an input. Default: id."},
                 id_);
  }

  const std::string& truth_name() const { return truth_; }

  // Leaves out blank values.
  absl::StatusOr<Truth> ReadTruth() const {
    std::vector<std::string> columns = Items(truth_columns_);
    AKIN_ASSIGN_OR_RETURN(const auto table, truth_flags_.Open(truth_, columns));
    const bool named = !columns.empty();
    if (!named) columns = table->header();
    if (columns.size() != 2) {
      return Invalid(
          "{} must have two columns: an input's id, and the truth about it. Name them with "
          "--truth-columns.",
          truth_);
    }
    if (!named) {
      session_.notes += fmt::format(" In {}, \"{}\" was taken for the id.", truth_, columns[0]);
    }
    AKIN_ASSIGN_OR_RETURN(const auto positions, FindAll(*table, columns));
    Truth truth;
    AKIN_RETURN_IF_ERROR(ForEachRow(*table, [&](Cells row) {
      std::vector<std::string>& values = truth[std::string(row[positions[0]])];
      if (!row[positions[1]].empty()) values.emplace_back(row[positions[1]]);
      return absl::OkStatus();
    }));
    return truth;
  }

  // An id that is spelled in two ways would lower the scores unseen.
  void NoteStrays(size_t ids) const {
    if (ids == 0) return;
    session_.notes += fmt::format(" {} lacks {} of the truth.", output_, Count(ids, "id"));
  }

  // Calls `visit` with each output row's id and then its `columns`. Its errors get the place.
  absl::Status ReadOutput(
      std::vector<std::string> columns,
      const std::function<absl::Status(const std::vector<std::string>&)>& visit) const {
    columns.insert(columns.begin(), id_);
    AKIN_ASSIGN_OR_RETURN(const auto table, output_flags_.Open(output_, columns));
    AKIN_ASSIGN_OR_RETURN(const auto positions, FindAll(*table, columns));
    std::vector<std::string> cells(positions.size());
    uint64_t number = 0;
    return ForEachRow(*table, [&](Cells row) {
      ++number;
      for (size_t i = 0; i < cells.size(); ++i) cells[i] = row[positions[i]];
      const absl::Status status = visit(cells);
      return status.ok() ? status : At(table->Place(number), status);
    });
  }

 private:
  Session& session_;
  std::string output_;
  std::string truth_;
  std::vector<std::string> truth_columns_;
  std::string id_ = "id";
  TableFlags output_flags_;
  TableFlags truth_flags_;
};

// Such as 12 and 12.0, which a spreadsheet or pandas may make of one key.
bool AreOneNumber(const std::string& a, const std::string& b) {
  const std::optional<Numeric> first = ParseNumber(a);
  const std::optional<Numeric> second = ParseNumber(b);
  if (!first || !second) return false;
  constexpr double kLargestExact = 1e15;
  const auto same = [](double x, double y) { return x == y && std::abs(x) < kLargestExact; };
  return std::visit(same, *first, *second);
}

class EvaluateLookup {
 public:
  explicit EvaluateLookup(Command command)
      : given_(command,
               "Two columns: an input's id, and the key of a row that is right for it. An input\n"
               "that is not there has no match.") {
    command.Bind({"--answer", "COL", "The column of OUTPUT with the key found. Default: ref_id."},
                 answer_);
  }

  absl::Status Run() const {
    AKIN_ASSIGN_OR_RETURN(const Evaluation::Truth truth, given_.ReadTruth());
    absl::flat_hash_set<std::string> seen;
    std::vector<JudgedAnswer> answers;
    size_t matchable = 0;
    AKIN_RETURN_IF_ERROR(given_.ReadOutput({answer_, "_Confidence"}, [&](const auto& row) {
      if (!seen.insert(row[0]).second) return absl::OkStatus();  // Only a first answer counts.
      const auto right = truth.find(row[0]);
      const bool has_match = right != truth.end() && !right->second.empty();
      matchable += has_match;
      if (row[1].empty()) return absl::OkStatus();
      JudgedAnswer& answer = answers.emplace_back();
      answer.right = has_match && std::ranges::count(right->second, row[1]) > 0;
      if (has_match && !answer.right &&
          std::ranges::any_of(right->second, std::bind_front(AreOneNumber, row[1]))) {
        return Invalid(
            "{} spells this row's {} in another way, as with 12 and 12.0. Make them agree.",
            given_.truth_name(), answer_);
      }
      // A spreadsheet may have saved it with a decimal comma.
      const bool read =
          absl::SimpleAtod(absl::StrReplaceAll(row[2], {{",", "."}}), &answer.confidence);
      if (read && answer.confidence >= 0 && answer.confidence <= 1) return absl::OkStatus();
      return Invalid("_Confidence is not a number from 0 to 1.");
    }));
    if (matchable == 0) {
      return Invalid("{} gives a match for none of the inputs. Check --id and --truth-columns.",
                     given_.truth_name());
    }
    given_.NoteStrays(std::ranges::count_if(
        truth, [&](const auto& entry) { return !seen.contains(entry.first); }));
    const LookupMeasures measures = MeasureLookup(std::move(answers), matchable);
    Print("top1", measures.top1);
    Print("average_precision", measures.average_precision);
    Print("calibration_error", measures.calibration_error);
    Print("", measures.likely);
    Print("sure_", measures.sure);
    return absl::OkStatus();
  }

 private:
  Evaluation given_;
  std::string answer_ = "ref_id";
};

// Numbers the labels of rows, in the order in which they first appear.
struct Labels {
  void Add(const std::string& label) {
    rows.push_back(numbers.try_emplace(label, numbers.size()).first->second);
  }

  absl::flat_hash_map<std::string, uint32_t> numbers;
  std::vector<uint32_t> rows;
};

class EvaluateGroups {
 public:
  explicit EvaluateGroups(Command command)
      : given_(command, "Two columns: a row's id, and a label that it shares with its group.") {}

  absl::Status Run() const {
    AKIN_ASSIGN_OR_RETURN(const Evaluation::Truth truth, given_.ReadTruth());
    Labels wanted;
    Labels found;
    AKIN_RETURN_IF_ERROR(given_.ReadOutput({"_key_out"}, [&](const auto& row) {
      const auto labels = truth.find(row[0]);
      if (labels == truth.end() || labels->second.size() != 1) {
        return Invalid("{} must give this row one label. Check --id and --truth-columns.",
                       given_.truth_name());
      }
      wanted.Add(labels->second.front());
      found.Add(row[1]);
      return absl::OkStatus();
    }));
    Print("", MeasureGroups(wanted.rows, found.rows));
    return absl::OkStatus();
  }

 private:
  Evaluation given_;
};

}  // namespace

void AddEvaluate(Command parent) {
  const std::string lookup = "akin evaluate lookup matched.csv --truth truth.csv";
  const std::string group = "akin evaluate group grouped.csv --truth clusters.csv --id customer";
  Command evaluate =
      parent.AddFamily({"evaluate", "Score akin's output against the truth.", {lookup, group}});
  evaluate.Add<EvaluateLookup>({"lookup", "Score the first answers of a lookup.", {lookup}});
  evaluate.Add<EvaluateGroups>({"group", "Score a grouping, over pairs of rows.", {group}});
}

}  // namespace akin::cli
