#include "tests/e2e/process.h"

namespace akin {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using LookupCommand = CommandTest;

const std::string kLookup = "lookup orders.csv --reference firms.csv --on name,town=city ";

TEST_F(LookupCommand, WritesTheSsisColumns) {
  const Outcome outcome = Try(kLookup + "--rename _Confidence=p");
  EXPECT_THAT(outcome.out, testing::MatchesRegex(
                               "order,name,town,ref_id,ref_name,ref_city,_Similarity,p,"
                               "_Verdict,_Similarity_name,_Similarity_town\n"
                               "007,TERN FREIGHT,Leeds,1,Tern Freight,Leeds,1.0000,[01].[0-9]{4},"
                               "match,1.0000,1.0000\n"
                               "008,zzzz,qqqq,,,,0.0000,0.0000,none,0.0000,0.0000\n"));
  EXPECT_THAT(
      outcome.err,
      testing::MatchesRegex(
          "akin: 2 rows looked up: 1 match, 0 review, 1 none. 2 rows written in [0-9.]+ s.\n"
          "akin: Kinds: name=[a-z]+, town=[a-z]+.\n"));
}

TEST_F(LookupCommand, ReadsStandardInputAndWritesAFile) {
  Akin(
      "lookup - --reference firms.csv --on name --select ref_id=firm,order -o out.tsv <orders.csv");
  EXPECT_EQ(folder_.Read("out.tsv"), "firm\torder\n1\t007\n\t008\n");
}

TEST_F(LookupCommand, GivesEachTableItsOwnEncoding) {
  folder_.Write("in.csv", "name\n\x8C\x63\n");
  folder_.Write("wide.csv", std::string("n\0\n\0\x20\xB6", 6));
  const std::string lookup =
      "lookup in.csv --encoding cp949 --reference wide.csv --reference-encoding utf-16le --on "
      "name=n --select ref_n ";
  EXPECT_EQ(Akin(lookup), "ref_n\n똠\n");
  EXPECT_EQ(Akin(lookup + "--output-encoding euc-kr"), "ref_n\n\x8C\x63\n");
  Akin(lookup + "-o out.csv");
  EXPECT_THAT(Refusal(lookup + "--output-encoding latin1 -o out.csv"), HasSubstr("has no \"똠\""));
  EXPECT_EQ(folder_.Read("out.csv"), "\uFEFFref_n\n똠\n");
  EXPECT_THAT(
      Refusal("lookup orders.csv --reference in.csv --on name"),
      HasSubstr("in.csv:2: the text is not UTF-8. Name its encoding with --reference-encoding"));
}

TEST_F(LookupCommand, FindsTheTableAndItsColumnsAndSaysWhere) {
  folder_.Write("orders.csv", "\uFEFFOrders;\nNAME ;Town\nTern Freight;Leeds\n");
  folder_.Write("firms.csv", "ID|Name|CITY\n1|Tern Freight|Leeds\n");
  Akin(
      "index create firms --reference firms.csv --key id --on name,city --exact City --data-dir d");
  const Outcome outcome =
      Try("lookup orders.csv --index firms --data-dir d --on town=city --column-threshold name=1 "
          "--select ref_id -o out.csv");
  EXPECT_THAT(outcome.err, HasSubstr("The header of orders.csv is its row 2."));
  EXPECT_EQ(folder_.Read("out.csv"), "\uFEFFref_id\n1\n");
  EXPECT_EQ(Akin("lookup orders.csv --skip-rows 2 --no-header --reference firms.csv --on "
                 "column1=name --select column2,ref_id"),
            "column2,ref_id\nLeeds,1\n");
}

TEST_F(LookupCommand, TriesOneValueAndSuggestsAnIndex) {
  Akin("index create firms --reference firms.csv --key id --on name,city --data-dir d");
  const std::string lookup = "lookup --data-dir d --value '푸른솔 상회' ";
  EXPECT_EQ(Akin(lookup + "--value 서울 --index firms --select city,ref_id"),
            "city,ref_id\n서울,3\n");
  EXPECT_THAT(Refusal(lookup + "--index firms"), HasSubstr("one value for each of: name, city"));
  EXPECT_THAT(Refusal(lookup + "--index frims"), HasSubstr("Did you mean \"firms\"?"));
}

TEST_F(LookupCommand, GoesThroughAWorkbookAndBack) {
  const std::string csv = Akin(kLookup);
  Akin(kLookup + "-o 'out.xlsx#Results'");
  const std::string columns = csv.substr(0, csv.find('\n'));
  EXPECT_EQ(Akin("group out.xlsx#results --on order --exact order --select " +
                 std::string(columns).replace(columns.find("_Confidence"), 11,
                                              "_Confidence_1=_Confidence")),
            csv);
  EXPECT_THAT(Refusal("group out.xlsx#Results --on name -o out.xlsx#Results"),
              HasSubstr("also an input"));
}

TEST_F(LookupCommand, TakesEmptyTables) {
  folder_.Write("empty.csv", "name\n");
  EXPECT_EQ(Akin("lookup empty.csv --reference firms.csv --on name --select name"), "name\n");
  EXPECT_EQ(Akin("lookup orders.csv --reference empty.csv --on name --select _Verdict"),
            "_Verdict\nnone\nnone\n");
}

TEST_F(LookupCommand, TakesItsOwnOutput) {
  Akin(kLookup + "--select name,ref_id,order=ref_id_1 -o first.csv");
  const Outcome outcome = Try("lookup first.csv --reference firms.csv --on name");
  EXPECT_THAT(outcome.out, testing::StartsWith("name,ref_id_2,ref_id_1,ref_id,ref_name,"));
  EXPECT_THAT(outcome.err, HasSubstr("The input's \"ref_id\" is now \"ref_id_2\"."));
}

TEST_F(LookupCommand, PassesOptionsToTheEngine) {
  folder_.Write("orders.csv", "name,town\nTERN FREIGHT,Hull\n");
  const std::string lookup = kLookup + "--threshold 0 --select ref_id ";
  EXPECT_EQ(Akin(lookup), "ref_id\n1\n");
  for (const char* option : {"--exact town", "--exact city", "--column-threshold town=0.9",
                             "--column-threshold name=1 --distinguish name=case"}) {
    EXPECT_EQ(Akin(lookup + option), "ref_id\n\"\"\n") << option;
  }
  folder_.Write("orders.csv", "name,town\nTERN FREIGHT,\n");
  EXPECT_EQ(Akin(kLookup + "--threshold 0 --weight name=3 --select _Similarity"),
            "_Similarity\n0.7500\n");
}

TEST_F(LookupCommand, GivesARowForEachMatch) {
  folder_.Write("firms.csv", "id,name,city\n1,Tern Freight,Leeds\n2,Tern Freight,Leeds\n");
  EXPECT_EQ(Akin(kLookup + "--max-matches 5 --select order,ref_id,_Verdict"),
            "order,ref_id,_Verdict\n007,1,review\n007,2,review\n008,,none\n");
}

TEST_F(LookupCommand, ReportsTheRest) {
  folder_.Write("orders.csv", "name,town\n푸른솔 상회 101동 1203호,서울\n\"\",\n");
  EXPECT_EQ(Akin(kLookup + "--min-confidence 0 --rest --select _Rest_name,_Rest_town"),
            "_Rest_name,_Rest_town\n101동 1203호,\n\"\",\n");
}

TEST_F(LookupCommand, UsesSynonymsFromTablesAndBuiltInLists) {
  folder_.Write("ref.csv", "name\nTern Haulage\n전라북도 전주시\nFifth Avenue\nHeron GmbH\n");
  folder_.Write("in.csv",
                "name\nTern Freight\n전북특별자치도 전주시\n5th Avenue\n"
                "Heron Gesellschaft mit beschränkter Haftung\n");
  folder_.Write("trades.csv", "word,other,third\nFreight,Haulage,\n");
  const std::string lookup = "lookup in.csv --reference ref.csv --on name --threshold 0.85 ";
  EXPECT_THAT(Try(lookup).err, Not(HasSubstr(" 0 none")));
  EXPECT_EQ(Akin(lookup + "--select ref_name=name --synonyms trades.csv --synonyms companies "
                          "--synonyms korean-addresses --synonyms english-addresses"),
            folder_.Read("ref.csv"));
}

TEST_F(LookupCommand, NamesTheCauseOfAFailure) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"lookup no.csv --reference firms.csv --on name", "cannot read no.csv"},
      {"lookup orders.csv --reference firms.csv", "--on"},
      {"lookup orders.csv --on name", "--reference TABLE or --index NAME"},
      {"lookup orders.csv --index firms", "--data-dir"},
      {"lookup - --reference - --on name", "only one table"},
      {"lookup orders.csv --reference firms.csv --on town", "firms.csv has no column \"town\""},
      {"lookup orders.csv --reference firms.csv --on city",
       "orders.csv has no column \"city\". Its columns are: order, name, town."},
      {kLookup + "--threshold high", "--threshold: give a number"},
      {kLookup + "--threshold 80", "from 0 to 1"},
      {kLookup + "--threshold 0.1 --threshold 0.2", "--threshold"},
      {kLookup + "--numerals name=first", "--numerals: give one of neither, leading"},
      {kLookup + "--weight name", "--weight: give COLUMN=VALUE"},
      {kLookup + "--exact id", "\"id\" is not a compared column"},
      {kLookup + "--synonyms klingon", "The lists are: companies"},
      {kLookup + "--select nothing", "--select: the output has no column \"nothing\""},
      {kLookup + "--rename name=town", "two output columns"},
      {kLookup + "-o ./firms.csv", "is also an input"},
      {kLookup + "--report orders.csv", "is also an input"},
      {kLookup + "-o out.csv --report ./out.csv", "Give --report another name"},
      {"lookup - --reference firms.csv --on name -o orders.csv <orders.csv", "is also an input"},
      {kLookup + "-o out.xls", "Use .xlsx or .csv"},
      {kLookup + "--separator comma", "--separator: give one character"},
      {kLookup + "-o out.xlsx --output-encoding cp949", "is a workbook"},
      {kLookup + "--value x", "either an INPUT table or --value"},
      {kLookup + "--select ref_nmae", "Did you mean \"ref_name\"?"},
      {kLookup + "-o nowhere/out.csv", "cannot write nowhere/out.csv"},
      {kLookup + "--nonsense", "--nonsense"},
  };
  for (const auto& [arguments, words] : cases) EXPECT_THAT(Refusal(arguments), HasSubstr(words));
}

