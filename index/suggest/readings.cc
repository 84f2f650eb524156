#include "index/suggest/readings.h"

#include <algorithm>
#include <bit>
#include <tuple>

namespace akin::suggest {

ReadingFinder::ReadingFinder(ClauseFinder& clauses)
    : clauses_(clauses), known_(clauses.text().keys.size()) {}

std::vector<Reading> ReadingFinder::Find(Leniency leniency) {
  const size_t size = clauses_.text().keys.size();
  // For each position, the paths that end there.
  std::vector<Beam> beams(size + 1);
  paths_.assign(1, {});
  beams[0] = {0};
  for (size_t position = 0; position < size; ++position) {
    Beam& beam = beams[position];
    if (beam.empty()) continue;
    Prune(beam, leniency);
    Extend(position, Leniency::kAsTyped, beam, beams);
    if (leniency >= Leniency::kTypos) Extend(position, Leniency::kTypos, beam, beams);
    if (leniency > Leniency::kTypos) Extend(position, leniency, beam, beams);
  }
  Prune(beams[size], leniency);
  std::vector<Reading> readings;
  for (const uint32_t path : beams[size]) {
    if (paths_[path].leniency == leniency) readings.push_back(ReadingOf(path));
  }
  return readings;
}

void ReadingFinder::Extend(size_t position, Leniency leniency, const Beam& beam,
                           std::vector<Beam>& beams) {
  Found& found = known_[position][static_cast<size_t>(leniency)];
  if (!found.is_known) {
    found.is_known = true;
    found.begin = found_.size();
    clauses_.Find(position, leniency, found_);
    found.end = found_.size();
  }
  for (const Clause* clause : std::span(found_).first(found.end).subspan(found.begin)) {
    const int commonness = static_cast<int>(std::bit_width(clause->postings));
    for (const uint32_t previous : beam) {
      const Path path = paths_[previous];
      if (clause->is_omission() && path.leniency == leniency) continue;
      beams[clause->end].push_back(paths_.size());
      paths_.push_back({path.cost + clause->cost, path.commonness + commonness, clause, previous,
                        std::max(path.leniency, leniency)});
    }
  }
}

// Paths that have used the leniency cost more than those that have not, so each sort has its room.
void ReadingFinder::Prune(Beam& beam, Leniency leniency) const {
  const size_t width = leniency == Leniency::kAsTyped ? 12 : 20;
  std::ranges::sort(beam, {}, [&](uint32_t path) {
    return std::tuple(paths_[path].cost, -paths_[path].commonness, path);
  });
  std::array<size_t, 2> kept = {};
  size_t size = 0;
  for (const uint32_t path : beam) {
    if (kept[paths_[path].leniency == leniency ? 1 : 0]++ < width) beam[size++] = path;
  }
  beam.resize(size);
}

Reading ReadingFinder::ReadingOf(size_t path) const {
  Reading reading{.cost = paths_[path].cost};
  for (; paths_[path].last != nullptr; path = paths_[path].previous) {
    if (!paths_[path].last->is_omission()) reading.clauses.push_back(paths_[path].last);
  }
  std::ranges::reverse(reading.clauses);
  return reading;
}

}  // namespace akin::suggest
