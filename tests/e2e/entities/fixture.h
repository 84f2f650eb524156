// An index with entities, for the commands that read and change them.

#ifndef AKIN_TESTS_E2E_ENTITIES_FIXTURE_H_
#define AKIN_TESTS_E2E_ENTITIES_FIXTURE_H_

#include <string>
#include <vector>

#include "base/names.h"
#include "table/open.h"
#include "tests/cleanse/job_test.h"

namespace akin {

using Texts = std::vector<std::string>;

// The cells of one column.
inline Texts ColumnOf(const Table& table, const std::string& name) {
  const size_t position = FindName(table.header, name).value();
  Texts cells;
  for (const Texts& row : table.rows) cells.push_back(row[position]);
  return cells;
}

// The rows 001 to 003 are one entity beyond doubt, and 004 and 005 are one each.
class EntityTest : public JobTest {
 protected:
  EntityTest() {
    folder_.Write("people.csv",
                  "id,name,town,note,source,updated\n"
                  "001,Ada Quill,Leeds,old,shop,2024-01-05\n"
                  "002,Ada Quill,Leeds,newest,web,2025-11-20\n"
                  "003,ADA QUILL,Leeds,the longest,crm,2025-03-02\n"
                  "004,Yusuf Demirci,Luton,=1+1,crm,2025-09-09\n"
                  "005,김하늘,서울,,web,2025-06-06\n");
    Here("index create people --reference people.csv --key id --on name,town --entities");
  }

  // Runs a command on the data directory, and gives its output, or its summary, or its error.
  std::string Here(const std::string& arguments) const { return Akin(arguments + here_); }
  std::string Told(const std::string& arguments) const {
    const Outcome outcome = Try(arguments + here_);
    EXPECT_EQ(outcome.code, 0) << arguments << "\n" << outcome.err;
    return outcome.err;
  }
  std::string Refused(const std::string& arguments) const { return Refusal(arguments + here_); }

  // Decides on rows of _Key, _Other_key and _Decision, and gives the summary.
  std::string Decide(const std::string& rows) const {
    folder_.Write("answers.csv", "_Key,_Other_key,_Decision\n" + rows);
    return Told("decide people answers.csv");
  }

  std::string EntityOf(const std::string& key) const {
    const std::string out = Here("entities people --merge --select _Entity --key " + key);
    return out.substr(out.find('\n') + 1, out.size() - out.find('\n') - 2);
  }

  std::string Decisions() const {
    return Here("decisions people --select _Key,_Other_key,_Decision");
  }

  Table Read(const std::string& name) const { return ReadTable(folder_.Path(name)).value(); }

  // Saves `table` as a person would who has answered each question with `decision`.
  void Answer(Table table, const std::string& decision, const std::string& name) const {
    const auto writer = OpenWriter(folder_.Path(name), table.header, {.overwrite = true}).value();
    for (Texts& row : table.rows) {
      row[FindName(table.header, "_Decision").value()] = decision;
      EXPECT_THAT(writer->Write(std::vector<std::string_view>(row.begin(), row.end())), IsOk());
    }
    EXPECT_THAT(writer->Commit(), IsOk());
  }

  // With these, a lookup doubts every answer but an exact copy.
  const std::string doubting_ = " --accept 1 --min-confidence 0";
  std::string here_ = " --data-dir data";
};

}  // namespace akin

#endif  // AKIN_TESTS_E2E_ENTITIES_FIXTURE_H_
