#include "table/xlsx/xlsx.h"

#include <gtest/gtest.h>
#include <zip.h>

#include <map>

#include "fmt/format.h"
#include "table/open.h"
#include "table/xlsx/number_format.h"
#include "tests/support.h"

namespace akin {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Cells = std::vector<std::vector<std::string>>;
using std::string_literals::operator""s;

struct Shown {
  std::string code;
  double value;
  std::string text;
};

// Formats that hide nothing. LibreOffice shows the same.
const std::vector<Shown> kFormats = {
    {"General", 0.1 + 0.2, "0.3"},
    {"General", -8801234567890, "-8801234567890"},
    {"00000", 4417, "04417"},
    {"000\\-0000\\-0000", 1012345678, "010-1234-5678"},
    {"[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", 5551234, "555-1234"},
    {"[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", 2125551234, "(212) 555-1234"},
    {"0.00", -1.5, "-1.50"},
    {"General\"호\"", 1203, "1203호"},
    {"yyyy\\-mm\\-dd", 45360, "2024-03-09"},
    {"dd/mm/yyyy hh:mm", 45360 + 14.5 / 24, "09/03/2024 14:30"},
    {"dddd, d mmmm yyyy", 45360, "Saturday, 9 March 2024"},
    {"d\\-mmm\\-yyyy", 45360, "9-Mar-2024"},
    {"[$-412]yyyy\"년\" m\"월\" d\"일\" dddd", 45360, "2024년 3월 9일 토요일"},
    {"h:mm:ss AM/PM", 0.5, "12:00:00 PM"},
    {"[h]:mm", 1.5, "36:00"},
    {"mm:ss.0", 61.5 / 86400, "01:01.5"},
};

// Formats under which a spreadsheet rounds, scales or decorates the value.
const std::vector<Shown> kLossyFormats = {
    {"0.00E+00", 8801234567890, "8801234567890"},
    {"0", 10.4, "10.4"},
    {"0;[Red]0", -5, "-5"},
    {"0.00", 1.005, "1.005"},
    {"0.00", -99.999, "-99.999"},
    {"00000", 44.17, "00044.17"},
    {"#.##", 0.5, "0.5"},
    {"#,##0", 1234567.5, "1234567.5"},
    {"0.0,,\"M\"", 1250000, "1250000.0"},
    {"0.0%", 0.0726, "0.0726"},
    {"#,##0\"원\";[Red]\\(#,##0\\);\"-\"", -1200, "-1200"},
    {"#,##0\"원\";[Red]\\(#,##0\\);\"-\"", 1200, "1200"},
    {"#,##0\"원\";[Red]\\(#,##0\\);\"-\"", 0, "0"},
    {"[$$-409]#,##0.00", -5, "-5.00"},
    {";;;", 7, "7"},
    {"# ?/8", 1.26, "1.26"},
    {"d\\-mmm\\-yy", 23810, "1965-03-09"},
    {"mmm yyyy", 45360, "2024-03-09"},
    {"yyyy\\-mm\\-dd", 45360.5, "2024-03-09 12:00:00"},
    {"h:mm", 61.5 / 86400, "00:01:01.500"},
};

// Users' text at its most awkward.
const std::vector<std::string> kTexts = {"=1+1",
                                         "+82 2",
                                         "@A1",
                                         "007",
                                         "1E5",
                                         "2024-03-09",
                                         " both ends ",
                                         "two\nlines",
                                         "a\tb",
                                         "똠😀",
                                         "<r><t>x</t></r>",
                                         "&amp;\"'",
                                         "_x0041_",
                                         "_x005F_x0041_",
                                         "_xylem_",
                                         "http://example.com"};

std::string Escaped(const std::string& attribute) {
  std::string text;
  for (const char c : attribute)
    text += c == '"' || c == '<' ? fmt::format("&#{};", int{c}) : std::string(1, c);
  return text;
}

class Xlsx : public testing::Test {
 protected:
  // Packs a workbook whose sheet "Data" has these rows, and gives its path.
  std::string Pack(const std::string& rows) const {
    const std::string schemas = "http://schemas.openxmlformats.org/";
    const auto part = [&](const char* root, const std::string& content) {
      return fmt::format(
          "<{0} xmlns='{1}spreadsheetml/2006/main' "
          "xmlns:r='{1}officeDocument/2006/relationships'>{2}</{0}>",
          root, schemas, content);
    };
    const auto relations = [&](const std::vector<std::pair<const char*, const char*>>& targets) {
      std::string list;
      for (const auto& [type, target] : targets) {
        list += fmt::format(
            "<Relationship Id='{0}' Type='{1}officeDocument/2006/relationships/{2}' Target='{0}'/>",
            target, schemas, type);
      }
      return fmt::format("<Relationships xmlns='{}package/2006/relationships'>{}</Relationships>",
                         schemas, list);
    };
    const std::map<std::string, std::string> parts = {
        {"[Content_Types].xml",
         "<Types xmlns='" + schemas +
             "package/2006/content-types'><Override PartName='/xl/workbook.xml' "
             "ContentType='application/"
             "vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml'/></Types>"},
        {"_rels/.rels", relations({{"officeDocument", "xl/workbook.xml"}})},
        {"xl/_rels/workbook.xml.rels", relations({{"worksheet", "/xl/data.xml"},
                                                  {"worksheet", "notes.xml"},
                                                  {"sharedStrings", "strings.xml"},
                                                  {"styles", "styles.xml"}})},
        {"xl/workbook.xml",
         part("workbook", settings_ + "<sheets>" + sheets_before_ +
                              "<sheet name='Data' sheetId='1' r:id='/xl/data.xml'/></sheets>")},
        {"xl/data.xml", prolog_ + part("worksheet", "<sheetData>" + rows + "</sheetData>")},
        {"xl/notes.xml", part("worksheet", "<sheetData>" + Row({"Read me"}) + "</sheetData>")},
        {"xl/strings.xml", part("sst", strings_)},
        {"xl/styles.xml", part("styleSheet", styles_)}};
    const std::string path = folder_.Path("t.xlsx");
    zip_t* archive = zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    for (const auto& [name, xml] : parts) {
      std::string stored = name;
      std::ranges::replace(stored, '/', folder_separator_);
      const auto index = zip_file_add(archive, stored.c_str(),
                                      zip_source_buffer(archive, xml.data(), xml.size(), 0), 0);
      zip_set_file_compression(archive, index, ZIP_CM_DEFLATE, 1);
    }
    EXPECT_EQ(zip_close(archive), 0);
    return path;
  }

