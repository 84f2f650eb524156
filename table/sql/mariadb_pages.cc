#include <random>
#include <string>
#include <utility>

#include "base/status.h"
#include "table/sql/driver.h"

namespace akin::sql {
namespace {

constexpr int kPageRows = 1000;

// The first column of the temporary table numbers the rows.
class PagedCursor final : public Cursor {
 public:
  PagedCursor(Connection& connection, std::string counter)
      : connection_(connection), counter_(std::move(counter)) {}

  absl::Status FetchPage() {
    page_.reset();
    rows_in_page_ = 0;
    const std::string query =
        fmt::format("SELECT * FROM akin_rows WHERE {0} > {1} ORDER BY {0} LIMIT {2}", counter_,
                    last_, kPageRows);
    AKIN_ASSIGN_OR_RETURN(page_, connection_.Query(query, {}));
    if (columns_.empty()) columns_.assign(page_->columns().begin() + 1, page_->columns().end());
    return absl::OkStatus();
  }

  absl::StatusOr<bool> Next() override {
    if (rows_in_page_ == kPageRows) AKIN_RETURN_IF_ERROR(FetchPage());
    AKIN_ASSIGN_OR_RETURN(const bool more, page_->Next());
    if (!more) return false;
    ++rows_in_page_;
    last_ = page_->row()[0];
    row_ = page_->row().subspan(1);
    return true;
  }

 private:
  Connection& connection_;
  const std::string counter_;
  std::unique_ptr<Cursor> page_;
  int rows_in_page_ = 0;
  std::string last_ = "0";
};

}  // namespace

absl::StatusOr<std::unique_ptr<Cursor>> QueryInPages(Connection& connection,
                                                     const std::string& sql) {
  // At a stricter level, the copying would lock the rows that it reads.
  AKIN_RETURN_IF_ERROR(connection.Execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED"));
  // A column of the query with the same name would be merged into it.
  const std::string counter = fmt::format("akin_row_{:x}", std::random_device()());
  const absl::Status copied = connection.Execute(fmt::format(
      "CREATE TEMPORARY TABLE akin_rows ({} SERIAL) ENGINE = InnoDB AS {}", counter, sql));
  if (!copied.ok()) return nullptr;
  auto cursor = std::make_unique<PagedCursor>(connection, counter);
  AKIN_RETURN_IF_ERROR(cursor->FetchPage());
  return cursor;
}

}  // namespace akin::sql
