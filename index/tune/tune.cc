#include "index/tune/tune.h"

#include <array>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "base/status.h"
#include "index/grouping/group.h"
#include "index/search/lookup.h"
#include "index/tune/training.h"

namespace akin {
namespace {

// The fitted weights count for about as much as a few dozen reviewed inputs.
constexpr double kStiffness = 1.5;
constexpr size_t kFolds = 5;

// Adds to `calibration` what the weights of `stage` lack for these examples. Only the signals that
// it already weighs are tuned, as a small sample says little about the rare ones.
void TuneStage(std::string_view name, const Stage& stage, std::span<const Example> examples,
               Calibration& calibration) {
  RegressionOptions options{.stiffness = kStiffness};
  for (size_t i = 0; i < kSignals.size(); ++i) {
    if (stage.weights.values[i] != 0) options.signals.push_back(i);
  }
  const Signals offsets = FitWeights(examples, options);
  for (const size_t i : options.signals) calibration[WeightName(name, i)] = offsets.values[i];
}

// Each input as the one of its alternatives that a lookup would answer with.
absl::StatusOr<Rows> WithoutAlternatives(const Index& index, const Rows& inputs, const Work& work) {
  const auto confidence = [](const Answer& answer) {
    return answer.empty() ? 0 : answer.front().confidence;
  };
  Rows chosen;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Rows alternatives = SplitAlternatives(inputs[i]);
    size_t best = 0;
    if (alternatives.size() > 1) {
      AKIN_ASSIGN_OR_RETURN(const auto answers,
                            index.Lookup(alternatives, {.min_confidence = 0}, work));
      best = std::ranges::max_element(answers, {}, confidence) - answers.begin();
    }
    chosen.Add(alternatives[best]);
  }
  return chosen;
}

absl::StatusOr<std::vector<LabelledQuery>> FindAnchors(const Index& index, const Work& work) {
  const Rows inputs = InventInputs(index);
  AKIN_ASSIGN_OR_RETURN(
      std::vector<LabelledQuery> queries,
      LabelledQuery::Search(index, inputs, std::vector<std::vector<uint32_t>>(inputs.size()),
                            work));
  const ConfidenceModel fitted;
  std::vector<LabelledQuery> anchors;
  for (LabelledQuery& query : queries) {
    if (query.LabelIfSure(fitted)) anchors.push_back(std::move(query));
  }
  return anchors;
}

// From the anchors, and the queries that are not in fold `left_out`.
Calibration Refit(std::span<const LabelledQuery> queries, std::span<const LabelledQuery> anchors,
                  size_t left_out) {
  const double anchor_weight = AnchorWeight(queries.size(), anchors.size());
  const ConfidenceModel fitted;
  Calibration calibration;
  std::vector<Example> examples;
  for (size_t i = 0; i < queries.size(); ++i) {
    if (i % kFolds != left_out) queries[i].AddRankExample(fitted, 1, examples);
  }
  for (const LabelledQuery& anchor : anchors)
    anchor.AddRankExample(fitted, anchor_weight, examples);
  TuneStage("rank", fitted.rank, examples, calibration);
  const ConfidenceModel ranked(calibration);
  examples.clear();
  for (size_t i = 0; i < queries.size(); ++i) {
    if (i % kFolds != left_out) queries[i].AddMatchExample(ranked, 1, examples);
  }
  for (const LabelledQuery& anchor : anchors)
    anchor.AddMatchExample(ranked, anchor_weight, examples);
  TuneStage("match", fitted.match, examples, calibration);
  return calibration;
}

// Query `i` is judged by model `i`, counting round.
Tuning::Figures Measure(std::span<const LabelledQuery> queries,
                        std::span<const ConfidenceModel> models) {
  std::vector<JudgedAnswer> answers;
  answers.reserve(queries.size());
  for (size_t i = 0; i < queries.size(); ++i) {
    answers.push_back(queries[i].Judge(models[i % models.size()]));
  }
  const size_t matchable = std::ranges::count_if(queries, &LabelledQuery::matchable);
  Tuning::Figures figures{.calibration_error = MeasureLookup(answers, matchable).calibration_error};
  for (const double accept : {0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99}) {
    const Accuracy accuracy = AccuracyAt(accept, answers, matchable);
    figures.levels.push_back({accept, accuracy.precision, accuracy.recall});
  }
  return figures;
}

}  // namespace

absl::StatusOr<std::vector<std::vector<uint32_t>>> RowsOfKeys(const Index& index,
                                                              const std::vector<std::string>& keys,
                                                              std::string_view advice) {
  const Definition& definition = index.definition();
  if (definition.key.empty()) return Invalid("only an index with a key column can be tuned.");
  const size_t column = KeyPosition(definition);
  absl::flat_hash_map<std::string_view, std::vector<uint32_t>> found;
  for (const std::string& key : keys) {
    if (!key.empty()) found[key];
  }
  std::vector<std::string_view> cells;
  for (uint32_t row = 0; row < index.size(); ++row) {
    index.row(row).Unpack(cells);
    if (const auto entry = found.find(cells[column]); entry != found.end()) {
      entry->second.push_back(row);
    }
  }
  std::vector<std::vector<uint32_t>> rows;
  for (const std::string& key : keys) {
    if (rows.emplace_back(found[key]).empty() && !key.empty()) {
      return Invalid("input row {}: no row of the index has this {}. {}", rows.size(),
                     definition.key, advice);
    }
  }
  return rows;
}

absl::StatusOr<Tuning> Tune(const Index& index, const Rows& inputs,
                            const std::vector<std::string>& keys, const Work& work) {
  if (keys.size() != inputs.size()) {
    return Invalid("the sample has {} inputs and {} keys.", inputs.size(), keys.size());
  }
  if (inputs.size() < kMinTuningInputs || inputs.size() > kMaxTuningInputs) {
    return Invalid("the sample has {} inputs. Give {} to {}.", inputs.size(), kMinTuningInputs,
                   kMaxTuningInputs);
  }
  AKIN_ASSIGN_OR_RETURN(const auto right_rows,
                        RowsOfKeys(index, keys, "Correct it, or leave it blank for no match."));
  return Tune(index, inputs, right_rows, Sample::kFair, work);
}

absl::StatusOr<Tuning> Tune(const Index& index, const Rows& inputs,
                            const std::vector<std::vector<uint32_t>>& right_rows, Sample sample,
                            const Work& work) {
  AKIN_ASSIGN_OR_RETURN(const Rows chosen, WithoutAlternatives(index, inputs, work));
  AKIN_ASSIGN_OR_RETURN(const auto queries, LabelledQuery::Search(index, chosen, right_rows, work));
  std::vector<LabelledQuery> anchors;
  if (sample == Sample::kPicked) {
    AKIN_ASSIGN_OR_RETURN(anchors, FindAnchors(index, work));
  }

  std::array<Calibration, kFolds + 1> fits;  // The last leaves nothing out.
  AKIN_RETURN_IF_ERROR(ParallelFor(fits.size(), 1, work, [&](size_t, size_t fold, size_t) {
    fits[fold] = Refit(queries, anchors, fold);
  }));
  const std::vector<ConfidenceModel> held_out(fits.begin(), fits.begin() + kFolds);
  const std::array present = {ConfidenceModel(index.definition().calibration)};
  for (const auto& entry : index.definition().calibration) {
    if (entry.first.starts_with(kLinkPrefix)) fits.back().insert(entry);
  }
  return Tuning{fits.back(), Measure(queries, present), Measure(queries, held_out)};
}

}  // namespace akin
