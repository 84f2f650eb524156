// What a table does not say about itself.

#ifndef AKIN_TABLE_CORE_OPTIONS_H_
#define AKIN_TABLE_CORE_OPTIONS_H_

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace akin {

namespace sql {
class Transactions;
}  // namespace sql

struct ReadOptions {
  // Of text without a byte order mark. Empty means UTF-8.
  std::string encoding;
  // Between the values of a row. Unset: the file shows which.
  std::optional<char> separator;
  // How many lines come before the table. Unset: a title is recognised and skipped. With 0 nothing
  // is skipped, not even a row of totals.
  std::optional<uint64_t> skip_rows;
  // The first row is data, and the columns are named column1, column2 and so on.
  bool no_header = false;
  // Columns that the caller will ask for, alone or as in "first+last". They tell the header from a
  // title, and the separator from other punctuation.
  std::vector<std::string> expected;
  // Words of which some may be columns. They find the header only if the first row has none.
  std::vector<std::string> possible;
  // Messages name the option that settles a doubt, such as --reference-encoding. This is its start.
  std::string flag_prefix = "--";
  // For a database, in place of a #table. With "sqlite::memory:" it needs no database at all.
  std::string query;
  // Columns that never leave the reader, and from a database's table are not even selected. A name
  // that the table lacks is an error.
  std::vector<std::string> excluded;
  // Hears of a choice that is made for the user while rows are read: a sentence, after a space.
  std::function<void(const std::string&)> on_note;
};

// What the cells of a column hold. All arrive as text.
struct CellType {
  enum Family : uint8_t {
    kText,
    // Any integer of 64 bits.
    kCount,
    kScore,
    kNumber,
    // true or false.
    kBoolean,
    // An array, an object, a number or a boolean as JSON spells it, or else plain text.
    kJson,
  };

  // NOLINTNEXTLINE(google-explicit-constructor): most types are no more than their family.
  CellType(Family family = kText, std::string parquet = "")
      : family(family), parquet(std::move(parquet)) {}

  bool operator==(const CellType&) const = default;

  Family family;
  // Of a column that was read from Parquet: its exact type as DuckDB spells it, such as DATE.
  std::string parquet;
};

struct WriteOptions {
  // Empty means UTF-8.
  std::string encoding;
  // Unset: a tab in a .tsv file, and otherwise a comma.
  std::optional<char> separator;
  // Starts a file in the default encoding with a byte order mark, without which Excel garbles it.
  // A file with that mark is for a spreadsheet, so its formulas are escaped.
  bool byte_order_mark = false;
  // For each column. Empty if all are text.
  std::vector<CellType> types;
  // Adds to the rows of a table that exists. It must have the header's columns, in any order.
  bool append = false;
  // The user's word that a table may be replaced although it is not an earlier output: one with
  // other columns, or a workbook with other sheets.
  bool overwrite = false;
  // Of a new file, less the umask.
  mode_t mode = 0666;
  // If set, a database is written in these, and they commit in place of the writer.
  sql::Transactions* transactions = nullptr;
};

}  // namespace akin

#endif  // AKIN_TABLE_CORE_OPTIONS_H_
