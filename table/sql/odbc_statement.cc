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

// The SQLSTATE that says what an error is. MariaDB and SQL Server give many errors one general
// state, or that of a warning.
std::string_view SpecificState(const Diagnosis& error, Vendor vendor) {
  const auto is = [&](auto... numbers) { return ((error.number == numbers) || ...); };
  if (vendor == Vendor::kMariaDb) {
    if (is(1265)) return "22000";
    if (is(1364)) return "23502";
    if (is(1205)) return "55P03";
    if (is(1142, 1143)) return "42501";
    if (is(1644)) return "P0001";  // SIGNAL, which may claim any state.
  } else if (vendor == Vendor::kSqlServer) {
    constexpr int kFirstUserError = 50000;
    if (is(2628, 8152)) return "22001";
    if (is(229, 230, 262, 1088)) return "42501";
    if (error.number >= kFirstUserError) return "P0001";
    // These are about the text of a statement. Any other may quote a row.
    const bool is_about_sql = (error.number > 100 && error.number < 210) ||
                              is(911, 1033, 2705, 2714, 2760, 2812, 3952, 4104, 4121, 4145, 8120);
    if (error.state.starts_with("42") && !is_about_sql) return "HY000";
  }
  return error.state;
}

// Microsoft's driver writes 0.50 as .50.
void AddLeadingZero(std::string& number) {
  const size_t start = number.starts_with('-') ? 1 : 0;
  if (number[start] == '.') number.insert(start, 1, '0');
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
    diagnosis = {UpToZero(state), UpToZero(message), native};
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

OdbcStatement::OdbcStatement(const Address& address, SQLHDBC connection, OdbcDriver driver)
    : address_(address), driver_(driver), buffer_(kFirstPieceUnits) {
  SQLAllocHandle(SQL_HANDLE_STMT, connection, &handle_);  // If not, the first call fails.
}

OdbcStatement::~OdbcStatement() { SQLFreeHandle(SQL_HANDLE_STMT, handle_); }

absl::Status OdbcStatement::Check(SQLRETURN result, bool has_rows) const {
  if (SQL_SUCCEEDED(result) || result == SQL_NO_DATA) return absl::OkStatus();
  const Diagnosis error = Diagnose(SQL_HANDLE_STMT, handle_);
  // The lines after the first may quote a row.
  const std::string message = error.message.substr(0, error.message.find('\n'));
  // SQLite's driver has one state for everything.
  if (absl::StrContains(message, "[SQLite]no such table")) {
    return Failure(address_, "42S02", message);
  }
  if (error.state == "HY000" && (!has_rows || absl::StrContains(message, "[SQLite]"))) {
    return Failure(address_, absl::StatusCode::kFailedPrecondition, message);
  }
  absl::Status status = Failure(address_, SpecificState(error, driver_.vendor), message);
  if (!absl::IsUnknown(status) || error.number <= 0) return status;
  return Error(status.code(), "{} Its number is {}.", std::string(status.message()), error.number);
}

absl::Status OdbcStatement::CheckExecution(SQLRETURN result) const {
  if (result != SQL_SUCCESS_WITH_INFO) return Check(result);
  const Diagnosis info = Diagnose(SQL_HANDLE_STMT, handle_);
  if (info.state == "01004" || info.state == "01S07") return Failure(address_, "22000", "");
  const bool failed = driver_.vendor == Vendor::kMariaDb
                          ? info.number != 0
                          : info.state.starts_with('2') || info.state.starts_with('4');
  return Check(failed ? SQL_ERROR : result);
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
  const bool binary = values.column->kind == Kind::kBytes;
  if (is_long && driver_.bind_long_values_unsized) {
    return binary ? bind(SQL_C_BINARY, SQL_VARBINARY, 0) : bind(SQL_C_WCHAR, SQL_WVARCHAR, 0);
  }
  if (binary) {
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
  const bool some_failed = std::ranges::any_of(outcomes_, [&](SQLUSMALLINT outcome) {
    return outcome == SQL_PARAM_ERROR ||
           (outcome == SQL_PARAM_DIAG_UNAVAILABLE && result != SQL_SUCCESS);
  });
  return CheckExecution(some_failed ? SQL_ERROR : result);
}

absl::Status OdbcStatement::ExecuteDirectly(const std::string& sql) {
  return CheckExecution(SQLExecDirectW(handle_, Widen(sql).data(), SQL_NTS));
}

absl::StatusOr<bool> OdbcStatement::NextResult() {
  const SQLRETURN result = SQLMoreResults(handle_);
  AKIN_RETURN_IF_ERROR(CheckExecution(result));
  return result != SQL_NO_DATA;
}

absl::Status OdbcStatement::Finish() {
  while (true) {
    AKIN_ASSIGN_OR_RETURN(const bool more, NextResult());
    if (!more) return absl::OkStatus();
  }
}

absl::Status OdbcStatement::Describe(SQLRETURN result) {
  AKIN_RETURN_IF_ERROR(Check(result, /*has_rows=*/false));
  SQLSMALLINT count = 0;
  while (true) {  // A procedure may count the rows that it changes before it gives any.
    AKIN_RETURN_IF_ERROR(Check(SQLNumResultCols(handle_, &count)));
    if (count > 0) break;
    AKIN_ASSIGN_OR_RETURN(const bool more, NextResult());
    if (!more) break;
  }
  finished_ = count == 0;
  for (SQLSMALLINT i = 1; i <= count; ++i) {
    std::array<SQLWCHAR, 1024> name{};
    SQLSMALLINT length = 0;
    SQLSMALLINT type = 0;
    AKIN_RETURN_IF_ERROR(Check(SQLDescribeColW(handle_, i, name.data(), name.size() - 1, &length,
                                               &type, nullptr, nullptr, nullptr)));
    std::array<SQLWCHAR, 128> type_name{};
    SQLColAttributeW(handle_, i, SQL_DESC_TYPE_NAME, type_name.data(),
                     sizeof type_name - sizeof(SQLWCHAR), &length, nullptr);
    columns_.push_back({UpToZero(name), UpToZero(type_name), KindOf(type)});
    types_.push_back(type);
  }
  texts_.resize(count);
  cells_.resize(count);
  row_ = cells_;
  return absl::OkStatus();
}

absl::StatusOr<bool> OdbcStatement::Next() {
  if (finished_) return false;
  const SQLRETURN result = SQLFetch(handle_);
  AKIN_RETURN_IF_ERROR(Check(result));
  if (result == SQL_NO_DATA) {
    finished_ = true;
    AKIN_RETURN_IF_ERROR(Finish());
    return false;
  }
  for (size_t i = 0; i < row_.size(); ++i) {
    AKIN_ASSIGN_OR_RETURN(cells_[i], Cell(i));
  }
  return true;
}

template <typename Real>
absl::StatusOr<std::string_view> OdbcStatement::RealCell(size_t column, SQLSMALLINT type) {
  Real real = 0;
  SQLLEN size = 0;
  AKIN_RETURN_IF_ERROR(Check(SQLGetData(handle_, column + 1, type, &real, sizeof real, &size)));
  if (size == SQL_NULL_DATA) return kNull;
  return texts_[column] = fmt::format("{}", real);
}

absl::StatusOr<std::string_view> OdbcStatement::Cell(size_t column) {
  const Kind kind = columns_[column].kind;
  // The text that these drivers make of a real has too many digits, or too few.
  if (kind == Kind::kReal &&
      (driver_.vendor == Vendor::kSqlServer || driver_.vendor == Vendor::kMariaDb)) {
    return types_[column] == SQL_REAL ? RealCell<float>(column, SQL_C_FLOAT)
                                      : RealCell<double>(column, SQL_C_DOUBLE);
  }
  const bool is_bit = types_[column] == SQL_BIT && driver_.vendor == Vendor::kMariaDb;
  const bool binary =
      kind == Kind::kBytes || is_bit || (kind == Kind::kText && driver_.fetch_text_as_bytes);
  AKIN_ASSIGN_OR_RETURN(const std::optional<size_t> size, FetchCell(column, binary));
  if (!size) return kNull;
  const std::string_view bytes(reinterpret_cast<const char*>(buffer_.data()), *size);
  if (is_bit) return bytes == "\1" || bytes == "1" ? "1" : "0";
  std::string& text = texts_[column];
  if (binary) return text = kind == Kind::kBytes ? FormatBytes(bytes) : std::string(bytes);
  text = Narrow({buffer_.data(), *size / sizeof(SQLWCHAR)});
  if (kind == Kind::kNumber) AddLeadingZero(text);
  return text;
}

absl::StatusOr<std::optional<size_t>> OdbcStatement::FetchCell(size_t column, bool binary) {
  const size_t terminator = binary ? 0 : sizeof(SQLWCHAR);
  size_t bytes = 0;
  while (true) {  // A long value comes in pieces, and its length may be unknown until the last.
    const size_t room = buffer_.size() * sizeof(SQLWCHAR) - bytes;
    SQLLEN left = 0;
    const SQLRETURN result = SQLGetData(handle_, column + 1, binary ? SQL_C_BINARY : SQL_C_WCHAR,
                                        &buffer_[bytes / sizeof(SQLWCHAR)], room, &left);
    AKIN_RETURN_IF_ERROR(Check(result));
    if (result == SQL_NO_DATA) break;
    if (left == SQL_NULL_DATA) return std::nullopt;
    const bool whole = left != SQL_NO_TOTAL && left + terminator <= room;
    bytes += whole ? left : room - terminator;
    if (whole) break;
    buffer_.resize(2 * buffer_.size());
  }
  return bytes;
}

}  // namespace akin::sql
