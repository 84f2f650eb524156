// The addresses of database tables. They are only parsed: nothing connects.

#include "absl/strings/match.h"
#include "table/sql/address.h"
#include "tests/fuzz/support.h"

namespace akin::fuzz {
namespace {

// It has each sign that means something in an address.
constexpr const char* kPassword = "hunter2 }};{=@:/?&#(%41\"hunter2";

// A label is stored, and opened again later, so it must name the same table.
void CheckLabel(const sql::Address& address) {
  const std::string label = address.Label();
  const absl::StatusOr<sql::Address> again = sql::ParseAddress(label);
  FUZZ_CHECK(again.ok() && again->Label() == label, label);
  FUZZ_CHECK(again->dialect == address.dialect && again->query == address.query, label);
  FUZZ_CHECK(again->table.Label() == address.table.Label(), label);
}

void CheckHidesPassword(sql::Address address) {
  address.AddPassword(kPassword);
  FUZZ_CHECK(!absl::StrContains(address.Label(), "hunter2"), address.Label());
  const std::string censored = address.Censor(kPassword);
  FUZZ_CHECK(address.dialect == sql::Dialect::kSqlite || censored == "***", censored);
}

}  // namespace

void Fuzz(std::string_view input) {
  const std::string text(input);
  const absl::StatusOr<sql::Address> address = sql::ParseAddress(text);
  if (!address.ok()) {
    CheckRefusal(address.status());
    // A malformed address may have its password anywhere.
    const std::string shown = sql::WithoutPassword(text);
    FUZZ_CHECK(shown == (sql::IsAddress(text) ? "(a malformed address)" : text), shown);
    return;
  }
  FUZZ_CHECK(sql::IsAddress(text));
  CheckLabel(*address);
  if (!absl::StrContains(address->Label(), "hunter2")) CheckHidesPassword(*address);
}

}  // namespace akin::fuzz
