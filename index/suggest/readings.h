// The ways to cut a typed text into clauses.

#ifndef AKIN_INDEX_SUGGEST_READINGS_H_
#define AKIN_INDEX_SUGGEST_READINGS_H_

#include <array>
#include <cstddef>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "index/suggest/clauses.h"

namespace akin::suggest {

// A row fits it by meeting each clause with another word.
struct Reading {
  // In the order of the text, without its omissions.
  absl::InlinedVector<const Clause*, 8> clauses;
  Cost cost = 0;
};

// A beam search for the cheapest few. Not thread-safe.
class ReadingFinder {
 public:
  // `clauses` outlives it.
  explicit ReadingFinder(ClauseFinder& clauses);

  // Those that need `leniency`, and no more. The cheapest come first.
  std::vector<Reading> Find(Leniency leniency);

 private:
  // A way to read the text up to the end of its last clause.
  struct Path {
    Cost cost = 0;
    // Between paths of one cost, that of commoner words is the likelier.
    int commonness = 0;
    const Clause* last = nullptr;
    size_t previous = 0;
    // The most that any of its clauses needs.
    Leniency leniency = Leniency::kAsTyped;
  };
  // Where the clauses of one start and one leniency are in `found_`.
  struct Found {
    bool is_known = false;
    uint32_t begin = 0;
    uint32_t end = 0;
  };
  using Beam = absl::InlinedVector<uint32_t, 4>;

  void Extend(size_t position, Leniency leniency, const Beam& beam, std::vector<Beam>& beams);
  void Prune(Beam& beam, Leniency leniency) const;
  Reading ReadingOf(size_t path) const;

  ClauseFinder& clauses_;
  std::vector<const Clause*> found_;
  std::vector<std::array<Found, static_cast<size_t>(Leniency::kEndOmitted) + 1>> known_;
  std::vector<Path> paths_;
};

}  // namespace akin::suggest

#endif  // AKIN_INDEX_SUGGEST_READINGS_H_
