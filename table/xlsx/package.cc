#include "table/xlsx/package.h"

#include <minizip/zip.h>

#include <algorithm>
#include <initializer_list>

#include "base/status.h"
#include "table/xlsx/workbook.h"

namespace akin::xlsx {
namespace {

constexpr std::string_view kDeclaration =
    "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
constexpr std::string_view kPackageSchemas = "http://schemas.openxmlformats.org/package/2006";
constexpr std::string_view kDocumentSchemas =
    "http://schemas.openxmlformats.org/officeDocument/2006";
// A part's date means nothing, and a fixed one makes equal tables give equal files.
constexpr zip_fileinfo kPartFacts{.tmz_date = {.tm_mday = 1, .tm_year = 1980}};

constexpr std::string_view kContentTypes = R"(<Types xmlns="{0}/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Override PartName="/xl/workbook.xml" ContentType="{1}spreadsheetml.sheet.main+xml"/>
<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{1}spreadsheetml.worksheet+xml"/>
<Override PartName="/xl/styles.xml" ContentType="{1}spreadsheetml.styles+xml"/>
<Override PartName="/docProps/custom.xml" ContentType="{1}custom-properties+xml"/>
</Types>)";

constexpr std::string_view kProperties =
    R"(<Properties xmlns="{0}/custom-properties" xmlns:vt="{0}/docPropsVTypes">
<property fmtid="{{D5CDD505-2E9C-101B-9397-08002B2CF9AE}}" pid="2" name="{1}">
<vt:bool>true</vt:bool></property></Properties>)";

// The cellXfs are in the order of Style. Format 49 keeps a cell text even when someone edits it.
constexpr std::string_view kStyleSheet = R"(<styleSheet xmlns="{0}">
<numFmts count="1"><numFmt numFmtId="164" formatCode="0.0000"/></numFmts>
<fonts count="2"><font>{1}</font><font><b/>{1}</font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill>
<fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="5"><xf numFmtId="0" fontId="0" {2}/>
<xf numFmtId="49" fontId="1" applyFont="1" {2}/><xf numFmtId="49" fontId="0" {2}/>
<xf numFmtId="1" fontId="0" {2}/><xf numFmtId="164" fontId="0" {2}/></cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>)";

constexpr std::string_view kWorkbookPart = R"(<workbook xmlns="{0}" xmlns:r="{1}/relationships">
<bookViews><workbookView/></bookViews>
<sheets><sheet name="{2}" sheetId="1" r:id="rId1"/></sheets><definedNames>
<definedName name="_xlnm._FilterDatabase" localSheetId="0" hidden="1">'{3}'!{4}</definedName>
</definedNames></workbook>)";

struct Relation {
  const char* type;
  const char* target;
};

std::string RelationsPart(std::initializer_list<Relation> relations) {
  std::string xml = fmt::format(R"(<Relationships xmlns="{}/relationships">)", kPackageSchemas);
  for (int id = 1; const auto& [type, target] : relations) {
    xml += fmt::format(R"(<Relationship Id="rId{}" Type="{}/relationships/{}" Target="{}"/>)", id++,
                       kDocumentSchemas, type, target);
  }
  return xml + "</Relationships>";
}

// The start of U+FFFE and U+FFFF.
constexpr unsigned char kNonCharacterLead = 0xEF;

bool MayNeedEscape(unsigned char c) {
  return c < ' ' || c == '&' || c == '<' || c == '>' || c == '"' || c == '_' ||
         c == kNonCharacterLead;
}

// Appends the first character of `text`, and gives the number of bytes that it took.
size_t AppendFirstEscaped(std::string_view text, std::string& out) {
  if (text.starts_with("\uFFFE") || text.starts_with("\uFFFF")) {
    out += text.starts_with("\uFFFE") ? "_xFFFE_" : "_xFFFF_";
    return std::string_view("\uFFFE").size();
  }
  const unsigned char c = text.front();
  // What follows the four digits may itself be about to become an escape, which starts with _.
  const bool looks_escaped = text.starts_with("_x") && text.size() > 6 && MayNeedEscape(text[6]);
  if (looks_escaped || (c < ' ' && c != '\t' && c != '\n')) {
    out += fmt::format("_x{:04X}_", c);
  } else if (c == '&' || c == '<' || c == '>' || c == '"') {
    out += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&quot;";
  } else {
    out += text.front();
  }
  return 1;
}

}  // namespace

