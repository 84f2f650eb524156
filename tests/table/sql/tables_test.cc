#include <fmt/core.h>

#include <algorithm>

#include "base/null.h"
#include "base/status.h"
#include "table/open.h"
#include "table/sql/connection.h"
#include "table/sql/transactions.h"
#include "tests/table/sql/postgres_server.h"

namespace akin::sql {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using enum absl::StatusCode;

// The text "NULL" stands for NULL.
using Rows = std::vector<std::vector<std::string>>;

absl::StatusOr<Rows> Read(const std::string& table, const ReadOptions& options = {}) {
  AKIN_ASSIGN_OR_RETURN(const auto reader, OpenReader(table, options));
  Rows rows = {reader->header()};
  AKIN_RETURN_IF_ERROR(ForEachRow(*reader, [&](Row row) {
    rows.emplace_back();
    for (const std::string_view cell : row) rows.back().emplace_back(IsNull(cell) ? "NULL" : cell);
    return absl::OkStatus();
  }));
  return rows;
}

absl::StatusOr<std::unique_ptr<TableWriter>> Prepared(const std::string& table, const Rows& rows,
                                                      const WriteOptions& options = {}) {
  AKIN_ASSIGN_OR_RETURN(auto writer, OpenWriter(table, rows[0], options));
  for (const auto& row : std::span(rows).subspan(1)) {
    Parameters cells(row.begin(), row.end());
    std::ranges::replace(cells, std::string_view("NULL"), kNull);
    AKIN_RETURN_IF_ERROR(writer->Write(cells));
  }
  AKIN_RETURN_IF_ERROR(writer->Prepare());
  return writer;
}

absl::Status Write(const std::string& table, const Rows& rows, const WriteOptions& options = {}) {
  AKIN_ASSIGN_OR_RETURN(const auto writer, Prepared(table, rows, options));
  return writer->Commit();
}

class DatabaseTest : public testing::Test {
 protected:
  explicit DatabaseTest(const std::string& road)
      : on_postgres_(road.ends_with("Postgres")), through_odbc_(road.starts_with("Odbc")) {
    if (on_postgres_) {
      name_ = PostgresServer::Shared().NewDatabase();
      native_ = PostgresServer::Shared().Url(name_);
      database_ = through_odbc_ ? PostgresServer::Shared().Odbc(name_) : native_;
    } else {
      native_ = fmt::format("sqlite:{}", folder_.Path("가.db"));
      database_ = through_odbc_
                      ? fmt::format("odbc:Driver=SQLite3;Database={}", folder_.Path("가.db"))
                      : native_;
    }
  }

  std::string At(const std::string& table) const { return fmt::format("{}#{}", database_, table); }
  std::string Native(const std::string& table) const {
    return fmt::format("{}#{}", native_, table);
  }

  void Sql(const std::string& sql) const {
    ASSERT_THAT(Connect(*ParseAddress(native_), Access::kCreate).value()->Execute(sql), IsOk());
  }

