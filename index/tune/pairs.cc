#include "index/tune/pairs.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "base/status.h"
#include "index/grouping/group.h"
#include "index/grouping/learner.h"
#include "index/grouping/linkage.h"
#include "index/grouping/number_guard.h"
#include "index/grouping/partition.h"
#include "index/tune/regression.h"
#include "index/tune/tune.h"

namespace akin {
namespace {

constexpr size_t kPairFolds = 5;
// Less than for lookups, as labels may say that "the same" means something else in this table.
constexpr double kLinkStiffness = 0.3;

struct RowPair {
  uint32_t a = 0;
  uint32_t b = 0;
  bool same = false;
  bool is_compared = false;
};

// The distinct labelled pairs, in the order of their keys.
absl::StatusOr<std::vector<RowPair>> FindPairs(const Index& index,
                                               std::span<const LabelledPair> pairs) {
  std::vector<std::string> keys;
  std::vector<std::string> other_keys;
  for (const LabelledPair& pair : pairs) {
    keys.push_back(pair.same ? pair.key : "");
    other_keys.push_back(pair.same ? pair.other_key : "");
  }
  AKIN_ASSIGN_OR_RETURN(const auto rows, RowsOfKeys(index, keys, "Correct its _Key."));
  AKIN_ASSIGN_OR_RETURN(const auto others,
                        RowsOfKeys(index, other_keys, "Correct its _Other_key."));
  Partition things(index.size());
  std::map<std::pair<std::string, std::string>, RowPair> distinct;
  for (size_t i = 0; i < pairs.size(); ++i) {
    const std::optional<bool> same = pairs[i].same;
    if (!same) continue;
    if (rows[i].empty() || others[i].empty()) {
      return Invalid("input row {}: a pair with a decision needs both _Key and _Other_key.", i + 1);
    }
    if (keys[i] == other_keys[i]) {
      return Invalid("input row {}: it pairs a row with itself. Give two different keys.", i + 1);
    }
    distinct[std::minmax(keys[i], other_keys[i])] = {rows[i][0], others[i][0], *same};
    const uint32_t a = things.HeadOf(rows[i][0]);
    const uint32_t b = things.HeadOf(others[i][0]);
    if (*same && a != b) things.Join(a, b);
  }
  for (size_t i = 0; i < pairs.size(); ++i) {
    if (pairs[i].same != false || things.HeadOf(rows[i][0]) != things.HeadOf(others[i][0]))
      continue;
    return Invalid(
        "input row {}: the labels contradict each other. This pair is \"different\", but other "
        "pairs make its two rows the same.",
        i + 1);
  }
  if (distinct.size() < kMinTuningInputs || distinct.size() > kMaxTuningInputs) {
    return Invalid("there are {} distinct pairs with a decision. Give {} to {}.", distinct.size(),
                   kMinTuningInputs, kMaxTuningInputs);
  }
  std::vector<RowPair> found;
  found.reserve(distinct.size());
  for (const auto& [both, pair] : distinct) found.push_back(pair);
  return found;
}

absl::Status CheckBothLabels(std::span<const RowPair> pairs) {
  for (const bool same : {true, false}) {
    size_t labelled = 0;
    size_t compared = 0;
    for (const RowPair& pair : pairs) {
      labelled += pair.same == same ? 1 : 0;
      compared += pair.same == same && pair.is_compared ? 1 : 0;
    }
    const std::string_view label = same ? "same" : "different";
    if (labelled < kFewestOfEachLabel) {
      return Invalid("{} of the pairs are \"{}\". Give at least {} with each decision.", labelled,
                     label, kFewestOfEachLabel);
    }
    if (compared < kFewestOfEachLabel) {
      return Invalid(
          "grouping compares only {} of the {} \"{}\" pairs, and the fit needs {}. Label rows that "
          "are alike, but not equal, in the compared columns.",
          compared, labelled, label, kFewestOfEachLabel);
    }
  }
  return absl::OkStatus();
}

absl::Status CheckCompared(std::span<const RowPair> pairs) {
  const size_t compared = std::ranges::count_if(pairs, &RowPair::is_compared);
  if (compared >= 2 * kFewestOfEachLabel) return absl::OkStatus();
  return Invalid(
      "grouping compares only {} of the {} decided pairs, and the fit needs {}. Answer the "
      "questions of `akin review`, which are such pairs.",
      compared, pairs.size(), 2 * kFewestOfEachLabel);
}

// `calibration` with the link offsets that fit `examples`.
Calibration RefitLink(Calibration calibration, std::span<const Example> examples) {
  RegressionOptions options{.stiffness = kLinkStiffness};
  for (size_t i = 0; i < kSignals.size(); ++i) {
    // A signal that is the same for all pairs would carry this table's value to other tables.
    const auto differs = [&](const Example& example) {
      return example.options[0].signals.values[i] != examples[0].options[0].signals.values[i];
    };
    if (i == FindSignal("base") || std::ranges::any_of(examples, differs))
      options.signals.push_back(i);
  }
  const Signals offsets = FitWeights(examples, options);
  std::erase_if(calibration,
                [](const auto& entry) { return entry.first.starts_with(kLinkPrefix); });
  for (const size_t i : options.signals) {
    calibration[std::string(kLinkPrefix).append(kSignals[i].name)] = offsets.values[i];
  }
  return calibration;
}

// For each row, the label of its record. A blank row is in none, and gets a label of its own.
std::vector<uint32_t> LabelRows(const TokenIndex& index, const Labels& labels) {
  std::vector<uint32_t> of_rows(index.row_count());
  std::iota(of_rows.begin(), of_rows.end(), labels.size());
  for (RecordId record = 0; record < labels.size(); ++record) {
    for (const uint32_t row : index.RowsOf(record)) of_rows[row] = labels[record];
  }
  return of_rows;
}

// Turns labels into examples about the graph's edges.
class EdgeLabeller {
 public:
  EdgeLabeller(const TokenIndex& index, const Graph& graph, Sample sample)
      : graph_(graph), sample_(sample), parameters_(graph) {
    Labels themselves(index.record_count());
    std::iota(themselves.begin(), themselves.end(), 0);
    records_ = LabelRows(index, themselves);
  }

