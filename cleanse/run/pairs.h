// --pairs: the table of the pairs that a grouping scored.

#ifndef AKIN_CLEANSE_RUN_PAIRS_H_
#define AKIN_CLEANSE_RUN_PAIRS_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "akin/v1/matching.pb.h"
#include "cleanse/run/output.h"

namespace akin::cleanse {

class PairTable {
 public:
  PairTable(Parameters& parameters, Output& output);

  bool wanted() const { return !table_.empty() && !session_.peeking; }
  uint64_t rows() const { return rows_; }

  // `fuzzy_labels` are the names of the fuzzy columns in the output.
  absl::Status Open(const TableReader& input, const std::vector<std::string>& fuzzy_labels);
  absl::Status Write(Cells row, Cells other, const v1::ScoredPair& pair);

 private:
  const Session& session_;
  Output& output_;
  std::string table_;

  TableWriter* writer_ = nullptr;
  // For each input column. The pairs pass through no later step of a job, so they are masked here.
  std::vector<bool> masked_;
  std::vector<std::string_view> cells_;
  uint64_t rows_ = 0;
};

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_RUN_PAIRS_H_