  const bool on_postgres_;
  const bool through_odbc_;
  Scratch folder_;
  std::string name_;
  std::string native_;
  std::string database_;
};

class AnyDatabase : public testing::WithParamInterface<std::string>, public DatabaseTest {
 protected:
  AnyDatabase() : DatabaseTest(GetParam()) {}
};

INSTANTIATE_TEST_SUITE_P(, AnyDatabase,
                         testing::Values("Sqlite", "Postgres", "OdbcSqlite", "OdbcPostgres"),
                         [](const auto& road) { return road.param; });

TEST_P(AnyDatabase, KeepsEveryNameAndText) {
  Rows rows = {{"주소", "a\"; DROP TABLE t; --", "select ?"},
               {"서울 똠방각하 😀", "007", "NULL"},
               {"", " '); -- ", "\\N\t\\.\r\n\n"},
               {"123456789012345678901234567890", "{fn now()}", ""}};
  for (int i = 0; i < 20'000; ++i) rows.back()[2] += "긴😀";
  for (int i = 0; i < 2500; ++i) rows.push_back({std::to_string(i), "NULL", ""});
  const std::string table = R"("표 ""1"";")";
  ASSERT_THAT(Write(At(table), rows), IsOk());
  EXPECT_TRUE(Read(Native(table)).value() == rows);
  EXPECT_TRUE(Read(At(table)).value() == rows);
}

TEST_P(AnyDatabase, KeepsTypedValues) {
  Sql(fmt::format("CREATE TABLE t (n bigint, r double precision, d date, b {})",
                  on_postgres_ ? "bytea" : "blob"));
  Rows rows = {{"n", "r", "d", "b"},
               {"9223372036854775807", "0.125", "2024-03-09", "\\x00ff"},
               {"-1", "-2.5", "9999-12-31", "\\x" + std::string(40'000, 'a')},
               {"", "", "", "NULL"}};
  ASSERT_THAT(Write(At("t"), rows), IsOk());
  rows.back().assign(4, "NULL");
  EXPECT_TRUE(Read(Native("t")).value() == rows);
  EXPECT_TRUE(Read(At("t")).value() == rows);
}

TEST_P(AnyDatabase, GivesNumbersNumericColumns) {
  using enum CellType;
  ASSERT_THAT(Write(At("t"), {{"a", "n", "s"}, {"1", "10", "0.9500"}, {"2", "9", "1.0000"}},
                    {.types = {kText, kCount, kScore}}),
              IsOk());
  EXPECT_EQ(Read(Native("(SELECT n FROM t WHERE s > 0.9 ORDER BY n)")).value(),
            (Rows{{"n"}, {"9"}, {"10"}}));
  const auto reader = OpenReader(At("t")).value();
  EXPECT_THAT((std::vector{reader->type(0), reader->type(1), reader->type(2)}),
              ElementsAre(kText, kCount, kNumber));
}

TEST_P(AnyDatabase, ReadsViewsAndQueriesLessExcludedColumns) {
  Sql("CREATE TABLE t (a text, pin text); INSERT INTO t VALUES ('x', '1');"
      "CREATE VIEW v AS SELECT * FROM t");
  const Rows narrow = {{"a"}, {"x"}};
  EXPECT_EQ(Read(At("v"), {.excluded = {"PIN"}}).value(), narrow);
  EXPECT_EQ(Read(At("(SELECT pin, a FROM t)"), {.excluded = {"pin"}}).value(), narrow);
  EXPECT_EQ(Read(database_, {.query = "SELECT a FROM t"}).value(), narrow);
  EXPECT_THAT(Read(At("t"), {.excluded = {"pim"}}), Fails(kInvalidArgument, "mean \"pin\"?"));
  EXPECT_THAT(Read(At("(SELECT a, a FROM t)")), Fails(kInvalidArgument, "Rename one with AS"));
  EXPECT_THAT(Read(At("tt")), Fails(kNotFound, "Its tables are: "));
  EXPECT_THAT(Read(database_), Fails(kNotFound, "needs a #TABLE"));
}

TEST_P(AnyDatabase, IsNotChangedByReading) {
  Sql("CREATE TABLE t (a text); INSERT INTO t VALUES ('x')");
  EXPECT_THAT(Read(At("(DELETE FROM t)")), Not(IsOk()));
  Read(At("(DELETE FROM t RETURNING a)")).IgnoreError();
  EXPECT_EQ(Read(At("t")).value(), (Rows{{"a"}, {"x"}}));
}

TEST_P(AnyDatabase, ReplacesRowsButKeepsTheTable) {
  Sql("CREATE TABLE t (id integer PRIMARY KEY, a text, b text DEFAULT 'new');"
      "INSERT INTO t VALUES (1, 'old', 'old')");
  ASSERT_THAT(Write(At("t"), {{"A", "id"}, {"x", "2"}}), IsOk());
  ASSERT_THAT(Write(At("t"), {{"id"}, {"3"}}, {.append = true}), IsOk());
  const Rows rows = {{"id", "a", "b"}, {"2", "x", "new"}, {"3", "NULL", "new"}};
  EXPECT_EQ(Read(At("t")).value(), rows);

  EXPECT_THAT(Write(At("t"), {{"id", "c"}}), Fails(kInvalidArgument, "no column \"c\""));
  for (const Rows& bad : {Rows{{"id"}, {"4417"}, {"4417"}}, Rows{{"id"}, {"1"}, {"x4417"}}}) {
    const absl::Status status = Write(At("t"), bad);
    EXPECT_THAT(status.ToString(),
                HasSubstr(through_odbc_ && on_postgres_ ? "rows 1 to 2" : "row 2"));
    EXPECT_THAT(status.ToString(), Not(HasSubstr("4417")));
  }
  EXPECT_THAT(Prepared(At("t"), {{"id"}, {"9"}}), IsOk());
  EXPECT_EQ(Read(At("t")).value(), rows);
}

TEST_P(AnyDatabase, RemakesABareTableWithOtherColumns) {
  ASSERT_THAT(Write(At("t"), {{"a"}, {"1"}}), IsOk());
  EXPECT_THAT(Write(At("t"), {{"b"}}, {.append = true}), Fails(kInvalidArgument, "no column"));
  EXPECT_EQ(Write(At("t"), {{"b"}, {"2"}}).ok(), !through_odbc_);
  EXPECT_EQ(Read(At("t")).value(), through_odbc_ ? (Rows{{"a"}, {"1"}}) : (Rows{{"b"}, {"2"}}));
}

TEST_P(AnyDatabase, CommitsSeveralTablesTogether) {
  Sql("CREATE TABLE other (a text)");
  const Rows rows = {{"a"}, {"1"}};
  for (const bool commit : {false, true}) {
    {
      Transactions transactions;
      ASSERT_THAT(Write(At("t"), rows, {.transactions = &transactions}), IsOk());
      ASSERT_THAT(Write(At("u"), rows, {.transactions = &transactions}), IsOk());
      ASSERT_THAT(transactions.Prepare(), IsOk());
      EXPECT_THAT(commit ? transactions.Commit() : absl::OkStatus(), IsOk());
    }
    EXPECT_EQ(Read(At("t")).ok(), commit);
    EXPECT_EQ(Read(At("u")).ok(), commit);
  }
}

TEST_P(AnyDatabase, CopiesOneTableToAnother) {
  Sql("CREATE TABLE t (a text); INSERT INTO t WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL "
      "SELECT i + 1 FROM n WHERE i < 5000) SELECT i || '" +
      std::string(1000, 'x') + "' FROM n");
  EXPECT_THAT(OpenReader(At("t")).value()->Next(), IsOk());  // One that is left unfinished.
  const auto reader = OpenReader(At("t")).value();
  const auto writer = OpenWriter(At("u"), reader->header()).value();
  ASSERT_THAT(ForEachRow(*reader, [&](Row row) { return writer->Write(row); }), IsOk());
  ASSERT_THAT(writer->Commit(), IsOk());
  EXPECT_TRUE(Read(At("u")).value() == Read(At("t")).value());
}

TEST_P(AnyDatabase, KnowsATableUnderAnotherName) {
  Sql("CREATE TABLE t (a text)");
  EXPECT_TRUE(Overlap(At("t"), Native(on_postgres_ ? "public.t" : "T")));
  EXPECT_FALSE(Overlap(At("t"), Native("u")));
  EXPECT_FALSE(Overlap(At("t"), fmt::format("sqlite:{}#t", folder_.Path("other.db"))));
}

class Sqlite : public DatabaseTest {
 protected:
  Sqlite() : DatabaseTest("Sqlite") {}
};

TEST_F(Sqlite, LeavesNoFileBehind) {
  EXPECT_THAT(Read(At("t")), Fails(kNotFound, "No such file"));
  EXPECT_THAT(Read(fmt::format("odbc:Driver=SQLite3;Database={}#t", folder_.Path("a"))),
              Not(IsOk()));
  EXPECT_THAT(Prepared(At("t"), {{"a"}, {"1"}}), IsOk());
  EXPECT_THAT(Write(At("t"), {{"a", "A"}}), Fails(kInvalidArgument, "duplicate column"));
  EXPECT_THAT(folder_.List(), IsEmpty());
  Sql("PRAGMA journal_mode = WAL; CREATE TABLE t (a)");
  EXPECT_THAT(Read(At("t")), IsOk());
  EXPECT_THAT(folder_.List(), ElementsAre("가.db"));
  EXPECT_TRUE(Overlap(At("t"), folder_.Path("가.db")));
}

TEST_F(Sqlite, IsNotMistakenForText) {
  Sql("CREATE TABLE t (a)");
  EXPECT_THAT(Write(folder_.Path("가.db"), {{"a"}}), Fails(kInvalidArgument, "Write sqlite:"));
  EXPECT_THAT(Read(folder_.Path("가.db#t")), Fails(kInvalidArgument, "Write sqlite:"));
  EXPECT_THAT(Read(At(R"((SELECT "b" FROM t))")), Fails(kInvalidArgument, "no such column: b"));
}

TEST_F(Sqlite, LosesNoDigitAndPassesNoBadText) {
  EXPECT_EQ(Read("sqlite::memory:#(SELECT 0.1 + 0.2 AS a)").value()[1][0], "0.30000000000000004");
  Sql("CREATE TABLE t (n integer, a text); INSERT INTO t VALUES (1, CAST(x'b0a1' AS text))");
  EXPECT_THAT(Read(At("t")), Fails(kInvalidArgument, "row 1: \"a\" is not UTF-8"));
  EXPECT_THAT(Read(At("t"), {.excluded = {"a"}}), IsOk());
  EXPECT_THAT(Write(At("t"), {{"n"}, {"9223372036854775808"}}), Fails(kInvalidArgument, "round"));
  EXPECT_THAT(Read(At("(SELECT zeroblob(600000))")), Fails(kInvalidArgument, "more than 1 MiB"));
}

class Postgres : public DatabaseTest {
 protected:
  Postgres() : DatabaseTest("Postgres") {}

  PostgresServer& server_ = PostgresServer::Shared();
};

TEST_F(Postgres, KeepsGrantsAndNeverSelectsAnExcludedColumn) {
  Sql("CREATE TABLE t (a text, pin text); CREATE USER clerk PASSWORD 's3cret';"
      "GRANT SELECT (a) ON t TO clerk");
  ASSERT_THAT(Write(At("t"), {{"a", "pin"}, {"x", "1"}}), IsOk());
  const std::string table = server_.Url(name_, "clerk:s3cret") + "#t";
  EXPECT_EQ(Read(table, {.excluded = {"pin"}}).value(), (Rows{{"a"}, {"x"}}));
  EXPECT_THAT(Read(table), Fails(kPermissionDenied, "permission denied"));
  EXPECT_THAT(Read(server_.Odbc(name_, "clerk:s3cret") + "#(SELECT a FROM t)"), IsOk());
}

TEST_F(Postgres, TakesAnyPasswordApart) {
  Sql("CREATE USER keeper PASSWORD 'a;b}#@ %41+&=비'");
  for (const std::string& database :
       {server_.Url(name_, "keeper"), server_.Odbc(name_, "keeper")}) {
    const std::string table = database + "#(SELECT 1)";
    const std::string with = WithPassword(table, "a;b}#@ %41+&=비").value();
    EXPECT_THAT(Read(table), Not(IsOk()));
    EXPECT_THAT(Read(with), IsOk());
    EXPECT_EQ(WithoutPassword(with), table);
  }
}

TEST_F(Postgres, ShowsNoPasswordAndNoValue) {
  Sql(R"(CREATE TABLE t (a text); INSERT INTO t VALUES ('s3cret');
         CREATE FUNCTION f(text) RETURNS text LANGUAGE plpgsql AS
           $$BEGIN RAISE '%', $1 USING ERRCODE = '42000'; END$$)");
  for (const std::string& table :
       {server_.Url(name_, "s3:s3cret") + "#t", server_.Odbc(name_, "s3:s3cret") + "#t",
        server_.Url(name_, "akin:s3cret%zz") + "#t", At("(SELECT a::int FROM t)"),
        At("(SELECT f(a) FROM t)"), server_.Odbc(name_) + "#(SELECT a::int FROM t)"}) {
    const absl::Status status = Read(table).status();
    EXPECT_THAT(status, Not(IsOk()));
    EXPECT_THAT(status.ToString(), Not(HasSubstr("s3cret")));
  }
}

TEST_F(Postgres, RefusesWhatItWouldDamage) {
  Sql("CREATE TABLE t (a text PRIMARY KEY); CREATE TABLE u (a text REFERENCES t ON DELETE "
      "CASCADE)");
  for (const std::string& database : {native_, server_.Odbc(name_)}) {
    EXPECT_THAT(Write(database + "#t", {{"a"}}), Fails(kInvalidArgument, "through a foreign key"));
    EXPECT_THAT(Write(database + "#v", {{"a"}, {{'a', '\0', 'b'}}}),
                Fails(kInvalidArgument, "zero"));
    EXPECT_THAT(Write(database + "#v", {{std::string(64, 'a')}}),
                Fails(kInvalidArgument, "shorter"));
  }
}

// A reader that held the whole result would meet the error before it gave a row.
TEST_F(Postgres, Streams) {
  for (const std::string& database : {native_, server_.Odbc(name_)}) {
    const auto reader =
        OpenReader(database + "#(SELECT 1 / (i - 5000) FROM generate_series(1, 5000) AS i)");
    ASSERT_THAT(reader, IsOk());
    EXPECT_THAT((*reader)->Next(), IsOk());
    EXPECT_THAT(ForEachRow(**reader, [](Row) { return absl::OkStatus(); }),
                Fails(kInvalidArgument, "divided by zero"));
  }
}

TEST_F(Postgres, IsUnavailableWhileItIsDown) {
  const auto connection = Connect(*ParseAddress(native_), Access::kWrite).value();
  server_.Stop();
  EXPECT_THAT(connection->Fetch("SELECT $1::text", {kNull}), Fails(kUnavailable, name_));
  EXPECT_THAT(Read(At("(SELECT 1)")), Fails(kUnavailable, name_));
  server_.Start();
  EXPECT_THAT(Read(At("(SELECT 1)")), IsOk());
}

}  // namespace
}  // namespace akin::sql
