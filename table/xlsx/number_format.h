// Shows a number as a spreadsheet does, so that a postcode keeps its zeros and a date is a date. No
// library in Debian does this outside an office suite.

#ifndef AKIN_TABLE_XLSX_NUMBER_FORMAT_H_
#define AKIN_TABLE_XLSX_NUMBER_FORMAT_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "table/xlsx/format_token.h"

namespace akin::xlsx {

// What depends on the viewer's region and not on the file is fixed: the decimal mark is a point,
// and the regional date is yyyy-mm-dd. Padding that only lines cells up is left out.
class NumberFormat {
 public:
  // Takes any code. What it does not know stands for itself.
  NumberFormat(std::string_view code, Epoch epoch);

  // `value` is finite.
  std::string Show(double value) const;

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
  Epoch epoch_;
};

// The code of a format that workbooks refer to by number alone.
std::string_view BuiltInFormat(int id);

}  // namespace akin::xlsx

#endif  // AKIN_TABLE_XLSX_NUMBER_FORMAT_H_
