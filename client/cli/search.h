// What `lookup` and `explain` share: the index to search, and the options.

#ifndef AKIN_CLIENT_CLI_SEARCH_H_
#define AKIN_CLIENT_CLI_SEARCH_H_

#include <set>
#include <string>

#include "absl/status/status.h"
#include "client/cli/command.h"
#include "client/cli/comparison.h"
#include "client/cli/connection.h"
#include "client/cli/flags.h"
#include "client/client.h"
#include "table/table.h"

namespace akin::cli {

class Search {
 public:
  // `except` names the fields of LookupOptions that get no flag.
  Search(Command command, const std::set<std::string>& except);

  // Empty for a stored index.
  const std::string& reference() const { return reference_; }
  ColumnMap columns() const { return comparison_.columns(); }

  // Completes `lookup` with the index and the options before its plan is called, and runs it.
  // `input` is the table behind its inputs, if there is one.
  absl::Status Run(BulkLookup& lookup, const TableReader* input) const;

 private:
  std::string reference_;
  std::string index_;
  Comparison comparison_;
  Flags options_;
  Connection connection_;
};

}  // namespace akin::cli

#endif  // AKIN_CLIENT_CLI_SEARCH_H_
