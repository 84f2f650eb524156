#include "server/catalog/change_feed.h"

#include <xxhash.h>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "base/null.h"
#include "base/status.h"
#include "server/catalog/directory.h"
#include "table/open.h"
#include "table/sql/address.h"

namespace akin {
namespace {

using std::chrono::system_clock;

uint64_t Hash(const std::string& text) { return XXH3_64bits(text.data(), text.size()); }

uint64_t Fingerprint(v1::Source source) {
  source.set_table(WithoutPassword(Absolute(source.table())));
  return Hash(source.SerializeAsString());
}

// A table that is missing, damaged or forbidden must not pass for an index that is. And a missing
// password needs explaining.
absl::Status Explained(const absl::Status& status, const Binding& binding, const Tether& tether) {
  const bool misleads = absl::IsNotFound(status) || absl::IsDataLoss(status) ||
                        absl::IsUnauthenticated(status) || absl::IsPermissionDenied(status);
  const absl::StatusCode code = misleads ? absl::StatusCode::kFailedPrecondition : status.code();
  const std::string& table = tether.source().table();
  const bool lacks_password =
      binding.source->has_table() && sql::IsAddress(table) && table == WithoutPassword(table) &&
      (absl::IsUnauthenticated(status) ||
       absl::StrContains(absl::AsciiStrToLower(status.message()), "password"));
  return Error(
      code, "{}{}", std::string(status.message()),
      lacks_password
          ? " An index stores no password, so it must come from PGPASSWORD, ~/.pgpass or the ODBC "
            "data source. `sync` and `rebuild` can also be given it in --reference."
          : "");
}

}  // namespace

absl::StatusOr<WholeTable> Feed::Read(Binding& binding, const std::vector<std::string>& names,
                                      Tether::Columns columns, const Errand& errand) {
  AKIN_ASSIGN_OR_RETURN(Tether* const tether, Reach(binding));
  const auto began = system_clock::now();
  absl::StatusOr<WholeTable> whole = tether->Read(names, columns, errand);
  if (!whole.ok()) return Explained(whole.status(), binding, *tether);
  binding.bookmark = {began, Fingerprint(tether->source()), {}, whole->position};
  return whole;
}

absl::StatusOr<Update> Feed::Everything(Binding binding, const Definition& definition,
                                        BadRows bad_rows, const Errand& errand) {
  Update update;
  AKIN_ASSIGN_OR_RETURN(update.whole,
                        Read(binding, definition.header, Tether::Columns::kOnlyThese, errand));
  update.batch = {
      .header = definition.header, .upserts = std::move(update.whole.rows), .whole_table = true};
  if (bad_rows == BadRows::kLeaveOut) {
    std::vector<std::string> absent;
    binding.bookmark.left_out.Screen(definition, update.batch.upserts, absent);
  }
  update.batch.source = binding.Stored();
  update.bookmark = std::move(binding.bookmark);
  return update;
}

absl::StatusOr<Update> Feed::Changes(const Manifest& manifest, size_t limit, const Work& work) {
  Binding binding = Binding::Of(manifest);
  AKIN_ASSIGN_OR_RETURN(Tether* const tether, Reach(binding));
  Bookmark& bookmark = binding.bookmark;
  if (bookmark.fingerprint != Fingerprint(tether->source())) {
    return absl::OutOfRangeError("the index was made from another table.");
  }
  const auto began = system_clock::now();
  const Definition& definition = manifest.definition;
  absl::StatusOr<TableDifference> difference =
      tether->Poll(bookmark.position, definition.header, limit, work);
  if (!difference.ok()) return Explained(difference.status(), binding, *tether);

  Batch batch{.header = definition.header, .removals = std::move(difference->removed)};
  for (const auto& row : difference->rows) {
    for (const auto& cell : row) batch.upserts.AddCell(cell ? std::string_view(*cell) : kNull);
    batch.upserts.EndRow();
  }
  bookmark.left_out.Screen(definition, batch.upserts, batch.removals);
  bookmark.agreed = difference->more ? began - difference->age : began;
  bookmark.position = std::move(difference->position);
  batch.source = {manifest.source.description, binding.Stored().position};
  return Update{std::move(batch), std::move(bookmark), difference->more};
}

bool Feed::IsOfPresentTable(const Binding& binding) const {
  const absl::StatusOr<v1::Source> source = sources_.Resolve(*binding.source);
  return source.ok() && binding.bookmark.fingerprint == Fingerprint(*source);
}

absl::Status Feed::Acknowledge(const Binding& binding, const Work& work) {
  AKIN_ASSIGN_OR_RETURN(Tether* const tether, Reach(binding));
  return Explained(tether->Acknowledge(binding.bookmark.position, work), binding, *tether);
}

absl::Status Feed::Leave(const Binding& binding, std::chrono::seconds patience, const Work& work) {
  AKIN_ASSIGN_OR_RETURN(Tether* const tether, Reach(binding));
  const absl::Status left = Explained(tether->Leave(patience, work), binding, *tether);
  tether_.reset();
  return left;
}

absl::StatusOr<Tether*> Feed::Reach(const Binding& binding) {
  AKIN_ASSIGN_OR_RETURN(v1::Source source, sources_.Resolve(*binding.source));
  std::string subscriber;
  if (binding.maintained()) {
    if (!source.query().empty()) {
      return Invalid("a query cannot be maintained. Give a table, or sync the index instead.");
    }
    if (identity_.empty()) {
      AKIN_ASSIGN_OR_RETURN(identity_, IdentityOf(data_dir_));
    }
    // The same each time, so that a second attempt takes over what a killed one installed.
    subscriber = fmt::format("{}-{:016x}", index_, Hash(identity_ + binding.Followed()));
  }
  if (tether_ == nullptr || tether_->subscriber() != subscriber ||
      tether_->source().SerializeAsString() != source.SerializeAsString()) {
    tether_ = std::make_unique<Tether>(std::move(source), binding.key, subscriber);
  }
  return tether_.get();
}

}  // namespace akin
