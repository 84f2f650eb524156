#include "base/sqlite/sqlite.h"

#include <cerrno>

#include "base/bytes.h"
#include "base/null.h"
#include "base/status.h"

namespace akin::sqlite {
namespace {

constexpr int kBusyMilliseconds = 10'000;

}  // namespace

void Statement::BindInteger(uint64_t value) {
  sqlite3_bind_int64(handle(), ++bound_, static_cast<int64_t>(value));
}

void Statement::BindReal(double value) { sqlite3_bind_double(handle(), ++bound_, value); }

void Statement::BindText(std::string_view text) {
  sqlite3_bind_text64(handle(), ++bound_, text.data(), text.size(), SQLITE_STATIC, SQLITE_UTF8);
}

void Statement::BindBlob(std::string_view bytes) {
  sqlite3_bind_blob64(handle(), ++bound_, bytes.data(), bytes.size(), SQLITE_STATIC);
}

void Statement::BindCell(std::string_view cell) {
  if (cell.empty()) cell = IsNull(cell) ? std::string_view() : std::string_view("");
  BindText(cell);
}

absl::StatusOr<bool> Statement::Step() {
  const int result = sqlite3_step(handle());
  if (result == SQLITE_ROW) return true;
  if (result != SQLITE_DONE) return translate_(sqlite3_db_handle(handle()));
  Reset();
  return false;
}

void Statement::Reset() {
  sqlite3_reset(handle());
  bound_ = 0;
}

uint64_t Statement::Integer(int column) const { return sqlite3_column_int64(handle(), column); }

std::string_view Statement::Bytes(int column) const {
  const void* bytes = sqlite3_column_blob(handle(), column);
  return {static_cast<const char*>(bytes),
          static_cast<size_t>(sqlite3_column_bytes(handle(), column))};
}

std::span<const std::string_view> Statement::Cells(std::string (*format_real)(double)) {
  const int count = sqlite3_column_count(handle());
  cells_.resize(count);
  formatted_.resize(count);
  for (int i = 0; i < count; ++i) {
    switch (sqlite3_column_type(handle(), i)) {
      case SQLITE_NULL:
        cells_[i] = kNull;
        break;
      case SQLITE_FLOAT:
        cells_[i] = formatted_[i] = format_real(sqlite3_column_double(handle(), i));
        break;
      case SQLITE_BLOB:
        cells_[i] = formatted_[i] = FormatBytes(Bytes(i));
        break;
      default:  // Unlike Bytes(), this converts the text of a UTF-16 database.
        const char* text = reinterpret_cast<const char*>(sqlite3_column_text(handle(), i));
        cells_[i] = {text, static_cast<size_t>(sqlite3_column_bytes(handle(), i))};
    }
  }
  return cells_;
}

std::vector<std::string> Statement::ColumnNames() const {
  std::vector<std::string> names(sqlite3_column_count(handle()));
  for (size_t i = 0; i < names.size(); ++i) names[i] = sqlite3_column_name(handle(), i);
  return names;
}

absl::Status Database::Open(const std::string& path, int flags) {
  sqlite3* opened = nullptr;
  const int result = sqlite3_open_v2(path.c_str(), &opened, flags | SQLITE_OPEN_NOMUTEX, nullptr);
  database_.reset(opened);
  AKIN_RETURN_IF_ERROR(Check(result));
  return Check(sqlite3_busy_timeout(opened, kBusyMilliseconds));
}

absl::Status Database::Execute(const std::string& sql) const {
  errno = 0;  // The translator may look at it.
  return Check(sqlite3_exec(handle(), sql.c_str(), nullptr, nullptr, nullptr));
}

absl::StatusOr<Statement> Database::Prepare(const std::string& sql) const {
  sqlite3_stmt* compiled = nullptr;
  const char* rest = nullptr;
  AKIN_RETURN_IF_ERROR(Check(sqlite3_prepare_v2(handle(), sql.c_str(), -1, &compiled, &rest)));
  Statement first(compiled, translate_);
  AKIN_RETURN_IF_ERROR(Check(sqlite3_prepare_v2(handle(), rest, -1, &compiled, nullptr)));
  const Statement second(compiled, nullptr);
  if (first.handle() == nullptr || second.handle() != nullptr) {
    return Invalid("a query for SQLite is one statement.");
  }
  return first;
}

absl::Status Database::Check(int result) const {
  return result == SQLITE_OK ? absl::OkStatus() : translate_(handle());
}

}  // namespace akin::sqlite
