#include "cleanse/expression/expression.h"

#include <random>
#include <set>

#include "base/null.h"
#include "cleanse/expression/numbers.h"
#include "cleanse/expression/tokens.h"
#include "tests/support.h"

namespace akin::cleanse {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Nowhere final : public Step {
  absl::Status Open() override { return absl::OkStatus(); }
  std::string Describe(uint64_t /*row*/) const override { return "in.csv:2"; }
};

absl::StatusOr<Expression> Compile(const std::string& text) {
  static const Scratch kFolder;
  const Columns columns{{"x", "y", "이름", "first name", "end", "offset"},
                        std::vector<CellType>(6)};
  AKIN_ASSIGN_OR_RETURN(const Node job,
                        LoadJobFile(kFolder.Write("job", "e: " + Quoted(text, '\''))));
  return Expression::Compile(job["e"], columns);
}

// The value, or NULL, or the error.
std::string Value(const std::string& text, std::string_view x = "", std::string_view y = "") {
  absl::StatusOr<Expression> expression = Compile(text);
  if (!expression.ok()) return std::string(expression.status().message());
  const Nowhere source;
  const std::vector<std::string_view> row = {x, y, "김철수", "Ada", "900", "900"};
  const absl::StatusOr<std::string_view> value = expression->Evaluate(row, {&source, 1});
  if (!value.ok()) return std::string(value.status().message());
  return IsNull(*value) ? "NULL" : std::string(*value);
}

TEST(Expression, ComparesACellWithANumberAsNumbers) {
  for (const char* holds : {"x < 3000",
                            "3000 > x",
                            "x = 900",
                            "x = 900.0",
                            "x <> 9",
                            "x IS 900",
                            "x BETWEEN 90 AND 1000",
                            "x NOT BETWEEN 9000 AND 9999",
                            "x IN (1, 900)",
                            "x NOT IN (1, 2)",
                            "x IN ('a', 900)",
                            "CASE x WHEN 900 THEN 1 END",
                            "CASE x WHEN 'a' THEN 0 WHEN 900 THEN 1 END",
                            "x > -1",
                            "x < 100 * 30",
                            "(x) < (3000)",
                            "trim(x) < 3000",
                            "substr(x, 1, 2) = 9",
                            "x < y",
                            "x < coalesce(NULL, 3000)",
                            "x < (SELECT 3000)",
                            "900 IN (y, x)",
                            "min(x, 3000) = x",
                            "nullif(x, 900) IS NULL",
                            "NOT x > 3000",
                            "CASE WHEN 3000 > end THEN 1 END",
                            "offset < 3000"}) {
    EXPECT_EQ(Value(holds, "0900", "3000"), "1") << holds;
  }
  EXPECT_EQ(Value("x = 9007199254740993", "9007199254740992"), "0");
}

TEST(Expression, ComparesACellWithTextAsText) {
  EXPECT_EQ(Value("x = '007'", "7"), "0");
  EXPECT_EQ(Value("x = '007'", "007"), "1");
  EXPECT_EQ(Value("x IN ('007', 8)", "7"), "0");
  EXPECT_EQ(Value("CASE x WHEN '007' THEN 'a' WHEN 7 THEN 'b' END", "7"), "b");
  EXPECT_EQ(Value("x BETWEEN '01' AND '02'", "01500"), "1");
  EXPECT_EQ(Value("x = y", "7", "007"), "0");
  EXPECT_EQ(Value("x < y", "2023-12-31", "2024-01-01"), "1");
  EXPECT_EQ(Value("x = 'ADA' COLLATE NOCASE", "Ada"), "1");
}

TEST(Expression, PassesCellsThroughUntouched) {
  for (const char* cell : {"007", "1.50", "1e3", "-0", " 5", "123456789012345678901234567890"}) {
    for (const char* same :
         {"x", "(x)", "substr(x, 1)", "x || ''", "coalesce(x, 0)", "nullif(x, 8)",
          "CASE WHEN x > -1 THEN x END", "iif(x = x, x, 0)", "max(x, -1)"}) {
      EXPECT_EQ(Value(same, cell), cell) << same;
    }
  }
}

TEST(Expression, KeepsEmptyAndOddCellsOutOfTheTopBand) {
  const std::string falling = "CASE WHEN x >= 5000 THEN 'high' ELSE 'other' END";
  const std::string rising =
      "CASE WHEN x < 3000 THEN 'low' WHEN x < 5000 THEN 'mid' ELSE 'high' END";
  EXPECT_EQ(Value(falling, ""), "other");
  EXPECT_THAT(Value(rising, ""), HasSubstr("in.csv:2: x is empty"));
  EXPECT_THAT(Value("iif(5000 > x, 'low', 'high')", " "), HasSubstr("x is empty"));
  for (const char* band :
       {"x < 5000", "x >= 1000 AND x < 5000", "(x * 12 < 5000)", "x BETWEEN 1 AND 5"}) {
    for (const std::string_view none : {std::string_view(""), kNull}) {
      EXPECT_THAT(Value(fmt::format("iif({}, 'mid', 'high')", band), none), HasSubstr("top band"))
          << band;
    }
  }
  EXPECT_EQ(Value("iif(y > 10 AND x < 5000, 'low', 'other')", "900", ""), "other");
  EXPECT_EQ(Value("iif(x < 0, 0, x)", kNull), "NULL");
  EXPECT_EQ(Value("iif(x < 5000, 1, 0)", kNull), "0");
  EXPECT_EQ(Value("iif(y = 'A' AND x < 5000, 'low', 'other')", "", "B"), "other");
  EXPECT_EQ(Value("CASE WHEN x = '' THEN '?' WHEN x < 5000 THEN 'low' ELSE 'high' END", ""), "?");
  for (const std::string& text :
       {falling, rising, std::string("x * 12"), std::string("round(x)")}) {
    EXPECT_THAT(Value(text, "6,5"), AllOf(HasSubstr("x is not a number"), Not(HasSubstr("6,5"))));
  }
  EXPECT_EQ(Value("number(x) > 1", "n/a"), "NULL");
  EXPECT_EQ(Value("x + 1", ""), "NULL");
  EXPECT_EQ(Value("x > y", "5", ""), "NULL");
  EXPECT_EQ(Value("CASE x WHEN 0 THEN 'zero' ELSE 'other' END", "n/a"), "other");
}

TEST(Expression, NeverTakesANumberWithMarksForAnother) {
  for (const char* text : {"CAST(x AS INT)", "CAST(x AS DECIMAL(10, 2))",
                           "printf('%s %% %.2f', y, x)", "x > y", "max(x, y)"}) {
    EXPECT_THAT(Value(text, "$1500", "900"), HasSubstr("strip marks")) << text;
    EXPECT_THAT(Value(text, "1,50", "900"), HasSubstr("strip marks")) << text;
  }
  EXPECT_EQ(Value("CAST(x AS INT) || CAST(y AS TEXT)", "07.5", "1,500"), "71,500");
  EXPECT_EQ(Value("printf('%s %% %05d', y, x)", "42", "1,500"), "1,500 % 00042");
  EXPECT_EQ(Value("printf('%.2f', x)", ""), "NULL");
}

TEST(Expression, ReadsThousandsSeparatorsOnlyInTheirUsualPlaces) {
  EXPECT_EQ(Value("x + 1", "1,500"), "1501");
  EXPECT_EQ(Value("x + 1", "－１，５００．９"), "-1499.9");
  EXPECT_EQ(Value("x > y", "1,500", "900"), "1");
  EXPECT_EQ(Value("x = 1500", "1,500"), "1");
  EXPECT_EQ(Value("x + y", "-1,234,567.5", "12,34,567"), "-0.5");
  for (const char* other : {"12,5", "0,500", "1,5000", "1234,567", "1,23,456,789", "1.500,5"}) {
    EXPECT_EQ(Value("number(x)", other), "NULL") << other;
  }
}

TEST(Expression, DividesWithoutDroppingTheFraction) {
  EXPECT_EQ(Value("x / y", "7", "2"), "3.5");
  EXPECT_EQ(Value("1 / 4"), "0.25");
  EXPECT_EQ(Value("x % y", "7.5", "2"), "1.5");
  EXPECT_EQ(Value("x / y", "18014398509481986", "2"), "9007199254740993");
  EXPECT_EQ(Value("CAST(x / y AS INTEGER)", "7", "2"), "3");
  EXPECT_EQ(Value("x / y", "7", "0"), "NULL");
  EXPECT_EQ(Value("x / y", "", "2"), "NULL");
}

TEST(Expression, InventsNoCenturyAndNoYear) {
  EXPECT_THAT(Compile("reformat_date(x, '%y%m%d')"), IsInvalid("does not say the century"));
  EXPECT_THAT(Compile("reformat_date(x, '%m/%d')"), IsInvalid("reads none"));
  const std::string since = "reformat_date(x, '%y%m%d', '%Y-%m-%d', y)";
  EXPECT_EQ(Value(since, "650309", "1930"), "1965-03-09");
  EXPECT_EQ(Value(since, "290309", "1930"), "2029-03-09");
  EXPECT_EQ(Value(since, "990309", "2000"), "2099-03-09");
  EXPECT_THAT(Value(since, "000229", "1900"), HasSubstr("no such day"));
  EXPECT_THAT(Value(since, "650309", "30"), HasSubstr("must be a year"));
}

TEST(Expression, ReadsTheTruthsOfDatabasesAndSpreadsheets) {
  for (const char* holds :
       {"x AND NOT y", "y OR x", "x = TRUE", "FALSE = y", "x IS TRUE", "TRUE IS x",
        "CAST(x AS BOOLEAN)", "y IN (FALSE)", "iif(x, 1, 0)",
        "CASE WHEN y THEN 0 WHEN x THEN 1 END", "CASE x WHEN TRUE THEN 1 END"}) {
    for (const auto& [yes, no] : {std::pair("t", "f"), {"TRUE", "FALSE"}, {"Y", "N"}, {"1", "0"}}) {
      EXPECT_EQ(Value(holds, yes, no), "1") << holds << " with " << yes;
    }
    EXPECT_THAT(Value(holds, "maybe", "maybe"), HasSubstr("neither true nor false")) << holds;
  }
}

TEST(Expression, TellsNullFromEmpty) {
  EXPECT_EQ(Value("coalesce(x, '-') || coalesce(y, '-')", kNull, ""), "-");
  EXPECT_EQ(Value("x", kNull), "NULL");
  EXPECT_EQ(Value("x <> 1", kNull), "NULL");
}

TEST(Expression, PrintsNumbersPlainly) {
  EXPECT_EQ(Value("x * 2", "1.50"), "3");
  EXPECT_EQ(Value("x + 0.2", "0.1"), "0.3");
  EXPECT_EQ(Value("round(x) || ' kg'", "2.6"), "3 kg");
  EXPECT_EQ(Value("x + 1", "9007199254740992"), "9007199254740993");
  EXPECT_EQ(RealText(0.00001), "0.00001");
  EXPECT_EQ(RealText(-0.0), "0");
  EXPECT_EQ(RealText(-12345678901234567890.0), "-12345678901234600000");
  EXPECT_EQ(RealText(2e15), "2000000000000000");
}

TEST(Expression, KnowsColumnsByAnyName) {
  EXPECT_EQ(Value("substr(이름, 1, 1) || \"first name\" || [First Name]"), "김AdaAda");
  EXPECT_EQ(Value("first name"), "Ada");
  EXPECT_THAT(Value("upper(\"frist name\")"), HasSubstr("Did you mean \"first name\"?"));
  EXPECT_THAT(Value("maks(x)"), HasSubstr("no function \"maks\". Did you mean \"mask\"?"));
}

TEST(Expression, RefusesWhatWouldMislead) {
  EXPECT_EQ(Value("007"), "007");
  EXPECT_THAT(Value("x = 010"), HasSubstr("010 would lose digits"));
  for (const char* text : {"2024-12-31", "010-1234-5678", "1588-1234"}) {
    EXPECT_THAT(Value(text), HasSubstr("would be a subtraction"));
  }
  EXPECT_THAT(Value("x == 1 || x == 2"), HasSubstr("write OR"));
  EXPECT_THAT(Value("rowid"), HasSubstr("no rowid"));
  EXPECT_THAT(Compile("reformat_date(x, '%Q')"),
              Fails(absl::StatusCode::kInvalidArgument, "reads only"));
  EXPECT_THAT(Compile("reformat_date(x, '%H:%M %p')"),
              Fails(absl::StatusCode::kInvalidArgument, "only with %I"));
  EXPECT_THAT(Compile("reformat_date(x, '%Y%m%d', 'yyyy-MM-dd')"),
              Fails(absl::StatusCode::kInvalidArgument, "same text"));
  EXPECT_THAT(Value("sum(x)"), HasSubstr("sql step"));
  EXPECT_THAT(Value("row_number() OVER ()"), HasSubstr("sql step"));
  EXPECT_THAT(Value("x = ?"), HasSubstr("nothing would fill in"));
  EXPECT_THAT(Value("1) OR (2"), HasSubstr("do not pair up"));
}

TEST(Expression, DrawsOnceForEachRow) {
  Expression coin = *Compile("CASE abs(random()) % 2 WHEN 0 THEN 'a' WHEN 1 THEN 'b' END");
  std::set<std::string> seen;
  for (int i = 0; i < 200; ++i) seen.emplace(*coin.Evaluate(std::vector<std::string_view>(6), {}));
  EXPECT_THAT(seen, testing::ElementsAre("a", "b"));
}

TEST(Expression, MasksByCharacters) {
  EXPECT_EQ(Value("mask(이름, 1)"), "김**");
  EXPECT_EQ(Value("mask(x, 1)", "\u1100\u1175\u11B7\u1109\u116E"), "\u1100\u1175\u11B7*");
  EXPECT_EQ(Value("mask(x, 4, 5)", "010-1234-5678"), "010-****-5678");
  EXPECT_EQ(Value("mask_digits(x, 3, 4)", "010-123-4567"), "010-***-4567");
  EXPECT_EQ(Value("mask(x, 1, 1)", "이도"), "**");
  EXPECT_EQ(Value("mask(x)", kNull), "NULL");
  EXPECT_EQ(Value("upper(x)", "Zoë"), "ZOË");
}

TEST(Expression, ReformatsOnlyRealDates) {
  EXPECT_EQ(Value("reformat_date(x, '%Y%m%d')", "20240229"), "2024-02-29");
  EXPECT_EQ(Value("reformat_date(x, '%d %b %Y', '%Y년 %m월')", "5 Jan 2024"), "2024년 01월");
  EXPECT_EQ(Value("reformat_date(x, '%Y%m%d')", ""), "");
  for (const char* bad : {"20230229", "20241301", "2024115", "2024-01-05", "infinite-past"}) {
    EXPECT_THAT(Value("reformat_date(x, '%Y%m%d')", bad),
                AllOf(HasSubstr("in.csv:2: the date"), Not(HasSubstr(bad))));
  }
  EXPECT_EQ(Value("strftime('%d/%m', x, '+1 day')", "2024-02-29 10:00"), "01/03");
  EXPECT_EQ(Value("date(julianday(x) + 1)", "2024-02-29"), "2024-03-01");
  EXPECT_EQ(Value("date('1899-12-30', x || ' days')", "45360"), "2024-03-09");
  EXPECT_EQ(Value("date(x, 'unixepoch')", "86400"), "1970-01-02");
  for (const char* bad : {"2023-02-29", "31/01/2024", "20240131", "45360", "240131"}) {
    EXPECT_THAT(Value("date(x)", bad), HasSubstr("date(x) needs a real date")) << bad;
  }
}

// Each @ stands for a smaller expression. There are few parentheses, to try the precedence. The +
// keeps a condition from being taken for a band, which refuses NULL. / and % get only operands for
// which SQLite drops no fraction.
std::string RandomSql(std::mt19937& random, int depth) {
  static const std::vector<std::string> kLeaves = {"x", "y", "0", "2", "10", "NULL"};
  static const std::vector<std::string> kForms = {"@ + @",
                                                  "@ - @",
                                                  "@ * @",
                                                  "@ / 2.0",
                                                  "(@ & 15) % 4",
                                                  "@ & @",
                                                  "@ < @",
                                                  "@ >= @",
                                                  "@ = @",
                                                  "@ <> @",
                                                  "@ AND @",
                                                  "@ OR @",
                                                  "NOT @",
                                                  "- @",
                                                  "(@)",
                                                  "abs(@)",
                                                  "max(@, @)",
                                                  "@ IS NOT NULL",
                                                  "@ IN (1, 10)",
                                                  "@ NOT IN (2)",
                                                  "@ BETWEEN (@) AND @",
                                                  "@ NOT BETWEEN 2 AND @",
                                                  "coalesce(@, @)",
                                                  "nullif(@, @)",
                                                  "iif(+(@), @, @)",
                                                  "CASE @ WHEN 2 THEN @ ELSE @ END",
                                                  "CASE WHEN @ THEN @ END"};
  if (depth == 0) return kLeaves[random() % kLeaves.size()];
  std::string sql;
  for (const char c : kForms[random() % kForms.size()]) {
    sql += c == '@' ? RandomSql(random, random() % depth) : std::string(1, c);
  }
  return sql;
}

TEST(Expression, AgreesWithSqliteOnAColumnOfIntegers) {
  std::mt19937 random(1);
  const Engine plain;
  for (int i = 0; i < 1500; ++i) {
    const std::string sql = RandomSql(random, 4);
    const std::string x = std::to_string(random() % 12);
    const std::string y = std::to_string(random() % 12);
    Statement twin = *plain.Prepare(fmt::format("SELECT {} FROM (SELECT {} x, {} y)", sql, x, y));
    ASSERT_THAT(twin.Next(), IsOk());
    ASSERT_EQ(Value(sql, x, y), IsNull(twin.row()[0]) ? "NULL" : twin.row()[0])
        << sql << " with " << x << ", " << y;
  }
}

}  // namespace
}  // namespace akin::cleanse
