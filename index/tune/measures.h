// How good answers and groups are, given the truth.

#ifndef AKIN_INDEX_TUNE_MEASURES_H_
#define AKIN_INDEX_TUNE_MEASURES_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace akin {

struct Accuracy {
  // 1 when nothing was given, and when nothing was wanted.
  double precision = 1;
  double recall = 1;
  double f1 = 1;
};

// The first answer to one input.
struct JudgedAnswer {
  double confidence = 0;
  bool right = false;
};

struct LookupMeasures {
  // Of the inputs that have a match, the share whose first answer is right.
  double top1 = 0;
  // The area under the precision-recall curve, with answers ordered by confidence.
  double average_precision = 0;
  // The mean gap between confidence and accuracy, in ten bins.
  double calibration_error = 0;
  Accuracy likely;  // Of the answers with confidence 0.5 or more.
  Accuracy sure;    // With 0.9 or more.
};

// `matchable` is the number of inputs that have a match, answered or not.
Accuracy AccuracyAt(double confidence, std::span<const JudgedAnswer> answers, size_t matchable);
LookupMeasures MeasureLookup(std::vector<JudgedAnswer> answers, size_t matchable);

// Over pairs of rows. Both give each row a label that it shares with the rest of its group.
Accuracy MeasureGroups(std::span<const uint32_t> truth, std::span<const uint32_t> groups);

}  // namespace akin

#endif  // AKIN_INDEX_TUNE_MEASURES_H_
