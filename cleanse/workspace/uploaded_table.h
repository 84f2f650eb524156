// A table in an uploaded file, and what can be learnt of it before a run.

#ifndef AKIN_CLEANSE_WORKSPACE_UPLOADED_TABLE_H_
#define AKIN_CLEANSE_WORKSPACE_UPLOADED_TABLE_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/rows.h"
#include "cleanse/workspace/arguments.h"
#include "cleanse/workspace/upload.h"
#include "client/client.h"

namespace akin::workspace {

struct UploadedTable {
  // What a command in the user's own folder would call it.
  std::string UsersName() const;
  // `saved_as`, for a table in this role: "reference" gives --reference-encoding.
  Options SavedAs(const std::string& role) const;

  std::shared_ptr<const Upload> file;
  // Empty for the first one.
  std::string sheet;
  // What OpenReader() takes.
  std::string path;
  // Those of cleanse::TableFlags, such as --encoding.
  Options saved_as;
};

struct Preview {
  std::vector<std::string> header;
  Rows first_rows;
  uint64_t row_count = 0;
  // The choices that were made for the user, such as that a title was skipped.
  std::string notes;
};

// Reads to the end, so that a fault in any row shows now and not in the middle of a run.
absl::StatusOr<Preview> PreviewOf(const UploadedTable& table,
                                  const std::function<bool()>& cancelled);

// What the service takes each of `columns` for, going by the first rows, as --kind spells it.
absl::StatusOr<std::vector<std::string>> DetectKinds(const Client& client,
                                                     const UploadedTable& table,
                                                     const std::vector<std::string>& columns);

}  // namespace akin::workspace

#endif  // AKIN_CLEANSE_WORKSPACE_UPLOADED_TABLE_H_
