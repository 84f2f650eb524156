// What the store knows of an index, apart from its rows.

#ifndef AKIN_INDEX_STORE_MANIFEST_H_
#define AKIN_INDEX_STORE_MANIFEST_H_

#include <cstdint>
#include <string>

#include "index/store/keys.h"
#include "index/tokens/definition.h"

namespace akin {

// Where an index's rows come from. The store keeps these bytes, and does not read them.
struct Source {
  // Empty if there is no source. It must hold no password.
  std::string description;
  // How much of the source's history the rows reflect.
  std::string position;

  bool operator==(const Source&) const = default;
};

struct Manifest {
  Definition definition;
  Source source;
  // Grows when the rows, the options, the calibration or the decisions change. Compaction leaves it
  // as it is.
  uint64_t version = 1;
  uint64_t row_count = 0;
  // The sum of the rows' checksums. It shows a lost row, and can follow changes one at a time.
  uint64_t row_total = 0;
  // The log holds the changes numbered above `compacted`, up to `last_change`.
  uint64_t compacted = 0;
  uint64_t last_change = 0;
  // As `row_count` and `row_total`, for the entries of the index's Resolution.
  uint64_t entry_count = 0;
  uint64_t entry_total = 0;
  // What those entries hold, so that describing an index need not read them.
  uint64_t entity_count = 0;
  uint64_t decision_count = 0;

  TableTally rows() const { return {row_count, row_total}; }
  TableTally entries() const { return {entry_count, entry_total}; }
  // How many changes to rows await compaction.
  uint64_t pending() const { return last_change - compacted; }
};

}  // namespace akin

#endif  // AKIN_INDEX_STORE_MANIFEST_H_
