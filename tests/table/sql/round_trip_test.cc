// Random values read back as they were written, or the write is refused and the old rows stay.

#include <random>

#include "tests/table/sql/fixture.h"

namespace akin::sql {
namespace {

enum class Values : uint8_t { kText, kNumbers, kTimes, kBytes };

struct ColumnType {
  std::string sql;
  Values values;
};

class RandomValues {
 public:
  int Below(int limit) { return static_cast<int>(random_() % limit); }

  std::string Next(Values values) {
    if (Below(12) == 0) return "NULL";
    if (values == Values::kText) return Text();
    if (values == Values::kBytes) return "\\x" + Pick(2 * (1 + Below(5)), "00ff7e5c");
    if (Below(12) == 0) return OneOf({"1,500", "12x", "-", "2024-13-45", "서울"});
    return values == Values::kNumbers ? Number() : Time();
  }

  std::string Number() {
    std::string number = OneOf({"", "", "-"}) + Pick(1, "123456789");
    number += Pick(Below(4) == 0 ? Below(22) : Below(3), "0123456789");
    if (Below(3) > 0) return number;
    return number + "." + Pick(1 + (Below(4) == 0 ? Below(20) : Below(3)), "00123456789");
  }

 private:
  std::string OneOf(const std::vector<std::string>& texts) { return texts[Below(texts.size())]; }

  std::string Pick(int count, std::string_view characters) {
    std::string text;
    while (count-- > 0) text += characters[Below(characters.size())];
    return text;
  }

  std::string Text() {
    std::string text;
    for (int count = Below(8); count > 0; --count) {
      text += OneOf({"a", "Z", "0", " ", " ", "é", "한", "😀", "'", "\"", "\\", "\t", "\n", "?"});
    }
    return Below(30) == 0 ? text + '\0' + "z" : text;
  }

  std::string Time() {
    const int year = 1990 + Below(40);
    const int month = 1 + Below(12);
    std::string time = fmt::format("{}-{:02}-{:02}", year, month, 1 + Below(28));
    if (Below(2) == 0) return time;
    time += OneOf({" 00:00:00", " 14:30:00", " 23:59:59"});
    if (Below(2) == 0) time += "." + Pick(1 + Below(7), "0159");
    return Below(10) == 0 ? time + "+09:00" : time;
  }

  std::mt19937 random_{1};
};

// One spelling for each value: 1.50 is 1.5, 1e+16 has its zeros, and midnight is the day itself.
std::string Canonical(std::string text, Values values) {
  if (values == Values::kText || values == Values::kBytes) return text;
  if (const size_t e = text.find("e+"); e != std::string::npos) {
    const size_t digits = std::stoul(text.substr(e + 2)) + 1 + text.starts_with('-');
    text.resize(e);
    std::erase(text, '.');
    text.resize(std::max(digits, text.size()), '0');
    text.insert(digits, 1, '.');
  }
  if (text.find('.') != std::string::npos) text.resize(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  if (text.ends_with(" 00:00:00")) text.resize(text.find(' '));
  return text;
}

// Whether `written` is the binary number that was `read`, spelled with more digits than it needs.
template <typename Real>
bool SpellsSameFloat(const std::string& written, const std::string& read) {
  std::string digits = written;
  std::erase_if(digits, [](char c) { return c == '-' || c == '.'; });
  const std::string exact =
      fmt::format("{:.{}g}", static_cast<Real>(std::stod(read)), digits.find_last_not_of('0') + 1);
  return Canonical(exact, Values::kNumbers) == written;
}

class RoundTrip : public AnyDatabase {
 protected:
  std::vector<ColumnType> Types() const {
    using enum Values;
    std::vector<ColumnType> types = {{"text", kText},
                                     {"varchar(4)", kText},
                                     {"integer", kNumbers},
                                     {"bigint", kNumbers},
                                     {"decimal(10, 2)", kNumbers},
                                     {"decimal(38, 12)", kNumbers},
                                     {"real", kNumbers},
                                     {"double precision", kNumbers},
                                     {"date", kTimes},
                                     {on_postgres_ ? "bytea" : "blob", kBytes}};
    if (on_postgres_) {
      types.insert(types.end(),
                   {{"timestamp(0)", kTimes}, {"timestamp", kTimes}, {"numeric", kNumbers}});
    } else if (on_mariadb_) {
      types.insert(types.end(), {{"datetime", kTimes},
                                 {"datetime(6)", kTimes},
                                 {"float", kNumbers},
                                 {"bigint unsigned", kNumbers},
                                 {"text CHARACTER SET latin1", kText}});
    }
    return types;
  }

  static void ExpectSame(const Rows& written, const Rows& read, const ColumnType& type) {
    ASSERT_EQ(written.size(), read.size());
    const bool is_single = type.sql == "real" || type.sql == "float";
    const bool is_exact = type.values != Values::kNumbers || type.sql == "new";
    for (size_t i = 0; i < written.size(); ++i) {
      const std::string want = Canonical(written[i][0], type.values);
      const std::string got = Canonical(read[i][0], type.values);
      EXPECT_TRUE(want == got || (!is_exact && (SpellsSameFloat<double>(want, got) ||
                                                (is_single && SpellsSameFloat<float>(want, got)))))
          << type.sql << ": " << written[i][0] << " became " << read[i][0];
    }
  }

  RandomValues random_;
};

INSTANTIATE_TEST_SUITE_P(, RoundTrip,
                         testing::Values("Sqlite", "Postgres", "OdbcSqlite", "OdbcPostgres",
                                         "OdbcMariaDb"),
                         [](const auto& driver) { return driver.param; });

TEST_P(RoundTrip, AnExistingTableKeepsEachValueOrItsOldRows) {
  int refused = 0;
  int tables = 0;
  for (const ColumnType& type : Types()) {
    const std::string table = fmt::format("t{}", ++tables);
    Sql(fmt::format("CREATE TABLE {} (a {})", table, type.sql));
    Rows old = {{"a"}};
    int accepted = 0;
    for (int attempt = 0; attempt < 20; ++attempt) {
      Rows rows = {{"a"}};
      for (int count = 1 + random_.Below(3); count > 0; --count) {
        rows.push_back({random_.Next(type.values)});
      }
      const absl::Status status = Write(At(table), rows);
      const Rows read = Read(At(table)).value();
      if (status.ok()) {
        ++accepted;
        ExpectSame(rows, read, type);
        old = read;
      } else {
        ++refused;
        EXPECT_EQ(status.code(), kInvalidArgument) << status;
        EXPECT_EQ(read, old) << type.sql;
      }
    }
    EXPECT_GT(accepted, 0) << type.sql;
  }
  EXPECT_GT(refused, 0);
}

TEST_P(RoundTrip, ANewTableKeepsEveryNumber) {
  for (int attempt = 0; attempt < 40; ++attempt) {
    const std::string table = At(fmt::format("t{}", attempt));
    Rows rows = {{"a"}};
    for (int count = 1 + random_.Below(5); count > 0; --count) rows.push_back({random_.Number()});
    ASSERT_THAT(Write(table, rows, {.types = {CellType::kNumber}}), IsOk());
    ExpectSame(rows, Read(table).value(), {"new", Values::kNumbers});
  }
}

}  // namespace
}  // namespace akin::sql
