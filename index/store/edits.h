// From what a caller asks for to the rows that are to change. No I/O.

#ifndef AKIN_INDEX_STORE_EDITS_H_
#define AKIN_INDEX_STORE_EDITS_H_

#include <map>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/rows.h"
#include "index/tokens/definition.h"

namespace akin {

// The packed row that each key is to have. Empty stands for no row.
using Edits = std::map<std::string, std::string>;

// Puts the cells of `rows`, which `from` names, in the order of `to`. INVALID_ARGUMENT if a column
// is missing, or a row has the wrong width.
absl::StatusOr<Rows> Rearrange(const Rows& rows, const std::vector<std::string>& from,
                               const std::vector<std::string>& to);

// These two refuse what SortByKey() does.
absl::StatusOr<Edits> EditsFor(const Definition& definition, const Rows& upserts,
                               std::span<const std::string> removals);

// What turns `stored`, which is in the order of its keys, into `wanted`.
absl::StatusOr<Edits> EditsBetween(const Definition& definition, const Rows& stored,
                                   const Rows& wanted);

// The same edits for an index that has another definition. ABORTED if it has another key, or a
// column that the edits lack.
absl::StatusOr<Edits> Translate(const Edits& edits, const Definition& from, const Definition& to);

}  // namespace akin

#endif  // AKIN_INDEX_STORE_EDITS_H_
