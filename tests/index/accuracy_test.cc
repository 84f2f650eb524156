// Accuracy on invented tables whose seeds the fit does not use. Each floor leaves room for a refit.

#include <gtest/gtest.h>

#include <algorithm>

#include "tests/index/groups.h"

namespace akin {
namespace {

LookupMeasures LookupAccuracyOn(const TaskSpec& spec, LookupOptions options = {}) {
  const Task task = Task::Of(Generate(spec)).value();
  options.min_confidence = 0;
  const std::vector<Answer> answers = task.index->Lookup(task.inputs, options).value();
  std::vector<JudgedAnswer> judged;
  size_t matchable = 0;
  for (size_t i = 0; i < answers.size(); ++i) {
    matchable += task.right_rows[i].empty() ? 0 : 1;
    if (answers[i].empty()) continue;
    const bool right = std::ranges::any_of(task.right_rows[i], [&](uint32_t row) {
      return task.index->row(row).packed() == answers[i][0].row.packed();
    });
    judged.push_back({answers[i][0].confidence, right});
  }
  return MeasureLookup(std::move(judged), matchable);
}

struct Floor {
  Shape shape = Shape::kCustomers;
  double average_precision = 0;
  double sure_precision = 0;
  double sure_recall = 0;
};

// Each is searched as a small table is, and then as one of over kSmallTable records.
TEST(Accuracy, OfLookups) {
  for (const Floor& floor : std::vector<Floor>{{Shape::kCustomers, 0.98, 0.98, 0.92},
                                               {Shape::kMembers, 0.98, 0.98, 0.9},
                                               {Shape::kKoreanPeople, 0.98, 0.98, 0.78},
                                               {Shape::kForeignNames, 0.78, 0.96, 0.4},
                                               {Shape::kFirms, 0.96, 0.97, 0.68},
                                               {Shape::kStreets, 0.98, 0.98, 0.9},
                                               {Shape::kKorean, 0.98, 0.98, 0.92},
                                               {Shape::kProducts, 0.98, 0.97, 0.9},
                                               {Shape::kPapers, 0.95, 0.96, 0.63}}) {
    for (const size_t small_table : {kSmallTable, size_t{0}}) {
      SCOPED_TRACE(testing::Message()
                   << "shape " << static_cast<int>(floor.shape) << ", small_table " << small_table);
      const LookupMeasures measures = LookupAccuracyOn({.shape = floor.shape,
                                                        .rows = 1'500,
                                                        .inputs = 500,
                                                        .unmatched = 0.3,
                                                        .relatives = 0.3,
                                                        .seed = 101},
                                                       {.small_table = small_table});
      EXPECT_GE(measures.average_precision, floor.average_precision);
      EXPECT_GE(measures.sure.precision, floor.sure_precision);
      EXPECT_GE(measures.sure.recall, floor.sure_recall);
    }
  }
}

// The same.
TEST(Accuracy, OfGroups) {
  for (const Shape shape : {Shape::kMembers, Shape::kKoreanPeople, Shape::kShops, Shape::kKorean}) {
    for (const size_t small_table : {kSmallTableToGroup, size_t{0}}) {
      const Accuracy accuracy =
          AccuracyOn({.shape = shape, .rows = 600, .relatives = 0.3, .seed = 102},
                     {.small_table = small_table});
      EXPECT_GE(accuracy.f1, 0.91)
          << "shape " << static_cast<int>(shape) << ", small_table " << small_table;
    }
  }
}

// A ledger has a row for each invoice, and so up to hundreds for one firm.
TEST(Accuracy, ALedgersLargeGroupsHoldTogether) {
  const Accuracy accuracy =
      AccuracyOn({.shape = Shape::kInvoices, .rows = 800, .seed = 103, .most_copies = 300});
  EXPECT_GE(accuracy.precision, 0.97);
  EXPECT_GE(accuracy.recall, 0.88);
}

}  // namespace
}  // namespace akin
