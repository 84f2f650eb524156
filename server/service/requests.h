// Turns the parts of requests into the engine's types. INVALID_ARGUMENT names the field at fault.

#ifndef AKIN_SERVER_SERVICE_REQUESTS_H_
#define AKIN_SERVER_SERVICE_REQUESTS_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "akin/v1/matching.pb.h"
#include "base/rows.h"
#include "index/grouping/group.h"
#include "index/search/answer.h"
#include "server/catalog/definitions.h"
#include "server/config/options.h"

namespace akin {

absl::StatusOr<LookupOptions> FromProto(const v1::LookupOptions& message,
                                        const Definition& definition);
absl::StatusOr<GroupOptions> FromProto(const v1::GroupOptions& message,
                                       const Definition& definition);

// Fails if `options` ask for what the kinds of a built index cannot give.
absl::Status CheckKinds(const LookupOptions& options, const Definition& definition);

// Checks rows as they arrive, counting them so that an error can name one.
class RowIntake {
 public:
  // For rows with a value for each name in the header. `role` is "reference" or "input".
  static RowIntake ForTable(std::string_view role, const Definition& definition,
                            const TableLimits& limits = {});
  // For rows with a value for each compared column.
  static RowIntake ForLookups(const Definition& definition);

  absl::Status Add(const v1::Row& row, Rows& rows);
  absl::Status Add(const google::protobuf::RepeatedPtrField<v1::Row>& batch, Rows& rows);
  // Counts a row that has no values to check.
  void Skip() { ++count_; }

 private:
  std::string role_;
  TableLimits limits_;
  std::vector<std::string> columns_;
  std::vector<std::string> compared_names_;
  std::vector<ColumnExpression> compared_;
  std::vector<std::string_view> cells_;
  size_t count_ = 0;
};

}  // namespace akin

#endif  // AKIN_SERVER_SERVICE_REQUESTS_H_
