// The measurements that confidence is made from.

#ifndef AKIN_MATCHER_SIGNALS_H_
#define AKIN_MATCHER_SIGNALS_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>

namespace akin {

// Weights are in nats of rarity. "log" is log(1 + x).
inline constexpr auto kSignalNames = std::to_array<std::string_view>({
    "base",
    "similarity",
    "cosine",
    "input_covered",
    "row_covered",
    "shared",
    "uniqueness",
    "rarest_shared",
    "input_missed",
    "row_missed",
    "rarest_input_missed",
    "unknown_input_missed",
    "rarest_row_missed",
    "substitution",
    "rarest_substitution",
    "input_whole",
    "row_whole",
    "same_words",
    "number_conflicts",
    "number_slips",
    "input_numbers_missed",
    "row_numbers_missed",
    "numbers_shared",
    "numbers_misplaced",
    "code_shared",
    "code_conflict",
    "input_head",
    "row_head",
    "input_tail",
    "row_tail",
    "disorder",
    "in_step",
    "aside_missed",
    "aside_conflict",
    "core_equal",
    "moved",
    "typos",
    "known_typos",
    "shortened",
    "pieces",
    "amount_gap",
    "amount_near",
    "equal_columns",
    "worst_column",
    "best_column",
    "short_input_covered",
    "short_row_covered",
    "leading_run",
    "input_gaps",
    "row_gaps",
    "input_size",
    "row_size",
    "table_size",
    "columns",
    "rival_explains",
    "rarest_rival_explains",
    "lead",
    "share",
    "runner_up_cosine",
    "cosine_lead",
    "similarity_lead",
    "crowd",
    "sole_explains",
});

// A signal's name, checked and looked up as the program is compiled.
struct Signal {
  consteval Signal(const char* name)  // NOLINT(google-explicit-constructor)
      : index(std::ranges::find(kSignalNames, name) - kSignalNames.begin()) {
    static_cast<void>(kSignalNames.at(index));
  }

  size_t index;
};

// A value for each signal, or a weight for each.
struct Signals {
  float& operator[](Signal signal) { return values[signal.index]; }
  float operator[](Signal signal) const { return values[signal.index]; }

  float Dot(const Signals& other) const {
    float sum = 0;
    for (size_t i = 0; i < values.size(); ++i) sum += values[i] * other.values[i];
    return sum;
  }

  std::array<float, kSignalNames.size()> values{};
};

}  // namespace akin

#endif  // AKIN_MATCHER_SIGNALS_H_
