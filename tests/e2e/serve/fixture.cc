#include "tests/e2e/serve/fixture.h"

#include <array>
#include <chrono>
#include <csignal>
#include <cstdlib>

#include "absl/strings/str_split.h"
#include "fmt/format.h"

namespace akin {
namespace {

Launch WithPorts(const Scratch& folder, const std::string& flags) {
  return {.arguments = absl::StrSplit(flags + " --health-listen 0 --metrics-listen 0", ' ',
                                      absl::SkipEmpty()),
          .folder = folder.Path()};
}

}  // namespace

Replica::Replica(const Scratch& folder, const std::string& data_dir, const std::string& flags,
                 Until until)
    : ServerProcess(data_dir, WithPorts(folder, flags), until) {}

Replica::~Replica() {
  if (stopped()) return;
  EXPECT_TRUE(Running()) << log();
  Stop(SIGKILL);
}

std::string Replica::Port(const std::string& name) const {
  const std::string said = log();
  const std::string key = fmt::format(R"("{}":")", name);
  const size_t found = said.find(key);
  if (found == std::string::npos) return "";
  const size_t start = found + key.size();
  return said.substr(start, said.find('"', start) - start);
}

std::string Replica::Scrape() const {
  const Scratch page;
  EXPECT_EQ(std::system(fmt::format("curl -sf --noproxy '*' -o '{}' http://{}/metrics",
                                    page.Path("metrics"), Port("metrics"))
                            .c_str()),
            0);
  return page.Read("metrics");
}

double Replica::Metric(const std::string& series) const {
  const std::string page = Scrape();
  const size_t found = page.find(fmt::format("\n{} ", series));
  return found == std::string::npos ? 0 : std::stod(page.substr(found + series.size() + 2));
}

ServeTest::ServeTest() {
  folder_.Write("matching", kMatchingToken + "\n");
  folder_.Write("admin", kAdminToken + "\n");
  Akin("index create firms --reference firms.csv --key id --on name --data-dir data");
}

void ServeTest::MakeCertificate(const std::string& name, const std::string& signer,
                                const std::string& names) const {
  const std::string signing = signer.empty()
                                  ? ""
                                  : fmt::format(
                                        "-CA {0}.crt -CAkey {0}.key -addext subjectAltName={1} "
                                        "-addext basicConstraints=CA:FALSE",
                                        signer, names);
  const std::string command = fmt::format(
      "cd '{0}' && openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 2 "
      "-subj /CN={1} -keyout {1}.key -out {1}.crt {2} 2>openssl.log",
      folder_.Path(), name, signing);
  EXPECT_EQ(std::system(command.c_str()), 0) << folder_.Read("openssl.log");
}

RowSource Firms(int count, int names, size_t padding) {
  return [=, next = 0, texts = std::array<std::string, 3>(),
          row = std::array<std::string_view, 3>()]() mutable -> absl::StatusOr<Cells> {
    if (next == count) return Cells();
    texts = {std::to_string(next), fmt::format("Firm {}", next % names), std::string(padding, 'x')};
    row = {texts[0], texts[1], texts[2]};
    ++next;
    return Cells(row);
  };
}

v1::Definition FirmsDefinition() {
  v1::Definition definition;
  for (const char* name : {"id", "name", "padding"}) definition.add_header(name);
  definition.set_key("id");
  definition.add_columns()->set_name("name");
  return definition;
}

StalledLookup::StalledLookup(const Client& client) {
  const std::future<void> let_in = let_in_.get_future();
  result_ = std::async(std::launch::async, [this, client, let_go = let_go_.get_future()] {
    BulkLookup lookup{.inputs = Firms(1, 1, 0)};
    lookup.start.set_index("firms");
    lookup.plan = [&](const v1::Definition& /*index*/) {
      let_in_.set_value();
      let_go.wait();
      return LookupPlan{{1}, [](Cells, const v1::Answer&) { return absl::OkStatus(); }};
    };
    return client.Lookup(lookup);
  });
  EXPECT_EQ(let_in.wait_for(std::chrono::minutes(2)), std::future_status::ready);
}

StalledLookup::~StalledLookup() {
  if (result_.valid()) Finish().IgnoreError();
}

absl::Status StalledLookup::Finish() {
  let_go_.set_value();
  return result_.get();
}

}  // namespace akin
