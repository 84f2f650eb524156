// Recognises the output of an earlier run by its columns.

#ifndef AKIN_TABLE_CORE_RESULT_HEADER_H_
#define AKIN_TABLE_CORE_RESULT_HEADER_H_

#include <string>
#include <string_view>
#include <vector>

namespace akin {

// Whether these are the columns of a lookup or a grouping, with none of a user's added after them.
bool IsResultHeader(const std::vector<std::string>& header);

// What a person may type in this column of a result, with commas between. Empty for most.
std::string_view ChoicesOf(std::string_view column);

}  // namespace akin

#endif  // AKIN_TABLE_CORE_RESULT_HEADER_H_
