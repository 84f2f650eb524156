#include "index/tune/regression.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <numeric>

namespace akin {
namespace {

class Problem {
 public:
  Problem(std::span<const Example> examples, const RegressionOptions& options)
      : examples_(examples), options_(options) {
    Eigen::Index count = 0;
    for (const Example& example : examples) count += std::ssize(example.options);
    values_.resize(std::ssize(options.signals), count);
    offsets_.resize(count);
    Eigen::Index column = 0;
    for (const Example& example : examples) {
      for (const Example::Option& option : example.options) {
        for (Eigen::Index i = 0; i < values_.rows(); ++i)
          values_(i, column) = option.signals.values[options.signals[i]];
        offsets_[column++] = option.offset;
      }
    }
  }

  // Newton's method, with the step halved until it helps. A weight that would get the wrong sign
  // stays at 0.
  Eigen::VectorXd Solve() const {
    constexpr int kMostSteps = 40;
    constexpr double kLeastGain = 1e-4;
    Eigen::VectorXd weights = Eigen::VectorXd::Zero(values_.rows());
    for (int steps = 0; steps < kMostSteps; ++steps) {
      Slope slope = At(weights, /*with_curvature=*/true);
      Eigen::VectorXd step = StepFrom(weights, slope);
      double loss = At(Allowed(weights - step), false).loss;
      while (loss > slope.loss && step.norm() > 1e-6) {
        step /= 2;
        loss = At(Allowed(weights - step), false).loss;
      }
      weights = Allowed(weights - step);
      if (slope.loss - loss < kLeastGain * loss) break;
    }
    return weights;
  }

 private:
  struct Slope {
    double loss = 0;
    Eigen::VectorXd gradient;
    Eigen::MatrixXd curvature;
  };

  double SignOf(Eigen::Index i) const {
    return options_.keeps_effects ? static_cast<int>(kSignals[options_.signals[i]].effect) : 0;
  }

  Eigen::VectorXd Allowed(Eigen::VectorXd weights) const {
    for (Eigen::Index i = 0; i < weights.size(); ++i)
      weights[i] = SignOf(i) * weights[i] < 0 ? 0 : weights[i];
    return weights;
  }

  // The least of the quadratic model within the allowed signs, by coordinate descent.
  Eigen::VectorXd StepFrom(const Eigen::VectorXd& weights, Slope& slope) const {
    constexpr int kSweeps = 2000;
    if (!options_.keeps_effects) return slope.curvature.ldlt().solve(slope.gradient);
    Eigen::VectorXd next = weights;
    for (int sweep = 0; sweep < kSweeps; ++sweep) {
      for (Eigen::Index i = 0; i < next.size(); ++i) {
        double weight = next[i] - slope.gradient[i] / slope.curvature(i, i);
        if (SignOf(i) * weight < 0) weight = 0;
        slope.gradient += (weight - next[i]) * slope.curvature.col(i);
        next[i] = weight;
      }
    }
    return weights - next;
  }

  Slope At(const Eigen::VectorXd& weights, bool with_curvature) const {
    constexpr Eigen::Index kBatch = 512;
    constexpr float kNegligible = 1e-3F;
    const Eigen::Index size = weights.size();
    const Eigen::VectorXf scores = values_.transpose() * weights.cast<float>() + offsets_;
    Slope slope{options_.stiffness * weights.squaredNorm() / 2, options_.stiffness * weights,
                options_.stiffness * Eigen::MatrixXd::Identity(size, size)};
    Eigen::VectorXf gradients(scores.size());
    // The curvature is the sum of the outer products of these columns.
    Eigen::MatrixXf spreads(size, kBatch);
    Eigen::Index filled = 0;
    const auto flush = [&] {
      const auto batch = spreads.leftCols(std::exchange(filled, 0));
      slope.curvature += (batch * batch.transpose()).cast<double>();
    };
    LossSlopes slopes;
    Eigen::VectorXf mean(size);
    Eigen::Index first = 0;
    for (const Example& example : examples_) {
      const auto values = values_.middleCols(first, std::ssize(example.options));
      slopes.Compute(example, std::span(scores.data() + first, example.options.size()));
      std::ranges::copy(slopes.gradients,
                        gradients.data() + std::exchange(first, first + values.cols()));
      slope.loss += slopes.loss;
      if (!with_curvature) continue;
      mean.setZero();
      for (Eigen::Index i = 0; i < values.cols() && values.cols() > 1; ++i)
        mean += slopes.probabilities[i] * values.col(i);
      for (Eigen::Index i = 0; i < values.cols(); ++i) {
        const float probability = slopes.probabilities[i];
        if (std::min(probability, 1 - probability) < kNegligible) continue;
        const auto weight = static_cast<float>(example.weight * probability *
                                               (values.cols() > 1 ? 1 : 1 - probability));
        spreads.col(filled++) = std::sqrt(weight) * (values.col(i) - mean);
        if (filled == kBatch) flush();
      }
    }
    if (with_curvature) {
      flush();
      slope.gradient += (values_ * gradients).cast<double>();
    }
    return slope;
  }

  std::span<const Example> examples_;
  const RegressionOptions& options_;
  // A column for each option.
  Eigen::MatrixXf values_;
  Eigen::VectorXf offsets_;
};

}  // namespace

void LossSlopes::Compute(const Example& example, std::span<const float> scores) {
  constexpr float kFarBehind = -60;
  const bool has_no = scores.size() == 1;
  const float most = has_no ? std::max(scores[0], 0.0F) : std::ranges::max(scores);
  const auto odds = [&](float score) { return std::exp(std::max(score - most, kFarBehind)); };
  double all = has_no ? odds(0) : 0;
  double right = has_no && !example.options[0].right ? all : 0;
  probabilities.resize(scores.size());
  gradients.resize(scores.size());
  for (size_t i = 0; i < scores.size(); ++i) {
    all += probabilities[i] = odds(scores[i]);
    if (example.options[i].right) right += probabilities[i];
  }
  loss = example.weight * std::log(all / right);
  for (size_t i = 0; i < scores.size(); ++i) {
    const double wanted = example.options[i].right ? probabilities[i] / right : 0;
    probabilities[i] = static_cast<float>(probabilities[i] / all);
    gradients[i] = static_cast<float>(example.weight * (probabilities[i] - wanted));
  }
}

Signals FitWeights(std::span<const Example> examples, const RegressionOptions& options) {
  const Eigen::VectorXd solved = Problem(examples, options).Solve();
  Signals weights;
  for (Eigen::Index i = 0; i < solved.size(); ++i) {
    weights.values[options.signals[i]] = static_cast<float>(std::round(solved[i] * 1000) / 1000);
  }
  return weights;
}

}  // namespace akin
