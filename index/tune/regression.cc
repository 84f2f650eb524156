#include "index/tune/regression.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <cmath>
#include <string>

namespace akin {
namespace {

class Problem {
 public:
  Problem(std::span<const Decision> decisions, std::span<const size_t> signals,
          Eigen::VectorXd prior, double stiffness)
      : decisions_(decisions), prior_(std::move(prior)), stiffness_(stiffness) {
    Eigen::Index options = 0;
    for (const Decision& decision : decisions) options += std::ssize(decision.options);
    values_.resize(prior_.size(), options);
    Eigen::Index column = 0;
    for (const Decision& decision : decisions) {
      for (const Decision::Option& option : decision.options) {
        for (Eigen::Index i = 0; i < prior_.size(); ++i) {
          values_(i, column) = option.signals.values[signals[i]];
        }
        ++column;
      }
    }
  }

  // Newton's method, with the step halved until it helps.
  Eigen::VectorXd Solve() const {
    constexpr int kMostSteps = 50;
    Eigen::VectorXd weights = prior_;
    Slope slope = At(weights);
    for (int steps = 0; steps < kMostSteps; ++steps) {
      Eigen::VectorXd step = slope.curvature.ldlt().solve(slope.gradient);
      if (step.norm() < 1e-3) break;
      Slope next = At(weights - step);
      while (next.loss > slope.loss && step.norm() > 1e-6) {
        step /= 2;
        next = At(weights - step);
      }
      weights -= step;
      slope = std::move(next);
    }
    return weights;
  }

 private:
  struct Slope {
    double loss = 0;
    Eigen::VectorXd gradient;
    Eigen::MatrixXd curvature;
  };

  Slope At(const Eigen::VectorXd& weights) const {
    const Eigen::Index size = weights.size();
    Slope slope{stiffness_ * (weights - prior_).squaredNorm() / 2, stiffness_ * (weights - prior_),
                stiffness_ * Eigen::MatrixXd::Identity(size, size)};
    Eigen::Index first = 0;
    for (const Decision& decision : decisions_) {
      const auto values = values_.middleCols(first, std::ssize(decision.options));
      first += values.cols();
      Eigen::VectorXd all = values.transpose() * weights;
      all = (all.array() - all.maxCoeff()).max(-500).exp();
      Eigen::VectorXd right = all;
      for (Eigen::Index i = 0; i < all.size(); ++i) right[i] *= decision.options[i].right ? 1 : 0;
      slope.loss += decision.weight * std::log(all.sum() / right.sum());
      all /= all.sum();
      const Eigen::VectorXd mean = values * all;
      slope.gradient += decision.weight * (mean - values * right / right.sum());
      for (Eigen::Index i = 0; i < all.size(); ++i) {
        if (all[i] < 1e-4) continue;
        const Eigen::VectorXd spread = values.col(i) - mean;
        slope.curvature.noalias() += (decision.weight * all[i] * spread) * spread.transpose();
      }
    }
    return slope;
  }

  std::span<const Decision> decisions_;
  Eigen::VectorXd prior_;
  double stiffness_;
  // A column for each option.
  Eigen::MatrixXd values_;
};

}  // namespace

NamedWeights FitStage(std::string_view stage, std::span<const Decision> decisions,
                      const Signals& prior, double stiffness) {
  std::vector<std::string> names;
  std::vector<size_t> signals;
  for (size_t i = 0; i < kSignalNames.size(); ++i) {
    std::string name = WeightName(stage, i);
    if (!FittedWeights().contains(name)) continue;
    names.push_back(std::move(name));
    signals.push_back(i);
  }
  Eigen::VectorXd start(std::ssize(signals));
  for (Eigen::Index i = 0; i < start.size(); ++i) start[i] = prior.values[signals[i]];
  const Eigen::VectorXd solved = Problem(decisions, signals, start, stiffness).Solve();
  NamedWeights weights;
  for (Eigen::Index i = 0; i < solved.size(); ++i) {
    weights[names[i]] = std::round(solved[i] * 1000) / 1000;
  }
  return weights;
}

}  // namespace akin
