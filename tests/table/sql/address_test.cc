#include "table/sql/address.h"

#include <filesystem>

#include "table/open.h"
#include "tests/support.h"

namespace akin::sql {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Address, NamesATableOrAQuery) {
  const Address plain = ParseAddress("postgres://me@db:5433/shop#sales.주문").value();
  EXPECT_EQ(plain.target, "postgres://me@db:5433/shop");
  EXPECT_EQ(plain.table.schema, "sales");
  EXPECT_EQ(plain.table.name, "주문");
  EXPECT_EQ(ParseAddress(R"(odbc:shop#"a.b#""c")")->table.name, "a.b#\"c");
  EXPECT_EQ(ParseAddress("sqlite:a#1.db#v1.2")->table.name, "v1.2");
  EXPECT_EQ(ParseAddress("sqlite:a.db#(SELECT '#(@')")->query, "SELECT '#(@'");
}

TEST(Address, TakesTheNamesOfSqlServer) {
  const auto parts = [](const std::string& name) {
    const TableName table = ParseAddress("odbc:shop#" + name).value().table;
    EXPECT_EQ(ParseAddress("odbc:shop#" + table.Label())->table.Label(), table.Label());
    return table.catalog + "|" + table.schema + "|" + table.name;
  };
  EXPECT_EQ(parts("[orders]"), "||orders");
  EXPECT_EQ(parts("[dbo].[a.b]]c]"), "|dbo|a.b]c");
  EXPECT_EQ(parts("db.dbo.t"), "db|dbo|t");
  EXPECT_EQ(parts("db..t"), "db||t");
  EXPECT_EQ(parts("\"[t]\""), "||[t]");
  EXPECT_EQ(ParseAddress("sqlite:a.db#[t]")->table.name, "[t]");
}

TEST(Address, IsShownWithoutItsPassword) {
  for (const auto& [given, shown] : std::vector<std::pair<std::string, std::string>>{
           {"postgresql://me:s3cret@db/shop#t", "postgresql://me@db/shop#t"},
           {"postgresql://me:s3#cret@[::1]:5/shop#t", "postgresql://me@[::1]:5/shop#t"},
           {"postgresql:///shop?password=s3cret&host=/run#t", "postgresql:///shop?host=/run#t"},
           {"postgresql://db?user=me&pass%77ord=s3cret", "postgresql://db?user=me"},
           {"odbc:DSN=shop;pwd={s3;#}}cret};UID=me#t", "odbc:DSN=shop;UID=me#t"},
           {"odbc:DSN=shop;UID=me PWD=s3cret#t", "odbc:DSN=shop#t"},
           {"odbc:DSN=a;Database=passengers#\"t.1\"", "odbc:DSN=a;Database=passengers#\"t.1\""},
           {"a@b: c.csv", "a@b: c.csv"}}) {
    EXPECT_EQ(WithoutPassword(given), shown);
    EXPECT_EQ(WithoutPassword(shown), shown);
  }
}

TEST(Address, ThatIsMalformedIsNotRepeated) {
  for (const char* given :
       {"postgresql://me:s3@cret@db/shop#t", "postgresql://me:12/cret@db/shop#t",
        "postgresql://me:12#cret@db/shop", "postgresql://me:s3cret/shop#t",
        "postgresql://db/shop?password=s3&cret#t", "postgresql://db/shop&password=s3cret#t",
        "postgresql:/me:s3cret@db/shop#t", "postgress://me:s3cret@db/shop#t",
        "jdbc:mysql://db/shop?password=s3cret", "host=db password=s3cret", "me:s3cret@db/shop#t",
        "odbc:DSN=shop;PWD=s3;cret#t", "odbc:DSN=shop;PWD={s3cret#t", "odbc:PWD={s3#cret}",
        "odbc:me/s3cret@shop#t"}) {
    ASSERT_TRUE(IsAddress(given)) << given;
    const absl::Status status = ParseAddress(given).status();
    EXPECT_THAT(status, Fails(absl::StatusCode::kInvalidArgument, "Write ")) << given;
    EXPECT_THAT(status.ToString() + WithoutPassword(given), Not(HasSubstr("cret")));
  }
}

TEST(Address, IsMadeAbsolute) {
  EXPECT_EQ(Absolute("sqlite:a.db#t", "/jobs"), "sqlite:/jobs/a.db#t");
  EXPECT_EQ(Absolute("b.xlsx#2024", "/jobs"), "/jobs/b.xlsx#2024");
  EXPECT_EQ(Absolute("a.csv"), std::filesystem::current_path() / "a.csv");
  for (const char* same : {"-", "/a.csv", "sqlite::memory:", "odbc:shop#t", "postgres://db/a#t"}) {
    EXPECT_EQ(Absolute(same, "/jobs"), same);
  }
}

}  // namespace
}  // namespace akin::sql