TEST_F(LookupCommand, AFailureLateInTheInputLeavesTheOldOutput) {
  std::string rows = "name,town\n";
  for (int i = 0; i < 20'000; ++i) rows += "Tern Freight,Leeds\n";
  folder_.Write("out.csv", "good");
  folder_.Write("orders.csv", rows + "\"Tern,Leeds\n");
  EXPECT_THAT(Refusal(kLookup + "-o out.csv --overwrite"),
              HasSubstr("orders.csv:20002: a quote is never"));
  folder_.Write("orders.csv", rows + "\n" + std::string(70'000, 'a') + ",Leeds\n");
  EXPECT_THAT(Refusal(kLookup + "-o out.csv --overwrite"),
              HasSubstr("orders.csv:20003: the value of \"name\""));
  EXPECT_EQ(folder_.Read("out.csv"), "good");
  EXPECT_THAT(folder_.List(), ElementsAre("firms.csv", "orders.csv", "out.csv"));
}

TEST_F(LookupCommand, TakesItsHelpFromTheApi) {
  EXPECT_THAT(Akin("lookup --help"),
              testing::AllOf(HasSubstr("The least similarity of a row."), HasSubstr("Examples:"),
                             HasSubstr("--numerals COL=neither|leading|trailing|both")));
}

TEST_F(LookupCommand, Explains) {
  folder_.Write("firms.csv", "id,name\n1,Tern Freight East\n2,Tern Freight West\n");
  const std::string options = " --reference firms.csv --on name";
  EXPECT_THAT(Akin("explain 'Tern Frieght East Depot' --min-confidence 0" + options),
              testing::AllOf(HasSubstr(": 1 | Tern Freight East\n"),
                             HasSubstr("name: Frieght -> Freight\n"),
                             HasSubstr("only in the input       name: Depot\n"),
                             HasSubstr("Nearest rival: 2 | Tern Freight West\n")));
  EXPECT_THAT(Akin("explain zzzz" + options), testing::StartsWith("none:"));
  EXPECT_THAT(Refusal("explain Tern Freight" + options), HasSubstr("one value for each of: name"));
}

}  // namespace
}  // namespace akin
