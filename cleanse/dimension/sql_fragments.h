// The pieces of SQL that depend on a dimension's spec. They read the same in SQLite and in
// PostgreSQL. In them `d` is a row of the dimension and `s` one of the input.

#ifndef AKIN_CLEANSE_DIMENSION_SQL_FRAGMENTS_H_
#define AKIN_CLEANSE_DIMENSION_SQL_FRAGMENTS_H_

#include <initializer_list>
#include <string>
#include <string_view>

#include "cleanse/dimension/spec.h"
#include "table/sql/connection.h"

namespace akin::cleanse::dimension {

// One of the values of the run. They wait in the one row of akin_given, with the types of the
// columns that they are for.
std::string RunValue(std::string_view name);

class SqlFragments {
 public:
  // Both must outlive it.
  SqlFragments(const Spec& spec, const sql::Connection& connection)
      : spec_(spec), connection_(connection) {}

  std::string Name(const sql::Column& column) const { return connection_.Quote(column.name); }
  // The value in `d`, fit to compare.
  std::string Stored(const sql::Column& column) const;

  // Conditions on `s` and `d`. Values are compared as their columns' types, and NULL equals NULL.
  std::string SameKey() const;
  std::string Differs(const sql::Column& column) const;
  std::string AnyDiffers(std::initializer_list<ColumnRole> roles) const;

  // Conditions on `d`.
  std::string IsCurrent() const;
  std::string IsInferred() const;
  std::string IsDatedAfterTheRun() const;

  // What the other column of a kPrevious attribute becomes when `s` follows `d`.
  std::string NextPrevious(const Attribute& attribute) const;

 private:
  const Spec& spec_;
  const sql::Connection& connection_;
};

}  // namespace akin::cleanse::dimension

#endif  // AKIN_CLEANSE_DIMENSION_SQL_FRAGMENTS_H_
