#include "index/neighbours/effort.h"

#include <algorithm>
#include <cmath>

#include "index/neighbours/neighbours.h"
#include "index/neighbours/sketch.h"

namespace akin {

Effort Effort::For(size_t records) {
  constexpr double kSmall = kSmallTableToGroup;
  // Past this it falls no further, since duplicates with few words in common would be lost.
  constexpr double kLarge = 1'000'000;
  const double size = std::clamp(static_cast<double>(records), kSmall, kLarge);
  const double way = std::log(size / kSmall) / std::log(kLarge / kSmall);
  // From what a small table gets to what a large one does.
  const auto between = [&](double small, double large) {
    return small * std::pow(large / small, way);
  };
  const auto count = [&](double small, double large) {
    return static_cast<size_t>(std::lround(between(small, large)));
  };
  const auto share = [&](double small, double large) {
    return static_cast<int>(Sketch::kWhole * between(small, large));
  };
  return {.neighbours = count(24, 8),
          .largest_block = count(400, 48),
          .window = count(32, 8),
          .least_blocked = share(0.2, 0.25),
          .weak = share(0.15, 0.35),
          .strong = share(0.15, 0.55)};
}

}  // namespace akin
