#include "tests/table/sql/fixture.h"

namespace akin::sql {
namespace {

class MariaDb : public DatabaseTest {
 protected:
  MariaDb() : DatabaseTest("OdbcMariaDb") {}
};

TEST_F(MariaDb, KeepsItsRowsWhenOneValueIsBad) {
  Sql("CREATE TABLE t (n decimal(10, 2)); INSERT INTO t VALUES (7)");
  Rows many(2001, {"1"});
  many[0] = {"n"};
  many[1700] = {"4,417"};
  for (const Rows& rows : {Rows{{"n"}, {"10"}, {"4,417"}, {"30"}}, Rows{{"n"}, {"4,417"}}, many}) {
    const absl::Status status = Write(At("t"), rows);
    EXPECT_THAT(status, Fails(kInvalidArgument, "does not fit"));
    EXPECT_THAT(status.ToString(), Not(HasSubstr("4,417")));
    EXPECT_EQ(Read(At("t")).value(), (Rows{{"n"}, {"7.00"}}));
  }
}

TEST_F(MariaDb, ChangesNoValueOnALenientServer) {
  Sql("CREATE TABLE t (id int AUTO_INCREMENT PRIMARY KEY, a varchar(3) CHARACTER SET latin1)");
  for (const char* text : {"four", "서울", "a   "}) {
    EXPECT_THAT(Write(At("t"), {{"a"}, {text}}), Fails(kInvalidArgument, "a value")) << text;
  }
  const Rows rows = {{"id", "a"}, {"0", "é"}};
  ASSERT_THAT(Write(At("t"), rows), IsOk());
  EXPECT_EQ(Read(At("t")).value(), rows);
}

TEST_F(MariaDb, ReadsBitsAndZeroBytes) {
  Sql("CREATE TABLE t (b bit(1), w bit(9), a text, f float); CREATE TABLE u (b bit(1), w bit(9)); "
      "INSERT INTO t VALUES (0, 5, concat('가', char(0 USING utf8mb4), 'b'), 1234567), "
      "(1, 256, '', 0.07), (NULL, NULL, NULL, NULL)");
  EXPECT_EQ(Read(At("t")).value(), (Rows{{"b", "w", "a", "f"},
                                         {"0", "\\x0005", std::string("가\0b", 5), "1234567"},
                                         {"1", "\\x0100", "", "0.07"},
                                         {"NULL", "NULL", "NULL", "NULL"}}));
  const Rows bits = Read(At("(SELECT b, w FROM t)")).value();
  ASSERT_THAT(Write(At("u"), bits), IsOk());
  EXPECT_EQ(Read(At("u")).value(), bits);
}

TEST_F(MariaDb, MakesDecimalColumnsForDecimals) {
  ASSERT_THAT(Write(At("t"), {{"price"}, {"10.50"}, {"0.07"}}, {.types = {CellType::kNumber}}),
              IsOk());
  EXPECT_EQ(Read(At("(SELECT sum(price) AS s FROM t)")).value()[1][0], "10.57");
  EXPECT_EQ(Read(At("t")).value()[1][0], "10.50");
}

TEST_F(MariaDb, CopiesTheLargestUnsignedInteger) {
  Sql("CREATE TABLE t (n bigint unsigned); INSERT INTO t VALUES (18446744073709551615)");
  const Rows rows = Read(At("t")).value();
  ASSERT_THAT(Write(At("u"), rows, {.types = {*OpenReader(At("t")).value()->type(0)}}), IsOk());
  EXPECT_EQ(Read(At("u")).value(), (Rows{{"n"}, {"18446744073709551615"}}));
}

TEST_F(MariaDb, ReachesTheTablesOfAnotherDatabase) {
  const std::string other = MariaDbServer::Shared().NewDatabase();
  Sql("CREATE TABLE t (a int PRIMARY KEY)");
  EXPECT_FALSE(Overlap(At("t"), At(other + ".t")));
  EXPECT_TRUE(Overlap(At(other + ".t"), MariaDbServer::Shared().Odbc(other) + "#t"));
  for (int run = 0; run < 2; ++run) EXPECT_THAT(Write(At(other + ".t"), {{"a"}, {"1"}}), IsOk());
  EXPECT_THAT(CheckNotBehind(At(other + ".t"), {At("(SELECT * FROM t)")}), IsOk());

  Sql(fmt::format(
      "CREATE TABLE {}.u (a int, FOREIGN KEY (a) REFERENCES {}.t (a) ON DELETE CASCADE)", other,
      name_));
  EXPECT_THAT(Write(At("t"), {{"a"}}), Fails(kInvalidArgument, "through a foreign key"));
}

TEST_F(MariaDb, EmptiesNoTableThatCannotRollBack) {
  Sql("CREATE TABLE t (a int) ENGINE = MyISAM; INSERT INTO t VALUES (7)");
  EXPECT_THAT(Write(At("t"), {{"a"}, {"x"}}), Fails(kInvalidArgument, "ENGINE = InnoDB"));
  EXPECT_EQ(Read(At("t")).value(), (Rows{{"a"}, {"7"}}));
}

TEST_F(MariaDb, ShowsNoValueThatATriggerSignals) {
  Sql("CREATE TABLE t (a text); CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW "
      "SIGNAL SQLSTATE '42000' SET MESSAGE_TEXT = NEW.a");
  const absl::Status status = Write(At("t"), {{"a"}, {"s3cret"}});
  EXPECT_THAT(status, Fails(kFailedPrecondition, "a trigger"));
  EXPECT_THAT(status.ToString(), Not(HasSubstr("s3cret")));
}

TEST_F(MariaDb, ReadsAResultThatItCannotCopy) {
  const std::string name(70, 'a');
  EXPECT_EQ(Read(At(fmt::format("(SELECT 7 AS {})", name))).value(), (Rows{{name}, {"7"}}));
}

TEST_F(MariaDb, Streams) {
  const auto bytes_sent = [&] {
    return std::stoll(Read(At("(SHOW GLOBAL STATUS LIKE 'Bytes_sent')")).value()[1][1]);
  };
  const int64_t before = bytes_sent();
  auto reader =
      OpenReader(At("(SELECT seq, repeat('x', 1000) AS a FROM seq_1_to_30000 ORDER BY seq DESC)"))
          .value();
  int expected = 30'000;
  EXPECT_THAT(ForEachRow(*reader,
                         [&](Row row) {
                           if (expected == 28'000) {
                             EXPECT_LT(bytes_sent() - before, 10'000'000);
                           }
                           return row[0] == std::to_string(expected--) ? absl::OkStatus()
                                                                       : Invalid("out of order");
                         }),
              IsOk());
  EXPECT_EQ(expected, 0);
}

}  // namespace
}  // namespace akin::sql
