// Compared columns that are made of several: "first+last" and "name|alias".

#include "fmt/format.h"
#include "tests/e2e/process.h"

namespace akin {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

class JoinedColumns : public CommandTest {
 protected:
  JoinedColumns() {
    folder_.Write("parts.csv", "Staff\n\nid,First,last\n1,Tobias,Wrenfield\n2,Marta,Haskani\n");
    folder_.Write("whole.csv", "Guests\n\nno,name\n7,\"Haskani, Marta\"\n8,Tobias Wrenfield\n");
    folder_.Write("aliases.csv",
                  "id,name,alias1,alias2\n1,Tern Freight,,Seabird Haulage\n"
                  "2,Heron Tools,Greywing Hardware,\n");
    folder_.Write("in.csv", "name\nSeabird Haulage\nGreywing Hardware\nHeron Tools\n");
  }

  std::string HeaderOf(const std::string& arguments) const {
    const std::string table = Akin(arguments);
    return table.substr(0, table.find('\n'));
  }
};

TEST_F(JoinedColumns, AreFoundOnEitherSideAndBelowATitle) {
  const std::string scores = "_Similarity,_Confidence,_Verdict,_Similarity_";
  const std::string in_parts = "lookup whole.csv --reference parts.csv --on name=first+last";
  EXPECT_EQ(Akin(in_parts + " --select no,ref_id"), "no,ref_id\n7,2\n8,1\n");
  EXPECT_EQ(HeaderOf(in_parts), "no,name,ref_id,ref_First,ref_last," + scores + "name");

  const std::string in_whole = "lookup parts.csv --reference whole.csv --on 'first + LAST=name'";
  EXPECT_EQ(Akin(in_whole + " --select id,ref_no"), "id,ref_no\n1,8\n2,7\n");
  EXPECT_EQ(HeaderOf(in_whole + " --rest"),
            "id,First,last,ref_no,ref_name," + scores + "name,_Rest_name");
  EXPECT_THAT(HeaderOf("lookup parts.csv --reference parts.csv --on first+last"),
              testing::EndsWith(scores + "first+last"));
}

TEST_F(JoinedColumns, TellTheHeaderFromARowAboveIt) {
  folder_.Write("parts.csv", "Made by,Payroll\nid,first,last\n1,Tobias,Wrenfield\n");
  EXPECT_EQ(Akin("lookup parts.csv --reference parts.csv --on first+last --select id,ref_id"),
            "id,ref_id\n1,1\n");
}

TEST_F(JoinedColumns, GiveARowTheScoreOfItsBestAlternative) {
  EXPECT_EQ(Akin("lookup in.csv --reference aliases.csv --on 'name=name|alias1|alias2' --select "
                 "ref_id,_Similarity"),
            "ref_id,_Similarity\n1,1.0000\n2,1.0000\n2,1.0000\n");
  folder_.Write("in.csv", "name\nSeabird Haulage\nGreywing Hardware\n");
  EXPECT_EQ(Akin("lookup aliases.csv --reference in.csv --on 'name|alias1|alias2=name' --select "
                 "ref_name"),
            "ref_name\nSeabird Haulage\nGreywing Hardware\n");
}

TEST_F(JoinedColumns, TakeOptionsByEitherName) {
  folder_.Write("whole.csv", "name,no\nTOBIAS WRENFIELD,\n");
  const std::string lookup =
      "lookup whole.csv --reference parts.csv --on name=first+last,no=id --threshold 0 ";
  for (const std::string name : {"name", "first+last", "FIRST+Last"}) {
    EXPECT_EQ(Akin(fmt::format("{}--select _Similarity --weight {}=3", lookup, name)),
              "_Similarity\n0.7500\n");
    EXPECT_EQ(
        Akin(fmt::format("{0} --select _Verdict --distinguish {1}=case --column-threshold {1}=1",
                         lookup, name)),
        "_Verdict\nnone\n");
  }
}

TEST_F(JoinedColumns, GiveWayToARealColumnAndToACellsOwnSeparators) {
  folder_.Write("odd.csv", "a,b,a+b,C++\nTern,Freight,Heron Tools,Tern Freight\n");
  const std::string lookup = "lookup odd.csv --reference aliases.csv --select ref_id --on ";
  EXPECT_EQ(Akin(lookup + "a+b=name"), "ref_id\n2\n");
  EXPECT_EQ(Akin(lookup + "C++=name"), "ref_id\n1\n");
  folder_.Write("odd.csv",
                "name\nTern\x1E"
                "Freight\n");
  EXPECT_EQ(Akin("lookup odd.csv --reference aliases.csv --on name --select _Similarity"),
            "_Similarity\n1.0000\n");
}

TEST_F(JoinedColumns, AreGroupedWithACleanColumnForEachPart) {
  folder_.Write("seen.csv", "first,last,town\nTobias,Wrenfield,Ely\nTOBIAS WRENFIELD,,Ely\n");
  const std::string group = "group seen.csv --threshold 0.9 --canonical complete --on ";
  const std::string start = "_key_in,_key_out,_score,first,last,town,first_clean,last_clean,";
  EXPECT_THAT(Akin(group + "first+last"),
              AllOf(StartsWith(start + "_Similarity_first+last,_Confidence\n"),
                    HasSubstr("\n2,1,1.0000,TOBIAS WRENFIELD,,Ely,Tobias,Wrenfield,1.0000,")));
  for (const char* on : {"name=first+last", "first+last=name"}) {
    EXPECT_EQ(HeaderOf(group + on + " --weight name=2 --column-threshold name=0.5"),
              start + "_Similarity_name,_Confidence");
  }
  EXPECT_EQ(HeaderOf(group + "'first=first|last',last"),
            start + "_Similarity_first,_Similarity_last,_Confidence");
  EXPECT_THAT(Refusal(group + "town=first+last"), HasSubstr("grouping has one table"));
  EXPECT_THAT(Refusal(group + "name=first+lats"), HasSubstr("Did you mean \"last\"?"));
}

TEST_F(JoinedColumns, AreTypedAsOneValueOrAsTheirParts) {
  const std::string options = " --reference whole.csv --on first+last=name";
  EXPECT_THAT(Akin("explain 'Tobias Wrenfield'" + options), HasSubstr(": 8 | Tobias Wrenfield"));
  EXPECT_EQ(Akin("explain Tobias Wrenfield" + options),
            Akin("explain 'Tobias Wrenfield'" + options));
  EXPECT_EQ(Akin("lookup --value Marta --value Haskani --select last,ref_no" + options),
            "last,ref_no\nHaskani,7\n");
}

TEST_F(JoinedColumns, AreStoredFromASourceAndSynced) {
  Akin("index create staff --reference parts.csv --key id --on first+last --data-dir d");
  EXPECT_THAT(Akin("index show staff --data-dir d"), HasSubstr("compares    First+last as "));
  folder_.Write("parts.csv", "Staff\n\nid,First,last\n1,Tobias,Wrenfield\n3,Marta,Haskani\n");
  Akin("index sync staff --data-dir d");
  const std::string lookup = " --index staff --data-dir d --select ref_id";
  EXPECT_EQ(Akin("lookup parts.csv" + lookup), "ref_id\n1\n3\n");
  EXPECT_EQ(Akin("lookup whole.csv --on name=first+last" + lookup), "ref_id\n3\n1\n");
  EXPECT_THAT(Refusal("lookup whole.csv" + lookup), HasSubstr("has no column \"First\""));

  Akin("index rebuild staff --from-source --on 'last|first' --data-dir d");
  EXPECT_EQ(Akin("lookup --value Marta" + lookup), "ref_id\n3\n");
  EXPECT_THAT(Refusal("index create other --reference parts.csv --key id --on first+lats "
                      "--data-dir d"),
              HasSubstr("has no column \"lats\". Did you mean \"last\"?"));
}

TEST_F(JoinedColumns, OfAStoredIndexNeedOnlyOneAlternativeOfTheInput) {
  Akin(
      "index create firms --reference - --key id --on 'name|alias1|alias2' --data-dir d "
      "<aliases.csv");
  EXPECT_EQ(Akin("lookup in.csv --index firms --data-dir d --select ref_id,_Similarity_name"),
            "ref_id,_Similarity_name\n1,1.0000\n2,1.0000\n2,1.0000\n");
}

TEST_F(JoinedColumns, AreTunedByTheAlternativeThatALookupWouldUse) {
  Akin("index create firms --reference aliases.csv --key id --on name --data-dir d");
  Akin("index create twin --reference aliases.csv --key id --on name --data-dir d");
  std::string sample = "other,name,ref_id\n";
  for (int i = 0; i < 10; ++i) {
    sample += fmt::format("qq{0},Tern Frieght,1\nzz{0},Heron Tols,2\n,Heron Freight,\n", i);
  }
  folder_.Write("sample.csv", sample);
  EXPECT_EQ(Akin("index tune firms sample.csv --on 'other|name=name' --data-dir d"),
            Akin("index tune twin sample.csv --data-dir d"));
}

TEST_F(JoinedColumns, AreDeclared) {
  folder_.Write("akin.yaml", R"(
sources: {staff: parts.csv}
indexes:
  staff: {source: staff, key: id, columns: [{name: first+last, kind: person}]}
  plain: {source: staff, key: id, columns: [last]}
)");
  // The second start finds both as they were declared, whatever kinds were detected.
  for (int start = 0; start < 2; ++start) {
    const ServerProcess server(folder_.Path("d"),
                               {.arguments = {"--config", folder_.Path("akin.yaml")}});
    const std::string where = " --server " + server.address();
    EXPECT_EQ(Akin("lookup whole.csv --index staff --on name=first+last --select ref_id" + where),
              "ref_id\n2\n1\n");
    EXPECT_THAT(Akin("index show staff" + where), HasSubstr("First+last as person (given)"));
    EXPECT_EQ(Akin("index list" + where),
              "name,rows,version,problem,entities,decisions\nplain,2,1,,,0\nstaff,2,1,,,0\n");
    if (start == 1) Akin("index rebuild plain" + where);
  }
}

TEST_F(JoinedColumns, AreOneValueInAReport) {
  folder_.Write("whole.csv", "name\nTobias Wrenfeild\n");
  Akin(
      "lookup whole.csv --reference parts.csv --on name=first+last --threshold 0 --accept 1 "
      "--report r.html");
  EXPECT_THAT(folder_.Read("r.html"), HasSubstr("<div>Tobias <mark>Wrenfield</mark></div>"));
}

TEST_F(JoinedColumns, NameTheCauseOfAFailure) {
  const std::string half(40'000, 'a');
  folder_.Write("long.csv", fmt::format("id,first,last\n1,a,b\n2,{0},{0}\n", half));
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"lookup whole.csv --reference parts.csv --on name=first+lats",
       R"(parts.csv has no column "lats". Did you mean "last"?)"},
      {"lookup parts.csv --reference whole.csv --on 'first|nick=name'",
       R"(parts.csv has no column "nick")"},
      {"lookup whole.csv --reference parts.csv --on name=first+", R"(has no column "first+")"},
      {"lookup whole.csv --reference parts.csv --on 'name=first|last' --exact name",
       "has alternatives, and an exact column cannot"},
      {"lookup whole.csv --reference long.csv --on name=first+last -o out.csv",
       R"(long.csv:3: the value of "first+last" has 80001 bytes)"},
      {"lookup long.csv --reference whole.csv --on first+last=name -o out.csv",
       R"(long.csv:3: the value of "name" has 80001 bytes)"},
      {"group long.csv --on first+last -o out.csv", R"(long.csv:3: the value of "first+last")"},
  };
  for (const auto& [arguments, words] : cases) EXPECT_THAT(Refusal(arguments), HasSubstr(words));
  Akin("group long.csv --on 'first|last' -o out.csv");
}

}  // namespace
}  // namespace akin
