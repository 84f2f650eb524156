// Named sources, declared indexes and passwords.

#include <filesystem>

#include "tests/e2e/index/aviary.h"
#include "tests/e2e/index/birds.h"
#include "tests/table/sql/postgres_server.h"

namespace akin {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* kPassword = "murmuration";

class Sources : public BirdsTest {
 protected:
  Sources() { folder_.Write("birds.csv", "id,name\n1,Tern\n2,Heron\n"); }

  // The table, for a user who needs a password.
  std::string Guarded() const {
    database_.Run(fmt::format("CREATE ROLE {} SUPERUSER LOGIN PASSWORD '{}'", user_, kPassword));
    return postgres_.Url(name_, fmt::format("{}:{}", user_, kPassword)) + "#birds";
  }

  void ExpectNoStoredPassword() const {
    for (const auto& file : std::filesystem::recursive_directory_iterator(folder_.Path("data"))) {
      if (!file.is_regular_file()) continue;
      const std::string bytes = folder_.Read(file.path().lexically_relative(folder_.Path()));
      EXPECT_EQ(bytes.find(kPassword), std::string::npos) << file;
    }
  }

  Launch Declaring(const std::string& file, const std::string& index) const {
    return Configured(fmt::format(
        "sources: {{list: {{table: {}}}}}\nindexes: {{birds: {{source: list, key: id, {}}}}}\n",
        file, index));
  }