  bool Compares(const RowPair& pair) const {
    return std::ranges::binary_search(graph_.edges, RecordsOf(pair), {}, &Edge::pair);
  }

  // From the pairs that are not in fold `left_out`, and from what they imply: if A is B and is not
  // C, then B is not C either.
  std::vector<Example> Examples(std::span<const RowPair> pairs, size_t left_out) const {
    const size_t records = graph_.incident.size();
    std::vector<const RowPair*> training;
    absl::flat_hash_set<std::pair<RecordId, RecordId>> withheld;
    Partition things(records);
    for (size_t i = 0; i < pairs.size(); ++i) {
      const auto [a, b] = RecordsOf(pairs[i]);
      if (b >= records) continue;  // A blank row.
      if (i % kPairFolds == left_out) {
        withheld.emplace(a, b);
        continue;
      }
      training.push_back(&pairs[i]);
      if (pairs[i].same && things.HeadOf(a) != things.HeadOf(b))
        things.Join(things.HeadOf(a), things.HeadOf(b));
    }
    const auto heads = [&](Pair pair) {
      const Pair both = Pair::Of(things.HeadOf(pair.a), things.HeadOf(pair.b));
      return std::pair(both.a, both.b);
    };
    absl::flat_hash_set<std::pair<RecordId, RecordId>> different;
    for (const RowPair* pair : training) {
      if (!pair->same) different.insert(heads(RecordsOf(*pair)));
    }
    std::vector<Example> examples;
    std::vector<size_t> sure;
    for (size_t i = 0; i < graph_.edges.size(); ++i) {
      const Edge& edge = graph_.edges[i];
      const auto both = heads(edge.pair);
      const bool same = both.first == both.second;
      if (withheld.contains({edge.pair.a, edge.pair.b})) continue;
      if (same || different.contains(both)) {
        examples.push_back(ExampleOf(i, same, 1));
      } else if (sample_ == Sample::kPicked && IsSure(edge.probability)) {
        sure.push_back(i);
      }
    }
    // Sure duplicates are few beside the sure others, and would be lost among them.
    const auto others = std::ranges::stable_partition(
        sure, [&](size_t edge) { return graph_.edges[edge].probability > 0.5F; });
    const size_t labels = examples.size();
    AddAnchors({sure.begin(), others.begin()}, /*same=*/true, labels, examples);
    AddAnchors(others, /*same=*/false, labels, examples);
    return examples;
  }

