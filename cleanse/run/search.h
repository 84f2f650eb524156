// What `lookup` and `explain` share: the index to search, and the options.

#ifndef AKIN_CLEANSE_RUN_SEARCH_H_
#define AKIN_CLEANSE_RUN_SEARCH_H_

#include <set>
#include <string>

#include "absl/status/status.h"
#include "cleanse/run/comparison.h"
#include "cleanse/run/flags.h"
#include "cleanse/run/input.h"
#include "cleanse/run/parameters.h"
#include "cleanse/run/service.h"
#include "client/client.h"

namespace akin::cleanse {

class Search {
 public:
  // `except` names the fields of LookupOptions that get no flag.
  Search(Parameters& parameters, const std::set<std::string>& except);

  // Empty for a stored index.
  const std::string& reference() const { return reference_; }
  // Of the table or the index.
  std::string name() const;
  ColumnMap columns() const { return comparison_.columns(); }

  // Completes `lookup` with the index and the options before its plan is called, and runs it.
  absl::Status Run(const Service& service, BulkLookup& lookup) const;

 private:
  Session& session_;
  std::string reference_;
  std::string index_;
  Comparison comparison_;
  Flags options_;
  TableFlags reference_flags_;
};

// Counts the table that the stored index `name` was made from as an input of `session`.
absl::Status ProtectSource(const Service& service, const Client& client, const std::string& name,
                           Session& session);

// That of a stored index, without its synonyms. It needs no more rights than a lookup does.
absl::StatusOr<v1::Definition> DefinitionOf(const Client& client, const std::string& name);

// "match", "review" or "none".
std::string_view VerdictText(v1::Verdict verdict);

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_RUN_SEARCH_H_
