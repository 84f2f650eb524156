// A table for a person at a terminal.

#ifndef AKIN_TABLE_ALIGNED_WRITER_H_
#define AKIN_TABLE_ALIGNED_WRITER_H_

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "table/core/table.h"

namespace akin {

// `text` with a visible sign in place of each control character, which a terminal would obey.
std::string Printable(std::string_view text);

// Lines up the columns by the first thousand rows, of which the first is the header. Nothing is cut
// short. A single row that is wider than `screen_width` gets a line for each column instead.
absl::StatusOr<std::unique_ptr<TableWriter>> OpenAlignedWriter(const std::string& path,
                                                               size_t screen_width);

}  // namespace akin

#endif  // AKIN_TABLE_ALIGNED_WRITER_H_
