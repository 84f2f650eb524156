// What makes two rows of a SQLite table collide. REPLACE deletes such a row without firing a
// trigger, so ours have to look for it beforehand.

#ifndef AKIN_TABLE_CAPTURE_SQLITE_KEYS_H_
#define AKIN_TABLE_CAPTURE_SQLITE_KEYS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "table/sql/connection.h"

namespace akin::capture {

// All is SQL, with names quoted.
struct SqliteKeys {
  struct Term {
    std::string column;
    std::string collation;
  };

  // The rowid, or the primary key of a table that has none.
  std::vector<Term> identity;
  // For the identity and each unique index: a condition on a row of the table that holds if the
  // row collides with NEW, and that the index can answer.
  std::vector<std::string> collisions;
  // The columns that those depend on.
  std::vector<std::string> inputs;
};

absl::StatusOr<SqliteKeys> ReadSqliteKeys(sql::Connection& database, const std::string& table);

}  // namespace akin::capture

#endif  // AKIN_TABLE_CAPTURE_SQLITE_KEYS_H_
