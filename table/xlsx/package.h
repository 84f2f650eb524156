// Writes the zip file of a workbook with one sheet: every part but the sheet's own XML.

#ifndef AKIN_TABLE_XLSX_PACKAGE_H_
#define AKIN_TABLE_XLSX_PACKAGE_H_

#include <sys/types.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "table/core/output_file.h"

namespace akin::xlsx {

// The positions of the package's cell styles.
enum class Style : uint8_t { kGeneral, kHeading, kText, kCount, kScore };

inline constexpr std::string_view kMainNamespace =
    "http://schemas.openxmlformats.org/spreadsheetml/2006/main";

// Appends `text` as the content of an element or an attribute. What XML cannot hold is spelled as
// _xHHHH_.
void AppendEscaped(std::string_view text, std::string& out);

// The sheet is compressed as it comes, so it needs neither memory nor a temporary file.
class Package {
 public:
  Package();

  absl::Status Open(const std::string& path, mode_t mode);
  absl::Status AddToSheet(std::string_view xml);
  // Ends the sheet. `filtered` is the range that has filter buttons, as in $A$1:$C$9.
  absl::Status Prepare(const std::string& sheet_name, const std::string& filtered);
  absl::Status Commit() { return file_.Commit(); }

  const std::string& name() const { return file_.name(); }

 private:
  absl::Status AddPart(const char* name, std::string_view xml);
  absl::Status Add(std::string_view xml);
  absl::Status Check(int result) const;

  OutputFile file_;
  std::unique_ptr<void, int (*)(void*)> zip_;
  uint64_t sheet_bytes_ = 0;
};

}  // namespace akin::xlsx

#endif  // AKIN_TABLE_XLSX_PACKAGE_H_
