#include "cleanse/run/search.h"

#include "base/status.h"
#include "table/open.h"

namespace akin::cleanse {

Search::Search(Parameters& parameters, const std::set<std::string>& except)
    : progress_(parameters.session().progress),
      comparison_(parameters),
      options_(parameters, *v1::LookupOptions::descriptor(), except),
      reference_flags_(parameters, "reference") {
  parameters.Bind({"--reference", "TABLE", "The table to search, through a temporary index."},
                  reference_);
  parameters.Bind({"--index", "NAME", "The stored index to search."}, index_);
}

std::string Search::name() const { return index_.empty() ? WithoutPassword(reference_) : index_; }

absl::Status Search::Run(const Service& service, BulkLookup& lookup) const {
  if (reference_.empty() == index_.empty()) {
    return Invalid("give either --reference TABLE or --index NAME.");
  }
  AKIN_RETURN_IF_ERROR(options_.ApplyTo(*lookup.start.mutable_options(),
                                        std::bind_front(&ColumnMap::ReferenceName, columns())));
  std::unique_ptr<TableReader> reference;
  if (index_.empty()) {
    AKIN_ASSIGN_OR_RETURN(reference, reference_flags_.Open(reference_, columns().references()));
    AKIN_RETURN_IF_ERROR(comparison_.Shape(*lookup.start.mutable_definition(), reference.get()));
    lookup.reference = AllRowsOf(*reference, progress_, "indexing, and looking up the first rows");
  } else {
    AKIN_RETURN_IF_ERROR(comparison_.CheckNoneFor(index_));
    lookup.start.set_index(index_);
    progress_.Begin("looking up the first rows");
  }
  return service.Use(index_.empty() ? Stored::kUnused : Stored::kRead, [&](const Client& client) {
    return Locate(client.Lookup(lookup), nullptr, reference.get());
  });
}

std::string_view VerdictText(v1::Verdict verdict) {
  if (verdict == v1::VERDICT_MATCH) return "match";
  return verdict == v1::VERDICT_REVIEW ? "review" : "none";
}

}  // namespace akin::cleanse
