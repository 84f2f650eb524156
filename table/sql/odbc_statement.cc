#include "table/sql/odbc_statement.h"

#include <unicode/unistr.h>

#include <algorithm>
#include <array>

#include "absl/strings/match.h"
#include "base/bytes.h"
#include "base/null.h"
#include "base/status.h"
#include "table/sql/driver.h"

namespace akin::sql {
namespace {

constexpr size_t kBatchRows = 500;
constexpr size_t kBatchBytes = 1 << 20;
// Oracle takes no more than this as a short value, and SQL Server twice as much.
constexpr size_t kLongestShortBytes = 4000;
constexpr size_t kFirstPieceUnits = 4096;

Kind KindOf(SQLSMALLINT type) {
  const auto is = [&](auto... types) { return ((type == types) || ...); };
  if (is(SQL_TINYINT, SQL_SMALLINT, SQL_INTEGER, SQL_BIGINT)) return Kind::kInteger;
  if (is(SQL_REAL, SQL_FLOAT, SQL_DOUBLE)) return Kind::kReal;
  if (is(SQL_NUMERIC, SQL_DECIMAL)) return Kind::kNumber;
  if (is(SQL_BINARY, SQL_VARBINARY, SQL_LONGVARBINARY)) return Kind::kBytes;
  return is(SQL_CHAR, SQL_VARCHAR, SQL_LONGVARCHAR, SQL_WCHAR, SQL_WVARCHAR, SQL_WLONGVARCHAR)
             ? Kind::kText
             : Kind::kOther;
}

std::string UpToZero(std::span<const SQLWCHAR> text) {
  return Narrow({text.begin(), std::ranges::find(text, 0)});
}

}  // namespace

WideText Widen(std::string_view text) {
  icu::UnicodeString wide = icu::UnicodeString::fromUTF8(text);
  const char16_t* start = wide.getTerminatedBuffer();
  return {start, start + wide.length() + 1};
}

std::string Narrow(std::span<const SQLWCHAR> text) {
  std::string narrow;
  return icu::UnicodeString(text.data(), text.size()).toUTF8String(narrow);
}

Diagnosis Diagnose(SQLSMALLINT type, SQLHANDLE handle) {
  Diagnosis diagnosis{"HY000"};
  std::array<SQLWCHAR, SQL_SQLSTATE_SIZE + 1> state{};
  std::array<SQLWCHAR, 2048> message{};
  SQLINTEGER native = 0;
  SQLSMALLINT length = 0;
  // Warnings, whose states start with 01, may come before the error.
  for (SQLSMALLINT record = 1;
       SQL_SUCCEEDED(SQLGetDiagRecW(type, handle, record, state.data(), &native, message.data(),
                                    message.size() - 1, &length));
       ++record) {
    diagnosis = {UpToZero(state), UpToZero(message)};
    if (!diagnosis.state.starts_with("01")) break;
  }
  return diagnosis;
}

OdbcBatch::OdbcBatch(std::span<const Column> columns) {
  for (const Column& column : columns) values_.push_back({&column});
}

bool OdbcBatch::HasRoomFor(Row row) const {
  size_t width = 0;
  for (size_t i = 0; i < row.size(); ++i) {
    width += std::max(values_[i].longest, row[i].size() * sizeof(SQLWCHAR));
  }
  return rows_ < kBatchRows && width * (rows_ + 1) <= kBatchBytes;
}

bool OdbcBatch::Add(Row row) {
  for (size_t i = 0; i < row.size(); ++i) {
    Values& values = values_[i];
    std::string& cell = values.cells.emplace_back();
    if (values.column->kind == Kind::kBytes) {
      cell = ParseBytes(row[i]).value_or(std::string(row[i]));
    } else {
      if (row[i].find('\0') != std::string_view::npos) return false;
      const WideText wide = Widen(row[i]);
      cell.assign(reinterpret_cast<const char*>(wide.data()), (wide.size() - 1) * sizeof(SQLWCHAR));
    }
    values.lengths.push_back(LoadsAsNull(row[i], *values.column) ? SQL_NULL_DATA
                                                                 : std::ssize(cell));
    values.longest = std::max(values.longest, cell.size());
  }
  ++rows_;
  return true;
}

OdbcStatement::OdbcStatement(const Address& address, SQLHDBC connection)
    : address_(address), buffer_(kFirstPieceUnits) {
  SQLAllocHandle(SQL_HANDLE_STMT, connection, &handle_);  // If not, the first call fails.
}

OdbcStatement::~OdbcStatement() { SQLFreeHandle(SQL_HANDLE_STMT, handle_); }

absl::Status OdbcStatement::Check(SQLRETURN result, bool has_rows) const {
  if (SQL_SUCCEEDED(result) || result == SQL_NO_DATA) return absl::OkStatus();
  const auto [state, whole] = Diagnose(SQL_HANDLE_STMT, handle_);
  const std::string message = whole.substr(0, whole.find('\n'));  // Details may quote a row.
  // SQLite's driver has one state for everything.
  if (absl::StrContains(message, "[SQLite]no such table"))
    return Failure(address_, "42S02", message);
  if (state == "HY000" && (!has_rows || absl::StrContains(message, "[SQLite]"))) {
    return Failure(address_, absl::StatusCode::kFailedPrecondition, message);
  }
  return Failure(address_, state, message);
}

absl::Status OdbcStatement::Prepare(const std::string& sql) {
  return Check(SQLPrepareW(handle_, Widen(sql).data(), SQL_NTS), /*has_rows=*/false);
}

absl::Status OdbcStatement::Bind(size_t position, OdbcBatch::Values& values) {
  const size_t stride = values.longest + sizeof(SQLWCHAR);
  values.array.assign(stride * values.cells.size(), '\0');
  for (size_t row = 0; row < values.cells.size(); ++row) {
    std::ranges::copy(values.cells[row], values.array.begin() + row * stride);
  }
  const bool is_long = values.longest > kLongestShortBytes;
  // A short value's size is declared the same each time, so that the server keeps one plan.
  const size_t size = std::max(values.longest, kLongestShortBytes);
  const auto bind = [&](SQLSMALLINT from, SQLSMALLINT to, size_t units) {
    return Check(SQLBindParameter(handle_, position, SQL_PARAM_INPUT, from, to, units, 0,
                                  values.array.data(), stride, values.lengths.data()));
  };
  if (values.column->kind == Kind::kBytes) {
    return bind(SQL_C_BINARY, is_long ? SQL_LONGVARBINARY : SQL_VARBINARY, size);
  }
  return bind(SQL_C_WCHAR, is_long ? SQL_WLONGVARCHAR : SQL_WVARCHAR, size / sizeof(SQLWCHAR));
}

absl::Status OdbcStatement::Execute(OdbcBatch& batch) {
  for (size_t i = 0; i < batch.values_.size(); ++i) {
    AKIN_RETURN_IF_ERROR(Bind(i + 1, batch.values_[i]));
  }
  outcomes_.assign(batch.size(), SQL_PARAM_SUCCESS);
  AKIN_RETURN_IF_ERROR(
      Check(SQLSetStmtAttrW(handle_, SQL_ATTR_PARAMSET_SIZE, Attribute(batch.size()), 0)));
  AKIN_RETURN_IF_ERROR(
      Check(SQLSetStmtAttrW(handle_, SQL_ATTR_PARAM_STATUS_PTR, outcomes_.data(), 0)));
  const SQLRETURN result = SQLExecute(handle_);
  // A batch of which only some rows failed counts as a success.
  return Check(std::ranges::count(outcomes_, SQL_PARAM_ERROR) > 0 ? SQL_ERROR : result);
}

absl::Status OdbcStatement::Describe(SQLRETURN result) {
  AKIN_RETURN_IF_ERROR(Check(result, /*has_rows=*/false));
  SQLSMALLINT count = 0;
  AKIN_RETURN_IF_ERROR(Check(SQLNumResultCols(handle_, &count)));
  for (SQLSMALLINT i = 1; i <= count; ++i) {
    std::array<SQLWCHAR, 1024> name{};
    SQLSMALLINT length = 0;
    SQLSMALLINT type = 0;
    AKIN_RETURN_IF_ERROR(Check(SQLDescribeColW(handle_, i, name.data(), name.size() - 1, &length,
                                               &type, nullptr, nullptr, nullptr)));
    columns_.push_back({.name = UpToZero(name), .kind = KindOf(type)});
  }
  texts_.resize(count);
  cells_.resize(count);
  row_ = cells_;
  return absl::OkStatus();
}

absl::StatusOr<bool> OdbcStatement::Next() {
  if (columns_.empty()) return false;
  const SQLRETURN result = SQLFetch(handle_);
  AKIN_RETURN_IF_ERROR(Check(result));
  if (result == SQL_NO_DATA) return false;
  for (size_t i = 0; i < row_.size(); ++i) {
    AKIN_ASSIGN_OR_RETURN(cells_[i], Cell(i));
  }
  return true;
}

absl::StatusOr<std::string_view> OdbcStatement::Cell(size_t column) {
  const bool binary = columns_[column].kind == Kind::kBytes;
  const size_t terminator = binary ? 0 : sizeof(SQLWCHAR);
  size_t bytes = 0;
  while (true) {  // A long value comes in pieces, and its length may be unknown until the last.
    const size_t room = buffer_.size() * sizeof(SQLWCHAR) - bytes;
    SQLLEN left = 0;
    const SQLRETURN result = SQLGetData(handle_, column + 1, binary ? SQL_C_BINARY : SQL_C_WCHAR,
                                        &buffer_[bytes / sizeof(SQLWCHAR)], room, &left);
    AKIN_RETURN_IF_ERROR(Check(result));
    if (result == SQL_NO_DATA) break;
    if (left == SQL_NULL_DATA) return kNull;
    const bool whole = left != SQL_NO_TOTAL && left + terminator <= room;
    bytes += whole ? left : room - terminator;
    if (whole) break;
    buffer_.resize(2 * buffer_.size());
  }
  return texts_[column] = binary
                              ? FormatBytes({reinterpret_cast<const char*>(buffer_.data()), bytes})
                              : Narrow({buffer_.data(), bytes / sizeof(SQLWCHAR)});
}

}  // namespace akin::sql
