// Holds a fit in place where its labels say nothing.
//
// People are asked where the model is unsure, and correct it where it is wrong. A fit to those
// labels alone takes the doubtful cases for typical ones, and spoils the many that were sure. So
// cases that the untuned model is sure of join the fit as anchors, labelled by that model.

#ifndef AKIN_INDEX_TUNE_ANCHORS_H_
#define AKIN_INDEX_TUNE_ANCHORS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "base/rows.h"
#include "index/search/index.h"

namespace akin {

// How the labelled cases were chosen.
enum class Sample : uint8_t {
  // At random, so they stand for all.
  kFair,
  // Because they were doubtful or wrong. The fit gets anchors.
  kPicked,
};

// More would only slow the fit.
inline constexpr size_t kMostAnchors = 3000;

inline bool IsSure(double probability) { return std::min(probability, 1 - probability) <= 0.02; }

// Of each anchor, where a label has 1. Together they outweigh the labels, as most cases are sure.
inline double AnchorWeight(size_t labels, size_t anchors) {
  constexpr double kSurePerDoubtful = 5;
  return kSurePerDoubtful * static_cast<double>(labels) / std::max<double>(1, anchors);
}

// An index keeps no record of its sure lookups, so these inputs stand in for them: some of its rows
// with a slip or with words missing, and mixtures of two rows, which mean neither.
Rows InventInputs(const Index& index);

}  // namespace akin

#endif  // AKIN_INDEX_TUNE_ANCHORS_H_
