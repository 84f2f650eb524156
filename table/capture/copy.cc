#include "table/capture/copy.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "base/status.h"
#include "table/capture/triggers.h"

namespace akin::capture {
namespace {

class CopyReader final : public TableReader {
 public:
  CopyReader(Origin origin, std::unique_ptr<sql::Connection> database,
             std::unique_ptr<sql::Cursor> cursor)
      : TableReader(std::move(origin)), database_(std::move(database)), cursor_(std::move(cursor)) {
    for (const sql::Column& column : cursor_->columns()) header_.push_back(column.name);
  }

  const std::vector<std::string>& header() const override { return header_; }
  absl::StatusOr<bool> Next() override { return cursor_->Next(); }
  sql::Row row() const override { return cursor_->row(); }
  std::string Place(uint64_t row) const override { return fmt::format("{}, row {}", name(), row); }
  std::optional<double> fraction_read() const override { return std::nullopt; }

 private:
  const std::unique_ptr<sql::Connection> database_;
  const std::unique_ptr<sql::Cursor> cursor_;
  std::vector<std::string> header_;
};

}  // namespace

std::string CopyStatement(const sql::Connection& database, const std::string& table,
                          const std::vector<std::string>& columns) {
  // SQLite would take an unknown name for a string, were it not qualified.
  const auto column = [&](size_t i) {
    return fmt::format("t.{0} AS {0}", database.Quote(columns[i]));
  };
  return fmt::format("CREATE TEMP TABLE akin_capture_copy AS SELECT {} FROM {} t",
                     Join(columns.size(), column), table);
}

absl::StatusOr<std::unique_ptr<TableReader>> ReadCopy(std::unique_ptr<sql::Connection> database) {
  AKIN_ASSIGN_OR_RETURN(auto cursor, database->Query("SELECT * FROM akin_capture_copy", {}));
  Origin origin;
  origin.name = database->address().Label();
  return std::make_unique<CopyReader>(std::move(origin), std::move(database), std::move(cursor));
}

}  // namespace akin::capture
