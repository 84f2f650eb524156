// Times single lookups and suggestions against a server on loopback, and prints a line of JSON for
// each protocol: akin_load GRPC_PORT HTTP_PORT INDEX INPUT CLIENTS. They take short turns, so that
// all meet the same machine. No input is sent twice, since the server would remember its words.

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <deque>
#include <functional>
#include <span>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "client/client.h"
#include "nlohmann/json.hpp"
#include "table/open.h"

namespace akin {
namespace {

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;
using Cells = std::vector<std::string>;

constexpr size_t kMostInputs = 40'000;
constexpr size_t kTurns = 40;

// Just enough of HTTP to send a request, and to parse its JSON reply, on a connection that stays
// open.
class HttpClient {
 public:
  ~HttpClient() { close(socket_); }

  absl::Status Connect(uint16_t port) const {
    const sockaddr_in server{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    if (connect(socket_, reinterpret_cast<const sockaddr*>(&server), sizeof server) == 0) {
      return absl::OkStatus();
    }
    return SystemError("connect to", "the HTTP port");
  }

  absl::Status Send(std::string_view method, const std::string& path,
                    const std::string& body = "") const {
    const std::string request =
        fmt::format("{} {} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}\r\n\r\n{}", method,
                    path, body.size(), body);
    if (write(socket_, request.data(), request.size()) < 0) return SystemError("send", "a request");
    std::string reply;
    while (!reply.ends_with("}\n")) {
      std::array<char, 4096> part;
      const ssize_t size = read(socket_, part.data(), part.size());
      if (size <= 0) return SystemError("read", "a reply");
      reply.append(part.data(), size);
    }
    const auto json = nlohmann::json::parse(reply.substr(reply.find("\r\n\r\n")), nullptr, false);
    return json.contains("version") ? absl::OkStatus() : absl::UnknownError(reply);
  }

 private:
  const int socket_ = socket(AF_INET, SOCK_STREAM, 0);
};

struct Protocol {
  // The clients share `inputs` between them.
  absl::Status TakeTurn(std::span<const Cells> inputs, size_t clients) {
    const size_t before = latencies.size();
    latencies.resize(before + inputs.size());
    std::vector<absl::Status> statuses(clients);
    const auto send = [&](size_t client) {
      for (size_t i = client; i < inputs.size() && statuses[client].ok(); i += clients) {
        const Clock::time_point sent = Clock::now();
        statuses[client] = call(client, inputs[i]);
        latencies[before + i] = Milliseconds(Clock::now() - sent).count();
      }
    };
    const Clock::time_point start = Clock::now();
    {
      std::vector<std::jthread> threads(clients);
      for (size_t client = 0; client < clients; ++client)
        threads[client] = std::jthread(send, client);
    }
    elapsed += Clock::now() - start;
    for (const absl::Status& status : statuses) AKIN_RETURN_IF_ERROR(status);
    return absl::OkStatus();
  }

  void Print(size_t clients) {
    std::ranges::sort(latencies);
    fmt::print(R"({{"protocol": "{}", "clients": {}, "calls_per_s": {:.0f}, "p50_ms": {:.3f}, )"
               R"("p99_ms": {:.3f}}})"
               "\n",
               name, clients, 1000 * static_cast<double>(latencies.size()) / elapsed.count(),
               latencies[latencies.size() / 2], latencies[latencies.size() * 99 / 100]);
  }

