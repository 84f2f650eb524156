#include "index/tune/tune.h"

#include <gmock/gmock.h>

#include "index/tune/measures.h"
#include "matcher/model/confidence.h"
#include "tests/index/tables.h"
#include "tools/synthetic/generator.h"

namespace akin {
namespace {

TEST(Measures, OfALookup) {
  const LookupMeasures measures =
      MeasureLookup({{0.6, true}, {0.95, true}, {0.8, false}, {0.2, false}}, 4);
  EXPECT_DOUBLE_EQ(measures.top1, 0.5);
  EXPECT_DOUBLE_EQ(measures.average_precision, (1 + 2.0 / 3) / 4);
  EXPECT_DOUBLE_EQ(measures.likely.f1, 4.0 / 7);
  EXPECT_DOUBLE_EQ(measures.sure.recall, 0.25);
  EXPECT_NEAR(measures.calibration_error, (0.4 + 0.05 + 0.8 + 0.2) / 4, 1e-9);
}

TEST(Measures, OfGroups) {
  const Accuracy accuracy =
      MeasureGroups(std::vector<uint32_t>{1, 1, 1, 2}, std::vector<uint32_t>{7, 7, 8, 8});
  EXPECT_DOUBLE_EQ(accuracy.precision, 0.5);
  EXPECT_DOUBLE_EQ(accuracy.recall, 1.0 / 3);
}

// This user counts a household as one customer, which the fitted weights do not.
class Tuned : public testing::Test {
 protected:
  Tuned() {
    const std::unique_ptr<Generator> generator = Generator::Of(Shape::kCustomers, 1);
    Lines reference;
    for (int key = 0; key < 60; ++key) {
      const Cells row = generator->Fresh();
      reference.push_back(absl::StrJoin(row, "|") + "|" + std::to_string(key));
      inputs_.Add(key % 4 == 0 ? generator->Fresh() : generator->Relative(row));
      keys_.push_back(key % 4 == 0 ? "" : std::to_string(key));
    }
    index_ = IndexOf(reference, [](Definition& definition) {
      definition.key = definition.header.back();
      definition.columns.pop_back();
    });
  }

  std::shared_ptr<const Index> index_;
  Rows inputs_;
  Lines keys_;
};

TEST_F(Tuned, ConfidenceFollowsTheReviewedAnswers) {
  const Tuning tuning = Tune(*index_, inputs_, keys_).value();
  EXPECT_LT(tuning.after.calibration_error, tuning.before.calibration_error / 2);
  // At a confidence of 0.5.
  EXPECT_GT(tuning.after.levels[0].recall, tuning.before.levels[0].recall + 0.5);
  EXPECT_EQ(tuning.after.levels[0].precision, 1);

  const auto confidence = [&](const Index& index) {
    return index.Lookup(inputs_, {.min_confidence = 0}).value()[1].at(0).confidence;
  };
  EXPECT_GT(confidence(*index_->With(tuning.calibration)), confidence(*index_) + 0.1);
}

TEST_F(Tuned, AnotherGivenNameStillGoesToReview) {
  const auto tuned = index_->With(Tune(*index_, inputs_, keys_).value().calibration);
  std::vector<std::string_view> cells = index_->row(1).Cells();
  cells.pop_back();
  const std::string name = "Wenna" + std::string(cells[0].substr(cells[0].find(' ')));
  cells[0] = name;
  Rows input;
  input.Add(cells);
  const Match match = tuned->Lookup(input, {}).value()[0].at(0);
  EXPECT_GT(match.confidence, 0.5);
  EXPECT_LE(match.confidence, kMostInConflict);
}

TEST_F(Tuned, StoresOffsetsToTheFittedWeights) {
  const Calibration offsets = Tune(*index_, inputs_, keys_).value().calibration;
  const ConfidenceModel fitted;
  const ConfidenceModel tuned(offsets);
  size_t named = 0;
  for (size_t i = 0; i < kSignals.size(); ++i) {
    named += offsets.count(WeightName("rank", i));
    const auto offset = offsets.find(WeightName("match", i));
    if (offset == offsets.end()) continue;
    ++named;
    EXPECT_NEAR(tuned.match.weights.values[i], fitted.match.weights.values[i] + offset->second,
                1e-4);
  }
  EXPECT_GT(named, 0);
  EXPECT_EQ(named, offsets.size());
}

TEST_F(Tuned, ABadSampleIsRefused) {
  EXPECT_THAT(std::string(Tune(*index_, RowsOf({"a|b|c|d|e"}), {""}).status().message()),
              testing::HasSubstr("Give 20"));
  keys_[2] = "nobody";
  EXPECT_THAT(std::string(Tune(*index_, inputs_, keys_).status().message()),
              testing::HasSubstr("row 3"));
}

}  // namespace
}  // namespace akin
