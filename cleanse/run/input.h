// Opens the tables that a command reads, and joins them to the client.

#ifndef AKIN_CLEANSE_RUN_INPUT_H_
#define AKIN_CLEANSE_RUN_INPUT_H_

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "cleanse/run/parameters.h"
#include "client/cells.h"
#include "table/core/table.h"

namespace akin::cleanse {

// The options that say how one table was saved: --encoding, --separator, --skip-rows, --no-header.
class TableFlags {
 public:
  // Their names start with `role` if there is one: --reference-encoding.
  explicit TableFlags(Parameters& parameters, const std::string& role = "");

  // `expected` has columns that the table should have, by which its header is known.
  absl::StatusOr<std::unique_ptr<TableReader>> Open(const std::string& table,
                                                    std::vector<std::string> expected = {}) const;

  // The same in two parts, for a caller that has more to say.
  absl::StatusOr<ReadOptions> Options() const;
  absl::StatusOr<std::unique_ptr<TableReader>> OpenWith(const std::string& table,
                                                        ReadOptions options) const;

 private:
  Session& session_;
  const std::string prefix_;
  std::string encoding_;
  std::string separator_;
  int skip_rows_ = -1;
  bool no_header_ = false;
};

// Reads the value of an option such as --separator, which is empty if it was not given.
absl::StatusOr<std::optional<char>> ParseSeparator(const std::string& flag,
                                                   const std::string& text);

// Fails if `text`, which was typed for `flag`, is not UTF-8.
absl::Status CheckTyped(const std::string& flag, const std::string& text);

// A table with no rows to read, for finding columns and for Locate().
class TableOutline final : public TableReader {
 public:
  // `places` says where each row was found.
  TableOutline(std::string name, std::vector<std::string> header,
               std::vector<std::string> places = {})
      : TableReader({std::move(name)}), header_(std::move(header)), places_(std::move(places)) {}

  const std::vector<std::string>& header() const override { return header_; }
  absl::StatusOr<bool> Next() override { return false; }
  Cells row() const override { return {}; }
  std::string Place(uint64_t row) const override {
    return row >= 1 && row <= places_.size() ? places_[row - 1] : name();
  }
  std::optional<double> fraction_read() const override { return std::nullopt; }

 private:
  const std::vector<std::string> header_;
  const std::vector<std::string> places_;
};

// A table of the one row that was typed with `flag`, with a value for each of `header`, or else
// for each column that is joined in it.
absl::StatusOr<std::unique_ptr<TableReader>> TypedRow(const std::string& flag,
                                                      std::vector<std::string> header,
                                                      std::vector<std::string> values);

// Tells `progress` how many rows the table seems to have.
RowSource RowsOf(TableReader& table, Progress& progress);

// For a table that is read whole before any work starts. Shows the reading, and then `afterwards`.
RowSource AllRowsOf(TableReader& table, Progress& progress, const std::string& afterwards);

// The position of each of `columns`.
absl::StatusOr<std::vector<size_t>> FindAll(const TableReader& table,
                                            const std::vector<std::string>& columns);

// The service knows rows by number. This rewrites each "input row N" or "reference row N" in an
// error as the file and line. Either table may be null.
absl::Status Locate(const absl::Status& status, const TableReader* input,
                    const TableReader* reference);

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_RUN_INPUT_H_
