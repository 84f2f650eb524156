// JSON Lines: an object on each line, whose keys are the columns.

#ifndef AKIN_TABLE_JSONL_JSONL_H_
#define AKIN_TABLE_JSONL_JSONL_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "table/core/options.h"
#include "table/core/table.h"
#include "table/stream/text_file.h"

namespace akin {

// Whether text starts as JSON Lines does, and as no header of CSV would.
bool LooksLikeJsonLines(std::string_view start);

// `text` has just opened `path`. Any line may bring a new key, so all are read once before the
// first row is given, and a pipe is copied to a temporary file. A file with no rows has an empty
// header.
absl::StatusOr<std::unique_ptr<TableReader>> OpenJsonLinesReader(const std::string& path,
                                                                 std::unique_ptr<TextFile> text,
                                                                 const ReadOptions& options);

// `options.types` has an entry for each of `header`. With `options.append`, it writes after the
// lines of the file that is there, which still changes all at once.
absl::StatusOr<std::unique_ptr<TableWriter>> OpenJsonLinesWriter(
    const std::string& path, const std::vector<std::string>& header, const WriteOptions& options);

}  // namespace akin

#endif  // AKIN_TABLE_JSONL_JSONL_H_
