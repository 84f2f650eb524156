#include <csignal>

#include "fmt/format.h"
#include "tests/e2e/process.h"

namespace akin {
namespace {

using ::testing::HasSubstr;
using ServeCommand = CommandTest;

TEST_F(ServeCommand, EveryRoadGivesTheSameBytes) {
  std::string firms = "id,name,city\n";
  std::string orders = "name,city\n";
  for (int i = 0; i < 300; ++i) {
    firms += fmt::format("{},Tern Freight {},서울특별시 {}동\n", i, i % 70, i % 9);
    orders += fmt::format("Tern Frieght {},서울 {}동\n", i % 80, i % 7);
  }
  folder_.Write("firms.csv", firms);
  folder_.Write("orders.csv", orders);
  const std::string shape = " --reference firms.csv --on name,city --synonyms korean-addresses";
  const std::string lookup = "lookup orders.csv --max-matches 2 --rest";
  const std::string group = "group orders.csv --on name,city";
  const std::string wanted = Akin(lookup + shape);
  ASSERT_THAT(wanted, HasSubstr("Tern Freight"));
  {
    ServerProcess server(folder_.Path("data"));
    const std::string remote = " --server " + server.address();
    Akin("index create firms --key id" + shape + remote);
    EXPECT_EQ(Akin(lookup + shape + remote), wanted);
    EXPECT_EQ(Akin(lookup + " --index firms" + remote), wanted);
    EXPECT_EQ(Akin(group + remote), Akin(group));
    server.Stop(SIGKILL);
  }
  EXPECT_EQ(Akin(lookup + " --index firms --data-dir data --threads 1"), wanted);
  std::filesystem::remove(folder_.Path("data/indexes/firms/tokens"));
  const ServerProcess server(folder_.Path("data"));
  EXPECT_EQ(Akin(lookup + " --index firms --server " + server.address()), wanted);
}

TEST_F(ServeCommand, SharesNeitherItsPortNorItsDirectory) {
  const ServerProcess server(folder_.Path("data"));
  EXPECT_THAT(Refusal("serve --data-dir other --listen " + server.address()),
              HasSubstr("cannot listen on " + server.address()));
  EXPECT_THAT(Refusal("serve --data-dir other --listen here"), HasSubstr("Give HOST:PORT"));
  EXPECT_THAT(Refusal("index list --data-dir data"), HasSubstr("reach it with --server"));
}

TEST_F(ServeCommand, StopsCleanly) {
  ServerProcess server(folder_.Path("data"));
  EXPECT_EQ(server.Stop(SIGTERM), 0);
  EXPECT_THAT(Refusal("index list --server " + server.address()),
              HasSubstr("cannot reach " + server.address()));
}

TEST_F(ServeCommand, ADamagedIndexDoesNotStopTheOthers) {
  const std::string shape = " --reference firms.csv --key id --on name --data-dir data";
  Akin("index create good" + shape);
  Akin("index create bad" + shape);
  folder_.Write("data/indexes/bad/rows.db", "This is not what was written.");
  const ServerProcess server(folder_.Path("data"));
  const std::string remote = " --server " + server.address();
  EXPECT_THAT(server.log(), HasSubstr("bad/rows.db is damaged"));
  EXPECT_THAT(Akin("index list" + remote), HasSubstr("bad/rows.db is damaged"));
  EXPECT_THAT(Refusal("lookup orders.csv --index bad" + remote), HasSubstr("is damaged"));
  EXPECT_THAT(Akin("lookup orders.csv --index good" + remote), HasSubstr("Tern Freight"));
}

}  // namespace
}  // namespace akin
