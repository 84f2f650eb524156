#include <algorithm>
#include <map>
#include <random>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/null.h"
#include "fmt/format.h"
#include "table/sql/connection.h"
#include "tests/cleanse/job_test.h"
#include "tests/table/sql/postgres_server.h"

namespace akin {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Dimension : public JobTest, public testing::WithParamInterface<std::string> {
 protected:
  Dimension()
      : on_postgres_(GetParam() == "Postgres"),
        database_(on_postgres_
                      ? PostgresServer::Shared().Url(PostgresServer::Shared().NewDatabase())
                      : fmt::format("sqlite:{}", folder_.Path("warehouse.db"))) {}

  std::unique_ptr<sql::Connection> Connect() const {
    return sql::Connect(*sql::ParseAddress(database_), sql::Access::kCreate).value();
  }

  void Sql(const std::string& sql) const { ASSERT_THAT(Connect()->Execute(sql), IsOk()); }

  // Each with spaces between its cells.
  std::vector<std::string> Rows(const std::string& query = "SELECT * FROM dim ORDER BY 1") const {
    const auto connection = Connect();
    const auto cursor = connection->Query(query, {}).value();
    std::vector<std::string> rows;
    while (cursor->Next().value()) {
      std::vector<std::string> cells;
      for (const std::string_view cell : cursor->row())
        cells.emplace_back(IsNull(cell) ? "NULL" : cell);
      rows.push_back(absl::StrJoin(cells, " "));
    }
    return rows;
  }

  std::string Job(const std::string& settings, const std::string& source = "in.csv") const {
    return fmt::format("read: \"{}\"\nsteps:\n  - dimension: {{table: \"{}#dim\", {}}}\n", source,
                       database_, settings);
  }

  // Loads twice, and expects the second time to change nothing.
  std::string Load(const std::string& settings, const std::string& csv) const {
    folder_.Write("in.csv", csv);
    std::string summary = Cleanse(Job(settings));
    const std::vector<std::string> rows = Rows();
    Cleanse(Job(settings));
    EXPECT_EQ(Rows(), rows);
    return summary;
  }

  std::string Refused(const std::string& settings, const std::string& csv) const {
    folder_.Write("in.csv", csv);
    return Failure(Job(settings));
  }

