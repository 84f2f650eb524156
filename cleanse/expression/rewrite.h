// Turns the SQL that a user wrote into the SQL that SQLite runs. See term.h for why.

#ifndef AKIN_CLEANSE_EXPRESSION_REWRITE_H_
#define AKIN_CLEANSE_EXPRESSION_REWRITE_H_

#include <map>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace akin::cleanse {

struct Rewritten {
  std::string sql;
  // Of an expression: it gives a number, or NULL.
  bool is_number = false;
  // Of a query: each name that it gives to a column, and whether it always names a number.
  std::map<std::string, bool> aliases;
};

// Takes an expression or a query that SQLite has accepted. Fails on what it would accept and
// misread, such as the number 007.
absl::StatusOr<Rewritten> Rewrite(std::string_view sql);

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_EXPRESSION_REWRITE_H_
