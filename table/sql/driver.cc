#include "table/sql/driver.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/null.h"
#include "base/status.h"

namespace akin::sql {
namespace {

struct ErrorClass {
  // The start of a SQLSTATE.
  std::string_view state;
  absl::StatusCode code;
  // Empty where the driver's own message is known to quote no row.
  std::string_view message;
};

using enum absl::StatusCode;

// The first that fits applies.
constexpr auto kErrorClasses = std::to_array<ErrorClass>({
    {"08", kUnavailable},
    {"0A", kUnimplemented},
    {"22001", kInvalidArgument, "a value is too long for its column"},
    {"22003", kInvalidArgument, "a number is out of range for its type"},
    {"22008", kInvalidArgument, "a date or a time is out of range"},
    {"22012", kInvalidArgument, "a number is divided by zero"},
    {"22021", kInvalidArgument, "a value has a zero byte, or is not UTF-8"},
    {"22P05", kInvalidArgument, "a value has a character that the database's encoding lacks"},
    {"22", kInvalidArgument, "a value does not fit its type"},
    {"23502", kFailedPrecondition, "a column that needs a value would be NULL"},
    {"23503", kFailedPrecondition, "a foreign key would lead nowhere"},
    {"23505", kFailedPrecondition, "two rows would have the same key"},
    {"23", kFailedPrecondition, "a row breaks a constraint"},
    {"25", kFailedPrecondition},
    {"28", kPermissionDenied},
    {"2B", kFailedPrecondition},
    {"3D", kNotFound},
    {"3F", kNotFound},
    {"40", kUnavailable},
    {"42501", kPermissionDenied},
    {"42P01", kNotFound},
    {"42S02", kNotFound},
    {"42", kInvalidArgument},
    {"53", kUnavailable},
    {"54", kResourceExhausted},
    {"55P03", kUnavailable, "another program holds a lock. Try again when it is done"},
    {"55", kFailedPrecondition},
    {"57", kUnavailable},
    {"HYT", kUnavailable},
    {"IM", kFailedPrecondition},
    {"P0", kFailedPrecondition, "a trigger or a function raised an error. See the database's log"},
    {"", kUnknown, "the statement failed. See the database's log, as the reason may quote a row"},
});

}  // namespace

absl::Status Failure(const Address& address, absl::StatusCode code, std::string_view message) {
  std::string line = absl::StrReplaceAll(address.Censor(message), {{"\n\t", ". "}, {"\n", " "}});
  absl::RemoveExtraAsciiWhitespace(&line);
  const bool ended = line.ends_with('.') || line.ends_with('?');
  return Error(code, "{}: {}{}", address.DatabaseLabel(), line, ended ? "" : ".");
}

absl::Status Failure(const Address& address, std::string_view state, std::string_view message) {
  const ErrorClass& error_class = *std::ranges::find_if(
      kErrorClasses, [&](const ErrorClass& known) { return state.starts_with(known.state); });
  if (error_class.message.empty()) return Failure(address, error_class.code, message);
  return Failure(address, error_class.code,
                 fmt::format("{} (SQLSTATE {})", error_class.message, state));
}

std::string InsertStatement(const Connection& connection, const TableName& table,
                            std::span<const Column> columns) {
  return fmt::format("INSERT INTO {} ({}) VALUES ({})", connection.QuoteTable(table),
                     connection.QuoteNames(columns),
                     absl::StrJoin(std::vector<std::string>(columns.size(), "?"), ", "));
}

absl::Status WhileLoading(const absl::Status& status, const TableName& table,
                          std::string_view place) {
  if (status.ok()) return status;
  return Error(status.code(), "{} That was in writing {} to {}.", std::string(status.message()),
               place, table.Label());
}

bool LoadsAsNull(std::string_view cell, const Column& column) {
  return IsNull(cell) || (cell.empty() && column.kind != Kind::kText && column.kind != Kind::kAny);
}

}  // namespace akin::sql