  static std::string Row(const std::vector<std::string>& texts) {
    std::string cells;
    for (const std::string& text : texts)
      cells += "<c t='inlineStr'><is><t>" + text + "</t></is></c>";
    return "<row>" + cells + "</row>";
  }

  // Has LibreOffice open t.xlsx and save it in the folder "saved".
  void SaveWithLibreOffice(const std::string& filter) const {
    ASSERT_EQ(std::system(
                  fmt::format(
                      "cd '{}' && LC_ALL=C.UTF-8 soffice -env:UserInstallation=file://$PWD/profile "
                      "--headless --convert-to '{}' --outdir saved t.xlsx >log 2>&1",
                      folder_.Path(), filter)
                      .c_str()),
              0)
        << folder_.Read("log");
  }

  // Gives the rows that it wrote.
  Cells WriteTexts(const std::vector<std::string>& texts) const {
    const auto writer = OpenWriter(folder_.Path("t.xlsx"), {"text", "key", "score"},
                                   {.types = {CellType::kText, CellType::kCount, CellType::kScore}})
                            .value();
    Cells rows;
    for (const std::string& text : texts) {
      const auto& row = rows.emplace_back(std::vector<std::string>{text, "12", "0.5000"});
      EXPECT_THAT(writer->Write(std::vector<std::string_view>(row.begin(), row.end())), IsOk());
    }
    EXPECT_THAT(writer->Commit(), IsOk());
    return rows;
  }