  PostgresServer& postgres_ = PostgresServer::Shared();
  const std::string name_ = postgres_.NewDatabase();
  const std::string user_ = name_ + "_user";
  Aviary database_{postgres_.Url(name_)};
};

TEST_F(Sources, SyncsNativelyAndThroughOdbc) {
  Akin(Create(database_.table()) + kHere);
  Akin(Create(postgres_.Odbc(name_) + "#birds", "odbc") + kHere);
  database_.Run("UPDATE birds SET name = 'Plover' WHERE id = '2'");
  for (const char* index : {"birds", "odbc"}) {
    EXPECT_THAT(Try(fmt::format("index sync {}{}", index, kHere)).err, HasSubstr("1 updated"));
    EXPECT_EQ(Birds(kHere, index), "Tern=1 Plover=2");
  }
  EXPECT_THAT(Refusal(std::string("index rebuild odbc --maintain") + kHere),
              HasSubstr("SQLite or PostgreSQL"));
}

TEST_F(Sources, AnIndexStoresNoPassword) {
  const std::string table = Guarded();
  Akin(Create(table) + " --maintain" + kHere);
  database_.Run("DELETE FROM birds WHERE id = '1'");
  EXPECT_THAT(Refusal(std::string("index sync birds") + kHere),
              HasSubstr("stores no password, so it must come from PGPASSWORD"));
  EXPECT_THAT(Show(), AllOf(HasSubstr(user_), Not(HasSubstr(kPassword))));
  Akin(fmt::format("index sync birds --reference '{}'{}", table, kHere));
  EXPECT_EQ(Birds(), "Heron=2");
  ExpectNoStoredPassword();

  const ServerProcess server(folder_.Path("data"),
                             {.environment = {fmt::format("PGPASSWORD={}", kPassword)}});
  Akin("index drop birds" + At(server));
  EXPECT_EQ(database_.Installed(), 0);
}

TEST_F(Sources, AServerReadsWhatItsOperatorNamed) {
  const ServerProcess server(
      folder_.Path("data"),
      Configured(fmt::format("sources: {{crm: {{table: '{}'}}}}", Guarded())));
  const std::string create = "index create birds --key id --on name --maintain" + At(server);
  EXPECT_THAT(Refusal(create + " --source crn"), HasSubstr("no source \"crn\""));
  EXPECT_THAT(Refusal(create + " --source birds.csv"), HasSubstr("no source"));
  EXPECT_THAT(Refusal(Create(database_.table()) + " --maintain" + At(server)),
              HasSubstr("--source NAME"));
  Akin(create + " --source crm");
  database_.Run("DELETE FROM birds WHERE id = '1'");
  EXPECT_TRUE(Becomes("Heron=2", At(server)));

  database_.Run("DROP TABLE birds");
  EXPECT_TRUE(Shows("problem", At(server)));
  EXPECT_THAT(Show(At(server)), HasSubstr("the server's \"crm\""));
  EXPECT_THAT(Show(At(server)) + Refusal("index sync birds" + At(server)) + server.log(),
              Not(HasSubstr(kPassword)));
  ExpectNoStoredPassword();
}

TEST_F(Sources, ABackupCannotGiveAServerATableToRead) {
  Akin(Create(database_.table()) + " --maintain" + kHere);
  Akin(std::string("index backup birds copy") + kHere);
  const ServerProcess server(folder_.Path("served"));
  EXPECT_THAT(Try("index restore birds copy" + At(server)).err, HasSubstr("no source"));
  EXPECT_THAT(Refusal("index sync birds" + At(server)), HasSubstr("has no source"));
  EXPECT_EQ(Birds(At(server)), "Tern=1 Heron=2");
}

TEST_F(Sources, ADeclaredIndexIsRebuiltOnlyWhenItsDeclarationChanges) {
  const auto shown = [&](const std::string& file, const std::string& index) {
    const ServerProcess server(folder_.Path("data"), Declaring(file, index));
    return Show(At(server)) + Birds(At(server));
  };
  const std::string index = "columns: [name], synonym_lists: [companies]";
  EXPECT_THAT(shown("birds.csv", index), AllOf(HasSubstr("version     1"), HasSubstr("Heron=2")));
  // Neither a restart nor new options need the source.
  std::filesystem::remove(folder_.Path("birds.csv"));
  EXPECT_THAT(shown("birds.csv", index), HasSubstr("version     1"));
  EXPECT_THAT(shown("birds.csv", "columns: [{name: name, exact: true}]"),
              AllOf(HasSubstr("version     2"), HasSubstr("exact: true")));
  folder_.Write("new.csv", "id,name\n3,Plover\n");
  EXPECT_THAT(shown("new.csv", "columns: [{name: name, exact: true}]"), HasSubstr("Plover=3"));
}

TEST_F(Sources, DeclaringASmallerTableNeedsNoForce) {
  std::string many = "id,name\n";
  for (int id = 1; id <= 100; ++id) many += fmt::format("{},Wren\n", id);
  folder_.Write("many.csv", many);
  for (const auto& [file, rows] : {std::pair("many.csv", 100), std::pair("birds.csv", 2)}) {
    const ServerProcess server(folder_.Path("data"), Declaring(file, "columns: [name]"));
    EXPECT_THAT(Show(At(server)), HasSubstr(fmt::format("rows        {}\n", rows)));
  }
}

TEST_F(Sources, ADamagedDeclaredIndexStaysUntilSomethingCanReplaceIt) {
  const Launch launch = Declaring("birds.csv", "columns: [name]");
  const std::string rows = folder_.Path("data/indexes/birds/rows.db");
  Akin(Create("birds.csv", "other") + kHere);
  {
    const ServerProcess server(folder_.Path("data"), launch);
    Akin("index backup birds copy" + At(server));
  }
  std::filesystem::remove(folder_.Path("birds.csv"));
  for (const bool restore : {true, false}) {
    std::filesystem::resize_file(rows, 100);
    const ServerProcess server(folder_.Path("data"), launch);
    EXPECT_EQ(Birds(At(server), "other"), "Tern=1 Heron=2");
    EXPECT_THAT(Refusal(Probe() + At(server)), HasSubstr("damaged"));
    EXPECT_EQ(std::filesystem::file_size(rows), 100);
    if (restore) {
      Akin("index restore birds copy --replace" + At(server));
    } else {
      folder_.Write("new.csv", "id,name\n1,Tern\n2,Heron\n");
      std::filesystem::rename(folder_.Path("new.csv"), folder_.Path("birds.csv"));
      EXPECT_TRUE(Eventually([&] { return Try(Probe() + At(server)).code == 0; }));
    }
    EXPECT_EQ(Birds(At(server)), "Tern=1 Heron=2");
  }
}

TEST_F(Sources, ADeclarationDoesNotReplaceRowsThatAreNowhereElse) {
  Akin(Create("-") + kHere + " <birds.csv");
  Declaring("birds.csv", "columns: [name]");
  EXPECT_THAT(Refusal("serve --data-dir data --listen 127.0.0.1:0 --config akin.yaml"),
              HasSubstr("would be lost"));
}

TEST_F(Sources, ASourceThatLosesItsHeaderShowsNoValue) {
  const ServerProcess server(folder_.Path("data"),
                             Declaring("birds.csv", "columns: [name], sync_seconds: 1"));
  folder_.Write("birds.csv", "3,Plover\n4,Gannet\n");
  EXPECT_TRUE(Shows("header missing", At(server)));
  EXPECT_THAT(Show(At(server)) + server.log(), Not(HasSubstr("Plover")));
}

TEST_F(Sources, AnIndexKeepsTheDatabaseThatTheEnvironmentNamed) {
  const std::string other = postgres_.NewDatabase();
  const Aviary elsewhere(postgres_.Url(other));
  elsewhere.Run("UPDATE birds SET name = 'Plover' WHERE id = '2'");
  const auto run = [&](const std::string& database, std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), {"--data-dir", folder_.Path("data")});
    Process process({.arguments = arguments, .environment = {"PGDATABASE=" + database}});
    EXPECT_EQ(process.Wait(), 0) << process.log();
  };
  run(name_, {"index", "create", "birds", "--key=id", "--on=name", "--reference",
              postgres_.Url("") + "#birds"});
  run(other, {"index", "sync", "birds"});
  EXPECT_EQ(Birds(), "Tern=1 Heron=2");
}