  std::string name;
  std::function<absl::Status(size_t client, const Cells& input)> call;
  std::vector<double> latencies;
  Milliseconds elapsed{0};
};

absl::StatusOr<std::vector<Cells>> ReadInputs(const v1::Definition& definition,
                                              const std::string& table) {
  AKIN_ASSIGN_OR_RETURN(const auto reader, OpenReader(table));
  std::vector<size_t> positions;
  for (const v1::Column& column : definition.columns()) {
    AKIN_ASSIGN_OR_RETURN(positions.emplace_back(), reader->Find(column.name()));
  }
  std::vector<Cells> inputs;
  while (inputs.size() < kMostInputs) {
    AKIN_ASSIGN_OR_RETURN(const bool more, reader->Next());
    if (!more) break;
    Cells& cells = inputs.emplace_back();
    for (const size_t position : positions) cells.emplace_back(reader->row()[position]);
  }
  if (inputs.size() < kTurns) return Invalid("{} has fewer than {} rows.", table, kTurns);
  return inputs;
}

// The input as far as someone has typed it: anything from its first character to all of it.
std::string PartlyTyped(const Cells& input) {
  std::string text = absl::StrJoin(input, " ");
  size_t length = 1 + std::hash<std::string>()(text) % std::max<size_t>(text.size(), 1);
  while (length < text.size() && (text[length] & 0xC0) == 0x80) ++length;
  return text.substr(0, length);
}

absl::Status Run(const std::string& grpc_port, uint16_t http_port, const std::string& name,
                 const std::string& table, size_t clients) {
  AKIN_ASSIGN_OR_RETURN(const Client grpc, Client::Connect("127.0.0.1:" + grpc_port));
  AKIN_ASSIGN_OR_RETURN(const v1::Index index, grpc.admin().GetIndex(name));
  AKIN_ASSIGN_OR_RETURN(const std::vector<Cells> inputs, ReadInputs(index.definition(), table));
  const std::deque<HttpClient> connections(clients);
  for (const HttpClient& http : connections) AKIN_RETURN_IF_ERROR(http.Connect(http_port));

  const auto over_grpc = [&](size_t /*client*/, const Cells& input) {
    v1::LookupRequest request;
    request.set_index(name);
    request.add_rows()->mutable_values()->Add(input.begin(), input.end());
    return grpc.Lookup(request).status();
  };
  const auto over_http = [&](size_t client, const Cells& input) {
    nlohmann::json body;
    for (size_t i = 0; i < input.size(); ++i) {
      body["rows"][0][index.definition().columns(i).name()] = input[i];
    }
    return connections[client].Send("POST", "/v1/indexes/" + name + "/lookup", body.dump());
  };
  const auto suggest_over_grpc = [&](size_t /*client*/, const Cells& input) {
    v1::SuggestRequest request;
    request.set_index(name);
    request.set_text(PartlyTyped(input));
    return grpc.Suggest(request).status();
  };
  const auto suggest_over_http = [&](size_t client, const Cells& input) {
    std::string path = "/v1/indexes/" + name + "/suggest?q=";
    for (const unsigned char byte : PartlyTyped(input)) path += fmt::format("%{:02X}", byte);
    return connections[client].Send("GET", path);
  };
  AKIN_RETURN_IF_ERROR(suggest_over_grpc(0, inputs.back()));  // The first builds an index.
  std::vector<Protocol> protocols = {{"grpc", over_grpc},
                                     {"http", over_http},
                                     {"grpc suggest", suggest_over_grpc},
                                     {"http suggest", suggest_over_http}};
  const size_t share = inputs.size() / kTurns;
  for (size_t turn = 0; turn < kTurns; ++turn) {
    AKIN_RETURN_IF_ERROR(protocols[turn % protocols.size()].TakeTurn(
        std::span(inputs).subspan(turn * share, share), clients));
  }
  for (Protocol& protocol : protocols) protocol.Print(clients);
  return absl::OkStatus();
}

}  // namespace
}  // namespace akin

int main(int argc, char** argv) {
  constexpr size_t kMostClients = 64;
  uint32_t http_port = 0;
  size_t clients = 0;
  absl::Status status = absl::InvalidArgumentError("give: GRPC_PORT HTTP_PORT INDEX INPUT CLIENTS");
  if (argc == 6 && absl::SimpleAtoi(argv[2], &http_port) && absl::SimpleAtoi(argv[5], &clients) &&
      clients > 0 && clients <= kMostClients) {
    status = akin::Run(argv[1], http_port, argv[3], argv[4], clients);
  }
  if (!status.ok()) fmt::print(stderr, "akin_load: {}\n", std::string(status.message()));
  return status.ok() ? 0 : 1;
}
