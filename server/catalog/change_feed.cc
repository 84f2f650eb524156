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

// A table that is missing, damaged or forbidden must not be mistaken for such an index. And a
// missing password needs explaining.
absl::Status AsSourceError(const absl::Status& status, const SourceBinding& binding,
                           const SourceConnection& connection) {
  const bool misleads = absl::IsNotFound(status) || absl::IsDataLoss(status) ||
                        absl::IsUnauthenticated(status) || absl::IsPermissionDenied(status);
  const absl::StatusCode code = misleads ? absl::StatusCode::kFailedPrecondition : status.code();
  const std::string& table = connection.source().table();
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

absl::StatusOr<WholeTable> ChangeFeed::Read(SourceBinding& binding,
                                            const std::vector<std::string>& names,
                                            SourceConnection::Columns columns,
                                            const TaskContext& task) {
  AKIN_ASSIGN_OR_RETURN(SourceConnection* const connection, Connect(binding));
  const auto began = system_clock::now();
  absl::StatusOr<WholeTable> whole = connection->Read(names, columns, task);
  if (!whole.ok()) return AsSourceError(whole.status(), binding, *connection);
  binding.checkpoint = {began, Fingerprint(connection->source()), {}, whole->position};
  return whole;
}

absl::StatusOr<Update> ChangeFeed::FullUpdate(SourceBinding binding, const Definition& definition,
                                              BadRows bad_rows, const TaskContext& task) {
  Update update;
  AKIN_ASSIGN_OR_RETURN(
      update.whole, Read(binding, definition.header, SourceConnection::Columns::kOnlyThese, task));
  update.batch = {
      .header = definition.header, .upserts = std::move(update.whole.rows), .whole_table = true};
  if (bad_rows == BadRows::kSkip) {
    std::vector<std::string> absent;
    binding.checkpoint.rejected.Filter(definition, update.batch.upserts, absent);
  }
  update.batch.source = binding.Stored();
  update.checkpoint = std::move(binding.checkpoint);
  return update;
}

absl::StatusOr<Update> ChangeFeed::Changes(const Manifest& manifest, size_t limit,
                                           const Work& work) {
  SourceBinding binding = SourceBinding::Of(manifest);
  AKIN_ASSIGN_OR_RETURN(SourceConnection* const connection, Connect(binding));
  SyncCheckpoint& checkpoint = binding.checkpoint;
  if (checkpoint.fingerprint != Fingerprint(connection->source())) {
    return absl::OutOfRangeError("the index was made from another table.");
  }
  const auto began = system_clock::now();
  const Definition& definition = manifest.definition;
  absl::StatusOr<TableDifference> difference =
      connection->Poll(checkpoint.position, definition.header, limit, work);
  if (!difference.ok()) return AsSourceError(difference.status(), binding, *connection);

  Batch batch{.header = definition.header, .removals = std::move(difference->removed)};
  for (const auto& row : difference->rows) {
    for (const auto& cell : row) batch.upserts.AddCell(cell ? std::string_view(*cell) : kNull);
    batch.upserts.EndRow();
  }
  checkpoint.rejected.Filter(definition, batch.upserts, batch.removals);
  checkpoint.synced_at = difference->more ? began - difference->age : began;
  checkpoint.position = std::move(difference->position);
  batch.source = {manifest.source.description, binding.Stored().position};
  return Update{std::move(batch), std::move(checkpoint), difference->more};
}

bool ChangeFeed::IsSameTable(const SourceBinding& binding) const {
  const absl::StatusOr<v1::Source> source = sources_.Resolve(*binding.source);
  return source.ok() && binding.checkpoint.fingerprint == Fingerprint(*source);
}

absl::Status ChangeFeed::Acknowledge(const SourceBinding& binding, const Work& work) {
  AKIN_ASSIGN_OR_RETURN(SourceConnection* const connection, Connect(binding));
  return AsSourceError(connection->Acknowledge(binding.checkpoint.position, work), binding,
                       *connection);
}

absl::Status ChangeFeed::Unsubscribe(const SourceBinding& binding, std::chrono::seconds timeout,
                                     const Work& work) {
  AKIN_ASSIGN_OR_RETURN(SourceConnection* const connection, Connect(binding));
  const absl::Status left =
      AsSourceError(connection->Unsubscribe(timeout, work), binding, *connection);
  connection_.reset();
  return left;
}

absl::StatusOr<SourceConnection*> ChangeFeed::Connect(const SourceBinding& binding) {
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
    subscriber = fmt::format("{}-{:016x}", index_, Hash(identity_ + binding.SubscriptionKey()));
  }
  if (connection_ == nullptr || connection_->subscriber() != subscriber ||
      connection_->source().SerializeAsString() != source.SerializeAsString()) {
    connection_ = std::make_unique<SourceConnection>(std::move(source), binding.key, subscriber);
  }
  return connection_.get();
}

}  // namespace akin