  const bool on_postgres_;
  const std::string database_;
};

INSTANTIATE_TEST_SUITE_P(, Dimension, testing::Values("Sqlite", "Postgres"),
                         [](const auto& database) { return database.param; });

TEST_P(Dimension, TakesTheExampleThroughACustomersLife) {
  CopyExample("dimension");
  const std::string job =
      absl::StrReplaceAll(folder_.Read("job.yaml"), {{"sqlite:warehouse.db", database_}});
  const auto run = [&](const char* date, const std::string& from, const std::string& to) {
    folder_.Write("customers.csv",
                  absl::StrReplaceAll(folder_.Read("customers.csv"), {{from, to}}));
    Cleanse(fmt::format("{}      date: {}\n", job, date));
  };
  const auto rows_of = [&](const char* id) {
    return Rows(fmt::format(
        "SELECT customer_key, phone, city, current_yn, valid_from, valid_to, inferred_yn "
        "FROM dim_customer WHERE id = '{}' ORDER BY 1",
        id));
  };
  Cleanse(job);
  EXPECT_THAT(rows_of("001"), ElementsAre("1 010-5550-0101 서울 Y 2000-01-01 9999-12-31 N"));

  run("2024-02-01", "대전\n", "대전\n004,최유나,2000-02-29,,광주\n");
  EXPECT_THAT(rows_of("004"), ElementsAre("4  광주 Y 2024-02-01 9999-12-31 N"));

  run("2024-03-01", "서울", "인천");
  run("2024-04-01", "0101", "0199");
  EXPECT_THAT(rows_of("001"), ElementsAre("1 010-5550-0101 서울 N 2000-01-01 2024-03-01 N",
                                          "5 010-5550-0199 인천 Y 2024-03-01 9999-12-31 N"));

  run("2024-05-01", "0102,부산", "0202,울산");
  EXPECT_THAT(rows_of("002"), ElementsAre("2 010-5550-0102 부산 N 2000-01-01 2024-05-01 N",
                                          "6 010-5550-0202 울산 Y 2024-05-01 9999-12-31 N"));

  Sql("INSERT INTO dim_customer (customer_key, id, inferred_yn) VALUES (7, '005', 'Y')");
  run("2024-06-01", "광주\n", "광주\n005,정하늘,1995-05-05,,제주\n006,한결,1990-01-01,,수원\n");
  EXPECT_THAT(rows_of("005"), ElementsAre("7  제주 Y 2024-06-01 9999-12-31 N"));
  EXPECT_THAT(rows_of("006"), ElementsAre("8  수원 Y 2024-06-01 9999-12-31 N"));

  const std::vector<std::string> before = Rows("SELECT * FROM dim_customer ORDER BY 1");
  run("2024-07-01", "1978-07-01,,대전", "1987-07-01,,세종");
  EXPECT_EQ(Rows("SELECT * FROM dim_customer ORDER BY 1"), before);
  EXPECT_EQ(folder_.Read("review.csv"), "id,name,born,phone,city\n003,박지호,1987-07-01,,세종\n");
}

TEST_P(Dimension, KeepsBothOfTwoChangesInOneDay) {
  const std::string settings = "key: id, history: city, valid_from: f, valid_to: t, date: ";
  Load(settings + "2024-01-01", "id,city\n1,a\n");
  Load(settings + "2024-02-01", "id,city\n1,b\n");
  Load(settings + "2024-02-01", "id,city\n1,c\n");
  EXPECT_THAT(Rows(), ElementsAre("1 1 a 2024-01-01 2024-02-01", "2 1 b 2024-02-01 2024-02-01",
                                  "3 1 c 2024-02-01 9999-12-31"));
  EXPECT_THAT(Refused(settings + "2024-01-31", "id,city\n1,d\n"), HasSubstr("Give a later `date`"));
}

TEST_P(Dimension, ComparesByTheTypesOfATableThatExists) {
  Sql(R"(CREATE TABLE dim (sk bigint PRIMARY KEY, "ID" integer, pay numeric(9, 2), born date,
           doc json, live boolean, f timestamp, t timestamp, note text DEFAULT 'new');
         CREATE UNIQUE INDEX one ON dim ("ID") WHERE live;
         INSERT INTO dim VALUES (40, 7, 1.5, '1984-03-09', '{}', true, '2020-01-01', NULL, 'old'))");
  const std::string settings =
      "surrogate_key: sk, key: id, history: [pay, born, doc], current_flag: live, valid_from: f, "
      "valid_to: t";
  Load(settings, "id,pay,born,doc\n007,1.500,1984-03-09 00:00,{}\n");
  EXPECT_THAT(Rows("SELECT sk FROM dim"), ElementsAre("40"));
  Load(settings, "id,pay,born,doc\n7,,1984-03-09,{}\n8,2.345,,\n");
  EXPECT_THAT(Rows("SELECT sk, note FROM dim WHERE live ORDER BY 1"),
              ElementsAre("41 new", "42 new"));
  EXPECT_THAT(
      Rows("SELECT sk FROM dim WHERE pay IS NULL AND f = (SELECT t FROM dim WHERE sk = 40)"),
      ElementsAre("41"));
  EXPECT_THAT(Refused(settings, "id,pay,born,doc\n7,,,\n07,,,\n"),
              HasSubstr("in.csv:3 have the same key"));
  if (!on_postgres_) return;
  EXPECT_THAT(
      Refused(settings, "id,pay,born,doc\n7,,,\n8,plenty,,\n"),
      AllOf(HasSubstr("\"pay\" of "), HasSubstr("in.csv:3 to dim."), Not(HasSubstr("plenty"))));
}

TEST_P(Dimension, FindsTheKeyAndChecksTheFlagsOfATableThatExists) {
  Sql(
      fmt::format("CREATE TABLE dim (n {} PRIMARY KEY, id {}, city text, state text);"
                  "INSERT INTO dim (id, city, state) VALUES (1, 'a', 'Current')",
                  on_postgres_ ? "serial" : "integer", on_postgres_ ? "integer" : ""));
  const std::string settings = "key: id, history: city, current_flag: state";
  EXPECT_THAT(Refused(settings, "id,city\n1,b\n"), HasSubstr("is not always Y or N"));
  Load(settings + ", current_values: [Current, Expired]", "id,city\n1,b\n");
  EXPECT_THAT(Rows(), ElementsAre("1 1 a Expired", "2 1 b Current"));
  EXPECT_THAT(Refused("key: id, overwrite: city", "id,city\n1,c\n"),
              HasSubstr("several current rows"));
  EXPECT_THAT(Refused("key: id, overwrite: town", "id,town\n"),
              HasSubstr("dim has no column \"town\""));
}

TEST_P(Dimension, ClosesOnlyWhatIsMissing) {
  const std::string settings =
      "key: [id, part], fixed: name, current_flag: c, inferred_flag: i, close_missing: true";
  Load(settings, "id,part,name\n1,a,Kim\n1,b,Lee\n");
  Sql("INSERT INTO dim (id, part, c, i) VALUES ('2', 'a', 'Y', 'Y')");
  EXPECT_THAT(Refused(settings, "id,part,name\n1,a,Park\n"),
              AllOf(HasSubstr("in.csv:2: \"name\" is fixed"), Not(HasSubstr("Park"))));
  EXPECT_THAT(Refused(settings, "id,part,name\n"), HasSubstr("dim has 2 rows, but 0 came in"));
  Load(settings + ", on_fixed_change: []", "id,part,name\n1,a,Park\n");
  EXPECT_THAT(Rows(), ElementsAre("1 1 a Kim Y N", "2 1 b Lee N N", "3 2 a NULL Y Y"));
}

