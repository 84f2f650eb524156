// Rows, as the client takes and gives them.

#ifndef AKIN_CLIENT_CELLS_H_
#define AKIN_CLIENT_CELLS_H_

#include <functional>
#include <span>
#include <string_view>

#include "absl/status/statusor.h"

namespace akin {

// One row, in UTF-8. A cell may be kNull, of base/null.h.
using Cells = std::span<const std::string_view>;

// Gives the next row, valid until it is called again, or no cells at the end. An error from a
// source or a sink cancels the call, which then changes nothing, and is returned as it is.
using RowSource = std::function<absl::StatusOr<Cells>()>;

}  // namespace akin

#endif  // AKIN_CLIENT_CELLS_H_
