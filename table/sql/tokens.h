// Just enough reading of SQL to find the names in it.

#ifndef AKIN_TABLE_SQL_TOKENS_H_
#define AKIN_TABLE_SQL_TOKENS_H_

#include <cstddef>
#include <string_view>
#include <vector>

#include "table/sql/address.h"
#include "table/sql/product.h"

namespace akin::sql {

bool IsWordByte(char byte);

// Of the word, quoted text, comment or single character that starts `sql`, which is not empty.
size_t TokenLength(std::string_view sql, Vendor vendor);

struct Reference {
  TableName name;
  // False for a function that is called outside of FROM.
  bool may_be_table = true;
};

// The tables, views and routines that `sql` may read. Some may turn out to be none of these.
std::vector<Reference> ReferencesIn(std::string_view sql, Vendor vendor);

}  // namespace akin::sql

#endif  // AKIN_TABLE_SQL_TOKENS_H_