TEST_P(Dimension, ChangesNothingUnlessTheWholeJobSucceeds) {
  const std::string job = Job("key: id, fixed: a, overwrite: b, on_fixed_change: []");
  folder_.Write("in.csv", "id,a,b\n1,x,y\n");
  Cleanse(job);
  Sql("CREATE TABLE log (id text CHECK (id <> '2'), a text, b text)");
  folder_.Write("in.csv", "id,a,b\n1,x,z\n2,x,z\n");
  Cleanse(job, "--check");
  Cleanse(job, "--peek 5");
  EXPECT_THAT(Failure(fmt::format("{}  - write: \"{}#log\"\n", job, database_)),
              HasSubstr("constraint"));
  EXPECT_THAT(Rows(), ElementsAre("1 1 x y"));
}

TEST_P(Dimension, NamesTheMistakeInAJob) {
  for (const auto& [settings, words] : std::map<std::string, std::string>{
           {"overwrite: a", "add `key`"},
           {"key: id, histroy: a", "Did you mean \"history\"?"},
           {"key: id, history: b", "there is no column \"b\""},
           {"key: id, history: a", "Add `current_flag`"},
           {"key: id, fixed: a, overwrite: a", "two parts"},
           {"key: id, valid_from: f", "give both"},
           {"key: id, valid_from: f, valid_to: t, date: 2023-02-29", "give a date"},
           {"key: a", "in.csv:2: the key \"a\" is empty"},
           {"key: id", "have the same key"}}) {
    EXPECT_THAT(Refused(settings, "id,a\n1,\n1,x\n"), HasSubstr(words));
  }
  EXPECT_THAT(Refused("key: a", "id,a\n1,\" \"\n"), HasSubstr("is empty"));
}

// A join that took quadratic time would not end within the test's limit.
TEST_P(Dimension, TakesManyRowsIntoATableWithNoIndex) {
  Sql(fmt::format("CREATE TABLE dim (surrogate_key {0}, id {0}, a text, b text, c text)",
                  on_postgres_ ? "integer" : ""));
  std::string summary;
  for (const int every : {2, 4}) {
    std::string csv = "id,a,b\n";
    for (int id = every; id < 100'002; ++id) csv += fmt::format("{0},{1},{1}\n", id, id % every);
    folder_.Write("in.csv", csv);
    summary =
        Cleanse(Job("key: id, overwrite_all: a, history: b, current_flag: c, close_missing: true"));
  }
  EXPECT_THAT(summary,
              HasSubstr("0 inserted, 49,998 versioned, 0 updated, 50,000 unchanged, 2 closed"));
}

// Against the obvious way, one row at a time.
TEST_P(Dimension, AgreesWithAModelOnRandomLoads) {
  struct Version {
    std::string id, one, all, history, latest, former = "NULL", flag = "Y";
  };
  std::vector<Version> model;
  std::mt19937 random(1);
  const auto value = [&] {
    return std::vector<std::string>{"NULL", "", "a", "a", "a", "A"}[random() % 6];
  };
  const auto literal = [](const std::string& cell) {
    return cell == "NULL" ? cell : fmt::format("'{}'", cell);
  };
  Sql("CREATE TABLE source (n integer, id text, one text, every text, history text, latest text)");
  for (int load = 0; load < 6; ++load) {
    std::string fill = "DELETE FROM source;";
    for (int n = 0; n < 60; ++n) {
      const std::string id = std::to_string(n);
      const auto last = std::ranges::find(model.rbegin(), model.rend(), id, &Version::id);
      if (random() % 5 == 0) {
        if (last != model.rend()) last->flag = "N";
        continue;
      }
      Version next{id, value(), value(), value(), value()};
      fill += fmt::format("INSERT INTO source VALUES ({0}, '{0}', {1}, {2}, {3}, {4});", n,
                          literal(next.one), literal(next.all), literal(next.history),
                          literal(next.latest));
      for (Version& version : model) version.all = version.id == id ? next.all : version.all;
      if (last != model.rend()) {
        next.former = last->latest == next.latest ? last->former : last->latest;
        if (last->flag == "Y" && last->history == next.history) {
          *last = next;
          continue;
        }
        last->flag = "N";
      }
      model.push_back(next);
    }
    Sql(fill);
    Cleanse(
        Job("key: id, overwrite: one, overwrite_all: every, history: history, "
            "previous: {latest: former}, current_flag: flag, close_missing: true",
            database_ + "#(SELECT * FROM source ORDER BY n)"));
    std::vector<std::string> expected;
    expected.reserve(model.size());
    for (const auto& [id, one, all, history, latest, former, flag] : model) {
      expected.push_back(fmt::format("{} {} {} {} {} {} {} {}", expected.size() + 1, id, one, all,
                                     history, latest, former, flag));
    }
    ASSERT_EQ(Rows(), expected) << "load " << load;
  }
}

}  // namespace
}  // namespace akin
