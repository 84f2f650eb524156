// What the sheets of a workbook share: their names, strings and number formats.

#ifndef AKIN_TABLE_XLSX_WORKBOOK_H_
#define AKIN_TABLE_XLSX_WORKBOOK_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "table/xlsx/archive.h"
#include "table/xlsx/number_format.h"

namespace akin::xlsx {

// Gathers the text of a string item, which may come in runs of several fonts.
class RichText {
 public:
  void OnStart(std::string_view name);
  // Appends to `out`, without the reading aids of Japanese and with each _xHHHH_ decoded.
  void OnEnd(std::string_view name, std::string_view text, std::string& out);

 private:
  bool phonetic_ = false;
};

// Appends `text` with each _xHHHH_ decoded, which is how the format spells what XML cannot hold.
void AppendUnescaped(std::string_view text, std::string& out);

// "AB" for 28.
std::string ColumnLetters(size_t number);

// Of a sheet's XML. A zip file needs an extension for more, which not every program reads.
inline constexpr uint64_t kMaxSheetBytes = uint64_t{4} << 30;

struct SharedStrings {
  size_t size() const { return offsets.size() - 1; }
  std::string_view operator[](size_t i) const {
    return std::string_view(text).substr(offsets[i], offsets[i + 1] - offsets[i]);
  }

  std::string text;
  std::vector<uint32_t> offsets = {0};
};

// For each cell style. Styles share their formats.
using Styles = std::vector<std::shared_ptr<const NumberFormat>>;

// The custom document property of a workbook that akin writes.
inline constexpr const char* kWrittenByAkin = "Written by akin";

struct Workbook {
  struct Sheet {
    std::string name;
    // Empty for a chart, which has no cells.
    std::string part;
    bool visible = true;
  };

  static absl::StatusOr<Workbook> Open(const std::string& path);

  // Whether akin wrote it, and no other program has saved it since.
  bool IsAsAkinWroteIt() const;
  absl::StatusOr<SharedStrings> ReadStrings() const;
  absl::StatusOr<Styles> ReadStyles() const;

  Archive archive;
  std::vector<Sheet> sheets;
  Epoch epoch = Epoch::k1900;
  // Each is empty if the workbook has none.
  std::string strings_part;
  std::string styles_part;
};

}  // namespace akin::xlsx

#endif  // AKIN_TABLE_XLSX_WORKBOOK_H_