TEST_F(Sources, AServerFollowsASqliteFileThatTakesItsSourcesName) {
  const Aviary first("sqlite:" + folder_.Path("a.db"));
  Akin(Create(first.table()) + " --maintain" + kHere);
  const ServerProcess server(folder_.Path("data"));
  Aviary("sqlite:" + folder_.Path("b.db")).Run("UPDATE birds SET name = 'Plover' WHERE id = '2'");
  std::filesystem::rename(folder_.Path("b.db"), folder_.Path("a.db"));
  EXPECT_TRUE(Becomes("Tern=1 Plover=2", At(server)));
}

TEST_F(Sources, AnUntypedKeyIsRepeatedAsNumberAndText) {
  const Aviary database("sqlite:" + folder_.Path("a.db"));
  database.Run(
      "DROP TABLE birds; CREATE TABLE birds (id, name); INSERT INTO birds VALUES (1, 'Tern'), "
      "('2', 'Heron'), (3, 'Curlew')");
  Akin(Create(database.table()) + " --maintain" + kHere);
  database.Run("INSERT INTO birds VALUES ('1', 'Plover'), (2, 'Gannet')");
  EXPECT_EQ(Birds(), "Curlew=3");
}

TEST_F(Sources, ABackupReplacesOnlyABackup) {
  Akin(Create("birds.csv") + kHere);
  EXPECT_THAT(Refusal(std::string("index backup birds birds.csv") + kHere),
              HasSubstr("not a backup"));
  for (int i = 0; i < 2; ++i) Akin(std::string("index backup birds copy") + kHere);
}

TEST_F(Sources, AnOutputDoesNotReplaceABackup) {
  Akin(Create("birds.csv") + kHere);
  Akin(std::string("index backup birds copy") + kHere);
  const std::string backup = folder_.Read("copy");
  Refusal("group birds.csv --on name -o copy");
  EXPECT_TRUE(folder_.Read("copy") == backup);
}

TEST_F(Sources, ARebuildKeepsTheModesOfTheFiles) {
  namespace fs = std::filesystem;
  const fs::perms shared = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read;
  Akin(Create("birds.csv") + kHere);
  const fs::path index = folder_.Path("data/indexes/birds");
  for (const char* file : {"rows.db", "tokens"}) fs::permissions(index / file, shared);
  Akin(std::string("index rebuild birds") + kHere);
  for (const char* file : {"rows.db", "tokens"})
    EXPECT_EQ(fs::status(index / file).permissions(), shared);
}

TEST_F(Sources, OnlyTheConfigurationChangesADeclaredIndex) {
  const ServerProcess server(folder_.Path("data"), Declaring("birds.csv", "columns: [name]"));
  for (const char* command :
       {"drop birds", "rebuild birds --exact name", "rebuild birds --sync-seconds 5"}) {
    EXPECT_THAT(Refusal(fmt::format("index {}{}", command, At(server))), HasSubstr("declared"));
  }
  folder_.Write("birds.csv", "id,name\n3,Plover\n");
  Akin("index rebuild birds --from-source" + At(server));
  EXPECT_EQ(Birds(At(server)), "Plover=3");
}

}  // namespace
}  // namespace akin
