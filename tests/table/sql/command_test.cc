#include "fmt/format.h"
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

TEST_F(DatabaseCommand, KeepsTheTablesBehindItsInputs) {
  const std::string shop = fmt::format("sqlite:{}", folder_.Path("shop.db"));
  Sql(shop,
      "CREATE TABLE firms (id text, name text); CREATE VIEW some AS SELECT * FROM firms LIMIT 1;"
      "INSERT INTO firms VALUES ('1', 'Tern Freight'), ('2', 'Heron Tools')");
  folder_.Write("in.csv", "id,name\n9,Tern Fraight\n");
  ASSERT_EQ(
      Try("index create i --reference sqlite:shop.db#some --key id --on name --data-dir d").code,
      0);
  const auto job = [&](const std::string& name, const std::string& source,
                       const std::string& steps) {
    return "cleanse " + folder_.Write(name, fmt::format("read: {}\nsteps:\n{}", source, steps));
  };
  const std::string query = "{table: 'sqlite:shop.db', query: 'SELECT * FROM firms LIMIT 1'}";
  const std::string write = "  - write: 'sqlite:shop.db#firms'\n";
  const std::string output = " --select id,name -o sqlite:shop.db#firms";
  for (const std::string& command :
       {"group sqlite:shop.db#some --on name" + output,
        "lookup in.csv --reference 'sqlite:shop.db#(SELECT * FROM firms)' --on name" + output,
        "lookup in.csv --index i --data-dir d" + output, job("a.yaml", query, write),
        job("b.yaml", "in.csv",
            write + "  - lookup: {reference: 'sqlite:shop.db#some', columns: [name]}\n  - write: "
                    "out.csv\n")}) {
    EXPECT_THAT(Refusal(command), HasSubstr("holds the rows behind")) << command;
  }
  EXPECT_EQ(ReadTable(shop + "#firms")->rows.size(), 2);

  EXPECT_EQ(
      Try(job("c.yaml", query, "  - write: {table: 'sqlite:shop.db#firms', append: true}\n")).code,
      0);
  EXPECT_EQ(ReadTable(shop + "#firms")->rows.size(), 3);
  EXPECT_EQ(Try("group sqlite:shop.db#some --on name --overwrite" + output).code, 0);
  EXPECT_EQ(ReadTable(shop + "#firms")->rows.size(), 1);
}

TEST_F(DatabaseCommand, ThatFailsLeavesNoDatabase) {
  folder_.Write("bad.csv", "name\nTern\n\"open\n");
  const auto before = folder_.List();
  EXPECT_THAT(Refusal("group bad.csv --on name -o sqlite:new.db#t"), HasSubstr("bad.csv:3"));
  EXPECT_EQ(folder_.List(), before);
}

}  // namespace
}  // namespace akin
