#include <filesystem>

#include "tests/e2e/serve/fixture.h"

namespace akin {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class Config : public ServeTest {
 protected:
  // It has no data_dir, so that a file that is wrongly accepted starts no server.
  std::string RefusalOf(const std::string& yaml) const {
    folder_.Write("akin.yaml", yaml);
    return Refusal("serve --config akin.yaml");
  }
};

TEST_F(Config, PathsAreFromTheFileAndFlagsWin) {
  std::filesystem::create_directory(folder_.Path("etc"));
  folder_.Write("etc/akin.yaml",
                "\xEF\xBB\xBF"
                "data_dir: overridden\r\nadmin_tokens: ../admin  # Everything.\r\nsources:\r\n");
  const Replica server(folder_, "data", "--config etc/akin.yaml");
  EXPECT_THAT(Refusal("index list" + server.flag()), HasSubstr("needs a token"));
  EXPECT_THAT(Akin("index list --token-file admin" + server.flag()), HasSubstr("firms"));
}

TEST_F(Config, NamesTheLineAtFault) {
  EXPECT_THAT(
      RefusalOf("threads: 1\nadmin_token: admin\n"),
      HasSubstr(
          R"(akin.yaml:2: admin_token: there is no such key here. Did you mean "admin_tokens")"));
  EXPECT_THAT(RefusalOf("\nmax_calls: lots\n"), HasSubstr(":2: max_calls: give a whole number"));
  EXPECT_THAT(RefusalOf("admin_tokens:\nthreads: 1\n"),
              HasSubstr(":1: admin_tokens: there is no value"));
  EXPECT_THAT(RefusalOf("threads: 1\nthreads: 2\n"),
              HasSubstr(":2: threads: this key is given twice"));
  EXPECT_THAT(RefusalOf("threads: 1\n---\nadmin_tokens: admin\n"),
              HasSubstr("second YAML document"));
  EXPECT_THAT(RefusalOf("listen: [a\n"), HasSubstr("not YAML"));
  EXPECT_THAT(RefusalOf("sources:\n  a: {table_env: AKIN_NOT_SET}\n"),
              HasSubstr(":2: table_env: the environment variable"));
  EXPECT_THAT(RefusalOf("sources:\n  a: {table: odbc:DSN=a;PWD=x,marker;UID=b#t}\n"),
              AllOf(HasSubstr(":2: a: there is no such key"), Not(HasSubstr("marker"))));
  EXPECT_THAT(RefusalOf("sources:\n  a: {table: odbc:a#t, password: x,marker}\n"),
              AllOf(HasSubstr(":2: a: there is no such key"), Not(HasSubstr("marker"))));
  EXPECT_THAT(RefusalOf("data_dir: data\nadmin_tokens: 0123456789abcdef-marker\n"),
              AllOf(HasSubstr("file of tokens is missing"), Not(HasSubstr("marker"))));
  const std::string index = "sources: {firms: firms.csv}\nindexes:\n  a:\n";
  EXPECT_THAT(RefusalOf(index + "    source: frims\n"),
              HasSubstr(":4: source: give the name of one"));
  EXPECT_THAT(RefusalOf(index + "    source: firms\n"), HasSubstr(":3: a: the index needs"));
  EXPECT_THAT(RefusalOf(index + "    columns: [{name: a, numerals: odd}]\n"),
              HasSubstr(":4: numerals: give one of neither"));
  EXPECT_THAT(RefusalOf(""), HasSubstr("Give --data-dir"));
}

TEST_F(Config, IsNotServingUntilItsDeclaredIndexesAreBuilt) {
  folder_.Write("where", "late.csv\n");
  folder_.Write("akin.yaml", R"(
indexes:
  late:
    source: late
    key: id
    columns: [name, {name: city, exact: true, distinguish: case}]
    synonyms: [[Freight, Haulage]]
    sync_seconds: 1
sources:
  late: {table_file: where}
)");
  Replica server(folder_, "data", "--config akin.yaml", Replica::Until::kListening);
  ASSERT_TRUE(server.AwaitLog("late.csv"));
  EXPECT_THAT(Refusal("health" + server.flag()), HasSubstr("NOT_SERVING"));
  EXPECT_THAT(Refusal("health --server " + server.Port("health")), HasSubstr("NOT_SERVING"));
  std::filesystem::rename(folder_.Path("firms.csv"), folder_.Path("late.csv"));
  Akin("health --wait 120" + server.flag());
  const std::string lookup = "lookup --index late --value 'Tern Haulage'" + server.flag();
  EXPECT_THAT(Akin(lookup + " --value Leeds"), HasSubstr("Tern Freight"));
  EXPECT_THAT(Akin(lookup + " --value LEEDS"), Not(HasSubstr("Tern Freight")));
  EXPECT_THAT(server.Scrape(), HasSubstr(R"(akin_index_lag_seconds{index="late"})"));
}

}  // namespace
}  // namespace akin
