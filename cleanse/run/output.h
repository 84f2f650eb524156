// The results of a task: which columns under which names, and what is written beside them.

#ifndef AKIN_CLEANSE_RUN_OUTPUT_H_
#define AKIN_CLEANSE_RUN_OUTPUT_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "cleanse/run/parameters.h"
#include "client/cells.h"
#include "table/core/options.h"
#include "table/core/output_file.h"
#include "table/core/table.h"

namespace akin::cleanse {

// --select and --rename. A subclass takes the rows: into a table, or on through a job.
class Output {
 public:
  struct Column {
    std::string name;
    CellType type = CellType::kText;
    // The input columns whose values it repeats or resembles.
    std::vector<std::string> copy_of;
    // It is a column of the user's. If one of ours has its name, it gets a numbered suffix.
    bool is_users = false;
  };

  // All the columns that there are to choose from, in order.
  struct Layout {
    std::vector<Column> before;
    const TableReader& input;
    std::vector<Column> after;
  };

  explicit Output(Parameters& parameters);
  virtual ~Output() = default;

  // Adds --report.
  void OfferReport(Parameters& parameters);
  bool wants_report() const { return !report_path_.empty(); }
  const std::string& report_path() const { return report_path_; }
  // Open from Open() on, if a report is wanted.
  OutputFile& report_file() { return report_file_; }

  // After Open(): each column that has a `copy_of`, under its name in the output.
  const std::vector<Column>& copies() const { return copies_; }

  // Call it once all of the inputs are open, so that none is replaced.
  absl::Status Open(const Layout& layout);
  absl::Status OpenColumns(std::vector<Column> columns);

  // After Open(): opens the table of --pairs. The writer lives as long as this object.
  absl::StatusOr<TableWriter*> OpenPairs(const std::string& table, std::vector<Column> columns);

  // Whoever commits the rows calls these too, for the report and the pairs.
  absl::Status PrepareExtras();
  absl::Status CommitExtras();

  // The tables whose rows these will replace, without the user's word that they may.
  virtual std::vector<std::string> ReplacedTables() const { return {}; }

  // Takes a cell for each column of the layout. `input` is the number, from 1, of the input row
  // that it stands for, and never falls.
  absl::Status Write(Cells row, uint64_t input);

 private:
  // These get the chosen columns only.
  virtual absl::Status OpenTable(const std::vector<std::string>& header,
                                 const std::vector<CellType>& types) = 0;
  virtual absl::Status WriteRow(Cells row, uint64_t input) = 0;

  // Fails if the pairs may not go to `table`, and otherwise says how to write it.
  virtual absl::StatusOr<WriteOptions> ClaimPairs(const std::string& /*table*/) {
    return WriteOptions{.mode = session_.output_mode};
  }

  absl::StatusOr<std::vector<std::string>> Choose(const std::vector<Column>& columns);

  Session& session_;
  std::vector<std::string> select_;
  std::vector<std::string> rename_;
  std::string report_path_;

  OutputFile report_file_;
  std::unique_ptr<TableWriter> pairs_;
  std::vector<size_t> chosen_;
  std::vector<Column> copies_;
  std::vector<std::string_view> cells_;
};

// Appends the columns of two rows side by side: `name`, and then other_`name`.
void AddSideBySide(const std::string& name, const CellType& type,
                   std::vector<Output::Column>& columns);

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_RUN_OUTPUT_H_
