// The table that an index command takes its rows from.

#ifndef AKIN_CLI_INDEX_REFERENCE_H_
#define AKIN_CLI_INDEX_REFERENCE_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "akin/v1/admin.pb.h"
#include "cleanse/run/input.h"
#include "cli/common/command.h"
#include "cli/common/connection.h"

namespace akin::cli {

// --reference with its options, and --source. The service reads the table where it can, so that the
// index remembers it. Otherwise the command reads it, and sends the rows.
class Reference {
 public:
  Reference(Command command, const std::string& help);

  bool given() const { return !table_.empty() || !name_.empty(); }

  // Decides whether the service or the command reads it. `expected` has columns that it should
  // have.
  absl::Status Open(const Connection& connection, std::vector<std::string> expected);

  // If the service is to read it.
  const std::optional<v1::Source>& source() const { return source_; }
  // If the command is. Otherwise they are null.
  TableReader* reader() const { return reader_.get(); }
  RowSource rows() const;

  // Fails if an index could not follow it.
  absl::Status CheckCanKeepUp(const v1::Upkeep& upkeep) const;

 private:
  Progress& progress_;
  std::string table_;
  std::string name_;
  std::optional<TableFlags> flags_;
  std::optional<v1::Source> source_;
  std::unique_ptr<TableReader> reader_;
};

}  // namespace akin::cli

#endif  // AKIN_CLI_INDEX_REFERENCE_H_
