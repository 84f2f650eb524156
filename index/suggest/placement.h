// Gives each clause of a reading its word of a record, as cheaply as can be.

#ifndef AKIN_INDEX_SUGGEST_PLACEMENT_H_
#define AKIN_INDEX_SUGGEST_PLACEMENT_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "index/suggest/costs.h"
#include "index/suggest/prefix_index.h"
#include "index/suggest/readings.h"

namespace akin::suggest {

// A search by branch and bound, of a bounded number of steps. Not thread-safe.
class Placer {
 public:
  // Nothing if the record does not fit the reading. The reading's own cost is left out.
  std::optional<Cost> Place(const Reading& reading, std::span<const Form> record);

 private:
  // Where a form is in its record.
  struct Position {
    uint32_t word = 0;
    uint32_t value = 0;
    // Only minor words are before it in its value.
    bool leads = false;
    bool is_minor = false;
  };
  // A form that meets a clause.
  struct Option {
    uint32_t form = 0;
    Cost cost = 0;
  };

  bool FindOptions();
  void FindPositions();
  std::optional<Cost> CostOfNext(const Clause& clause, uint32_t form) const;
  Cost CostOfUntyped() const;
  void PlaceFrom(size_t clause, Cost so_far);

  const Reading* reading_ = nullptr;
  std::span<const Form> record_;
  // Those of each clause, end to end.
  absl::InlinedVector<Option, 32> options_;
  absl::InlinedVector<size_t, 16> option_starts_;
  absl::InlinedVector<Position, 32> positions_;
  // For each value, how many of its words are not minor.
  absl::InlinedVector<int, 16> value_words_;
  // The form of each clause so far.
  absl::InlinedVector<uint32_t, 16> placed_;
  std::optional<Cost> best_;
  int steps_left_ = 0;
};

}  // namespace akin::suggest

#endif  // AKIN_INDEX_SUGGEST_PLACEMENT_H_
