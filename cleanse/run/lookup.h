// A bulk lookup, from its options to the rows of its output.

#ifndef AKIN_CLEANSE_RUN_LOOKUP_H_
#define AKIN_CLEANSE_RUN_LOOKUP_H_

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "cleanse/report/lookup_report.h"
#include "cleanse/run/kinds.h"
#include "cleanse/run/output.h"
#include "cleanse/run/search.h"

namespace akin::cleanse {

class LookupTask {
 public:
  // Gets the columns that the index wants of the input, by which its header is known.
  using OpenInput =
      std::function<absl::StatusOr<TableReader*>(const std::vector<std::string>& columns)>;

  LookupTask(Parameters& parameters, Output& output);

  const Search& search() const { return search_; }

  // Opens the input and the output, and calls any `opened`, before it reads a row of the input. It
  // reads the reference before that only with --detail, whose columns depend on the kinds.
  // Commits nothing. An error may name an "input row N", for Locate().
  absl::Status Run(const Service& service, const OpenInput& open_input,
                   const std::function<absl::Status()>& opened = {});

  // The inputs that got an answer, and those with each verdict.
  uint64_t answered() const { return answered_; }
  uint64_t count(v1::Verdict verdict) const;
  // The output rows beyond one for each input.
  uint64_t further_matches() const { return further_matches_; }

 private:
  absl::StatusOr<LookupPlan> Plan(const v1::Definition& index, const OpenInput& open_input);
  absl::Status TakeKinds(const Kinds& kinds);
  absl::Status OpenOutput();
  absl::Status CheckOpen() const;
  std::vector<Output::Column> AddedColumns();
  LookupReport::Subject ReportSubject() const;
  absl::Status Write(Cells input, const v1::Answer& answer);
  absl::Status WriteMatch(Cells input, const v1::Match& match);

  Session& session_;
  Output& output_;
  Search search_;

  // One compared column, on both sides.
  struct Compared {
    // In the output's names.
    std::string label;
    ColumnExpression input;
    ColumnExpression reference;
    // The real columns that take part.
    std::vector<std::string> input_names;
    std::vector<std::string> reference_names;
    bool exact = false;
  };

  BulkLookup lookup_;
  std::function<absl::Status()> opened_;
  const TableReader* input_ = nullptr;
  std::vector<std::string> reference_header_;
  std::vector<Compared> compared_;
  Kinds kinds_;
  bool has_entities_ = false;
  bool is_open_ = false;
  // Those of the fuzzy columns whose details are written.
  std::vector<int> addresses_;
  std::optional<LookupReport> report_;
  // What is written for an input with no answer.
  v1::Match unmatched_;
  std::vector<std::string_view> row_;
  std::string entity_;
  uint64_t answered_ = 0;
  uint64_t further_matches_ = 0;
  std::map<v1::Verdict, uint64_t> verdicts_;
};

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_RUN_LOOKUP_H_
