#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <numeric>

#include "base/status.h"
#include "table/aligned_writer.h"
#include "table/open.h"
#include "tests/support.h"

namespace akin {
namespace {

using ::testing::ElementsAre;
using std::string_literals::operator""s;
using Cells = std::vector<std::vector<std::string>>;

absl::StatusOr<Table> Parse(const std::string& text, const ReadOptions& options = {},
                            const std::string& name = "t.csv") {
  return ReadTable(Scratch().Write(name, text), options);
}

// The header and then the rows, or the error.
Cells All(const std::string& text, const ReadOptions& options = {}) {
  absl::StatusOr<Table> table = Parse(text, options);
  if (!table.ok()) return {{table.status().ToString()}};
  table->rows.insert(table->rows.begin(), table->header);
  return table->rows;
}

absl::StatusOr<std::string> Written(const std::string& cell, const WriteOptions& options) {
  const Scratch folder;
  AKIN_ASSIGN_OR_RETURN(const auto writer, OpenWriter(folder.Path("t.csv"), {"a"}, options));
  AKIN_RETURN_IF_ERROR(writer->Write(std::vector<std::string_view>{cell}));
  AKIN_RETURN_IF_ERROR(writer->Commit());
  return folder.Read("t.csv");
}

TEST(CsvReader, TakesWhatHasOneReading) {
  const Table table =
      Parse("\xEF\xBB\xBF\"a\",b\r\n5\" pipe, x \r\r\"1\r\n\"\"2\",\nshort").value();
  EXPECT_THAT(table.header, ElementsAre("a", "b"));
  EXPECT_EQ(table.rows, (Cells{{"5\" pipe", " x "}, {"1\r\n\"2", ""}, {"short", ""}}));
}

TEST(CsvReader, CutsTsvAtTabs) {
  EXPECT_THAT(Parse("a\tb\n1,2\t3\n", {}, "t.TSV").value().rows[0], ElementsAre("1,2", "3"));
}

TEST(CsvReader, GivesOneTableHoweverItWasSaved) {
  const Cells clean = {{"id", "name"}, {"1", "Tern"}, {"2", "Heron, Tools"}};
  for (const char* text : {
           "id;name\n1;Tern\n2;Heron, Tools\n",
           "id\tname\r1\tTern\r2\tHeron, Tools",
           "id|name\r\n1|Tern\r\n2|Heron, Tools\r\n",
           "\"id\";\"name\"\n\"1\";\"Tern\"\n\"\";\"\"\n\"2\";\"Heron, Tools\"\n",
           "sep=:\nid:name\n1:Tern\n2:Heron, Tools\n",
           "\xEF\xBB\xBF\"sep=;\";\nid;name\n1;Tern\n2;Heron, Tools\n",
           "id, name\n1, Tern\n2, \"Heron, Tools\"\n",
           " id ,name\u00A0\n1,Tern\n2,\"Heron, Tools\"\n",
           "id,name,,\n1,Tern,,\n, ,,\n\n  \n2,\"Heron, Tools\",,,\n,,,\n",
           ",,\n,id,name\n,1,Tern\n,2,\"Heron, Tools\"\n",
           "Firms, by id;\n;\nid;name\n1;Tern\n2;Heron, Tools\n",
           "# Exported: today\n# By: us, too\nid,name\n1,Tern\n2,\"Heron, Tools\"\n",
       }) {
    EXPECT_EQ(All(text), clean) << text;
    EXPECT_EQ(All(text, {.expected = {"NAME"}}), clean) << text;
  }
}

TEST(CsvReader, KnowsAHeaderByTheExpectedColumns) {
  const ReadOptions options{.expected = {"name"}};
  EXPECT_EQ(All("Firms\nid,name\n1,a\n", options), (Cells{{"id", "name"}, {"1", "a"}}));
  EXPECT_EQ(All("Date,today\n\nid,name\n1,a\n", options), (Cells{{"id", "name"}, {"1", "a"}}));
  EXPECT_EQ(All("Firms\n\nname\na;b\n", options), (Cells{{"name"}, {"a;b"}}));
  EXPECT_EQ(All("x,y;name\n1,2;3\n", options), (Cells{{"x,y", "name"}, {"1,2", "3"}}));
  EXPECT_EQ(All("\"Big\" list\nid\n1\n", {.skip_rows = 1}), (Cells{{"id"}, {"1"}}));
}

TEST(CsvReader, TakesNoDataForATitle) {
  const ReadOptions options{.expected = {"name"}};
  EXPECT_EQ(All("id,label\n1,a\n2,name\n", options),
            (Cells{{"id", "label"}, {"1", "a"}, {"2", "name"}}));
  EXPECT_THAT(Parse("name\n\nTern, Leeds\n", options),
              IsInvalid("t.csv:3: the row has 2 values but the header has 1. If each line is one "
                        "value, give --separator tab."));
  EXPECT_EQ(All("a,b\n1, x\n"), (Cells{{"a", "b"}, {"1", " x"}}));
}

TEST(CsvReader, FindsAHeaderWithNoExpectedColumns) {
  const Cells table = {{"id", "name"}, {"1", "a"}};
  EXPECT_EQ(All("Firms 2024,\nid,name\n1,a\n"), table);
  EXPECT_EQ(All("Firms 2024\nid,name\n1,a\n", {.possible = {"upper", "name"}}), table);
  EXPECT_THAT(Parse("id,\n1,a\n", {.possible = {"id", "a"}}), IsInvalid("the row has 2 values"));
}

TEST(CsvReader, SkipsTotalsThatAddUpAndSaysSo) {
  std::string notes;
  const ReadOptions options{.on_note = [&](const std::string& note) { notes += note; }};
  const std::string text = "name,sales\na,\"1,500\"\nb,2.5\n";
  const Cells data = {{"name", "sales"}, {"a", "1,500"}, {"b", "2.5"}};
  for (const char* totals : {"Total,1502.5", "합 계,\"1,502.50\"", "Grand total:,$1502.5"}) {
    notes.clear();
    EXPECT_EQ(All(text + totals, options), data) << totals;
    EXPECT_THAT(notes, testing::HasSubstr("t.csv:4 were skipped"));
    EXPECT_EQ(All(text + totals, {.skip_rows = 0}).size(), 4) << totals;
  }
  EXPECT_EQ(All("x,n\na,4\nb,5\nSubtotal,9\nc,1\nSubtotal,1\nTotal,10\n"),
            (Cells{{"x", "n"}, {"a", "4"}, {"b", "5"}, {"c", "1"}}));
  EXPECT_EQ(All(text + "Total,900", options).size(), 4);
  EXPECT_THAT(notes, testing::HasSubstr("does not add up"));
}

TEST(CsvReader, KeepsAFirmThatIsNamedTotal) {
  EXPECT_EQ(All("name,id\nTern,1\nHeron,2\nTotal,3\n").size(), 4);
  EXPECT_EQ(All("name,n,city\nTern,4,York\nHeron,5,Hull\nTotal,9,Paris\n").size(), 4);
}

TEST(CsvReader, RefusesDittoMarksThatWouldSwallowARow) {
  for (const char* rows : {"2,\",b\n3,\",c\n", "2,b,\"\n3,c,\"\n", "\",b,2\r\n\",c,3\r\n"}) {
    EXPECT_THAT(Parse("x,y,z\n1,2,3\n"s + rows), IsInvalid("t.csv:3: a quote stands alone"))
        << rows;
  }
  EXPECT_EQ(All("x,y,z\n1,\",\",\"\n\"\n").back(), (std::vector<std::string>{"1", ",", "\n"}));
}

TEST(CsvReader, RefusesAFileThatEndsInTheMiddleOfARow) {
  std::string text = "id,name,city\n";
  for (int i = 0; i < 20; ++i) text += "1,Tern,Leeds\n";
  EXPECT_THAT(Parse(text + "2,Her"), IsInvalid("t.csv:22: the file ends in the middle of a row"));
  EXPECT_THAT(Parse(text + "2,Heron\n"), IsOk());
  EXPECT_THAT(Parse(text + "2,Heron,York"), IsOk());
}

TEST(CsvWriter, EscapesFormulasOnlyForASpreadsheet) {
  for (const std::string formula : {"=1+1", "@SUM(A1)", "-2+3", "+A1", "\t=1", "'=1"}) {
    const std::string escaped = Written(formula, {.byte_order_mark = true}).value();
    EXPECT_EQ(escaped, "\uFEFFa\n'" + formula + "\n");
    EXPECT_EQ(All(escaped, {.separator = ','}), (Cells{{"a"}, {formula}}));
    EXPECT_EQ(Written(formula, {}).value(), "a\n" + formula + "\n");
  }
  for (const std::string plain : {"-5", "-1.5e3", "+82 2-555-0100", "-", "a=b", "'tis"}) {
    EXPECT_EQ(Written(plain, {.encoding = "utf-8-sig"}).value(), "\uFEFFa\n" + plain + "\n");
  }
  EXPECT_THAT(Written("=1", {.encoding = "utf-16"}).value(), testing::HasSubstr("'\0=\0"s));
  EXPECT_EQ(All("a\n'=1\n"), (Cells{{"a"}, {"'=1"}}));
}

TEST(CsvReader, NamesColumnsThatHaveNoName) {
  EXPECT_EQ(All("1;a\n2\n3;c\n", {.no_header = true}),
            (Cells{{"column1", "column2"}, {"1", "a"}, {"2", ""}, {"3", "c"}}));
  EXPECT_EQ(All(",a\n0,x\n"), (Cells{{"column1", "a"}, {"0", "x"}}));
  EXPECT_THAT(Parse("a,b,\n1,2,3\n"), IsInvalid("t.csv:2: the row has 3 values"));
  std::string late = ",a\n";
  for (int i = 0; i < 100; ++i) late += ",x\n";
  EXPECT_THAT(Parse(late + "lost,x\n"), IsInvalid("t.csv:102: there is a value to the left"));
}

TEST(CsvReader, AsksWhereTheSeparatorIsInDoubt) {
  EXPECT_THAT(Parse("a,b;c\n1,2;3\n"), IsInvalid("by ',' or by ';'. Say which with --separator."));
  EXPECT_THAT(Parse("a|b\nc\nd\n", {.no_header = true}), IsInvalid("--separator"));
  EXPECT_EQ(All("a,b;c\n1,2;3\n", {.separator = ';'}), (Cells{{"a,b", "c"}, {"1,2", "3"}}));
}

TEST(CsvReader, DecodesAsTheMarkOrTheOptionSays) {
  const Cells wanted = {{"a"}, {"똠"}};
  for (const char* name : {"cp949", "CP949", "euc-kr", "EUC_KR", "windows-949"}) {
    EXPECT_EQ(All("a\n\x8C\x63\n", {.encoding = name}), wanted) << name;
  }
  EXPECT_EQ(All("\xFF\xFE\x61\0\n\0\x20\xB6"s), wanted);
  EXPECT_EQ(All("\xFE\xFF\0\x61\0\n\xB6\x20"s), wanted);
  EXPECT_EQ(All("\uFEFFa\n똠", {.encoding = "cp949"}), wanted);
  EXPECT_EQ(All("a\n\x80\xE9", {.encoding = "windows-1252"}), (Cells{{"a"}, {"€é"}}));
}

TEST(CsvReader, NamesTheLineThatDoesNotDecode) {
  std::string text = "abc\n";  // Some characters straddle the ends of the buffers.
  for (int i = 0; i < 50'000; ++i) text += "\x8C\x63\xB0\xA1\n";
  EXPECT_EQ(All(text, {.encoding = "cp949"}).back(), std::vector<std::string>{"똠가"});
  EXPECT_THAT(Parse(text + "\"\n\x8C \"\n", {.encoding = "cp949"}),
              IsInvalid("t.csv:50003: the text is not cp949"));
  EXPECT_THAT(
      Parse(text, {.flag_prefix = "--reference-"}),
      IsInvalid("t.csv:2: the text is not UTF-8. Name its encoding with --reference-encoding"));
  EXPECT_THAT(Parse("a\n\xEA\xB0"), IsInvalid("t.csv:2: the text is not UTF-8"));
  EXPECT_THAT(Parse("a\0\n\0"s), IsInvalid("--encoding utf-16le"));
  EXPECT_THAT(Parse("a\n", {.encoding = "klingon"}), IsInvalid("--encoding: there is no encoding"));
}

TEST(CsvWriter, EncodesOrRefuses) {
  EXPECT_EQ(Written("똠", {}).value(), "a\n똠\n");
  EXPECT_EQ(Written("똠", {.byte_order_mark = true}).value(), "\uFEFFa\n똠\n");
  EXPECT_EQ(Written("똠", {.encoding = "utf-8-sig"}).value(), "\uFEFFa\n똠\n");
  EXPECT_EQ(Written("똠", {.encoding = "utf-8", .byte_order_mark = true}).value(), "a\n똠\n");
  EXPECT_EQ(Written("똠", {.encoding = "euc-kr"}).value(), "a\n\x8C\x63\n");
  EXPECT_EQ(Written("=1;2", {.separator = ';'}).value(), "a\n\"=1;2\"\n");
  EXPECT_THAT(Written("x😀", {.encoding = "cp949"}), IsInvalid("row 2: cp949 has no \"😀\""));
  EXPECT_THAT(Written("x\u200By", {.encoding = "cp949"}), IsInvalid("has no \"\u200B\""));
}

TEST(AlignedWriter, AllowsForWideCharactersAndDisarmsControls) {
  const auto shown = [](const Cells& rows, size_t width) {
    const Scratch folder;
    const auto writer = OpenAlignedWriter(folder.Path("screen"), width).value();
    for (const auto& row : rows) {
      EXPECT_THAT(writer->Write(std::vector<std::string_view>(row.begin(), row.end())), IsOk());
    }
    EXPECT_THAT(writer->Commit(), IsOk());
    return folder.Read("screen");
  };
  EXPECT_EQ(shown({{"a", "b"}, {"서울시", "1"}, {"e\u0301", "2"}, {"\033[m\n", ""}}, 80),
            "a       b\n서울시  1\ne\u0301       2\n␛[m␊\n");
  EXPECT_EQ(shown({{"name", "id"}, {"Tern Freight", "1"}}, 10), "name  Tern Freight\nid    1\n");
}

TEST(TableReader, FindsAColumnAsPeopleTypeIt) {
  const auto reader = OpenReader(Scratch().Write("t.csv", "Address,주 소,ID,Id\n")).value();
  EXPECT_EQ(reader->Find(" ADDRESS").value(), 0);
  EXPECT_EQ(reader->Find("주소").value(), 1);
  EXPECT_EQ(reader->Find("Id").value(), 3);
  EXPECT_THAT(reader->Find("id"), IsInvalid("no column \"id\""));
  EXPECT_THAT(reader->Find("adress"), IsInvalid("Did you mean \"Address\"?"));
  EXPECT_THAT(reader->Find("쥬소"), IsInvalid("Did you mean \"주 소\"?"));
  EXPECT_THAT(reader->Find("phone"), IsInvalid("\"phone\". Its columns"));
}

TEST(CsvReader, NamesTheLineOfAFault) {
  EXPECT_THAT(Parse(""), IsInvalid("t.csv is empty"));
  EXPECT_THAT(Parse("a,a\n"), IsInvalid("t.csv:1: two columns are named \"a\""));
  EXPECT_THAT(Parse("a\n\"1\n2\"\n\"3\n4\n"), IsInvalid("t.csv:4: a quote is never closed"));
  EXPECT_THAT(Parse("a\n\"1\n\"2\"\n"), IsInvalid("t.csv:2: text follows a closing quote"));
  EXPECT_THAT(Parse("a,b\n\n1,2,3\n"), IsInvalid("t.csv:3: the row has 3 values"));
  EXPECT_THAT(Parse("a,b\n\xC3,\xA9\n"), IsInvalid("t.csv:2: the text is not UTF-8"));
  EXPECT_THAT(Parse("a\n" + std::string(kMaxRowBytes + 1, ',')),
              IsInvalid("t.csv:2: the row is lo"));
  EXPECT_THAT(ReadTable(Scratch().Path("no.csv")), Fails(absl::StatusCode::kNotFound, "no.csv"));
}

TEST(CsvReader, RemembersWhereRowsWere) {
  const Scratch folder;
  const auto reader = OpenReader(folder.Write("t.csv", "a\n1\n\n\"2\n\"\n3\n4\n")).value();
  std::vector<std::string> places;
  for (int row = 1; row <= 4; ++row) ASSERT_TRUE(reader->Next().value());
  for (int row = 1; row <= 4; ++row)
    places.push_back(reader->Place(row).substr(folder.Path().size()));
  EXPECT_THAT(places, ElementsAre("t.csv:2", "t.csv:4", "t.csv:6", "t.csv:7"));
  EXPECT_THAT(reader->Find("b"), IsInvalid("has no column \"b\". Its columns are: a."));
}

TEST(CsvWriter, LeavesTheOldFileUntilItCommits) {
  const Scratch folder;
  const std::string path = folder.Write("t.csv", "old");
  EXPECT_THAT(OpenWriter(path, {std::string(100'000, 'a')}, {.overwrite = true}), IsOk());
  EXPECT_EQ(folder.Read("t.csv"), "old");
  EXPECT_THAT(OpenWriter(path, {"new"}, {.overwrite = true}).value()->Commit(), IsOk());
  EXPECT_EQ(folder.Read("t.csv"), "new\n");
  EXPECT_THAT(folder.List(), ElementsAre("t.csv"));
}

RC_GTEST_PROP(Csv, ReadsWhatItWrote, ()) {
  const std::string filler(9'001, 'x');  // Carries rows across the ends of the buffers.
  const auto cell = rc::gen::map(
      rc::gen::resize(4, rc::gen::container<std::vector<std::string>>(rc::gen::element<std::string>(
                             "a", " ", ",", "\"", "\n", "\r", "솔", filler))),
      [](const auto& parts) { return std::accumulate(parts.begin(), parts.end(), std::string()); });
  std::vector<std::string> header = {"a", "b", "c"};
  header.resize(*rc::gen::inRange(1, 4));
  const auto rows =
      *rc::gen::container<Cells>(rc::gen::container<std::vector<std::string>>(header.size(), cell));

  const Scratch folder;
  const auto writer = OpenWriter(folder.Path("t.csv"), header).value();
  for (const auto& row : rows) {
    RC_ASSERT(writer->Write(std::vector<std::string_view>(row.begin(), row.end())).ok());
  }
  RC_ASSERT(writer->Commit().ok());
  RC_ASSERT(ReadTable(folder.Path("t.csv")).value().rows == rows);
}

TEST(CsvAsPasted, PaddingMayBeMissingBeforeAQuote) {
  const Scratch folder;
  EXPECT_THAT(ReadTable(folder.Write("t.csv", "a, b, c\n1, x,\"y, z\"\n")).value().rows,
              testing::ElementsAre(testing::ElementsAre("1", "x", "y, z")));
  EXPECT_THAT(ReadTable(folder.Write("t.csv", "\"a\",\"b\"\n1, x\n")).value().rows,
              testing::ElementsAre(testing::ElementsAre("1", " x")));
}

TEST(CsvAsPasted, ACodeFenceIsNoRow) {
  const Scratch folder;
  const ReadOptions options{.expected = {"a"}};
  EXPECT_EQ(
      ReadTable(folder.Write("t.csv", "```csv\na,b\n1,2\n```\n"), options).value().rows.size(), 1);
  EXPECT_EQ(ReadTable(folder.Write("t.csv", "a,b\n1,2\n```\n"), options).value().rows.size(), 2);
}

}  // namespace
}  // namespace akin
