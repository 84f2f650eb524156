// ODBC's statements. All text crosses as UTF-16, the one form that no locale or driver setting
// changes.

#ifndef AKIN_TABLE_SQL_ODBC_STATEMENT_H_
#define AKIN_TABLE_SQL_ODBC_STATEMENT_H_

#include <sql.h>
#include <sqlext.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "table/sql/connection.h"

namespace akin::sql {

using WideText = std::vector<SQLWCHAR>;

// With a zero at its end.
WideText Widen(std::string_view text);
std::string Narrow(std::span<const SQLWCHAR> text);

// How ODBC takes the value of a numeric attribute.
inline SQLPOINTER Attribute(uintptr_t value) {
  return reinterpret_cast<SQLPOINTER>(value);  // NOLINT(performance-no-int-to-ptr)
}

struct Diagnosis {
  std::string state;
  std::string message;
  // The database's own number for the error.
  SQLINTEGER number = 0;
};

// What a statement must know of its driver.
struct OdbcDriver {
  Vendor vendor = Vendor::kOther;
  // MariaDB's ends text at a zero byte, unless it is fetched as bytes, which are then UTF-8.
  bool fetch_text_as_bytes = false;
  // Microsoft's sends long text as ntext, which UTF-8 collations refuse, and takes a size of 0 for
  // (max). FreeTDS would cut such a value short.
  bool bind_long_values_unsized = false;
};

// Of the last call on a handle.
Diagnosis Diagnose(SQLSMALLINT type, SQLHANDLE handle);

// Rows of parameters, to be sent together.
class OdbcBatch {
 public:
  explicit OdbcBatch(std::span<const Column> columns);

  size_t size() const { return rows_; }
  // Every cell takes the room of the longest in its column, so one long row can fill a batch.
  bool HasRoomFor(Row row) const;
  // False for text with a zero byte, where some drivers would cut it short.
  bool Add(Row row);

 private:
  friend class OdbcStatement;

  struct Values {
    const Column* column = nullptr;
    std::vector<std::string> cells;
    std::vector<SQLLEN> lengths;
    size_t longest = 0;
    std::string array;
  };

  std::vector<Values> values_;
  size_t rows_ = 0;
};

class OdbcStatement final : public Cursor {
 public:
  OdbcStatement(const Address& address, SQLHDBC connection, OdbcDriver driver);
  OdbcStatement(const OdbcStatement&) = delete;
  OdbcStatement& operator=(const OdbcStatement&) = delete;
  ~OdbcStatement() override;

  SQLHSTMT handle() const { return handle_; }

  absl::Status Prepare(const std::string& sql);
  // Runs what was prepared, once for each row of `batch`.
  absl::Status Execute(OdbcBatch& batch);
  absl::Status ExecuteDirectly(const std::string& sql);
  // Takes what a call on handle() gave, and makes this the cursor of the first result with columns.
  absl::Status Describe(SQLRETURN result = SQL_SUCCESS);
  // Skips the results that are left. An error, such as a trigger's, may come after any of them.
  absl::Status Finish();

  absl::StatusOr<bool> Next() override;

 private:
  // `has_rows` says that a message may quote one.
  absl::Status Check(SQLRETURN result, bool has_rows = true) const;
  // Also fails for an error or a loss of data that the driver reports as a warning.
  absl::Status CheckExecution(SQLRETURN result) const;
  absl::StatusOr<bool> NextResult();
  absl::Status Bind(size_t position, OdbcBatch::Values& values);
  absl::StatusOr<std::string_view> Cell(size_t column);
  template <typename Real>
  absl::StatusOr<std::string_view> RealCell(size_t column, SQLSMALLINT type);
  // Fetches a cell into `buffer_`, and gives its size. Nothing for NULL.
  absl::StatusOr<std::optional<size_t>> FetchCell(size_t column, bool binary);

  const Address& address_;
  const OdbcDriver driver_;
  SQLHSTMT handle_ = nullptr;
  // ODBC's type of each column.
  std::vector<SQLSMALLINT> types_;
  bool finished_ = false;
  std::vector<SQLUSMALLINT> outcomes_;
  WideText buffer_;
  std::vector<std::string> texts_;
  std::vector<std::string_view> cells_;
};

}  // namespace akin::sql

#endif  // AKIN_TABLE_SQL_ODBC_STATEMENT_H_