void AppendEscaped(std::string_view text, std::string& out) {
  while (true) {
    const size_t plain = std::ranges::find_if(text, MayNeedEscape) - text.begin();
    out += text.substr(0, plain);
    if (plain == text.size()) return;
    text.remove_prefix(plain + AppendFirstEscaped(text.substr(plain), out));
  }
}

Package::Package() : zip_(nullptr, [](void* zip) { return zipClose(zip, nullptr); }) {}

absl::Status Package::Open(const std::string& path, mode_t mode) {
  AKIN_RETURN_IF_ERROR(file_.Open(path, mode));
  zip_.reset(zipOpen64(file_.path().c_str(), APPEND_STATUS_CREATE));
  if (zip_ == nullptr) return SystemError("write", name());
  AKIN_RETURN_IF_ERROR(AddPart("[Content_Types].xml",
                               fmt::format(kContentTypes, kPackageSchemas,
                                           "application/vnd.openxmlformats-officedocument.")));
  AKIN_RETURN_IF_ERROR(
      AddPart("_rels/.rels", RelationsPart({{"officeDocument", "xl/workbook.xml"},
                                            {"custom-properties", "docProps/custom.xml"}})));
  AKIN_RETURN_IF_ERROR(
      AddPart("xl/_rels/workbook.xml.rels",
              RelationsPart({{"worksheet", "worksheets/sheet1.xml"}, {"styles", "styles.xml"}})));
  AKIN_RETURN_IF_ERROR(
      AddPart("docProps/custom.xml", fmt::format(kProperties, kDocumentSchemas, kWrittenByAkin)));
  AKIN_RETURN_IF_ERROR(AddPart(
      "xl/styles.xml", fmt::format(kStyleSheet, kMainNamespace,
                                   R"(<sz val="11"/><name val="Calibri"/><family val="2"/>)",
                                   R"(fillId="0" borderId="0" xfId="0" applyNumberFormat="1")")));
  return AddPart("xl/worksheets/sheet1.xml", "");
}

absl::Status Package::AddToSheet(std::string_view xml) {
  sheet_bytes_ += xml.size();
  if (sheet_bytes_ + kDeclaration.size() + 1 < kMaxSheetBytes) return Add(xml);
  return Invalid("{}: a sheet holds at most {} GiB. Write a .csv file.", name(),
                 kMaxSheetBytes >> 30);
}

absl::Status Package::Prepare(const std::string& sheet_name, const std::string& filtered) {
  std::string escaped;
  AppendEscaped(sheet_name, escaped);
  std::string in_formula;
  for (const char c : escaped) in_formula.append(c == '\'' ? 2 : 1, c);
  AKIN_RETURN_IF_ERROR(AddPart(
      "xl/workbook.xml",
      fmt::format(kWorkbookPart, kMainNamespace, kDocumentSchemas, escaped, in_formula, filtered)));
  AKIN_RETURN_IF_ERROR(Check(zipCloseFileInZip(zip_.get())));
  AKIN_RETURN_IF_ERROR(Check(zipClose(zip_.release(), nullptr)));
  return file_.Prepare();
}

// It ends the part before. Higher levels would take most of the time of a lookup.
absl::Status Package::AddPart(const char* name, std::string_view xml) {
  AKIN_RETURN_IF_ERROR(Check(zipOpenNewFileInZip(zip_.get(), name, &kPartFacts, nullptr, 0, nullptr,
                                                 0, nullptr, Z_DEFLATED, Z_BEST_SPEED)));
  return Add(std::string(kDeclaration).append(xml));
}

absl::Status Package::Add(std::string_view xml) {
  return Check(zipWriteInFileInZip(zip_.get(), xml.data(), xml.size()));
}

absl::Status Package::Check(int result) const {
  return result == ZIP_OK ? absl::OkStatus() : DiskError("write", name());
}

}  // namespace akin::xlsx
