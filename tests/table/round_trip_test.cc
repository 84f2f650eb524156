// Random values come back from each kind of file as they were, or are refused and change nothing.

#include <random>

#include "base/status.h"
#include "table/open.h"
#include "tests/support.h"

namespace akin {
namespace {

using Records = std::vector<std::vector<std::string>>;

struct FileKind {
  std::string name;
  std::string file;
  WriteOptions write;
  ReadOptions read;
  // Whether it cannot hold some of the values.
  bool refuses = false;
};

void PrintTo(const FileKind& kind, std::ostream* out) { *out << kind.name; }

std::string RandomValue(std::mt19937& random) {
  static const std::vector<std::string> kPieces = {"a",
                                                   " ",
                                                   ",",
                                                   ";",
                                                   "\t",
                                                   "|",
                                                   "\"",
                                                   "'",
                                                   "\n",
                                                   "\r",
                                                   "\r\n",
                                                   "=",
                                                   "+",
                                                   "-",
                                                   "@",
                                                   "0",
                                                   "007",
                                                   "1.50",
                                                   "1E5",
                                                   "1,500",
                                                   "-5",
                                                   "# ",
                                                   "sep=",
                                                   "TRUE",
                                                   "솔",
                                                   "e\u0301",
                                                   "<&>",
                                                   "\x01",
                                                   "\uFEFF",
                                                   "_x0041_",
                                                   {'\0'},
                                                   "2024-03-09",
                                                   "12345678901234567890",
                                                   "0.12345678901234567890"};
  if (random() % 150 == 0) return "😀";
  if (random() % 150 == 0) return std::string(40'000, 'x');
  std::string value;
  for (size_t n = random() % 4; n > 0; --n) value += kPieces[random() % kPieces.size()];
  return value;
}

absl::Status WriteRecords(const std::string& file, const std::vector<std::string>& header,
                          const Records& rows, const WriteOptions& options) {
  AKIN_ASSIGN_OR_RETURN(const auto writer, OpenWriter(file, header, options));
  for (const auto& row : rows) {
    AKIN_RETURN_IF_ERROR(writer->Write(std::vector<std::string_view>(row.begin(), row.end())));
  }
  return writer->Commit();
}

class RoundTrip : public testing::TestWithParam<FileKind> {};

TEST_P(RoundTrip, GivesTheSameValuesOrKeepsTheOldRows) {
  const FileKind& kind = GetParam();
  std::mt19937 random(1);
  int accepted = 0;
  int refused = 0;
  for (int table = 0; table < 60; ++table) {
    const Scratch folder;
    const std::string file = folder.Path(kind.file);
    std::vector<std::string> header = {"a", "b", "c"};
    header.resize(1 + random() % header.size());
    Records expected;
    ASSERT_THAT(WriteRecords(file, header, expected, kind.write), IsOk());
    for (int round = 0; round < 4; ++round) {
      Records rows(random() % 5, header);
      for (auto& row : rows) std::ranges::generate(row, [&] { return RandomValue(random); });
      WriteOptions options = kind.write;
      options.append = random() % 2 == 0;
      const absl::Status written = WriteRecords(file, header, rows, options);
      ++(written.ok() ? accepted : refused);
      if (written.ok()) {
        if (!options.append) expected.clear();
        expected.insert(expected.end(), rows.begin(), rows.end());
      } else {
        ASSERT_TRUE(kind.refuses && absl::IsInvalidArgument(written)) << written;
      }
      const absl::StatusOr<Table> read = ReadTable(file, kind.read);
      ASSERT_THAT(read, IsOk()) << testing::PrintToString(expected);
      ASSERT_EQ(read->header, header) << testing::PrintToString(expected);
      ASSERT_EQ(read->rows, expected);
      ASSERT_THAT(folder.List(), testing::ElementsAre(kind.file));
    }
  }
  EXPECT_GT(accepted, refused);
  EXPECT_EQ(refused > 0, kind.refuses);
}

INSTANTIATE_TEST_SUITE_P(
    Files, RoundTrip,
    testing::Values(FileKind{"Csv", "t.csv"}, FileKind{"Tsv", "t.tsv"},
                    FileKind{"Semicolons", "t.csv", {.separator = ';'}, {.separator = ';'}},
                    FileKind{"ForASpreadsheet", "t.csv", {.byte_order_mark = true}},
                    FileKind{"Utf16", "t.csv", {.encoding = "utf-16"}},
                    FileKind{"Cp949", "t.csv", {.encoding = "cp949"}, {.encoding = "cp949"}, true},
                    FileKind{"Gzip", "t.csv.gz"},
                    FileKind{"ZstdUtf16", "t.tsv.zst", {.encoding = "utf-16"}},
                    FileKind{"Xlsx", "t.xlsx", {}, {}, true}),
    testing::PrintToStringParamName());

TEST(RoundTripOfNumbers, AWorkbookKeepsEveryDigit) {
  std::mt19937 random(1);
  const auto digits = [&](size_t most) {
    std::string text(random() % most, '0');
    std::ranges::generate(text, [&] { return static_cast<char>('0' + random() % 10); });
    return text + static_cast<char>('1' + random() % 9);
  };
  Records rows;
  for (int i = 0; i < 2000; ++i) {
    const std::string whole = (random() % 2 == 0 ? "-" : "") + digits(20);
    rows.push_back({whole, whole + "." + digits(12)});
  }
  const Scratch folder;
  ASSERT_THAT(WriteRecords(folder.Path("t.xlsx"), {"a", "b"}, rows,
                           {.types = {CellType::kCount, CellType::kNumber}}),
              IsOk());
  const Records read = ReadTable(folder.Path("t.xlsx")).value().rows;
  ASSERT_EQ(read.size(), rows.size());
  for (size_t i = 0; i < rows.size(); ++i) ASSERT_EQ(read[i], rows[i]);
}

}  // namespace
}  // namespace akin