 private:
  Example ExampleOf(size_t edge, bool same, double weight) const {
    return {{{parameters_.SignalsOf(edge), same, UntunedLogOdds(graph_.edges[edge])}}, weight};
  }

  // Half of all the anchors, spread evenly over `edges`.
  void AddAnchors(std::span<const size_t> edges, bool same, size_t labels,
                  std::vector<Example>& examples) const {
    const size_t count = std::min(edges.size(), kMostAnchors / 2);
    for (size_t i = 0; i < count; ++i) {
      examples.push_back(
          ExampleOf(edges[i * edges.size() / count], same, AnchorWeight(labels, 2 * count)));
    }
  }

  Pair RecordsOf(const RowPair& pair) const { return Pair::Of(records_[pair.a], records_[pair.b]); }

  const Graph& graph_;
  const Sample sample_;
  const EmParameters parameters_;
  // For each row.
  std::vector<uint32_t> records_;
};

// Pair `i` is judged by the groups that calibration `i` gives, counting round.
absl::StatusOr<Accuracy> MeasurePairs(const TokenIndex& index, Graph& graph,
                                      std::span<const RowPair> pairs,
                                      std::span<const Calibration> calibrations, const Work& work) {
  const std::vector<Edge> untuned = graph.edges;
  const Limits none;
  std::vector<JudgedAnswer> found;
  for (size_t fold = 0; fold < calibrations.size(); ++fold) {
    AKIN_RETURN_IF_ERROR(ApplyLinkOffsets(calibrations[fold], work, graph));
    NumberGuard guard(index, {}, none);
    const std::vector<uint32_t> groups = LabelRows(index, LinkByAverage(graph, guard));
    graph.edges = untuned;
    for (size_t i = fold; i < pairs.size(); i += calibrations.size()) {
      if (groups[pairs[i].a] == groups[pairs[i].b]) found.push_back({1, pairs[i].same});
    }
  }
  return AccuracyAt(1, found, std::ranges::count_if(pairs, &RowPair::same));
}

}  // namespace

absl::StatusOr<PairTuning> TunePairs(const Index& index, std::span<const LabelledPair> pairs,
                                     Sample sample, const Work& work) {
  AKIN_ASSIGN_OR_RETURN(std::vector<RowPair> labelled, FindPairs(index, pairs));
  AKIN_ASSIGN_OR_RETURN(Graph graph, Graph::Of(index, {}, {}, work));
  AKIN_RETURN_IF_ERROR(ScoreEdges({}, work, graph));
  const TokenIndex& tokens = index.tokens();
  const EdgeLabeller labeller(tokens, graph, sample);
  for (RowPair& pair : labelled) pair.is_compared = labeller.Compares(pair);
  // Anchors supply both labels.
  AKIN_RETURN_IF_ERROR(sample == Sample::kFair ? CheckBothLabels(labelled)
                                               : CheckCompared(labelled));

  const Calibration& present = index.definition().calibration;
  std::vector<Calibration> held_out(kPairFolds);
  for (size_t fold = 0; fold < kPairFolds; ++fold)
    held_out[fold] = RefitLink({}, labeller.Examples(labelled, fold));
  PairTuning tuning{.calibration = RefitLink(present, labeller.Examples(labelled, kPairFolds)),
                    .pairs = labelled.size()};
  for (const RowPair& pair : labelled) tuning.uncompared += pair.is_compared ? 0 : 1;
  AKIN_ASSIGN_OR_RETURN(tuning.before, MeasurePairs(tokens, graph, labelled, {&present, 1}, work));
  AKIN_ASSIGN_OR_RETURN(tuning.after, MeasurePairs(tokens, graph, labelled, held_out, work));
  return tuning;
}

}  // namespace akin
