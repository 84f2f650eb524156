#include "index/tune/decisions.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/status.h"

namespace akin {
namespace {

// The keys that people gave for one input, with all the others of their entities.
struct InputAnswers {
  std::set<std::string> meant;
  std::set<std::string> ruled_out;
};

struct DecidedCases {
  std::vector<LabelledPair> pairs;
  std::map<std::vector<std::string>, InputAnswers> inputs;
};

// The newest decisions, if there are more than a tuning takes.
DecidedCases SortDecisions(const Index& index, const Resolution& resolution) {
  std::vector<Decision> decisions = resolution.Decisions();
  std::ranges::reverse(decisions);
  DecidedCases cases;
  for (const Decision& decision : decisions) {
    if (!index.FindRow(decision.other_key)) continue;
    const bool same = decision.type == Decision::Type::kSame;
    if (!decision.is_about_input()) {
      if (cases.pairs.size() < kMaxTuningInputs && index.FindRow(decision.key)) {
        cases.pairs.push_back({decision.key, decision.other_key, same});
      }
      continue;
    }
    if (decision.input.size() != index.definition().columns.size()) continue;
    if (cases.inputs.size() == kMaxTuningInputs && !cases.inputs.contains(decision.input)) continue;
    InputAnswers& answers = cases.inputs[decision.input];
    std::set<std::string>& keys = same ? answers.meant : answers.ruled_out;
    keys.insert(decision.other_key);
    for (const std::string& key : resolution.KeysOf(resolution.EntityOf(decision.other_key))) {
      if (index.FindRow(key)) keys.insert(key);
    }
  }
  return cases;
}

struct LabelledInputs {
  // Answers of one sort come from someone who reports only errors, or only confirms, and would
  // teach that every doubtful match is like those.
  bool AreEnough() const {
    return inputs.size() >= kMinTuningInputs &&
           std::min(matched(), inputs.size() - matched()) >= kFewestOfEachLabel;
  }
  size_t matched() const {
    return std::ranges::count_if(right_rows, [](const auto& rows) { return !rows.empty(); });
  }

  Rows inputs;
  std::vector<std::vector<uint32_t>> right_rows;
};

// That an input does not mean one row says nothing of the others, so it counts only if the model
// would answer with that row.
absl::StatusOr<LabelledInputs> LabelInputs(const Index& index, const DecidedCases& cases,
                                           const Work& work) {
  Rows all;
  std::vector<std::string> keys;
  for (const auto& [input, answers] : cases.inputs) {
    all.Add(input);
    keys.insert(keys.end(), answers.meant.begin(), answers.meant.end());
  }
  AKIN_ASSIGN_OR_RETURN(const auto rows, RowsOfKeys(index, keys, ""));
  AKIN_ASSIGN_OR_RETURN(const std::vector<Answer> found,
                        index.Lookup(all, {.min_confidence = 0}, work));
  const size_t key_position = KeyPosition(index.definition());
  LabelledInputs labelled;
  auto next_rows = rows.begin();
  auto next_found = found.begin();
  for (const auto& [input, answers] : cases.inputs) {
    const Answer& answer = *next_found++;
    const bool is_refuted =
        !answer.empty() &&
        answers.ruled_out.contains(std::string(answer.front().row.Cells()[key_position]));
    if (answers.meant.empty() && !is_refuted) continue;
    labelled.inputs.Add(input);
    std::vector<uint32_t>& right = labelled.right_rows.emplace_back();
    while (right.size() < answers.meant.size()) right.push_back(next_rows++->front());
  }
  return labelled;
}

}  // namespace

absl::StatusOr<DecisionTuning> TuneByDecisions(const Index& index, const Resolution& resolution,
                                               const Work& work) {
  const DecidedCases cases = SortDecisions(index, resolution);
  AKIN_ASSIGN_OR_RETURN(const LabelledInputs labelled, LabelInputs(index, cases, work));
  if (cases.pairs.size() < kMinTuningInputs && !labelled.AreEnough()) {
    return Invalid(
        "decisions: the index has {} about pairs of its rows, and usable ones about {} inputs, of "
        "which {} have a match. Tuning needs {} of either, and of inputs {} with a match and {} "
        "without. `akin review` gives questions to answer.",
        cases.pairs.size(), labelled.inputs.size(), labelled.matched(), kMinTuningInputs,
        kFewestOfEachLabel, kFewestOfEachLabel);
  }
  DecisionTuning tuning{.calibration = index.definition().calibration};
  if (labelled.AreEnough()) {
    AKIN_ASSIGN_OR_RETURN(tuning.lookups,
                          Tune(index, labelled.inputs, labelled.right_rows, Sample::kPicked, work));
    tuning.calibration = tuning.lookups->calibration;
  }
  if (cases.pairs.size() >= kMinTuningInputs) {
    const absl::StatusOr<PairTuning> pairs =
        TunePairs(*index.With(tuning.calibration), cases.pairs, Sample::kPicked, work);
    // Too few of them may be pairs that grouping compares.
    if (absl::IsInvalidArgument(pairs.status()) && tuning.lookups) return tuning;
    AKIN_ASSIGN_OR_RETURN(tuning.pairs, pairs);
    tuning.calibration = tuning.pairs->calibration;
  }
  return tuning;
}

}  // namespace akin
