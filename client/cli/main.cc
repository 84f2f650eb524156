#include <cstdlib>

#include "client/cli/commands.h"
#include "google/protobuf/stubs/logging.h"

int main(int argc, char** argv) {
  // A failure gets one message, ours. Setting GRPC_VERBOSITY brings gRPC's own log back.
  setenv("GRPC_VERBOSITY", "NONE", /*replace=*/0);
  const google::protobuf::LogSilencer quiet;

  using akin::cli::Command;
  const auto declare = [](Command akin) {
    AddLookup(akin);
    AddGroup(akin);
    AddExplain(akin);
    AddEvaluate(akin);
    AddIndex(akin);
    AddServe(akin);
  };
  return Command::Main(
      {"akin",
       "Fuzzy lookup and fuzzy grouping for messy rows.",
       {"akin lookup orders.csv --reference customers.csv --on name,address",
        "akin group customers.csv --on name,address -o grouped.csv", "akin lookup --help"}},
      declare, argc, argv);
}
