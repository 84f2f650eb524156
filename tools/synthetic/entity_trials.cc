#include "tools/synthetic/entity_trials.h"

#include <algorithm>
#include <map>
#include <random>
#include <string>
#include <utility>

#include "base/status.h"
#include "index/grouping/group.h"

namespace akin {
namespace {

Rows RowsBetween(const Index& index, size_t begin, size_t end) {
  Rows rows;
  for (size_t i = begin; i < std::min(end, index.size()); ++i) rows.Add(index.row(i));
  return rows;
}

PairErrors CountErrors(const Task& task, const Resolution& resolution) {
  const std::vector<uint32_t> entities = EntitiesOfRows(task, resolution);
  std::map<uint32_t, double> in_entity;
  std::map<uint32_t, double> in_truth;
  std::map<std::pair<uint32_t, uint32_t>, double> in_both;
  PairErrors errors;
  for (size_t i = 0; i < entities.size(); ++i) {
    const double right = in_both[{entities[i], task.clusters[i]}]++;
    errors.wrong += in_entity[entities[i]]++ - right;
    errors.missed += in_truth[task.clusters[i]]++ - right;
  }
  return errors;
}

// The errors that answering about `pairs` of rows takes away.
absl::StatusOr<PairErrors> ErrorsMended(const Task& task, LiveIndex live,
                                        std::span<const std::pair<size_t, size_t>> pairs) {
  const PairErrors before = CountErrors(task, live.resolution);
  std::vector<Decision> decisions;
  for (const auto& [a, b] : pairs) {
    const bool same = task.clusters[a] == task.clusters[b];
    decisions.push_back({.type = same ? Decision::Type::kSame : Decision::Type::kDifferent,
                         .key = std::string(task.index->row(a).Cell(0)),
                         .other_key = std::string(task.index->row(b).Cell(0))});
  }
  AKIN_RETURN_IF_ERROR(live.Decide(decisions).status());
  const PairErrors after = CountErrors(task, live.resolution);
  return PairErrors{before.wrong - after.wrong, before.missed - after.missed};
}

}  // namespace

absl::StatusOr<LiveIndex> LiveIndex::Create(Definition definition, Rows rows, const Work& work) {
  LiveIndex live;
  AKIN_ASSIGN_OR_RETURN(live.index, Index::Build(std::move(definition), std::move(rows), work));
  AKIN_ASSIGN_OR_RETURN(live.resolution, Resolution().Regroup(*live.index, live.version, work));
  return live;
}

absl::StatusOr<Resolved> LiveIndex::Change(const Rows& upserts,
                                           std::span<const std::string> removals,
                                           const Work& work) {
  Rows removed;
  const auto remove = [&](std::string_view key) {
    if (const std::optional<Row> old = index->FindRow(key)) removed.Add(*old);
  };
  for (size_t i = 0; i < upserts.size(); ++i)
    remove(upserts[i].Cell(KeyPosition(index->definition())));
  std::ranges::for_each(removals, remove);
  AKIN_ASSIGN_OR_RETURN(index, index->Change(removed, upserts, work));
  AKIN_ASSIGN_OR_RETURN(Resolved next,
                        resolution.Change(*index, removed, upserts, ++version, work));
  resolution = next.resolution;
  return next;
}

absl::StatusOr<Resolved> LiveIndex::Decide(std::span<const Decision> decisions) {
  AKIN_ASSIGN_OR_RETURN(Resolved next,
                        resolution.Decide(*index, decisions, false, version + 1, {}));
  ++version;
  resolution = next.resolution;
  return next;
}

absl::Status LiveIndex::Rebuild() {
  AKIN_ASSIGN_OR_RETURN(index, index->Compact());
  AKIN_ASSIGN_OR_RETURN(const Resolution regrouped, Resolution().Regroup(*index, ++version, {}));
  AKIN_ASSIGN_OR_RETURN(resolution, resolution.Adopt(regrouped, *index, version, {}));
  return absl::OkStatus();
}

absl::StatusOr<LiveIndex> LoadInParts(const Task& task, size_t first, size_t batch) {
  constexpr size_t kCompactAt = 1000;
  Definition definition = task.index->definition();
  definition.key = definition.header.front();
  definition.entities = true;
  definition.profiles.clear();
  AKIN_ASSIGN_OR_RETURN(LiveIndex live,
                        LiveIndex::Create(definition, RowsBetween(*task.index, 0, first)));
  for (size_t begin = first; begin < task.index->size(); begin += batch) {
    AKIN_RETURN_IF_ERROR(live.Change(RowsBetween(*task.index, begin, begin + batch)).status());
    if (live.index->pending() < kCompactAt) continue;
    AKIN_ASSIGN_OR_RETURN(live.index, live.index->Compact());
  }
  return live;
}

std::vector<uint32_t> EntitiesOfRows(const Task& task, const Resolution& resolution) {
  std::vector<uint32_t> entities(task.index->size());
  for (size_t i = 0; i < entities.size(); ++i)
    entities[i] = resolution.EntityOf(task.index->row(i).Cell(0));
  return entities;
}

absl::StatusOr<ReviewTrial> TryReview(const Task& task, size_t questions) {
  constexpr int kDraws = 10;
  AKIN_ASSIGN_OR_RETURN(const LiveIndex live, LoadInParts(task, task.index->size(), 1));
  ReviewTrial trial{.before = CountErrors(task, live.resolution)};

  std::map<std::string_view, size_t> row_of_key;
  for (size_t i = 0; i < task.index->size(); ++i) row_of_key[task.index->row(i).Cell(0)] = i;
  AKIN_ASSIGN_OR_RETURN(const ReviewQueue queue,
                        live.resolution.Questions(*live.index, questions, {}));
  std::vector<std::pair<size_t, size_t>> pairs;
  pairs.reserve(questions);
  for (const Question& question : queue.questions)
    pairs.emplace_back(row_of_key[question.key], row_of_key[question.other_key]);
  AKIN_ASSIGN_OR_RETURN(trial.by_queue, ErrorsMended(task, live, pairs));

  AKIN_ASSIGN_OR_RETURN(Grouping grouping, Group(*task.index, {.pairs = true}));
  std::mt19937 random;
  for (int draw = 0; draw < kDraws; ++draw) {
    std::ranges::shuffle(grouping.pairs, random);
    pairs.clear();
    for (size_t i = 0; i < std::min(questions, grouping.pairs.size()); ++i)
      pairs.emplace_back(grouping.pairs[i].a, grouping.pairs[i].b);
    AKIN_ASSIGN_OR_RETURN(const PairErrors mended, ErrorsMended(task, live, pairs));
    trial.at_random.wrong += mended.wrong / kDraws;
    trial.at_random.missed += mended.missed / kDraws;
  }
  return trial;
}

}  // namespace akin
