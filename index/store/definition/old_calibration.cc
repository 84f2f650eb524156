#include "index/store/definition/old_calibration.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "matcher/model/confidence.h"

namespace akin {
namespace {

struct OldWeight {
  std::string_view name;
  double value;
};

// Those of release 0.1, where a signal that is not listed had none. They must never be refitted.
constexpr auto kOldWeights = std::to_array<OldWeight>({
    {"match.amount_gap", -1.405},
    {"match.aside_conflict", -1.242},
    {"match.base", -4.138},
    {"match.blank_columns", 0.934},
    {"match.code_shared", 0.727},
    {"match.codes", 0.516},
    {"match.contained", 0.641},
    {"match.crowd", -0.312},
    {"match.extra_input_words", 0.196},
    {"match.extra_row_words", 0.638},
    {"match.free_text_shared", -0.800},
    {"match.further_numbers", 1.825},
    {"match.input_head", 0.893},
    {"match.lead", 0.742},
    {"match.loose_pieces", -1.378},
    {"match.moved", 0.277},
    {"match.number_conflicts", -0.616},
    {"match.number_cut", -0.447},
    {"match.numbers_shared", 0.486},
    {"match.only_numbers_differ", -2.938},
    {"match.other_street", -0.904},
    {"match.rarest_input_missed", -0.132},
    {"match.rarest_row_missed", -1.198},
    {"match.renamed", -1.038},
    {"match.renamed_in_part", -1.897},
    {"match.rivalry", -1.742},
    {"match.row_head", 0.454},
    {"match.row_shortened", -1.246},
    {"match.same_words", 0.971},
    {"match.shared", 1.001},
    {"match.short_columns", -0.504},
    {"match.similarity", 1.211},
    {"match.sole_explains", 0.580},
    {"match.table_size", 0.208},
    {"match.typos", -0.049},
    {"match.unknown_input_missed", -0.538},
    {"rank.amount_gap", -2.401},
    {"rank.amounts", 1.155},
    {"rank.best_column", 1.731},
    {"rank.code_shared", 1.123},
    {"rank.cosine", 2.517},
    {"rank.dirty_columns", -2.214},
    {"rank.extra_input_words", 1.551},
    {"rank.input_gaps", -0.581},
    {"rank.input_head", 0.980},
    {"rank.input_numbers_missed", -0.945},
    {"rank.input_tail", 0.697},
    {"rank.loose_pieces", -2.629},
    {"rank.number_conflicts", -0.840},
    {"rank.numbers_misplaced", -0.963},
    {"rank.numbers_shared", 1.495},
    {"rank.only_numbers_differ", -2.965},
    {"rank.rarest_rival_explains", -1.675},
    {"rank.rarest_shared", 3.552},
    {"rank.renamed", -2.109},
    {"rank.rival_explains", -0.816},
    {"rank.row_missed", -0.901},
    {"rank.row_shortened", -1.415},
    {"rank.shared", 2.073},
    {"rank.similarity", 1.786},
    {"rank.unknown_input_missed", -1.300},
});

}  // namespace

Calibration OffsetsFromWeights(const std::map<std::string, double>& weights) {
  Calibration offsets;
  for (const auto& [name, weight] : weights) {
    const size_t dot = name.find('.');
    if (dot == std::string::npos) continue;
    const std::string old_signal = name.substr(dot + 1);
    const size_t signal =
        FindSignal(old_signal == "other_street" ? "same_number_other_word" : old_signal);
    if (signal == kSignals.size()) continue;
    const auto* const old = std::ranges::find(kOldWeights, name, &OldWeight::name);
    offsets[WeightName(name.substr(0, dot), signal)] =
        weight - (old == kOldWeights.end() ? 0 : old->value);
  }
  return offsets;
}

}  // namespace akin
