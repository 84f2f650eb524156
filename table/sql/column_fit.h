// Keeps a database from changing values as it stores them. Most round a number, drop the time of a
// date or put ? for a character, and report no error.

#ifndef AKIN_TABLE_SQL_COLUMN_FIT_H_
#define AKIN_TABLE_SQL_COLUMN_FIT_H_

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "table/core/encoding.h"
#include "table/sql/connection.h"

namespace akin::sql {

// Looks at the values of a numeric column that is still to be made, to give it a type that holds
// them all.
class NumberProfile {
 public:
  void Add(std::string_view cell);

  // `column` with such a type. It becomes text if the product has no other.
  Column Fit(Column column, const Product& product) const;

 private:
  int integer_digits_ = 0;
  // As written, so 2 for "1.50".
  int max_scale_ = 0;
  std::optional<int> min_scale_;
  bool all_doubles_ = true;
  bool all_doubles_or_integers_ = true;
  bool exceeds_64_bits_ = false;
};

// Checks each value for a column that Connection::DetailedColumns() gave.
class ValueCheck {
 public:
  ValueCheck(const Column& column, Vendor vendor);

  // The text to send, valid until the next call. An error is a phrase that does not quote the cell.
  // What the database would refuse by itself may pass.
  absl::StatusOr<std::string_view> Check(std::string_view cell);

 private:
  absl::Status CheckText(std::string_view cell);
  absl::Status CheckNumber(std::string_view cell) const;
  absl::Status CheckTime(std::string_view cell) const;
  absl::StatusOr<std::string_view> SpellBit(std::string_view cell) const;
  std::string_view SpellDateTime(std::string_view cell);

  Column column_;
  Vendor vendor_;
  // To the code page of a column that is not Unicode.
  std::unique_ptr<Transcoder> encoder_;
  std::string buffer_;
};

}  // namespace akin::sql

#endif  // AKIN_TABLE_SQL_COLUMN_FIT_H_
