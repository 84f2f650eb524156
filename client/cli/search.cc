#include "client/cli/search.h"

#include "base/status.h"
#include "client/cli/input.h"
#include "table/open.h"

namespace akin::cli {

Search::Search(Command command, const std::set<std::string>& except)
    : comparison_(command),
      options_(command, *v1::LookupOptions::descriptor(), except),
      connection_(command) {
  command.Bind({"--reference", "TABLE", "The table to search, through a temporary index."},
               reference_);
  command.Bind({"--index", "NAME", "The stored index to search."}, index_);
}

absl::Status Search::Run(BulkLookup& lookup, const TableReader* input) const {
  if (reference_.empty() == index_.empty()) {
    return Invalid("give either --reference TABLE or --index NAME.");
  }
  AKIN_RETURN_IF_ERROR(options_.ApplyTo(*lookup.start.mutable_options(),
                                        std::bind_front(&ColumnMap::ReferenceName, columns())));
  std::unique_ptr<TableReader> reference;
  if (index_.empty()) {
    AKIN_ASSIGN_OR_RETURN(reference, OpenReader(reference_));
    AKIN_RETURN_IF_ERROR(comparison_.Shape(*lookup.start.mutable_definition(), reference.get()));
    lookup.reference = RowsOf(*reference);
  } else {
    AKIN_RETURN_IF_ERROR(comparison_.CheckNoneFor(index_));
    lookup.start.set_index(index_);
  }
  return connection_.Use(
      index_.empty() ? Stored::kUnused : Stored::kRead,
      [&](const Client& client) { return Locate(client.Lookup(lookup), input, reference.get()); });
}

}  // namespace akin::cli
