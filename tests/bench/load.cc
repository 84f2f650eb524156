// Times unary lookups against a server on loopback, and prints JSON:
// akin_load PORT INDEX INPUT CLIENTS. The clients share the first inputs between them.

#include <algorithm>
#include <chrono>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/numbers.h"
#include "base/status.h"
#include "client/client.h"
#include "table/open.h"

namespace akin {
namespace {

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

constexpr size_t kMostRequests = 20'000;

absl::StatusOr<std::vector<v1::LookupRequest>> ReadRequests(const v1::Index& index,
                                                            const std::string& name,
                                                            const std::string& input) {
  AKIN_ASSIGN_OR_RETURN(const auto reader, OpenReader(input));
  std::vector<size_t> positions;
  for (const v1::Column& column : index.definition().columns()) {
    AKIN_ASSIGN_OR_RETURN(positions.emplace_back(), reader->Find(column.name()));
  }
  std::vector<v1::LookupRequest> requests;
  while (requests.size() < kMostRequests) {
    AKIN_ASSIGN_OR_RETURN(const bool more, reader->Next());
    if (!more) break;
    requests.emplace_back().set_index(name);
    v1::Row& row = *requests.back().add_rows();
    for (const size_t position : positions) row.add_values(std::string(reader->row()[position]));
  }
  if (requests.empty()) return Invalid("{} has no rows.", input);
  return requests;
}

absl::Status Run(const std::string& port, const std::string& name, const std::string& input,
                 size_t clients) {
  AKIN_ASSIGN_OR_RETURN(const Client client, Client::Connect("127.0.0.1:" + port));
  AKIN_ASSIGN_OR_RETURN(const v1::Index index, client.admin().GetIndex(name));
  AKIN_ASSIGN_OR_RETURN(const auto requests, ReadRequests(index, name, input));

  std::vector<double> latencies(requests.size());
  std::vector<absl::Status> statuses(clients);
  const auto send = [&](size_t first) {
    for (size_t i = first; i < requests.size() && statuses[first].ok(); i += clients) {
      const Clock::time_point sent = Clock::now();
      statuses[first] = client.Lookup(requests[i]).status();
      latencies[i] = Milliseconds(Clock::now() - sent).count();
    }
  };
  const Clock::time_point start = Clock::now();
  {
    std::vector<std::jthread> threads;
    threads.reserve(clients);
    for (size_t first = 0; first < clients; ++first) threads.emplace_back(send, first);
  }
  const double seconds = Milliseconds(Clock::now() - start).count() / 1000;
  for (const absl::Status& status : statuses) AKIN_RETURN_IF_ERROR(status);
  std::ranges::sort(latencies);
  fmt::print(R"({{"clients": {}, "calls_per_s": {:.0f}, "p50_ms": {:.3f}, "p99_ms": {:.3f}}})"
             "\n",
             clients, static_cast<double>(requests.size()) / seconds,
             latencies[latencies.size() / 2], latencies[latencies.size() * 99 / 100]);
  return absl::OkStatus();
}

}  // namespace
}  // namespace akin

int main(int argc, char** argv) {
  constexpr size_t kMostClients = 64;
  size_t clients = 0;
  absl::Status status = absl::InvalidArgumentError("give: PORT INDEX INPUT CLIENTS");
  if (argc == 5 && absl::SimpleAtoi(argv[4], &clients) && clients > 0 && clients <= kMostClients) {
    status = akin::Run(argv[1], argv[2], argv[3], clients);
  }
  if (!status.ok()) fmt::print(stderr, "akin_load: {}\n", std::string(status.message()));
  return status.ok() ? 0 : 1;
}
