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
#include "client/cli/input.h"
#include "client/client.h"

namespace akin::cli {

class Search {
 public:
  // `except` names the fields of LookupOptions that get no flag.
  Search(Command command, const std::set<std::string>& except);

  // Empty for a stored index.
  const std::string& reference() const { return reference_; }
  // Of the table or the index.
  const std::string& name() const { return index_.empty() ? reference_ : index_; }
  ColumnMap columns() const { return comparison_.columns(); }

  // Completes `lookup` with the index and the options before its plan is called, and runs it.
  absl::Status Run(BulkLookup& lookup) const;

 private:
  Progress& progress_;
  std::string reference_;
  std::string index_;
  Comparison comparison_;
  Flags options_;
  Connection connection_;
  TableFlags reference_flags_;
};

// "match", "review" or "none".
std::string_view VerdictText(v1::Verdict verdict);

}  // namespace akin::cli

#endif  // AKIN_CLIENT_CLI_SEARCH_H_
