#include "index/assignment/one_to_one.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "base/status.h"
#include "index/assignment/best_matching.h"
#include "index/assignment/marginals.h"

namespace akin {
namespace {

// An input whose likeliest row is taken may be a duplicate, or may only look like that row. So its
// second row does not inherit all of the first's confidence.
constexpr double kLeak = 0.05;
// No input is so sure that another cannot contest its row. This much does not show in a score.
constexpr double kLeastDoubt = 2e-5;
// Without limits from the user, nobody is asked to review a second choice below this.
constexpr double kLeastSecondChoice = 0.1;

// Above 0, so that any answer beats none.
int32_t WeightOf(double confidence) {
  return 1 + static_cast<int32_t>(std::lround(confidence * 1e4));
}

}  // namespace

OneToOne::OneToOne(const LookupOptions& options) : options_(options), search_options_(options) {
  search_options_.max_matches = kCandidates;
  search_options_.rivals_only = true;
  // The limit is on the confidence in the batch, which may be the higher.
  if (options.min_confidence) search_options_.min_confidence = 0;
}

void OneToOne::Add(const Rows& inputs, std::vector<Answer> answers) {
  // A guess at what the words and reasons of a match take.
  constexpr size_t kBytesOfText = 512;
  const bool has_text = options_.rest || options_.detail || options_.explain;
  for (size_t i = 0; i < inputs.size(); ++i) {
    inputs_.Add(inputs[i]);
    bytes_ += inputs[i].packed().size();
    Answer& answer = answers[i];
    if (!answer.empty() && answer.front().decided) answer.resize(1);
    for (Match& match : answer) {
      column_similarities_.insert(column_similarities_.end(), match.column_similarities.begin(),
                                  match.column_similarities.end());
      bytes_ += sizeof(HeldMatch) + sizeof(double) * match.column_similarities.size() +
                (has_text ? sizeof(Match) + kBytesOfText : 0);
      candidates_.push_back({.row = match.row,
                             .entity = match.entity,
                             .similarity = match.similarity,
                             .prior = match.confidence,
                             .confidence = match.confidence,
                             .decided = match.decided,
                             .needs_review = match.verdict != Verdict::kMatch});
      if (has_text) candidates_.back().whole = std::make_unique<Match>(std::move(match));
    }
    starts_.push_back(candidates_.size());
  }
}

std::vector<OneToOne::Demand> OneToOne::NumberTargets() {
  absl::flat_hash_map<std::pair<uint64_t, const void*>, uint32_t> numbers;
  std::vector<Demand> demands;
  for (HeldMatch& candidate : candidates_) {
    // A row is known by its address, since a table need not have keys and may hold equal rows.
    const void* const row = candidate.entity == 0 ? candidate.row.packed().data() : nullptr;
    const auto [entry, is_new] = numbers.try_emplace({candidate.entity, row}, demands.size());
    if (is_new) demands.emplace_back();
    candidate.target = entry->second;
    ++demands[candidate.target].inputs;
    demands[candidate.target].decided |= candidate.decided;
  }
  return demands;
}

bool OneToOne::MayBeGiven(const HeldMatch& candidate, const HeldMatch& first) const {
  if (options_.min_confidence) return candidate.confidence >= *options_.min_confidence;
  return options_.threshold || !options_.column_thresholds.empty() ||
         candidate.prior == first.prior ||
         std::max(candidate.prior, candidate.confidence) >= kLeastSecondChoice;
}

absl::Status OneToOne::Assign(const Work& work) {
  const std::vector<Demand> demands = NumberTargets();
  chosen_.assign(inputs_.size(), kNoCandidate);
  std::vector<uint32_t> rivals;
  for (uint32_t input = 0; input < inputs_.size(); ++input) {
    const auto first = candidates_.begin() + starts_[input];
    const auto end = candidates_.begin() + starts_[input + 1];
    if (std::any_of(first, end, [&](auto& match) { return demands[match.target].inputs > 1; })) {
      rivals.push_back(input);
    } else if (first != end && MayBeGiven(*first, *first)) {
      chosen_[input] = starts_[input];
    }
  }
  // What follows breaks ties by the order of the inputs.
  std::ranges::stable_sort(rivals, {}, [&](uint32_t input) { return inputs_[input].packed(); });
  return AssignRivals(rivals, demands, work);
}

absl::Status OneToOne::AssignRivals(std::span<const uint32_t> rivals,
                                    std::span<const Demand> demands, const Work& work) {
  BipartiteGraph graph;
  Priors priors{.leak = kLeak};
  std::vector<uint32_t> candidate_of_edge;
  std::vector<uint32_t> row_of_target(demands.size(), UINT32_MAX);
  for (const uint32_t input : rivals) {
    double none = 1;
    double leaked = 0;
    for (uint32_t i = starts_[input]; i < starts_[input + 1]; ++i) {
      const HeldMatch& candidate = candidates_[i];
      none -= candidate.prior;
      if (demands[candidate.target].decided && !candidate.decided) {
        leaked += kLeak * candidate.prior;
        continue;
      }
      uint32_t& row = row_of_target[candidate.target];
      if (row == UINT32_MAX) row = graph.row_count();
      graph.AddEdge(row);
      priors.edges.push_back(candidate.prior);
      candidate_of_edge.push_back(i);
    }
    graph.EndInput();
    priors.none.push_back(std::max(none, kLeastDoubt) + leaked);
  }

  AKIN_ASSIGN_OR_RETURN(const std::vector<double> marginals, Marginals(graph, priors, work));
  std::vector<int32_t> weights(graph.edge_count());
  for (uint32_t edge = 0; edge < graph.edge_count(); ++edge) {
    HeldMatch& candidate = candidates_[candidate_of_edge[edge]];
    if (!candidate.decided) candidate.confidence = RoundScore(marginals[edge]);
    const HeldMatch& first = candidates_[starts_[rivals[graph.InputOf(edge)]]];
    if (MayBeGiven(candidate, first)) weights[edge] = WeightOf(candidate.confidence);
  }
  AKIN_ASSIGN_OR_RETURN(const std::vector<uint32_t> matching, BestMatching(graph, weights, work));
  for (size_t i = 0; i < rivals.size(); ++i) {
    if (matching[i] != kNoEdge) chosen_[rivals[i]] = candidate_of_edge[matching[i]];
  }
  return absl::OkStatus();
}

Answer OneToOne::TakeAnswer(size_t input) {
  const uint32_t chosen = chosen_[input];
  if (chosen == kNoCandidate) return {};
  HeldMatch& held = candidates_[chosen];
  Answer answer(1);
  Match& match = answer.front();
  if (held.whole) match = std::move(*held.whole);
  match.row = held.row;
  match.entity = held.entity;
  match.similarity = held.similarity;
  match.confidence = held.confidence;
  match.decided = held.decided;
  const bool is_sure = held.confidence >= options_.accept && !held.needs_review;
  match.verdict = is_sure ? Verdict::kMatch : Verdict::kReview;
  const auto columns = std::ssize(column_similarities_) / std::ssize(candidates_);
  const auto similarities = column_similarities_.begin() + chosen * columns;
  match.column_similarities.assign(similarities, similarities + columns);

  constexpr double kWorthSaying = 0.02;
  if (match.explanation && std::abs(held.confidence - held.prior) >= kWorthSaying) {
    std::vector<std::string>& reasons = match.explanation->reasons;
    reasons.insert(reasons.begin(), held.confidence < held.prior
                                        ? "another input may mean this row"
                                        : "a rival row is likelier to be another input's");
  }
  return answer;
}

}  // namespace akin
