#include "cleanse/run/search.h"

#include "base/status.h"
#include "table/open.h"

namespace akin::cleanse {

Search::Search(Parameters& parameters, const std::set<std::string>& except)
    : session_(parameters.session()),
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
  if (lookup.start.options().keep_reviews() && index_.empty()) {
    return Invalid("--keep-reviews needs --index: only a stored index has a review queue.");
  }
  if (session_.peeking) lookup.start.mutable_options()->clear_keep_reviews();
  std::unique_ptr<TableReader> reference;
  if (index_.empty()) {
    AKIN_ASSIGN_OR_RETURN(reference, reference_flags_.Open(reference_, columns().references()));
    AKIN_RETURN_IF_ERROR(comparison_.Shape(*lookup.start.mutable_definition(), reference.get()));
    lookup.reference =
        AllRowsOf(*reference, session_.progress, "indexing, and looking up the first rows");
  } else {
    AKIN_RETURN_IF_ERROR(comparison_.CheckNoneFor(index_));
    lookup.start.set_index(index_);
    session_.progress.Begin("looking up the first rows");
  }
  const Stored stored = lookup.start.options().keep_reviews() ? Stored::kChanged : Stored::kRead;
  return service.Use(index_.empty() ? Stored::kUnused : stored,
                     [&](const Client& client) -> absl::Status {
                       if (!index_.empty())
                         AKIN_RETURN_IF_ERROR(ProtectSource(service, client, index_, session_));
                       return Locate(client.Lookup(lookup), nullptr, reference.get());
                     });
}

absl::Status ProtectSource(const Service& service, const Client& client, const std::string& name,
                           Session& session) {
  // A client that may only match would leave a refused call in the server's log each time.
  if (service.has_credentials()) return absl::OkStatus();
  const absl::StatusOr<v1::Index> index = client.admin().GetIndex(name);
  if (index.ok() && index->source().has_table()) {
    session.AddInput(WithQuery(index->source().table(), index->source().query()));
  }
  // The lookup reports any other failure, but would wait as long again for these.
  const bool no_answer =
      absl::IsUnavailable(index.status()) || absl::IsDeadlineExceeded(index.status());
  return no_answer ? index.status() : absl::OkStatus();
}

absl::StatusOr<v1::Definition> DefinitionOf(const Client& client, const std::string& name) {
  v1::Definition definition;
  BulkLookup lookup;
  lookup.start.set_index(name);
  lookup.inputs = [] { return Cells(); };
  lookup.plan = [&](const v1::Definition& index) {
    definition = index;
    return LookupPlan();
  };
  AKIN_RETURN_IF_ERROR(client.Lookup(lookup));
  return definition;
}

std::string_view VerdictText(v1::Verdict verdict) {
  if (verdict == v1::VERDICT_MATCH) return "match";
  return verdict == v1::VERDICT_REVIEW ? "review" : "none";
}

}  // namespace akin::cleanse
