#include "table/sql/postgres_result.h"

#include <array>
#include <utility>

#include "base/null.h"
#include "base/status.h"
#include "table/sql/driver.h"

namespace akin::sql::postgres {
namespace {

// Up to here, reading what is left of a result is cheaper than cancelling it.
constexpr int kRowsWorthDraining = 1000;

class PostgresCursor final : public Cursor {
 public:
  PostgresCursor(const Address& address, PGconn* session) : address_(address), session_(session) {}
  ~PostgresCursor() override { Drain(); }

  // The columns come with the first row.
  absl::Status Start() {
    AKIN_RETURN_IF_ERROR(Receive());
    for (int i = 0; i < PQnfields(result_.get()); ++i) {
      columns_.push_back(
          {.name = PQfname(result_.get(), i), .kind = KindOf(PQftype(result_.get(), i))});
    }
    cells_.resize(columns_.size());
    row_ = cells_;
    return absl::OkStatus();
  }

  absl::StatusOr<bool> Next() override {
    if (!std::exchange(at_start_, false) && !ended_) {
      AKIN_RETURN_IF_ERROR(Receive());
    }
    if (ended_) return false;
    const PGresult* result = result_.get();
    for (size_t i = 0; i < row_.size(); ++i) {
      cells_[i] = PQgetisnull(result, 0, i) == 1
                      ? kNull
                      : std::string_view(PQgetvalue(result, 0, i), PQgetlength(result, 0, i));
    }
    return true;
  }

 private:
  absl::Status Receive() {
    result_ = Own(PQgetResult(session_));
    if (PQresultStatus(result_.get()) == PGRES_SINGLE_TUPLE) return absl::OkStatus();
    absl::Status status = Check(address_, session_, result_.get());
    Drain();
    return status;
  }

  void Drain() {
    if (std::exchange(ended_, true)) return;
    for (int rows = 0; const Result result = Own(PQgetResult(session_)); ++rows) {
      const ExecStatusType status = PQresultStatus(result.get());
      if (status == PGRES_COPY_IN || status == PGRES_COPY_OUT) return;  // These would never end.
      if (rows != kRowsWorthDraining) continue;
      const std::unique_ptr<PGcancel, decltype(&PQfreeCancel)> cancel(PQgetCancel(session_),
                                                                      PQfreeCancel);
      std::array<char, 256> ignored{};
      PQcancel(cancel.get(), ignored.data(), ignored.size());
    }
  }

  const Address& address_;
  PGconn* const session_;
  Result result_ = Own(nullptr);
  std::vector<std::string_view> cells_;
  bool at_start_ = true;
  bool ended_ = false;
};

}  // namespace

std::string_view Field(const PGresult* result, int code) {
  const char* text = PQresultErrorField(result, code);
  return text == nullptr ? "" : text;
}

absl::Status Check(const Address& address, PGconn* session, const PGresult* result) {
  if (PQresultStatus(result) != PGRES_FATAL_ERROR) return absl::OkStatus();
  const std::string_view state = Field(result, PG_DIAG_SQLSTATE);
  const std::string_view message = Field(result, PG_DIAG_MESSAGE_PRIMARY);
  if (state.empty()) return Failure(address, "08", PQerrorMessage(session));  // From libpq itself.
  // A user's RAISE may claim any state.
  if (Field(result, PG_DIAG_SOURCE_FUNCTION) == "exec_stmt_raise") {
    return Failure(address, "P0001", message);
  }
  // These name the constraint, and keep the row for their DETAIL.
  if (state.starts_with("23"))
    return Failure(address, absl::StatusCode::kFailedPrecondition, message);
  return Failure(address, state, message);
}

// The numbers of the built-in types never change.
Kind KindOf(Oid type) {
  const auto is = [&](auto... types) { return ((type == static_cast<Oid>(types)) || ...); };
  if (is(20, 21, 23)) return Kind::kInteger;
  if (is(700, 701)) return Kind::kReal;
  if (is(1700)) return Kind::kNumber;
  if (is(17)) return Kind::kBytes;
  return is(19, 25, 1042, 1043) ? Kind::kText : Kind::kOther;
}

absl::StatusOr<std::unique_ptr<Cursor>> ReceiveRows(const Address& address, PGconn* session) {
  PQsetSingleRowMode(session);
  auto cursor = std::make_unique<PostgresCursor>(address, session);
  AKIN_RETURN_IF_ERROR(cursor->Start());
  return cursor;
}

}  // namespace akin::sql::postgres
