#include <sys/stat.h>

#include <thread>

#include "base/null.h"
#include "base/status.h"
#include "table/open.h"
#include "tests/support.h"

namespace akin {
namespace {

class JsonLines : public testing::Test {
 protected:
  // As a command passes a table through.
  absl::Status Copy(const std::string& from, const std::string& to,
                    WriteOptions options = {}) const {
    AKIN_ASSIGN_OR_RETURN(const auto reader, OpenReader(folder_.Path(from)));
    for (size_t i = 0; i < reader->header().size(); ++i) {
      options.types.push_back(reader->type(i).value_or(CellType::kText));
    }
    AKIN_ASSIGN_OR_RETURN(const auto writer,
                          OpenWriter(folder_.Path(to), reader->header(), options));
    AKIN_RETURN_IF_ERROR(ForEachRow(*reader, [&](auto row) { return writer->Write(row); }));
    return writer->Commit();
  }

  std::string Copied(const std::string& lines) const {
    folder_.Write("in.jsonl", lines);
    EXPECT_THAT(Copy("in.jsonl", "out.jsonl", {.overwrite = true}), IsOk());
    return folder_.Read("out.jsonl");
  }

  absl::StatusOr<Table> Read(const std::string& lines) const {
    return ReadTable(folder_.Write("t.jsonl", lines));
  }

  const Scratch folder_;
};

TEST_F(JsonLines, KeepsEveryValueAndItsType) {
  const std::string lines =
      R"({"zip":"007","n":1,"x":1.50,"ok":true,"tags":["a", {"b":null}],"any":5,"s":"\"솔\\\n\u0001"}
{"zip":"12","n":-2,"x":123456789012345678901234567890,"ok":false,"tags":{},"any":"five","s":""}
{"zip":null,"n":null,"x":-1e-400,"ok":null,"tags":null,"any":"","s":"[1]"}
)";
  EXPECT_EQ(Copied(lines), lines);
  ASSERT_THAT(Copy("in.jsonl", "t.jsonl.zst"), IsOk());
  ASSERT_THAT(Copy("t.jsonl.zst", "back.ndjson"), IsOk());
  EXPECT_EQ(folder_.Read("back.ndjson"), lines);
}

TEST_F(JsonLines, HasAColumnForEachKeyOfAnyLine) {
  EXPECT_EQ(Copied("{\"a\":1}\n{}\n{\"b\":NaN,\"\\u0061\":2}"),
            "{\"a\":1,\"b\":null}\n{\"a\":null,\"b\":null}\n{\"a\":2,\"b\":null}\n");
}

TEST_F(JsonLines, TakesPythonsInfinityButWritesOnlyJson) {
  EXPECT_EQ(Copied("{\"a\":-Infinity}\n{\"a\":2}"), "{\"a\":\"-Infinity\"}\n{\"a\":2}\n");
}

TEST_F(JsonLines, SaysWhenAColumnBecomesText) {
  EXPECT_EQ(Copied("{\"a\":12}\n{\"a\":\"13\"}\n"), "{\"a\":\"12\"}\n{\"a\":\"13\"}\n");
  EXPECT_THAT(OpenReader(folder_.Path("in.jsonl")).value()->origin().notes,
              testing::HasSubstr("so it is text"));
}

TEST_F(JsonLines, WritesACellThatIsNoNumberAsAString) {
  const auto writer =
      OpenWriter(folder_.Path("t.jsonl"), {"n"}, {.types = {CellType::kCount}}).value();
  for (const std::string_view cell : {"007", "1,\"x\":2", "[1],\"x\":[2]", "", "7"}) {
    ASSERT_THAT(writer->Write(std::span(&cell, 1)), IsOk());
  }
  ASSERT_THAT(writer->Commit(), IsOk());
  EXPECT_EQ(folder_.Read("t.jsonl"), R"({"n":"007"}
{"n":"1,\"x\":2"}
{"n":"[1],\"x\":[2]"}
{"n":null}
{"n":7}
)");
}

TEST_F(JsonLines, TakesAnyLineEndsAndKnowsEachRowsLine) {
  const std::string path =
      folder_.Write("t.json", "\uFEFF{\"a\":1}\r\n \r\n\uFEFF { \"a\" : 2 } \r{\"a\":null}\n\n");
  const auto reader = OpenReader(path).value();
  for (const char* cell : {"1", "2", ""}) {
    ASSERT_TRUE(reader->Next().value());
    EXPECT_EQ(reader->row()[0], cell);
  }
  EXPECT_TRUE(IsNull(reader->row()[0]));
  EXPECT_FALSE(reader->Next().value());
  EXPECT_EQ(reader->Place(1), path + ":1");
  EXPECT_EQ(reader->Place(3), path + ":4");
}

TEST_F(JsonLines, IsRecognisedInAPipe) {
  ASSERT_EQ(mkfifo(folder_.Path("pipe").c_str(), 0600), 0);
  const std::jthread feeder([&] { folder_.Write("pipe", "{\"a\":1}\n{\"b\":\"x\"}\n"); });
  ASSERT_THAT(Copy("pipe", "t.csv"), IsOk());
  EXPECT_EQ(folder_.Read("t.csv"), "a,b\n1,\n,x\n");
}

TEST_F(JsonLines, RefusesWhatIsNotOneObjectOnALine) {
  const std::string deep = "{\"a\":" + std::string(200, '[') + std::string(200, ']') + "}";
  for (const char* line :
       {R"({"a":1)", R"({"a":1}{"a":2})", R"({"a":1}})", R"({"a":01})", R"({"a":1,})",
        R"({"a":[1,]})", R"({"a":[tru]})", R"({"a":{"b" 1}})", R"({"a":"\ud800"})", R"({"a":})",
        R"({"a":1 2})", R"({"a":[}})", R"({"a":"b":1})", R"({a:1})", "7", "{", deep.c_str()}) {
    EXPECT_THAT(Read("{\"a\":1}\n" + std::string(line)), IsInvalid("t.jsonl:2: the line is not"))
        << line;
  }
  EXPECT_THAT(Read("[\n{\"a\":1}\n]\n"), IsInvalid(":1: this is a JSON array"));
  EXPECT_THAT(Read(R"({"a":1,"a":2})"), IsInvalid(":1: the key \"a\" is there twice"));
  EXPECT_THAT(Read("{\"a\":1}\n{\"a\":\"\xB0\xA1\"}"), IsInvalid(":2: the text is not UTF-8"));
  EXPECT_THAT(Read("\n"), IsInvalid("is empty"));
}

TEST_F(JsonLines, IsAppendedToUnderItsOwnKeys) {
  folder_.Write("none.csv", "b,A\n");
  folder_.Write("new.csv", "b,A\nx,y\n");
  folder_.Write("other.csv", "c\nz\n");
  folder_.Write("t.jsonl", R"({"a": 1, "b": 2})");
  ASSERT_THAT(Copy("new.csv", "t.jsonl", {.append = true}), IsOk());
  EXPECT_THAT(Copy("other.csv", "t.jsonl", {.append = true}), IsInvalid("its columns are a, b"));
  EXPECT_EQ(folder_.Read("t.jsonl"), "{\"a\": 1, \"b\": 2}\n{\"b\":\"x\",\"a\":\"y\"}\n");

  for (const char* rows : {"none.csv", "new.csv", "new.csv"}) {
    ASSERT_THAT(Copy(rows, "t.jsonl.gz", {.append = true}), IsOk());
  }
  EXPECT_EQ(ReadTable(folder_.Path("t.jsonl.gz")).value().rows.size(), 2);
}

}  // namespace
}  // namespace akin
