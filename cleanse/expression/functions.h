// The functions for text and for dates that jobs add to SQLite's. See docs/jobs.md.

#ifndef AKIN_CLEANSE_EXPRESSION_FUNCTIONS_H_
#define AKIN_CLEANSE_EXPRESSION_FUNCTIONS_H_

#include <string_view>

#include "absl/status/status.h"

struct sqlite3;

namespace akin::cleanse {

// mask(), mask_digits(), and upper() and lower() for every script.
void AddTextFunctions(sqlite3* database);

// reformat_date(), and the guard that term.h puts around SQLite's own functions of dates.
void AddDateFunctions(sqlite3* database);

// Whether reformat_date() takes these as its `from` and its `to`.
absl::Status CheckFormatToRead(std::string_view format);
absl::Status CheckFormatToWrite(std::string_view format);

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_EXPRESSION_FUNCTIONS_H_
