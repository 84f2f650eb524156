// Tuning by decisions learns from the doubtful cases, and leaves the sure ones alone.

#include <map>

#include "index/tune/decisions.h"
#include "tests/index/groups.h"
#include "tests/support.h"

namespace akin {
namespace {

class TunedByDecisions : public testing::Test {
 protected:
  void Load(const TaskSpec& spec) {
    task_ = Task::Of(Generate(spec)).value();
    Definition definition = task_.index->definition();
    definition.key = definition.header.front();
    definition.entities = !task_.is_lookup;
    Rows rows;
    for (uint32_t i = 0; i < task_.index->size(); ++i) {
      rows.Add(task_.index->row(i));
      rows_by_key_[KeyOf(i)] = i;
    }
    index_ = Index::Build(std::move(definition), std::move(rows)).value();
    resolution_ = Resolution().Regroup(*index_, 1, {}).value();
  }

  std::string KeyOf(uint32_t row) const { return std::string(task_.index->row(row).Cells()[0]); }

  static Decision::Type TypeOf(bool same) {
    return same ? Decision::Type::kSame : Decision::Type::kDifferent;
  }

  // With the truth as the reviewer.
  std::vector<Decision> AnswerQueue() {
    std::vector<Decision> decisions;
    const ReviewQueue queue = resolution_.Questions(*index_, 200, {}).value();
    for (const Question& question : queue.questions) {
      const bool same = task_.clusters[rows_by_key_[question.key]] ==
                        task_.clusters[rows_by_key_[question.other_key]];
      decisions.push_back({TypeOf(same), question.key, {}, question.other_key, "test"});
    }
    return decisions;
  }

  std::vector<Decision> AnswerDoubtfulLookups() {
    std::vector<Decision> decisions;
    const std::vector<Answer> answers = index_->Lookup(task_.inputs, {.min_confidence = 0}).value();
    for (size_t i = 0; i < answers.size(); ++i) {
      if (answers[i].empty() || IsSure(answers[i][0].confidence)) continue;
      const std::string key(answers[i][0].row.Cells()[0]);
      const bool same = std::ranges::count(task_.right_rows[i], rows_by_key_[key]) > 0;
      const std::vector<std::string_view> cells = task_.inputs[i].Cells();
      decisions.push_back({TypeOf(same), "", {cells.begin(), cells.end()}, key, "test"});
    }
    return decisions;
  }

  absl::StatusOr<DecisionTuning> TuneBy(const std::vector<Decision>& decisions) const {
    return TuneByDecisions(*index_,
                           resolution_.Decide(*index_, decisions, false, 2, {})->resolution);
  }

  // Of the model alone, which does not see the decisions.
  double GroupingF1(const Calibration& calibration) const {
    const Grouping grouping = Group(*index_->With(calibration), {}).value();
    std::vector<uint32_t> groups(grouping.members.size());
    std::ranges::transform(grouping.members, groups.begin(), &Grouping::Member::canonical);
    return MeasureGroups(task_.clusters, groups).f1;
  }

  // The share of the untuned model's sure matches that are still accepted.
  double SureMatchesKept(const Calibration& calibration) const {
    const std::vector<Answer> before = index_->Lookup(task_.inputs, {}).value();
    const std::shared_ptr<const Index> tuned = index_->With(calibration);
    const std::vector<Answer> after = tuned->Lookup(task_.inputs, {}).value();
    double sure = 0;
    double kept = 0;
    for (size_t i = 0; i < before.size(); ++i) {
      if (before[i].empty() || before[i][0].confidence < 0.99) continue;
      ++sure;
      if (!after[i].empty() && after[i][0].confidence >= kDefaultAccept) ++kept;
    }
    return kept / sure;
  }

  static bool IsSame(const Decision& decision) { return decision.type == Decision::Type::kSame; }

  // Some people seldom do more than say what is wrong.
  static void KeepConfirmations(int most, std::vector<Decision>& decisions) {
    std::erase_if(decisions, [&](const Decision& one) { return IsSame(one) && most-- <= 0; });
  }

  static constexpr TaskSpec kToGroup = {
      .shape = Shape::kPatients, .rows = 1500, .relatives = 0.2, .damage = 0.15};
  static constexpr TaskSpec kToLookUp = {.shape = Shape::kFirms,
                                         .rows = 600,
                                         .inputs = 600,
                                         .unmatched = 0.4,
                                         .relatives = 0.3,
                                         .damage = 0.1};

  Task task_;
  std::map<std::string, uint32_t> rows_by_key_;
  std::shared_ptr<const Index> index_;
  Resolution resolution_;
};

TEST_F(TunedByDecisions, AnswersToTheQueueImproveTheGroups) {
  Load(kToGroup);
  std::vector<Decision> decisions = AnswerQueue();
  const double untuned = GroupingF1({});
  const DecisionTuning tuning = TuneBy(decisions).value();
  EXPECT_FALSE(tuning.lookups.has_value());
  EXPECT_EQ(tuning.pairs.value().pairs, decisions.size());
  EXPECT_GT(GroupingF1(tuning.calibration), untuned + 0.01);

  KeepConfirmations(5, decisions);
  std::vector<LabelledPair> pairs(decisions.size());
  std::ranges::transform(decisions, pairs.begin(), [](const Decision& decision) {
    return LabelledPair{decision.key, decision.other_key, IsSame(decision)};
  });
  const double anchored = GroupingF1(TuneBy(decisions).value().calibration);
  const double unanchored = GroupingF1(TunePairs(*index_, pairs, Sample::kFair)->calibration);
  EXPECT_GT(anchored, unanchored);
  EXPECT_GT(anchored, untuned - 0.02);
}

TEST_F(TunedByDecisions, RefusalsOfDoubtfulMatchesLeaveTheSureOnes) {
  Load(kToLookUp);
  std::vector<Decision> decisions = AnswerDoubtfulLookups();
  const DecisionTuning tuning = TuneBy(decisions).value();
  EXPECT_FALSE(tuning.pairs.has_value());
  EXPECT_LT(tuning.lookups.value().after.calibration_error,
            tuning.lookups.value().before.calibration_error);
  EXPECT_GT(SureMatchesKept(tuning.calibration), 0.99);

  KeepConfirmations(5, decisions);
  EXPECT_GT(SureMatchesKept(TuneBy(decisions).value().calibration), 0.97);

  // Refusals alone are not taken, but they show best what the anchors do.
  KeepConfirmations(0, decisions);
  EXPECT_THAT(TuneBy(decisions), IsInvalid("of which 0 have a match"));
  Rows inputs;
  for (const Decision& decision : decisions) inputs.Add(decision.input);
  const std::vector<std::vector<uint32_t>> no_rows(inputs.size());
  const auto kept = [&](Sample sample) {
    return SureMatchesKept(Tune(*index_, inputs, no_rows, sample).value().calibration);
  };
  EXPECT_GT(kept(Sample::kPicked), 0.97);
  EXPECT_LT(kept(Sample::kFair), 0.9);
}

TEST_F(TunedByDecisions, TooFewAreRefused) {
  Load({.rows = 20});
  EXPECT_THAT(TuneBy({{Decision::Type::kSame, KeyOf(0), {}, KeyOf(1), "test"}}),
              IsInvalid("has 1 about pairs"));
}

}  // namespace
}  // namespace akin
