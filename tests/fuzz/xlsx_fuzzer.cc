// Workbooks. Mutated zip files would hardly ever pass their checksums, so an input is the XML
// inside one, and form feeds part it: a sheet's rows, the shared strings, a number format, more
// styles, the sheets, and more relations. What is left damages the finished archive.

#include <zip.h>

#include <map>

#include "tests/fuzz/tables.h"

namespace akin::fuzz {
namespace {

std::string Zipped(const std::map<std::string, std::string>& parts) {
  const std::string path = ScratchPath("intact.xlsx");
  zip_t* archive = zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
  FUZZ_CHECK(archive != nullptr);
  for (const auto& [name, xml] : parts) {
    const zip_int64_t entry = zip_file_add(
        archive, name.c_str(), zip_source_buffer(archive, xml.data(), xml.size(), 0), 0);
    zip_set_file_compression(archive, entry, ZIP_CM_STORE, 0);
    zip_file_set_mtime(archive, entry, 0, 0);  // So that an input always gives the same bytes.
  }
  FUZZ_CHECK(zip_close(archive) == 0);
  return ReadFile(path);
}

std::string TakeWorkbook(std::string_view& input) {
  const auto take = [&] { return TakeUntil('\f', input); };
  std::map<std::string, std::string> parts;
  parts["sheet.xml"] = fmt::format("<worksheet><sheetData>{}</sheetData></worksheet>", take());
  parts["strings.xml"] = fmt::format("<sst>{}</sst>", take());
  const std::string_view code = take();
  parts["styles.xml"] = fmt::format(
      "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='{}'/></numFmts>"
      "<cellXfs><xf numFmtId='164'/>{}</cellXfs></styleSheet>",
      code, take());
  parts["book.xml"] = fmt::format("<workbook>{}<sheet name='A' id='1'/></workbook>", take());
  parts["_rels/book.xml.rels"] = fmt::format(
      "<Relationships><Relationship Id='1' Type='/worksheet' Target='sheet.xml'/>"
      "<Relationship Type='/sharedStrings' Target='strings.xml'/>"
      "<Relationship Type='/styles' Target='styles.xml'/>{}</Relationships>",
      take());
  parts["_rels/.rels"] = "<Relationship Type='/officeDocument' Target='book.xml'/>";
  return Zipped(parts);
}

}  // namespace

void Fuzz(std::string_view input) {
  std::string workbook = TakeWorkbook(input);
  while (!input.empty()) TakeDamage(input, workbook);
  const std::string path = WriteScratch("in.xlsx", workbook);
  ReadChecked(path, {});
  std::optional<Table> table = ReadChecked(path, {.skip_rows = 0, .no_header = true});
  // One far cell makes thousands of columns, which are slow to write and show nothing new.
  constexpr size_t kMostColumns = 8;
  if (table && table->header.size() <= kMostColumns) {
    CheckRoundTrip(*std::move(table), "out.xlsx", {});
  }
}

}  // namespace akin::fuzz
