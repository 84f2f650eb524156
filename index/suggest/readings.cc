#include "index/suggest/readings.h"

#include <algorithm>

namespace akin::suggest {
namespace {

// Among equals the newest goes first, so that one reading is finished before another is begun.
constexpr auto kGoesLater = [](std::pair<Cost, uint32_t> a, std::pair<Cost, uint32_t> b) {
  return a.first != b.first ? a.first > b.first : a.second < b.second;
};

}  // namespace

ReadingFinder::ReadingFinder(ClauseFinder& clauses)
    : finder_(clauses), positions_(clauses.text().keys.size() + 1) {}

template <typename Visit>
void ReadingFinder::ForEachClause(size_t position, bool has_used_leniency, Visit visit) {
  const auto visit_all = [&](Leniency leniency) {
    Span& span = positions_[position].clauses[static_cast<size_t>(leniency)];
    if (!span.is_known) {
      span = {.is_known = true, .begin = static_cast<uint32_t>(clauses_.size())};
      finder_.Find(position, leniency, clauses_);
      span.end = clauses_.size();
    }
    for (uint32_t i = span.begin; i < span.end; ++i) {
      visit(*clauses_[i], has_used_leniency || leniency == leniency_);
    }
  };
  // There may be many typos, but only one omission.
  if (leniency_ > Leniency::kTypos && !has_used_leniency) visit_all(leniency_);
  if (leniency_ >= Leniency::kTypos) visit_all(Leniency::kTypos);
  visit_all(Leniency::kAsTyped);
}

void ReadingFinder::Start(Leniency leniency) {
  constexpr size_t kMostReadings = 12;
  leniency_ = leniency;
  readings_left_ = kMostReadings;
  const size_t end = positions_.size() - 1;
  positions_.front().is_reached = true;
  for (size_t at = 0; at < end; ++at) {
    if (!positions_[at].is_reached) continue;
    ForEachClause(at, false,
                  [&](const Clause& clause, bool) { positions_[clause.end].is_reached = true; });
  }
  positions_[end].to_end = {kNoReading, 0};
  for (size_t at = end; at-- > 0;) {
    if (!positions_[at].is_reached) continue;
    for (const bool has_used : {false, true}) {
      Cost& least = positions_[at].to_end[has_used ? 1 : 0] = kNoReading;
      ForEachClause(at, has_used, [&](const Clause& clause, bool has_used_after) {
        least =
            std::min(least, clause.cost + positions_[clause.end].to_end[has_used_after ? 1 : 0]);
      });
    }
  }
  paths_.clear();
  queue_.clear();
  Enqueue({});
}

void ReadingFinder::Enqueue(const Path& path) {
  const Position& position = positions_[path.last == nullptr ? 0 : path.last->end];
  const Cost to_end = position.to_end[path.has_used_leniency ? 1 : 0];
  if (to_end == kNoReading) return;
  queue_.emplace_back(path.cost + to_end, paths_.size());
  std::ranges::push_heap(queue_, kGoesLater);
  paths_.push_back(path);
}

Reading ReadingFinder::Next() {
  --readings_left_;
  uint32_t id = 0;
  for (;;) {
    std::ranges::pop_heap(queue_, kGoesLater);
    id = queue_.back().second;
    queue_.pop_back();
    const Path path = paths_[id];
    const size_t at = path.last == nullptr ? 0 : path.last->end;
    if (at + 1 == positions_.size()) break;
    ForEachClause(at, path.has_used_leniency, [&](const Clause& clause, bool has_used_leniency) {
      Enqueue({path.cost + clause.cost, has_used_leniency, &clause, id});
    });
  }
  Reading reading{.cost = paths_[id].cost};
  for (; paths_[id].last != nullptr; id = paths_[id].previous) {
    if (!paths_[id].last->is_omission()) reading.clauses.push_back(paths_[id].last);
  }
  std::ranges::reverse(reading.clauses);
  return reading;
}

}  // namespace akin::suggest
