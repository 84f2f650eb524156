// The rows of a maintained index's table that no index can hold. One such row must not stop the
// index from following all the others, so it is left out, and counted until it is mended.

#ifndef AKIN_SERVER_ADMIN_LEFT_OUT_H_
#define AKIN_SERVER_ADMIN_LEFT_OUT_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "index/definition.h"
#include "index/rows.h"

#include <cstdint>
#include <set>

namespace akin {

class LeftOut {
 public:
  // Takes what Text() gave.
  static LeftOut Parse(std::string_view text);
  std::string Text() const;

  // Brings the count up to date with a change to the table. Takes out of `upserts` the rows that
  // cannot be indexed, and adds their keys to `removals`.
  void Screen(const Definition& definition, Rows& upserts, std::vector<std::string>& removals);

  // OK if no row is left out. It names no key.
  absl::Status Problem() const;

 private:
  // The hashes of their keys.
  std::set<uint64_t> keys_;
};

}  // namespace akin

#endif  // AKIN_SERVER_ADMIN_LEFT_OUT_H_
