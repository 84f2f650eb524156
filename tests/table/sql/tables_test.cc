#include "table/sql/transactions.h"
#include "tests/table/sql/fixture.h"

namespace akin::sql {
namespace {

INSTANTIATE_TEST_SUITE_P(, AnyDatabase,
                         testing::Values("Sqlite", "Postgres", "OdbcSqlite", "OdbcPostgres",
                                         "OdbcMariaDb"),
                         [](const auto& driver) { return driver.param; });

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
  using enum CellType::Family;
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
  Sql("CREATE TABLE t (a text, pin text); INSERT INTO t VALUES ('x', '1'); "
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
  Sql("CREATE TABLE t (id integer PRIMARY KEY, a text, b text DEFAULT 'new'); "
      "INSERT INTO t VALUES (1, 'old', 'old')");
  ASSERT_THAT(Write(At("t"), {{"A", "id"}, {"x", "2"}}), IsOk());
  ASSERT_THAT(Write(At("t"), {{"id"}, {"3"}}, {.append = true}), IsOk());
  const Rows rows = {{"id", "a", "b"}, {"2", "x", "new"}, {"3", "NULL", "new"}};
  EXPECT_EQ(Read(At("t")).value(), rows);

  EXPECT_THAT(Write(At("t"), {{"id", "c"}}), Fails(kInvalidArgument, "no column \"c\""));
  for (const Rows& bad : {Rows{{"id"}, {"4417"}, {"4417"}}, Rows{{"id"}, {"1"}, {"x4417"}}}) {
    const absl::Status status = Write(At("t"), bad, {.overwrite = true});
    EXPECT_THAT(
        status.ToString(),
        HasSubstr(through_odbc_ && (on_postgres_ || on_mariadb_) ? "rows 1 to 2" : "row 2"));
    EXPECT_THAT(status.ToString(), Not(HasSubstr("4417")));
  }
  EXPECT_THAT(Prepared(At("t"), {{"id"}, {"9"}}, {.overwrite = true}), IsOk());
  EXPECT_EQ(Read(At("t")).value(), rows);
}

TEST_P(AnyDatabase, RemakesABareTableWithOtherColumns) {
  ASSERT_THAT(Write(At("t"), {{"a"}, {"1"}}), IsOk());
  EXPECT_THAT(Write(At("t"), {{"b"}}, {.append = true}), Fails(kInvalidArgument, "no column"));
  EXPECT_EQ(Write(At("t"), {{"b"}, {"2"}}).ok(), !on_mariadb_);
  EXPECT_EQ(Read(At("t")).value(), on_mariadb_ ? (Rows{{"a"}, {"1"}}) : (Rows{{"b"}, {"2"}}));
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
  Rows rows = {{"a"}};
  for (int i = 0; i < 5000; ++i) rows.push_back({fmt::format("{:x<1000}", i)});
  ASSERT_THAT(Write(At("t"), rows), IsOk());
  EXPECT_THAT(OpenReader(At("t")).value()->Next(), IsOk());  // One that is left unfinished.
  const auto reader = OpenReader(At("t")).value();
  const auto writer = OpenWriter(At("u"), reader->header()).value();
  ASSERT_THAT(ForEachRow(*reader, [&](Row row) { return writer->Write(row); }), IsOk());
  ASSERT_THAT(writer->Commit(), IsOk());
  EXPECT_TRUE(Read(At("u")).value() == rows);
}

TEST_P(AnyDatabase, KnowsATableUnderAnotherName) {
  Sql("CREATE TABLE t (a text)");
  EXPECT_TRUE(Overlap(At("t"), Native(on_postgres_  ? "public.t"
                                      : on_mariadb_ ? name_ + ".t"
                                                    : "T")));
  EXPECT_FALSE(Overlap(At("t"), Native("u")));
  EXPECT_FALSE(Overlap(At("t"), fmt::format("sqlite:{}#t", folder_.Path("other.db"))));
}

TEST_P(AnyDatabase, KeepsAnUnrelatedTableUnlessToldToOverwrite) {
  Sql("CREATE TABLE t (a text, b text); INSERT INTO t VALUES ('1', '2')");
  const Rows fewer = {{"a"}, {"x"}};
  const Rows other = {{"c"}, {"x"}};
  EXPECT_THAT(Write(At("t"), fewer), Fails(kInvalidArgument, "values of b would be lost"));
  EXPECT_THAT(Write(At("t"), other),
              Fails(kInvalidArgument, on_mariadb_ ? "no column" : "--overwrite"));
  EXPECT_EQ(Read(At("t")).value(), (Rows{{"a", "b"}, {"1", "2"}}));
  EXPECT_THAT(Write(At("t"), fewer, {.overwrite = true}), IsOk());
  EXPECT_THAT(Write(At("t"), fewer), IsOk());
  EXPECT_EQ(Write(At("t"), other, {.overwrite = true}).ok(), !on_mariadb_);
}

TEST_P(AnyDatabase, ReplacesItsOwnTableUntilAUserAddsToIt) {
  const Rows both = {{"a", "b"}, {"1", "2"}};
  ASSERT_THAT(Write(At("t"), both), IsOk());
  EXPECT_THAT(Write(At("t"), {{"a"}, {"1"}}), IsOk());
  Sql("ALTER TABLE t ADD note text; UPDATE t SET note = 'checked'");
  EXPECT_THAT(Write(At("t"), both), Fails(kInvalidArgument, "values of note would be lost"));
  Sql("CREATE TABLE u (a text, _Verdict text); INSERT INTO u VALUES ('1', 'none')");
  if (on_postgres_) Sql(R"(ALTER TABLE u RENAME _verdict TO "_Verdict")");
  EXPECT_THAT(Write(At("u"), {{"a"}, {"1"}}), IsOk());
}

TEST_P(AnyDatabase, KnowsTheTablesBehindAQueryOrAView) {
  Sql("CREATE TABLE t (a text); CREATE TABLE u (t text); CREATE VIEW v AS SELECT a FROM t; "
      "CREATE VIEW w AS SELECT * FROM u JOIN v ON a = u.t");
  for (const char* input :
       {"v", "w", "(SELECT a FROM t WHERE a = '1')", "(SELECT * FROM u, w x)",
        "(SELECT 1 FROM u WHERE t IN (SELECT a /* ' */ FROM (SELECT * FROM v) s))",
        "(WITH c AS (SELECT a FROM t) SELECT * FROM c)"}) {
    EXPECT_THAT(CheckNotBehind(At("t"), {Native(input)}), Fails(kInvalidArgument, "--overwrite"))
        << input;
  }
  EXPECT_THAT(CheckNotBehind(At("v"), {At("t")}), Not(IsOk()));
  for (const char* input : {"u", "(SELECT 'FROM t', t, 1 AS v FROM u t ORDER BY 1, t)"}) {
    EXPECT_THAT(CheckNotBehind(At("t"), {At(input)}), IsOk()) << input;
  }
  EXPECT_THAT(CheckNotBehind(At("missing"), {At("w")}), IsOk());
  EXPECT_THAT(CheckNotBehind(At("t"), {"sqlite::memory:#(SELECT * FROM t)", "t.csv"}), IsOk());
}

TEST_P(AnyDatabase, GivesNewColumnsRoomForEveryDigit) {
  using enum CellType::Family;
  const Rows rows = {{"money", "unsigned", "long", "real"},
                     {"12345678901234567.8901", "18446744073709551615", "0." + std::string(40, '3'),
                      "0.30000000000000004"},
                     {"-0.0700", "0", "1", "2.5"}};
  ASSERT_THAT(Write(At("t"), rows, {.types = {kNumber, kCount, kNumber, kNumber}}), IsOk());
  EXPECT_EQ(Read(At("t")).value(), rows);
}

TEST_P(AnyDatabase, RefusesToRoundANumber) {
  Sql("CREATE TABLE t (n decimal(30, 2), r double precision)");
  EXPECT_THAT(Write(At("t"), {{"n"}, {"1.50"}, {"0.12345678901234567891"}}),
              Fails(kInvalidArgument, "\"n\" of row 2"));
  EXPECT_THAT(Write(At("t"), {{"r"}, {"9007199254740993"}}), Fails(kInvalidArgument, "round"));
  EXPECT_THAT(Write(At("t"), {{"n", "r"}, {"1.500", "0.070000000000000007"}}), IsOk());
  EXPECT_THAT(Write(At("t"), {{"n", "r"}, {"0.9512", "1"}},
                    {.types = {CellType::kScore, CellType::kScore}}),
              IsOk());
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
  // The words are SQLite's, and differ between its versions.
  EXPECT_THAT(Read(At(R"((SELECT "b" FROM t))")),
              testing::AnyOf(Fails(kInvalidArgument, "no such column: b"),
                             Fails(kInvalidArgument, R"(no such column: "b")")));
}

TEST_F(Sqlite, LosesNoDigitAndPassesNoBadText) {
  EXPECT_EQ(Read("sqlite::memory:#(SELECT 0.1 + 0.2 AS a)").value()[1][0], "0.30000000000000004");
  Sql("CREATE TABLE r (a real); INSERT INTO r VALUES (0.1 + 0.2)");
  EXPECT_EQ(
      Read(fmt::format("odbc:Driver=SQLite3;Database={}#r", folder_.Path("가.db"))).value()[1][0],
      "0.30000000000000004");
  Sql("CREATE TABLE t (n integer, a text); INSERT INTO t VALUES (1, CAST(x'b0a1' AS text))");
  EXPECT_THAT(Read(At("t")), Fails(kInvalidArgument, "row 1: \"a\" is not UTF-8"));
  EXPECT_THAT(Read(At("t"), {.excluded = {"a"}}), IsOk());
  EXPECT_THAT(Write(At("t"), {{"n", "a"}, {"9223372036854775808", ""}}),
              Fails(kInvalidArgument, "round"));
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

TEST_F(Postgres, EmptiesNoOtherTable) {
  Sql(R"(CREATE TABLE p (a int PRIMARY KEY, up int REFERENCES p ON DELETE CASCADE) PARTITION BY RANGE (a);
         CREATE TABLE middle PARTITION OF p DEFAULT PARTITION BY RANGE (a);
         CREATE TABLE leaf PARTITION OF middle DEFAULT;
         CREATE VIEW v AS SELECT * FROM p;
         CREATE TABLE parent (a int); CREATE TABLE child () INHERITS (parent);
         INSERT INTO child VALUES (7))");
  const Rows rows = {{"a", "up"}, {"1", "1"}};
  ASSERT_THAT(Write(At("p"), rows), IsOk());
  Sql("CREATE TABLE u (a int REFERENCES leaf ON DELETE CASCADE); INSERT INTO u VALUES (1)");
  for (const std::string& database : {native_, server_.Odbc(name_)}) {
    EXPECT_THAT(Write(database + "#p", rows), Fails(kInvalidArgument, "change public.u"));
    EXPECT_THAT(Write(database + "#v", rows), Fails(kInvalidArgument, "change public.u"));
    EXPECT_THAT(Write(database + "#parent", {{"a"}}),
                Fails(kInvalidArgument, "inherited by child"));
  }
  EXPECT_EQ(Read(At("u")).value(), (Rows{{"a"}, {"1"}}));
  EXPECT_EQ(Read(At("child")).value(), (Rows{{"a"}, {"7"}}));
}

TEST_F(Postgres, KnowsTheTablesBehindAPartitionOrAFunction) {
  Sql(R"(CREATE TABLE p (a int) PARTITION BY LIST (a);
         CREATE TABLE one PARTITION OF p FOR VALUES IN (1); CREATE TABLE rest PARTITION OF p DEFAULT;
         CREATE FUNCTION f() RETURNS SETOF int LANGUAGE sql AS 'SELECT a FROM ONE')");
  EXPECT_THAT(CheckNotBehind(At("one"), {At("p")}), Not(IsOk()));
  EXPECT_THAT(CheckNotBehind(At("p"), {At("(SELECT f())")}), Not(IsOk()));
  EXPECT_THAT(CheckNotBehind(At("rest"), {At("(SELECT f())")}), IsOk());
}

TEST_F(Postgres, MovesASequencePastTheNumbersThatItWrites) {
  Sql("CREATE TABLE t (a serial UNIQUE, b int GENERATED BY DEFAULT AS IDENTITY UNIQUE)");
  const auto next = [&] {
    Sql("INSERT INTO t DEFAULT VALUES");
    return Read(At("(SELECT max(a) AS a, max(b) AS b FROM t)")).value()[1];
  };
  ASSERT_THAT(Write(At("t"), {{"a", "b"}, {"1", "1"}, {"2", "5"}}), IsOk());
  EXPECT_THAT(next(), ElementsAre("3", "6"));
  ASSERT_THAT(Write(server_.Odbc(name_) + "#t", {{"a", "b"}, {"9", "1"}}), IsOk());
  EXPECT_THAT(next(), ElementsAre("10", "7"));
}

TEST_F(Postgres, KeepsATimeZoneThroughOdbc) {
  const std::string query = "#(SELECT 1 AS n, timestamptz '2024-03-09 14:30:00+09' AS t;)";
  EXPECT_THAT(Read(server_.Odbc(name_) + query).value()[1],
              ElementsAre("1", "2024-03-09 05:30:00+00"));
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