  const std::string csv_as_shown_ = "csv:Text - txt - csv (StarCalc):44,34,76";
  Scratch folder_;
  char folder_separator_ = '/';
  std::string settings_;
  std::string sheets_before_;
  std::string prolog_;
  std::string strings_;
  std::string styles_;
};

TEST_F(Xlsx, ReadsEveryKindOfCell) {
  strings_ = "<si><t/></si><si><r><t>東</t></r><r><t>京_x000D_</t></r><rPh><t>トウ</t></rPh></si>";
  const Table table =
      ReadTable(Pack(Row({"a", "b", "c"}) +
                     "<row r='4'><c r='A4' t='s'><v>1</v></c><c r='C4' t='b'><v>1</v></c><c r='Z4' "
                     "s='0'/></row>"
                     "<row r='5'><c r='A5' t='s'><v>0</v></c></row><row r='6'/>"
                     "<row><c><f>1+1</f><v>2</v></c><c "
                     "t='str'><f>A4</f><v>_xD83D__xDE00_</v></c><c t='e'><v>#N/A</v></c></row>"
                     "<row><c t='str'><f>\"\"</f><v/></c><c><v>1.5E-3</v></c></row>"))
          .value();
  EXPECT_EQ(table.rows, (Cells{{"東京\r", "", "TRUE"}, {"2", "😀", "#N/A"}, {"", "0.0015", ""}}));
}

TEST_F(Xlsx, FindsATableAwayFromTheCorner) {
  const std::string path =
      Pack(Row({"Firms"}) + Row({}) + Row({"", "id", "name"}) + Row({"", "1", "Tern"}));
  const Table table = ReadTable(path).value();
  EXPECT_THAT(table.header, ElementsAre("id", "name"));
  EXPECT_EQ(table.rows, (Cells{{"1", "Tern"}}));
  EXPECT_EQ(ReadTable(path, {.skip_rows = 3, .no_header = true}).value().rows,
            (Cells{{"", "1", "Tern"}}));
}

TEST_F(Xlsx, IsNotAppendedToIfAnotherProgramSavedIt) {
  EXPECT_THAT(OpenWriter(Pack(Row({"name"})), {"name"}, {.append = true}),
              IsInvalid("would lose its formats"));
}

TEST_F(Xlsx, ReadsAnySheet) {
  sheets_before_ = "<sheet name='Notes' r:id='notes.xml'/>";
  const std::string path = Pack(Row({"name"}));
  EXPECT_THAT(OpenReader(path).value()->Find("name"), IsInvalid("#SHEET, one of: Notes, Data."));
  EXPECT_THAT(ReadTable(path + "#data").value().header, ElementsAre("name"));
  EXPECT_THAT(ReadTable(path + "#Dtaa"), IsInvalid("Did you mean \"Data\"?"));
  EXPECT_THAT(OpenWriter(path + "#Data", {"a"}), IsInvalid("would lose its sheet \"Notes\""));
  sheets_before_ = "<sheet name='Notes' state='hidden' r:id='notes.xml'/>";
  EXPECT_THAT(ReadTable(Pack(Row({"name"}))).value().header, ElementsAre("name"));
}

TEST_F(Xlsx, ReadsRegionalDatesAsIsoInEitherEpoch) {
  styles_ =
      "<cellStyleXfs><xf numFmtId='9'/></cellStyleXfs><cellXfs><xf/><xf numFmtId='14'/></cellXfs>";
  const std::string rows =
      Row({"a", "b"}) +
      "<row><c s='1'><v>1</v></c><c s='1' t='d'><v>2024-03-09T00:00:00Z</v></c></row>";
  EXPECT_EQ(ReadTable(Pack(rows)).value().rows, (Cells{{"1900-01-01", "2024-03-09"}}));
  settings_ = "<workbookPr date1904='1'/>";
  EXPECT_EQ(ReadTable(Pack(rows)).value().rows, (Cells{{"1904-01-02", "2024-03-09"}}));
}

TEST(NumberFormat, HidesNoDigitAndNoSign) {
  for (const auto& [code, value, text] : kLossyFormats) {
    EXPECT_EQ(xlsx::NumberFormat(code, xlsx::Epoch::k1900).Show(value), text) << code;
  }
}

TEST_F(Xlsx, ReadsAllStoredDigitsUnderABuiltInFormat) {
  styles_ = "<cellXfs><xf numFmtId='11'/><xf numFmtId='1'/></cellXfs>";
  const std::string row =
      "<row><c s='0'><v>12345678901234567</v></c><c s='1'><v>10.4</v></c></row>";
  EXPECT_EQ(ReadTable(Pack(Row({"a", "b"}) + row)).value().rows,
            (Cells{{"12345678901234567", "10.4"}}));
}

TEST_F(Xlsx, KeepsOtherSheetsUnlessToldToOverwrite) {
  sheets_before_ = "<sheet name='Notes' r:id='notes.xml'/>";
  const std::string path = Pack(Row({"name"}));
  EXPECT_THAT(OpenWriter(path, {"Read me"}), IsInvalid("would lose its sheet \"Data\""));
  ASSERT_THAT(OpenWriter(path, {"a"}, {.overwrite = true}).value()->Commit(), IsOk());
  EXPECT_THAT(ReadTable(path).value().header, ElementsAre("a"));
}

TEST(NumberFormat, CopesWithAnyCodeAndValue) {
  const auto show = [](const std::string& code, double value) {
    return xlsx::NumberFormat(code, xlsx::Epoch::k1900).Show(value);
  };
  EXPECT_EQ(show("_(* #,##0_);_(* \\(#,##0\\);_(* \"-\"??_);_(@_)", 1200), "1200");
  EXPECT_EQ(show("@", 4417), "4417");
  EXPECT_EQ(show("yyyy", -1), "-1");
  EXPECT_EQ(show("yyyy", 1e30), "1E+30");
  std::vector<Shown> formats = kFormats;
  formats.insert(formats.end(), kLossyFormats.begin(), kLossyFormats.end());
  for (const Shown& format : formats) {
    for (size_t cut = 0; cut < format.code.size(); ++cut) {
      for (const double value : {0.0, -1e-300, 1e300}) {
        EXPECT_LT(show(format.code.substr(0, cut), value).size(), 500) << format.code;
        EXPECT_LT(show(format.code.substr(cut), value).size(), 500) << format.code;
      }
    }
  }
}

TEST_F(Xlsx, NamesThePlaceOfAFault) {
  const auto with = [&](const std::string& cells) {
    return ReadTable(Pack(Row({"a", "b"}) + "<row r='7'>" + cells + "</row>"));
  };
  EXPECT_THAT(with("<c r='B7'><f>1+1</f><v/></c>"),
              IsInvalid("t.xlsx:7: the formula in B7 was never"));
  EXPECT_THAT(with("<c r='C7'><v>1</v></c>"), IsInvalid("t.xlsx:7: the row has 3 values"));
  EXPECT_THAT(with("<c t='s'><v>9</v></c>"), IsInvalid("t.xlsx:7: the workbook is damaged"));
  EXPECT_THAT(with("<c r='ZZZZZZZZZZZZZZZ7'/>"), IsInvalid("out of place"));
  EXPECT_THAT(with("<c>"), IsInvalid("mismatched tag"));
  EXPECT_THAT(with("<c t='str'><v>" + std::string(2 << 20, 'a') + "</v></c>"),
              IsInvalid("longer than"));
  EXPECT_THAT(with("<c><v>" + std::string(5 << 20, '1') + "</v></c>"), IsInvalid("endless"));
  EXPECT_THAT(ReadTable(Pack(Row({"a", "a"}))), IsInvalid("t.xlsx:1: two columns are named"));
  EXPECT_THAT(ReadTable(folder_.Write("text.xlsx", "a,b\n")), IsInvalid("not an xlsx workbook"));
  styles_.assign(65 << 20, ' ');
  EXPECT_THAT(with(""), IsInvalid("xl/styles.xml unpacks to more than 64 MiB"));
  styles_.clear();
  prolog_ = "<!DOCTYPE x [<!ENTITY a 'a'>]>";
  EXPECT_THAT(with(""), IsInvalid("DOCTYPE"));
}

TEST_F(Xlsx, ShowsNumbersAsLibreOfficeDoesAndReadsWhatItSaves) {
  std::string codes;
  std::string styles = "<xf numFmtId='0'/>";
  std::string rows = Row({"shown", "formula"});
  Cells wanted;
  for (const auto& [code, value, text] : kFormats) {
    const size_t style = wanted.size() + 1;
    codes += fmt::format("<numFmt numFmtId='{}' formatCode=\"{}\"/>", 200 + style, Escaped(code));
    styles += fmt::format("<xf numFmtId='{}' applyNumberFormat='1'/>", 200 + style);
    rows +=
        fmt::format("<row><c s='{}'><v>{}</v></c><c t='str'><f>UPPER(\"é\")</f><v>É</v></c></row>",
                    style, value);
    wanted.push_back({text, "É"});
  }
  styles_ = "<numFmts>" + codes + "</numFmts><cellXfs>" + styles + "</cellXfs>";
  EXPECT_EQ(ReadTable(Pack(rows)).value().rows, wanted);
  SaveWithLibreOffice(csv_as_shown_);
  EXPECT_EQ(ReadTable(folder_.Path("saved/t.csv")).value().rows, wanted);
  SaveWithLibreOffice("xlsx");
  EXPECT_EQ(ReadTable(folder_.Path("saved/t.xlsx")).value().rows, wanted);
}

TEST_F(Xlsx, OpensInLibreOfficeWithTextAsText) {
  const Cells rows = WriteTexts(kTexts);
  SaveWithLibreOffice(csv_as_shown_);
  EXPECT_EQ(ReadTable(folder_.Path("saved/t.csv")).value().rows, rows);
  SaveWithLibreOffice("fods");
  const std::string sheet = folder_.Read("saved/t.fods");
  EXPECT_THAT(sheet, testing::Not(HasSubstr("table:formula=")));
  EXPECT_THAT(sheet, HasSubstr("office:value-type=\"float\" office:value=\"0.5\""));
  EXPECT_THAT(sheet, HasSubstr("table:display-filter-buttons=\"true\""));
}

TEST_F(Xlsx, ReadsWhatItWroteUnderAFrozenHeader) {
  std::vector<std::string> texts = kTexts;
  texts.insert(texts.end(),
               {"", "a\r\nb", "\0\x01\x7F\uFFFF"s, "_x0041\x01", std::string(32'767, 'a')});
  const Cells rows = WriteTexts(texts);
  EXPECT_EQ(ReadTable(folder_.Path("t.xlsx")).value().rows, rows);

  zip_t* archive = zip_open(folder_.Path("t.xlsx").c_str(), ZIP_RDONLY, nullptr);
  zip_file_t* sheet = zip_fopen(archive, "xl/worksheets/sheet1.xml", 0);
  std::string start(1000, ' ');
  zip_fread(sheet, start.data(), start.size());
  zip_fclose(sheet);
  zip_discard(archive);
  EXPECT_THAT(start, testing::ContainsRegex("<pane ySplit=\"1\"[^>]* state=\"frozen\""));
}

TEST_F(Xlsx, ReadsAnArchiveWithBackslashesInItsNames) {
  folder_separator_ = '\\';
  EXPECT_EQ(ReadTable(Pack(Row({"name"}) + Row({"Tern"}))).value().rows, Cells{{"Tern"}});
}

TEST_F(Xlsx, OffersTheDecisionsInADropDownList) {
  const auto writer = OpenWriter(folder_.Path("t.xlsx#Kim's & co"), {"_Key", "_Decision"}).value();
  // Enough for the sheet to be written in several pieces.
  const std::string key(30'000, 'k');
  for (int i = 0; i < 80; ++i)
    ASSERT_THAT(writer->Write(std::vector<std::string_view>{key, ""}), IsOk());
  ASSERT_THAT(writer->Commit(), IsOk());
  EXPECT_EQ(ReadTable(folder_.Path("t.xlsx#Kim's & co")).value().rows, Cells(80, {key, ""}));
  SaveWithLibreOffice("fods");
  const std::string sheet = folder_.Read("saved/t.fods");
  EXPECT_TRUE(sheet.find("is-in-list(&quot;same&quot;;&quot;different&quot;;&quot;forget&quot;)") !=
              std::string::npos);
}

TEST_F(Xlsx, RefusesWhatASheetCannotHold) {
  const std::string path = folder_.Path("t.xlsx");
  EXPECT_THAT(OpenWriter(path, {std::string(32'768, 'a')}), IsInvalid("at most 32767 characters"));
  EXPECT_THAT(OpenWriter(path, std::vector<std::string>(kMaxSheetColumns + 1)),
              IsInvalid("16384 columns"));
  EXPECT_THAT(OpenWriter(path + "#a:b", {"a"}), IsInvalid("cannot be named"));
  auto writer = OpenWriter(path, {"a"}).value();
  const std::vector<std::string_view> blank(1);
  for (uint32_t row = 1; row < kMaxSheetRows; ++row) ASSERT_TRUE(writer->Write(blank).ok());
  EXPECT_THAT(writer->Write(blank), IsInvalid("at most 1048576 rows"));
  writer.reset();
  EXPECT_THAT(folder_.List(), testing::IsEmpty());
}

}  // namespace
}  // namespace akin
