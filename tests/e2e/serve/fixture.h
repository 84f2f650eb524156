// What the tests of a running server share.

#ifndef AKIN_TESTS_E2E_SERVE_FIXTURE_H_
#define AKIN_TESTS_E2E_SERVE_FIXTURE_H_

#include <future>
#include <memory>
#include <string>
#include <vector>

#include "client/client.h"
#include "tests/e2e/process.h"

namespace akin {

inline const std::string kMatchingToken = "marker-matching-token";
inline const std::string kAdminToken = "marker-admin-token";

// A server in the test's folder, with a health port and a metrics port.
class Replica : public ServerProcess {
 public:
  Replica(const Scratch& folder, const std::string& data_dir, const std::string& flags,
          Until until = Until::kReady);
  // A clean stop would wait two seconds for the metrics port.
  ~Replica();

  std::string flag() const { return " --server " + address(); }
  // "health" or "metrics".
  std::string Port(const std::string& name) const;

  std::string Scrape() const;
  // Of a series such as R"(akin_calls_running{kind="bulk"})". 0 if there is none.
  double Metric(const std::string& series) const;
  double RunningBulkCalls() const { return Metric(R"(akin_calls_running{kind="bulk"})"); }
};

class ServeTest : public CommandTest {
 protected:
  // Writes the token files "matching" and "admin", and stores the index "firms" in "data".
  ServeTest();

  // Writes NAME.crt and NAME.key. With no `signer`, they are an authority's.
  void MakeCertificate(const std::string& name, const std::string& signer = "",
                       const std::string& names = "DNS:localhost,IP:127.0.0.1") const;
};

// The rows {"0", "Firm 0", padding}, {"1", "Firm 1", padding}... The names repeat after `names`.
RowSource Firms(int count, int names, size_t padding);
// Of those rows, compared by name.
v1::Definition FirmsDefinition();

// A bulk lookup in "firms" that the server has let in, and that sends nothing until it is let go.
class StalledLookup {
 public:
  explicit StalledLookup(const Client& client);
  ~StalledLookup();

  absl::Status Finish();

 private:
  std::promise<void> let_in_;
  std::promise<void> let_go_;
  std::future<absl::Status> result_;
};

}  // namespace akin

#endif  // AKIN_TESTS_E2E_SERVE_FIXTURE_H_
