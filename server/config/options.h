// What an operator can set. docs/operations.md says more of each.

#ifndef AKIN_SERVER_CONFIG_OPTIONS_H_
#define AKIN_SERVER_CONFIG_OPTIONS_H_

#include <chrono>
#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "akin/v1/admin.pb.h"
#include "server/telemetry/log.h"

namespace akin {

inline constexpr const char* kDefaultAddress = "127.0.0.1:7411";

// The largest message that a client may send.
inline constexpr int kMaxRequestBytes = 16 << 20;

// The largest table that a call may hold in memory.
struct TableLimits {
  size_t rows = 100'000'000;
  size_t mebibytes = 8192;
};

struct ServerLimits {
  // How many unary lookups may run at once, and apart from them, how many admin calls.
  size_t calls = 256;
  // How many bulk lookups and groupings.
  size_t streams = 64;
  // When there is no room for a call, a stream that has waited this long for its client gives way.
  std::chrono::seconds idle{30};
  // Of a grouping or a temporary index.
  TableLimits table;
};

// PEM files. With none, calls are in plain text.
struct TlsFiles {
  std::string certificate;
  std::string key;
  // If set, a client must show a certificate that this authority has signed.
  std::string client_ca;
};

// With none, every caller who is let in has every right.
struct TokenFiles {
  std::string matching;
  std::string admin;
  std::string review;
};

struct HttpOptions {
  // HOST:PORT, or PORT on loopback. Empty: none. It has the same TLS and tokens as gRPC.
  std::string listen;
  // Sites whose pages may call, as browsers name them: "http://127.0.0.1:3333".
  std::vector<std::string> origins;
  // Without TLS: the names that the server goes by, besides "localhost" and its addresses.
  std::vector<std::string> hosts;
  // How long a request's headers may take, and its body may stall.
  std::chrono::seconds timeout{10};
};

struct ServerOptions {
  // Where the stored indexes are. Empty: there are only temporary ones, and no disk is touched.
  std::string data_dir;
  // Refuses changes to the indexes, and so can share `data_dir` with other readers.
  bool read_only = false;
  // HOST:PORT, where port 0 is any free one. Empty: gRPC has only InProcessChannel().
  std::string listen;
  HttpOptions http;
  // Without this, listening beyond loopback takes both TLS and authentication, and a server with no
  // authentication serves only its own user and root.
  bool trust_network = false;
  TlsFiles tls;
  TokenFiles tokens;
  // Further ports, in plain text: HOST:PORT, or PORT on loopback. Empty: none.
  std::string health_listen;
  std::string metrics_listen;
  // The most threads that one call uses. 0 means one for each core.
  size_t threads = 0;
  ServerLimits limits;
  // How long a server that stops goes on taking calls while it tells clients to go elsewhere.
  std::chrono::seconds drain{0};
  // How long running calls then get to finish.
  std::chrono::seconds grace{10};
  // Other servers answer for the same indexes. See CatalogOptions::replica.
  bool replica = false;
  // By name. They are the only tables that a caller can make a listening server read.
  std::map<std::string, v1::Source> sources;
  // Indexes to build from them before the server is ready.
  std::vector<v1::CreateIndexRequest::Start> declared;
  // For a service with no log. Called for a problem that fails no call, such as an index that is
  // out of step.
  std::function<void(const std::string&)> warn;
  // For StartLog().
  Level log_level = Level::kInfo;
};

}  // namespace akin

#endif  // AKIN_SERVER_CONFIG_OPTIONS_H_
