#include "index/grouping/graph.h"

#include <algorithm>
#include <optional>

#include "base/status.h"
#include "index/answer.h"
#include "index/grouping/comparer.h"
#include "matcher/confidence.h"

namespace akin {
namespace {

Agreement AgreementOf(size_t column, const Comparer& comparer, const Alignment& alignment) {
  const Wording::Field& field = comparer.a().fields[column];
  if (field.blank() || comparer.b().fields[column].blank()) return {};
  float rarity = 0;
  for (size_t i = field.begin; i < field.end; ++i) {
    if (!alignment.a[i].moved) rarity += comparer.weights_of_a()[i] * alignment.a[i].trust;
  }
  const float similarity = alignment.columns[column].similarity;
  const Agreement::Level level = similarity > 0.96F   ? Agreement::kEqual
                                 : similarity > 0.74F ? Agreement::kClose
                                 : similarity > 0.4F  ? Agreement::kPartial
                                                      : Agreement::kDifferent;
  return {level, static_cast<uint8_t>(std::min(4 * rarity, 255.0F))};
}

}  // namespace

bool Limits::AllowNumbers(const Alignment& alignment) const {
  for (size_t i = 0; i < numbers_must_agree.size(); ++i) {
    if (numbers_must_agree[i] && alignment.columns[i].numbers_conflict) return false;
  }
  return !alignment.forbidden;
}

bool Limits::Allow(const Alignment& alignment) const {
  for (size_t i = 0; i < column_thresholds.size(); ++i) {
    if (RoundScore(alignment.columns[i].similarity) < column_thresholds[i]) return false;
  }
  return RoundScore(alignment.similarity) >= threshold && AllowNumbers(alignment);
}

absl::StatusOr<Graph> Graph::Of(const TokenIndex& index, std::span<const FuzzyColumn> columns,
                                std::span<const Pair> pairs, const Limits& limits,
                                const Work& work) {
  constexpr size_t kAhead = 4;
  if (pairs.size() > UINT32_MAX / 2) {
    return absl::ResourceExhaustedError("the table is too large to group. Add an exact column.");
  }
  Graph graph{.columns = columns.size(),
              .edges = std::vector<Edge>(pairs.size()),
              .agreements = std::vector<Agreement>(pairs.size() * columns.size())};
  const Signals weights = StageWeights("pair");
  const auto compare = [&](size_t /*worker*/, size_t begin, size_t end) {
    Comparer comparer(index, columns);
    for (size_t i = begin; i < end; ++i) {
      index.PrefetchPlace(pairs[std::min(i + 2 * kAhead, end - 1)].b);
      index.PrefetchWords(pairs[std::min(i + kAhead, end - 1)].b);
      const Alignment& alignment = comparer.Align(pairs[i].a, pairs[i].b);
      graph.edges[i] = {.pair = pairs[i],
                        .similarity = static_cast<float>(alignment.similarity),
                        .prior = weights.Dot(comparer.Evidence()),
                        .allowed = limits.Allow(alignment)};
      for (size_t column = 0; column < columns.size(); ++column) {
        graph.agreements[i * columns.size() + column] = AgreementOf(column, comparer, alignment);
      }
    }
  };
  AKIN_RETURN_IF_ERROR(ParallelFor(pairs.size(), 2048, work, compare));
  graph.incident = Lists<uint32_t>::Collect(index.record_count(), [&](auto add) {
    for (uint32_t i = 0; i < pairs.size(); ++i) {
      add(pairs[i].a, i);
      add(pairs[i].b, i);
    }
  });
  return graph;
}

}  // namespace akin
