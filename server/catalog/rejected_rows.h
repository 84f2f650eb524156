// The rows of a maintained index's table that no index can hold. One such row must not stop the
// index from following all the others, so it is left out, and counted until it is fixed.

#ifndef AKIN_SERVER_CATALOG_REJECTED_ROWS_H_
#define AKIN_SERVER_CATALOG_REJECTED_ROWS_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "base/rows.h"
#include "index/tokens/definition.h"

namespace akin {

enum class RejectReason : uint8_t { kNone, kBlankKey, kRepeatedKey, kTooLong, kNotUtf8 };

// For when a caller can be asked to fix the table first. INVALID_ARGUMENT names, as "reference row
// N", a row that is too long or is not UTF-8. The store checks the keys.
absl::Status CheckValues(const Definition& definition, const Rows& rows);

class RejectedRows {
 public:
  // Takes what Text() gave.
  static RejectedRows Parse(const std::string& text);
  std::string Text() const;

  // Brings the count up to date with a change to the table. Takes out of `upserts` the rows that
  // cannot be indexed, and adds their keys to `removals`.
  void Filter(const Definition& definition, Rows& upserts, std::vector<std::string>& removals);

  // OK if no row is left out. It names no key.
  absl::Status Problem() const;

 private:
  // By the hash of the key.
  std::map<uint64_t, RejectReason> reasons_;
};

}  // namespace akin

#endif  // AKIN_SERVER_CATALOG_REJECTED_ROWS_H_
