// A grouping, from its options to the rows of its output.

#ifndef AKIN_CLEANSE_RUN_GROUP_H_
#define AKIN_CLEANSE_RUN_GROUP_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "akin/v1/matching.pb.h"
#include "cleanse/report/group_report.h"
#include "cleanse/run/comparison.h"
#include "cleanse/run/output.h"
#include "cleanse/run/pairs.h"
#include "cleanse/run/service.h"

namespace akin::cleanse {

class GroupTask {
 public:
  GroupTask(Parameters& parameters, Output& output);

  // Comes first. With --index, it asks the service which columns the index compares.
  absl::Status Prepare(const Service& service);

  // Those that the input must have, by which its header is known.
  std::vector<std::string> columns() const;

  // Opens the output, and reads no row.
  absl::Status Open(const TableReader& input);
  // Asks the service whether the options are sound, by grouping no rows.
  absl::Status Check(const Service& service) const;
  // Commits nothing. An error may name an "input row N", for Locate().
  absl::Status Run(const Service& service, TableReader& input);

  // As the service's results have them.
  uint64_t rows() const { return rows_; }
  uint64_t groups() const { return groups_; }
  const PairTable& pairs() const { return pairs_; }
  bool merges() const { return start_.options().merge(); }

 private:
  struct Compared {
    // Its name in the output.
    std::string label;
    // The input's column, or an expression of several.
    std::string columns;
    bool exact = false;
  };

  // Each completes `start_`: from the options, or from the stored index.
  absl::StatusOr<std::vector<Compared>> Define(const TableReader& input);
  absl::StatusOr<std::vector<Compared>> FollowIndex(const TableReader& input);
  Stored stored() const { return index_.empty() ? Stored::kUnused : Stored::kRead; }

  absl::Status TakeMember(Cells input, Cells canonical, const v1::Member& member);
  absl::Status WriteMember(Cells input, Cells canonical, const v1::Member& member);
  absl::Status WriteMerged(const v1::MergedGroup& group);

  Session& session_;
  Output& output_;
  Comparison comparison_;
  Flags options_;
  PairTable pairs_;
  std::string index_;

  // The stored index's, and the input's name for each of its compared columns.
  v1::Definition index_definition_;
  std::vector<std::string> index_inputs_;
  v1::GroupRequest::Start start_;
  // The real columns that take part, and the names of the fuzzy columns in the output.
  std::vector<size_t> compared_;
  std::vector<std::string> fuzzy_labels_;
  std::optional<GroupReport> report_;
  std::vector<std::string_view> row_;
  uint64_t rows_ = 0;
  uint64_t groups_ = 0;
};

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_RUN_GROUP_H_
