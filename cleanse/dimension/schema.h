// A dimension's table: the one that is there, or a new one.

#ifndef AKIN_CLEANSE_DIMENSION_SCHEMA_H_
#define AKIN_CLEANSE_DIMENSION_SCHEMA_H_

#include <optional>

#include "absl/status/statusor.h"
#include "cleanse/dimension/spec.h"
#include "table/sql/connection.h"

namespace akin::cleanse::dimension {

// `spec` with the names and types that its table has. Nothing if there is no such table.
absl::StatusOr<std::optional<Spec>> BindToTable(Spec spec, sql::Connection& connection);

// The same, having made the table if it was missing, and locked it against other writers.
absl::StatusOr<Spec> BindOrCreateTable(Spec spec, sql::Connection& connection);

}  // namespace akin::cleanse::dimension

#endif  // AKIN_CLEANSE_DIMENSION_SCHEMA_H_
