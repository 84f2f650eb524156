// Turns a cell's number into text. Its format keeps a postcode's zeros and makes a date a date, but
// never hides a digit or a sign. No library in Debian reads formats outside an office suite.

#ifndef AKIN_TABLE_XLSX_NUMBER_FORMAT_H_
#define AKIN_TABLE_XLSX_NUMBER_FORMAT_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "table/xlsx/format_token.h"

namespace akin::xlsx {

// What depends on the viewer's region and not on the file is fixed: the decimal mark is a point,
// and the regional date is yyyy-mm-dd. Rounding, scaling and thousands separators are left out.
class NumberFormat {
 public:
  // Takes any code. What it does not know stands for itself.
  NumberFormat(std::string_view code, Epoch epoch);

  // `value` is finite. `stored` is its text in the file, if that is known.
  std::string Show(double value, std::string_view stored = {}) const;

  bool shows_dates() const { return sections_.front().is_date; }

 private:
  // A code has up to three for numbers: by default for positive ones, negative ones and zero.
  struct Section {
    // Each takes its piece from the start of `code`.
    void TakeToken(std::string_view& code);
    void TakeBracket(std::string_view& code);
    bool Admits(double value) const;

    std::vector<FormatToken> tokens;
    bool is_date = false;
    uint32_t language = 0;
    // Such as "<=", or empty.
    std::string comparison;
    double bound = 0;
  };

  std::vector<Section> sections_;
  // It has a section for negative numbers, so it is for amounts and not for codes.
  bool is_signed_ = false;
  Epoch epoch_;
};

// The code of a format that workbooks refer to by number alone, as far as Show() heeds it.
std::string_view BuiltInFormat(int id);

}  // namespace akin::xlsx

#endif  // AKIN_TABLE_XLSX_NUMBER_FORMAT_H_
