// Finds the tables behind a query or a view. Few databases will say which those are, so this reads
// the names in the SQL, and then in the definition of each.

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/match.h"
#include "base/status.h"
#include "table/core/output_file.h"
#include "table/sql/tables.h"
#include "table/sql/tokens.h"

namespace akin::sql {
namespace {

// A name that this user may not look up, or that is no object at all, has none.
absl::StatusOr<TextRows> VisibleDefinitions(Connection& connection, const TableName& name) {
  TextRows all;
  for (const auto query : {connection.product().definitions, connection.product().routines}) {
    const absl::StatusOr<TextRows> rows = connection.Inspect(query, name);
    if (absl::IsUnavailable(rows.status())) return rows.status();
    if (rows.ok()) all.insert(all.end(), rows->begin(), rows->end());
  }
  return all;
}

absl::StatusOr<TablesByIdentity> Follow(Connection& connection, std::vector<Reference> pending) {
  const Product& product = connection.product();
  TablesByIdentity tables;
  std::set<std::pair<std::string, bool>> seen;
  while (!pending.empty()) {
    const auto [name, may_be_table] = std::move(pending.back());
    pending.pop_back();
    if (!seen.emplace(name.Label(), may_be_table).second) continue;
    AKIN_ASSIGN_OR_RETURN(const TextRows definitions, VisibleDefinitions(connection, name));
    for (const auto& definition : definitions) {
      for (Reference reference : ReferencesIn(definition[0], product.vendor)) {
        if (reference.name.catalog.empty()) reference.name.catalog = name.catalog;
        pending.push_back(reference);
        // Within a definition, a bare name may mean a table of the same schema.
        if (!reference.name.schema.empty() || product.vendor == Vendor::kPostgres) continue;
        reference.name.schema = name.schema;
        pending.push_back(std::move(reference));
      }
    }
    if (!may_be_table) continue;
    const absl::StatusOr<std::string> identity = connection.Identify(name);
    if (absl::IsUnavailable(identity.status())) return identity.status();
    if (identity.ok()) tables.emplace(*identity, name);
  }
  return tables;
}

absl::StatusOr<std::string> IdentityAt(const Address& address) {
  AKIN_ASSIGN_OR_RETURN(const auto connection, Connect(address, Access::kRead));
  return connection->Identify(address.table);
}

}  // namespace

absl::StatusOr<TablesByIdentity> TablesBehind(Connection& connection, const TableName& table) {
  AKIN_ASSIGN_OR_RETURN(const std::string identity, connection.Identify(table));
  AKIN_ASSIGN_OR_RETURN(TablesByIdentity tables, Follow(connection, {{table}}));
  tables.emplace(identity, table);
  return tables;
}

absl::StatusOr<bool> ReadsFrom(const Address& source, const Address& destination) {
  const auto written = Connect(destination, Access::kRead);
  if (!written.ok() || !(*written)->ExistingColumns(destination.table).ok()) return false;
  AKIN_ASSIGN_OR_RETURN(const auto changed, TablesBehind(**written, destination.table));

  // The source of a stored index comes without its password.
  const bool same_database = source.DatabaseLabel() == destination.DatabaseLabel();
  const auto read = Connect(same_database ? destination : source, Access::kRead);
  if (!read.ok()) return false;
  const Vendor vendor = (*read)->product().vendor;
  if (vendor != (*written)->product().vendor) return false;
  AKIN_ASSIGN_OR_RETURN(const auto tables,
                        source.query.empty() ? TablesBehind(**read, source.table)
                                             : Follow(**read, ReferencesIn(source.query, vendor)));
  return std::ranges::any_of(tables,
                             [&](const auto& table) { return changed.contains(table.first); });
}

bool AreOneTable(const Address& a, const Address& b) {
  if (a.table.name.empty() || !absl::EqualsIgnoreCase(a.table.name, b.table.name)) return false;
  if (a.Label() == b.Label()) return true;
  if (a.is_file() && b.is_file()) return AreOneFile(a.target, b.target);
  const absl::StatusOr<std::string> identity = IdentityAt(a);
  return identity.ok() && identity == IdentityAt(b);
}

}  // namespace akin::sql
