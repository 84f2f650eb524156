#include "fmt/core.h"
#include "table/open.h"
#include "table/sql/connection.h"
#include "tests/e2e/process.h"
#include "tests/table/sql/postgres_server.h"

namespace akin {
namespace {

using testing::HasSubstr;
using testing::Not;
using Rows = std::vector<std::vector<std::string>>;

class DatabaseCommand : public CommandTest {
 protected:
  static void Sql(const std::string& database, const std::string& sql) {
    const auto connection = sql::Connect(*sql::ParseAddress(database), sql::Access::kCreate);
    ASSERT_THAT(connection.value()->Execute(sql), IsOk());
  }
};

TEST_F(DatabaseCommand, LooksUpFromOneDatabaseInAnother) {
  PostgresServer& server = PostgresServer::Shared();
  const std::string name = server.NewDatabase();
  const std::string shop = fmt::format("sqlite:{}", folder_.Path("shop.db"));
  Sql(server.Url(name),
      "CREATE TABLE firms (name text, city text);"
      "INSERT INTO firms VALUES ('푸른솔 상회', NULL), ('Tern Freight', '')");
  Sql(shop,
      "CREATE TABLE orders (id text, name text, note text);"
      "INSERT INTO orders VALUES ('007', '푸른솔상회', NULL), ('008', 'TERN FREIGHT', '')");
  for (const std::string& database :
       {server.Url(name, "akin:s3cret"), server.Odbc(name, "akin:s3cret")}) {
    const std::string lookup =
        fmt::format("lookup sqlite:shop.db#orders --on name --reference '{}#firms' ", database);
    const Outcome outcome = Try(lookup + "-o sqlite:shop.db#out --report report.html");
    ASSERT_EQ(outcome.code, 0) << outcome.err;
    EXPECT_THAT(outcome.err + folder_.Read("report.html"), Not(HasSubstr("s3cret")));
    EXPECT_EQ(
        ReadTable(shop +
                  "#(SELECT id, typeof(note), typeof(ref_city), typeof(_Similarity) FROM out)")
            ->rows,
        (Rows{{"007", "null", "null", "real"}, {"008", "text", "text", "real"}}));

    for (const std::string& input : {shop + "#ORDERS", folder_.Path("shop.db"),
                                     server.Url(name, "akin:s3cret") + "#public.firms"}) {
      const std::string refusal = Refusal(fmt::format("{}-o '{}'", lookup, input));
      EXPECT_THAT(refusal, HasSubstr("is also an input"));
      EXPECT_THAT(refusal, Not(HasSubstr("s3cret")));
    }
  }
}

TEST_F(DatabaseCommand, ThatFailsLeavesNoDatabase) {
  folder_.Write("bad.csv", "name\nTern\n\"open\n");
  const auto before = folder_.List();
  EXPECT_THAT(Refusal("group bad.csv --on name -o sqlite:new.db#t"), HasSubstr("bad.csv:3"));
  EXPECT_EQ(folder_.List(), before);
}

}  // namespace
}  // namespace akin
