// What libpq gives back: rows, types and errors.

#ifndef AKIN_TABLE_SQL_POSTGRES_RESULT_H_
#define AKIN_TABLE_SQL_POSTGRES_RESULT_H_

#include <libpq-fe.h>

#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "table/sql/connection.h"

namespace akin::sql::postgres {

using Result = std::unique_ptr<PGresult, decltype(&PQclear)>;

inline Result Own(PGresult* result) { return {result, PQclear}; }

// A part of an error, or nothing.
std::string_view Field(const PGresult* result, int code);

// A null result is a failure of the session.
absl::Status Check(const Address& address, PGconn* session, const PGresult* result);

Kind KindOf(Oid type);

// The rows of the query that has just been sent. `address` must outlive them.
absl::StatusOr<std::unique_ptr<Cursor>> ReceiveRows(const Address& address, PGconn* session);

}  // namespace akin::sql::postgres

#endif  // AKIN_TABLE_SQL_POSTGRES_RESULT_H_
