// A data directory: its names, its lock, its format, and backups.

#include <cmath>
#include <filesystem>

#include "base/null.h"
#include "tests/index/store/firms.h"

namespace akin {
namespace {

namespace fs = std::filesystem;
using absl::StatusCode;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

std::set<std::string> PackedRows(const Rows& rows) {
  std::set<std::string> packed;
  for (size_t i = 0; i < rows.size(); ++i) packed.emplace(rows[i].packed());
  return packed;
}

std::set<std::string> PackedRows(const Index& index) {
  Rows rows;
  for (size_t i = 0; i < index.size(); ++i) rows.Add(index.row(i));
  return PackedRows(rows);
}

class StoreTest : public StoreFixture {
 protected:
  void SetUp() override { Create(table_); }

  const Table table_ = {{"2", "Tern Freight"}, {"1", "Heron Tools"}};
};

TEST_F(StoreTest, KeepsEveryPartOfADefinitionAndASource) {
  Definition definition = Firms();
  definition.columns = {
      {"name", false, 0.1, {{true, false, true, false}, true, " 、", Numerals::kBoth}},
      {"id", true, 1, {.distinguish = {false, true, false, true}}}};
  definition.synonyms = {{"Ltd", "Limited"}, {"(주)", "주식회사"}};
  const Source source = {std::string("any\0\xff", 5), "7"};
  definition.columns[0].kind = ColumnKind::kCode;
  const Manifest created = store_->Create("all", definition, {}, {}, source).value();
  definition.profiles = created.definition.profiles;
  EXPECT_EQ(definition.profiles.at(0).kind, ColumnKind::kCode);
  Reopen();
  EXPECT_TRUE(store_->Get("all").value().index->definition() == definition);
  EXPECT_TRUE(store_->Describe("all").value().source == source);
  EXPECT_THAT(store_->Names(), ElementsAre("all", "firms"));
}

TEST_F(StoreTest, OpensFromTheTokenFileAndTheLogAlone) {
  ASSERT_THAT(store_->Apply("firms", BatchOf({{"3", "Auk Paper"}}, {"1"})), IsOk());
  Tamper("DROP TABLE rows");
  for (const auto access : {Store::Access::kRead, Store::Access::kServe}) {
    Reopen(access);
    EXPECT_EQ(Contents(), (Table{{"2", "Tern Freight"}, {"3", "Auk Paper"}}));
  }
}

TEST_F(StoreTest, KeepsRowsAcrossManyInserts) {
  Table table;
  for (int i = 0; i < 600; ++i) table["a long key " + std::to_string(i)] = std::string(i, ' ');
  ASSERT_THAT(Rebuild({.rows = RowsOf(table)}), IsOk());
  fs::remove(folder_.Path(kTokens));
  Reopen();
  EXPECT_EQ(Contents(), table);
}

TEST_F(StoreTest, CountsItsBytes) {
  EXPECT_EQ(store_->BytesOnDisk("firms"),
            folder_.Read(kRows).size() + folder_.Read(kTokens).size());
  EXPECT_EQ(store_->BytesOnDisk("other"), 0);
}

TEST_F(StoreTest, AFailedCreateLeavesNoTrace) {
  EXPECT_THAT(store_->Create("new", Firms(), {{"1", "a"}, {" ", "b"}}),
              Fails(StatusCode::kInvalidArgument, "reference row 2: the key \"id\" is blank"));
  EXPECT_THAT(store_->Create("new", Firms(), {}, {.cancelled = [] { return true; }}),
              Fails(StatusCode::kCancelled, ""));
  EXPECT_THAT(store_->Create("firms", Firms(), {}), Fails(StatusCode::kAlreadyExists, "firms"));
  EXPECT_THAT(folder_.List("indexes"), ElementsAre("firms"));
}

TEST_F(StoreTest, OfTwoCreatesTheFirstToFinishWins) {
  const auto overtake = [&](BuildStage stage) {
    if (stage != BuildStage::kPublishing) return;
    EXPECT_THAT(store_->Create("new", Firms(), RowsOf(table_)), IsOk());
  };
  EXPECT_THAT(store_->Create("new", Firms(), {}, {}, {}, overtake),
              Fails(StatusCode::kAlreadyExists, "new"));
  EXPECT_EQ(ContentsOf(store_->Get("new").value()), table_);
}

TEST_F(StoreTest, AVersionServesForAsLongAsItIsHeld) {
  Reopen();
  const Store::Version old = Get();
  ASSERT_THAT(Rebuild({.rows = Rows{{"7", "Tern Freight"}}}), IsOk());
  EXPECT_EQ(KeyFor(Get(), "tern frieght"), "7");
  ASSERT_THAT(store_->Drop("firms"), IsOk());
  EXPECT_EQ(KeyFor(old, "tern frieght"), "2");
  EXPECT_THAT(store_->Get("firms"), Fails(StatusCode::kNotFound, "no index \"firms\""));
  EXPECT_THAT(folder_.List("indexes"), IsEmpty());
}

TEST_F(StoreTest, ACalibrationSurvivesARestartAndARebuild) {
  Calibration fitted = {{"some signal", -1.0 / 3}};
  const std::string tokens = folder_.Read(kTokens);
  EXPECT_THAT(store_->Calibrate("firms", [](const Index&) { return Calibration{{"x", NAN}}; }),
              Fails(StatusCode::kInvalidArgument, "finite"));
  ASSERT_THAT(store_->Calibrate("firms", [&](const Index&) { return fitted; }), IsOk());
  EXPECT_EQ(Get().index->definition().calibration, fitted);
  Reopen();
  EXPECT_EQ(Get().index->definition().calibration, fitted);
  EXPECT_EQ(folder_.Read(kTokens), tokens);
  EXPECT_EQ(Rebuild({.definition = Firms()}).value().version, 3);
  EXPECT_EQ(Get().index->definition().calibration, fitted);
}

TEST_F(StoreTest, ANameIsNeverAPath) {
  const auto refused = Fails(StatusCode::kInvalidArgument, "name");
  for (const char* name : {"", ".", "..", "../firms", "firms/", "-a", "a b", "a.db"}) {
    EXPECT_THAT(store_->Create(name, Firms(), {}), refused);
    EXPECT_THAT(store_->Get(name), refused);
    EXPECT_THAT(store_->Restore(name, folder_.Path(kRows), true), refused);
    EXPECT_THAT(store_->Drop(name), refused);
  }
}

TEST_F(StoreTest, HasOneWriterOrManyReaders) {
  const auto in_use = Fails(StatusCode::kFailedPrecondition, "in use");
  EXPECT_THAT(Store::Open(folder_.Path(), Store::Access::kWrite), in_use);
  EXPECT_THAT(Store::Open(folder_.Path(), Store::Access::kRead), in_use);
  Reopen(Store::Access::kRead);
  EXPECT_THAT(Store::Open(folder_.Path(), Store::Access::kServe), in_use);
  EXPECT_THAT(Store::Open(folder_.Path(), Store::Access::kRead), IsOk());
  const auto read_only = Fails(StatusCode::kFailedPrecondition, "only for reading");
  EXPECT_THAT(store_->Drop("firms"), read_only);
  EXPECT_THAT(store_->Apply("firms", {}), read_only);
}

TEST_F(StoreTest, SweepsUpAfterACrashButOnlyWhatIsItsOwn) {
  for (const char* name : {"created", "dropped", "theirs"}) {
    fs::create_directory(folder_.Path("indexes/") + name);
  }
  for (const char* name : {"firms.rows.0badcafe.partial", "firms.rows.0badcafe.partial-journal",
                           "firms/tokens.0badcafe.partial", "firms.0badcafe.draft",
                           "firms.0badcafe.draft-journal", "dropped/tokens", "theirs/backup.db"}) {
    folder_.Write(std::string("indexes/") + name, "half");
  }
  Reopen();
  EXPECT_THAT(folder_.List("indexes"), ElementsAre("firms", "theirs"));
  EXPECT_THAT(folder_.List("indexes/firms"), ElementsAre("rows.db", "tokens"));
  EXPECT_EQ(Contents(), table_);
}

TEST_F(StoreTest, ABackupIsOneFileThatRestoresEverything) {
  ASSERT_THAT(Rebuild({.source = Source{"table", "1"}}), IsOk());
  ASSERT_THAT(store_->Calibrate("firms", [](const Index&) { return Calibration{{"x", 1}}; }),
              IsOk());
  ASSERT_THAT(store_->Apply("firms", BatchOf({{"3", "Auk Paper"}})), IsOk());
  const Table backed_up = Contents();
  const Manifest manifest = Describe();
  const std::string backup = BackUp();

  const Scratch elsewhere;
  const auto other = Store::Open(elsewhere.Path(), Store::Access::kWrite).value();
  const Manifest restored = other->Restore("copy", backup, false).value();
  EXPECT_EQ(restored.version, manifest.version);
  EXPECT_TRUE(restored.definition == manifest.definition && restored.source == manifest.source);
  EXPECT_EQ(ContentsOf(other->Get("copy").value()), backed_up);

  ASSERT_THAT(store_->Apply("firms", BatchOf({}, {"1", "3"})), IsOk());
  EXPECT_THAT(store_->Restore("firms", backup, false),
              Fails(StatusCode::kAlreadyExists, "replace"));
  ASSERT_THAT(store_->Restore("firms", backup, true, {}, [](const Source&) { return Source(); }),
              IsOk());
  Reopen();
  EXPECT_EQ(Contents(), backed_up);
  EXPECT_EQ(Describe().version, manifest.version + 2);
  EXPECT_EQ(Describe().source.description, "");
}

TEST_F(StoreTest, ABackupReplacesARuinButABadOneReplacesNothing) {
  const std::string backup = BackUp();
  std::string bytes = folder_.Read("backup");
  bytes[bytes.find("Heron")] ^= 1;
  for (const std::string& bad :
       {bytes, bytes.substr(0, 20'000), std::string("id,name\n"), std::string()}) {
    EXPECT_THAT(store_->Restore("firms", folder_.Write("bad", bad), true),
                Fails(StatusCode::kDataLoss, "not a backup"));
  }
  EXPECT_THAT(store_->Restore("firms", folder_.Path("none"), true),
              Fails(StatusCode::kNotFound, "No such file"));
  EXPECT_EQ(Get().number, 1);

  folder_.Write(kRows, "a ruin");
  Reopen();
  ASSERT_THAT(store_->Restore("firms", backup, true), IsOk());
  EXPECT_EQ(Contents(), table_);
}

TEST_F(StoreTest, ABackupLargerThanSqlitesCacheComesOutWholeInParts) {
  Table table;
  for (int i = 0; i < 100; ++i) table[std::to_string(i)] = NameFrom(i) + std::string(50'000, ' ');
  ASSERT_THAT(Rebuild({.rows = RowsOf(table)}), IsOk());
  const IndexBackup backup = store_->Backup("firms").value();
  std::string bytes;
  for (std::string part; !(part = backup.file->Take(99'999)).empty();) bytes += part;
  ASSERT_THAT(store_->Restore("copy", folder_.Write("backup", bytes), false), IsOk());
  EXPECT_TRUE(ContentsOf(store_->Get("copy").value()) == table);
}

TEST_F(StoreTest, ADrasticShrinkingNeedsForce) {
  ASSERT_THAT(Rebuild({.rows = RowsOf(Invent(100))}), IsOk());
  const auto refused =
      Fails(StatusCode::kFailedPrecondition, "only 49 rows, and the index has 100");
  EXPECT_THAT(store_->Apply("firms", {.upserts = RowsOf(Invent(49)), .whole_table = true}),
              refused);
  EXPECT_THAT(Rebuild({.rows = RowsOf(Invent(49))}), refused);
  EXPECT_EQ(Contents(), Invent(100));
  EXPECT_THAT(store_->Apply("firms", {.upserts = RowsOf(Invent(50)), .whole_table = true}), IsOk());
  EXPECT_THAT(Rebuild({.rows = RowsOf(Invent(24)), .force = true}), IsOk());
  EXPECT_THAT(
      store_->Apply("firms", {.upserts = RowsOf(Invent(1)), .whole_table = true, .force = true}),
      IsOk());
  EXPECT_EQ(Contents(), Invent(1));
}

// Never write the fixture again: it stands for the files that users have.
TEST_F(StoreTest, OpensFormat1) {
  fs::create_directory(folder_.Path("indexes/old"));
  fs::copy_file(AKIN_FIXTURES "/format-1.db", folder_.Path("indexes/old/rows.db"));
  const Manifest manifest = store_->Describe("old").value();
  EXPECT_EQ(manifest.version, 3);
  EXPECT_EQ(manifest.pending(), 3);
  EXPECT_TRUE((manifest.source == Source{"an invented source", "42"}));
  const Definition definition = {
      .header = {"id", "name", "town"},
      .key = "id",
      .columns = {{"name", false, 2, {{true, false, false, false}, false, " -", Numerals::kBoth}},
                  {"town", true}},
      .synonyms = {{"Works", "Factory"}}};  // Its one weight is of no signal that exists.
  EXPECT_TRUE(manifest.definition == definition);

  const auto index = store_->Get("old").value().index;
  const Rows rows = {{"1", "Heron Tool Works", "Ely"},
                     {"3", "가마우지 상사", kNull},
                     {"4", "Auk Paper", ""},
                     {"5", "Puffin Mills", kNull}};
  EXPECT_EQ(PackedRows(*index), PackedRows(rows));
  EXPECT_THAT(store_->Verify("old").value(), IsEmpty());
  EXPECT_EQ(store_->Apply("old", {.removals = {"1", "2"}}).value().removed, 1);
}

TEST_F(StoreTest, AReaderLeavesFormat1AsItIsAndTheFirstChangeUpgradesIt) {
  ASSERT_THAT(store_->Drop("firms"), IsOk());
  InstallFixture("format-1.db");
  const std::string bytes = folder_.Read(kRows);
  const auto format = [&] { return static_cast<int>(folder_.Read(kRows).at(63)); };
  Reopen(Store::Access::kRead);
  const Table table = Contents();
  EXPECT_THAT(store_->Verify("firms").value(), IsEmpty());
  const std::string backup = BackUp();
  EXPECT_TRUE(folder_.Read(kRows) == bytes);
  EXPECT_EQ(format(), 1);

  Reopen();
  ASSERT_THAT(store_->Compact("firms"), IsOk());
  EXPECT_EQ(format(), 2);
  fs::remove(folder_.Path(kTokens));
  Reopen();
  EXPECT_EQ(Contents(), table);
  EXPECT_TRUE((Describe().source == Source{"an invented source", "42"}));
  EXPECT_THAT(store_->Verify("firms").value(), IsEmpty());
  ASSERT_THAT(store_->Restore("copy", backup, false), IsOk());
  EXPECT_EQ(ContentsOf(store_->Get("copy").value()), table);
}

// Never write this one again either. It has an entry of each sort.
TEST_F(StoreTest, OpensAndRestoresFormat2) {
  ASSERT_THAT(store_->Drop("firms"), IsOk());
  InstallFixture("format-2.db");
  EXPECT_THAT(store_->Verify("firms"), IsOk());
  ASSERT_THAT(store_->Restore("copy", AKIN_FIXTURES "/format-2.db", false), IsOk());
  for (const char* name : {"firms", "copy"}) {
    const auto [number, index, resolution] = store_->Get(name).value();
    EXPECT_EQ(number, 4);
    EXPECT_TRUE(
        (index->definition().merge_rules.at(0) == MergeRule{"name", MergeRule::Pick::kLongest}));
    EXPECT_EQ(IdsOf({number, index, resolution}),
              (Ids{{"1", 1}, {"2", 1}, {"3", 2}, {"4", 2}, {"5", 4}}));
    EXPECT_EQ(resolution.SuccessorOf(3), 2);
    EXPECT_TRUE((LogOf({number, index, resolution}, 1).at(0) ==
                 EntityEvent{2, EntityEvent::Type::kMerged, "4", 2, 3}));
    EXPECT_EQ(resolution.Decisions().at(0).who, "test");
    const Answer answer =
        resolution.Lookup(*index, Rows{{"The Bird People", "Ely"}}, {}, {}).value()[0];
    EXPECT_EQ(answer.at(0).row.Cells()[0], "1");
    EXPECT_THAT(resolution.Questions(*index, 9, {}).value().questions.at(0).input,
                ElementsAre("Tern Fr", "York"));
  }
  ASSERT_THAT(store_->Apply("firms", {.upserts = {{"6", "Puffin Mills", "Hull"}}}), IsOk());
  EXPECT_EQ(Get().resolution.EntityOf("6"), 5);
}

// `akin index backup` of release 0.1 wrote this one, after an upsert and a removal.
TEST_F(StoreTest, RestoresABackupOfFormat1) {
  const Manifest manifest = store_->Restore("old", AKIN_FIXTURES "/format-1.backup", false).value();
  EXPECT_EQ(manifest.version, 3);
  const Definition definition = {
      .header = {"id", "name", "town"},
      .key = "id",
      .columns = {{"name", false, 2, {.numerals = Numerals::kBoth}}, {"town", true}},
      .synonyms = {{"Works", "Factory"}},
      .profiles = manifest.definition.profiles};
  EXPECT_THAT(definition.profiles, testing::SizeIs(1));
  EXPECT_TRUE(manifest.definition == definition);

  Reopen();
  const auto index = store_->Get("old").value().index;
  EXPECT_EQ(PackedRows(*index), PackedRows(Rows{{"1", "Heron Tool Works", "Ely"},
                                                {"3", "가마우지 상사", kNull},
                                                {"4", "Auk Paper", ""}}));
  const Answer answer = index->Lookup(Rows{{"heron tool factory", "Ely"}}, {}).value()[0];
  ASSERT_THAT(answer, testing::SizeIs(1));
  EXPECT_EQ(answer[0].row.Cells()[0], "1");
  EXPECT_THAT(store_->Verify("old").value(), IsEmpty());
}

}  // namespace
}  // namespace akin
