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

// What reformat_date() writes by default.
inline constexpr std::string_view kIsoDateFormat = "%Y-%m-%d";

// Whether reformat_date() takes these as its `from` and its `to`, alone and together.
absl::Status CheckFormatToRead(std::string_view format, bool has_first_year);
absl::Status CheckFormatToWrite(std::string_view format);
absl::Status CheckNothingIsInvented(std::string_view from, std::string_view to);

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_EXPRESSION_FUNCTIONS_H_
