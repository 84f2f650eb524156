#include "index/tune/measures.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "absl/container/flat_hash_map.h"

namespace akin {
namespace {

double Share(double part, double whole) { return whole > 0 ? part / whole : 1; }

Accuracy AccuracyOf(double right, double given, double wanted) {
  return {Share(right, given), Share(right, wanted), Share(2 * right, given + wanted)};
}

double PairsThatShare(size_t rows, const std::function<uint64_t(size_t)>& label) {
  absl::flat_hash_map<uint64_t, double> seen;
  double pairs = 0;
  for (size_t row = 0; row < rows; ++row) pairs += seen[label(row)]++;
  return pairs;
}

}  // namespace

Accuracy AccuracyAt(double confidence, std::span<const JudgedAnswer> answers, size_t matchable) {
  double given = 0;
  double right = 0;
  for (const JudgedAnswer& answer : answers) {
    if (answer.confidence < confidence) continue;
    ++given;
    if (answer.right) ++right;
  }
  return AccuracyOf(right, given, static_cast<double>(matchable));
}

LookupMeasures MeasureLookup(std::vector<JudgedAnswer> answers, size_t matchable) {
  std::ranges::sort(answers, std::greater(), &JudgedAnswer::confidence);
  std::array<double, 10> gaps{};
  double area = 0;
  double right = 0;
  double right_among_ties = 0;
  for (size_t i = 0; i < answers.size(); ++i) {
    const double hit = answers[i].right ? 1 : 0;
    const double confidence = answers[i].confidence;
    gaps[std::clamp(static_cast<int>(confidence * 10), 0, 9)] += confidence - hit;
    right += hit;
    right_among_ties += hit;
    if (i + 1 == answers.size() || answers[i + 1].confidence != confidence) {
      area += right_among_ties * right / static_cast<double>(i + 1);
      right_among_ties = 0;
    }
  }
  double error = 0;
  for (const double gap : gaps) error += std::abs(gap) / std::max<double>(1, answers.size());
  return {.top1 = Share(right, static_cast<double>(matchable)),
          .average_precision = Share(area, static_cast<double>(matchable)),
          .calibration_error = error,
          .likely = AccuracyAt(0.5, answers, matchable),
          .sure = AccuracyAt(0.9, answers, matchable)};
}

Accuracy MeasureGroups(std::span<const uint32_t> truth, std::span<const uint32_t> groups) {
  const size_t rows = truth.size();
  return AccuracyOf(
      PairsThatShare(rows, [&](size_t row) { return uint64_t{truth[row]} << 32 | groups[row]; }),
      PairsThatShare(rows, [&](size_t row) { return groups[row]; }),
      PairsThatShare(rows, [&](size_t row) { return truth[row]; }));
}

}  // namespace akin
