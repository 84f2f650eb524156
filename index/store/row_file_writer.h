// Makes a new rows.db.

#ifndef AKIN_INDEX_STORE_ROW_FILE_WRITER_H_
#define AKIN_INDEX_STORE_ROW_FILE_WRITER_H_

#include <filesystem>

#include "absl/status/statusor.h"
#include "index/rows.h"
#include "index/store/manifest.h"
#include "index/work.h"

namespace akin {

// Writes and syncs a new file with an empty log. It keeps the definition, the source and the
// version of `manifest`, and fills in the rest. It refuses what SortByKey() does.
absl::StatusOr<Manifest> WriteRowFile(const std::filesystem::path& path, Manifest manifest,
                                      const Rows& rows, const Work& work);

}  // namespace akin

#endif  // AKIN_INDEX_STORE_ROW_FILE_WRITER_H_
