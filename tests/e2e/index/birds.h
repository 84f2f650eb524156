// An index "birds", of rows with an id and a name, and ways to see what it holds.

#ifndef AKIN_TESTS_E2E_INDEX_BIRDS_H_
#define AKIN_TESTS_E2E_INDEX_BIRDS_H_

#include <sstream>
#include <string>

#include "fmt/format.h"
#include "tests/e2e/process.h"

namespace akin {

class BirdsTest : public CommandTest {
 protected:
  static constexpr const char* kHere = " --data-dir data";

  BirdsTest() { folder_.Write("probes.csv", "name\nTern\nHeron\nPlover\nGannet\nCurlew\n"); }

  static std::string At(const ServerProcess& server) { return " --server " + server.address(); }

  static std::string Create(const std::string& table, const std::string& index = "birds") {
    return fmt::format("index create {} --reference '{}' --key id --on name", index, table);
  }

  static std::string Probe(const std::string& index = "birds") {
    return fmt::format("lookup probes.csv --index {} --threshold 1 --select name,ref_id", index);
  }

  // The probes that the index has, with their keys: "Tern=1 Heron=2".
  std::string Birds(const std::string& where = kHere, const std::string& index = "birds") const {
    std::istringstream lines(Akin(Probe(index) + where));
    std::string birds;
    std::string line;
    for (std::getline(lines, line); std::getline(lines, line);) {
      if (line.ends_with(',')) continue;
      line[line.find(',')] = '=';
      birds += fmt::format("{}{}", birds.empty() ? "" : " ", line);
    }
    return birds;
  }

  testing::AssertionResult Becomes(const std::string& birds, const std::string& where,
                                   const std::string& index = "birds") const {
    if (Eventually([&] { return Birds(where, index) == birds; }))
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << Birds(where, index) << "\n" << Show(where, index);
  }

  std::string Show(const std::string& where = kHere, const std::string& index = "birds") const {
    return Akin(fmt::format("index show {}{}", index, where));
  }

  // Waits until Show() has `text`, or no longer has it.
  testing::AssertionResult Shows(const std::string& text, const std::string& where,
                                 bool present = true) const {
    if (Eventually([&] { return (Show(where).find(text) != std::string::npos) == present; })) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << Show(where);
  }

  // The arguments of a server with this configuration.
  Launch Configured(const std::string& yaml) const {
    return {.arguments = {"--config", folder_.Write("akin.yaml", yaml)}};
  }
};

}  // namespace akin

#endif  // AKIN_TESTS_E2E_INDEX_BIRDS_H_
