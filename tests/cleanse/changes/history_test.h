// Runs jobs that keep a history.

#ifndef AKIN_TESTS_CLEANSE_CHANGES_HISTORY_TEST_H_
#define AKIN_TESTS_CLEANSE_CHANGES_HISTORY_TEST_H_

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "fmt/format.h"
#include "table/open.h"
#include "table/sql/connection.h"
#include "tests/cleanse/job_test.h"

namespace akin {

class HistoryTest : public JobTest {
 protected:
  using Lines = std::vector<std::string>;

  // `source` has the keys of `changes`.
  static std::string Job(const std::string& source, const std::string& excluded = "",
                         const std::string& steps = "{write: {table: history.csv, append: true}}") {
    return fmt::format("changes: {{{}}}\nexclude: [{}]\nsteps: [{}]\n", source, excluded, steps);
  }

  // Steps that append to history.csv, and run a shell command just before anything commits.
  static std::string BeforeCommit(const std::string& command) {
    return fmt::format(
        "{{write: {{table: history.csv, append: true}}}}, "
        "{{script: [sh, -c, 'cat >/dev/null; {}']}}",
        command);
  }

  // The rows of a history that this has not given before, without their times.
  Lines News(const std::string& table = "history.csv") {
    const auto read = ReadTable(Absolute(table, folder_.Path()));
    EXPECT_THAT(read, IsOk());
    Lines lines;
    for (; read.ok() && seen_ < read->rows.size(); ++seen_) {
      Lines row = read->rows[seen_];
      EXPECT_THAT(row.end()[-2], testing::MatchesRegex("2[0-9-]{9}T[0-9:]{8}\\.[0-9]{3}Z"));
      row.erase(row.end() - 2);
      lines.push_back(fmt::to_string(fmt::join(row, ",")));
    }
    return lines;
  }

  static std::unique_ptr<sql::Connection> Connect(const std::string& database) {
    return sql::Connect(sql::ParseAddress(database).value(), sql::Access::kCreate).value();
  }

 private:
  size_t seen_ = 0;
};

}  // namespace akin

#endif  // AKIN_TESTS_CLEANSE_CHANGES_HISTORY_TEST_H_
