// The PL/pgSQL that PostgreSQL's triggers run.

#ifndef AKIN_TABLE_CAPTURE_POSTGRES_FUNCTION_H_
#define AKIN_TABLE_CAPTURE_POSTGRES_FUNCTION_H_

#include <string>
#include <string_view>

#include "table/capture/triggers.h"
#include "table/sql/connection.h"

namespace akin::capture {

// `text` as a constant, for the statements that take no parameters.
std::string Literal(const std::string& text);

// A subquery that has each `slot`, with the `present` name of its column in the table whose oid is
// `relation`, or NULL if the column was dropped.
std::string PresentColumns(const Triggers& triggers, std::string_view relation);

// The body of the function. `origin` only goes in a comment. `sequence` gives the ids of the log.
std::string RecordingFunction(const sql::Connection& database, const Triggers& triggers,
                              const Watch& watch, const std::string& origin,
                              const std::string& sequence);

}  // namespace akin::capture

#endif  // AKIN_TABLE_CAPTURE_POSTGRES_FUNCTION_H_
