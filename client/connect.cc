#include "client/connect.h"

#include <arpa/inet.h>
#include <netdb.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "akin/v1/admin.pb.h"
#include "akin/v1/entities.pb.h"
#include "akin/v1/matching.pb.h"
#include "base/endpoint.h"
#include "base/secrets.h"
#include "base/status.h"
#include "google/protobuf/descriptor.pb.h"
#include "grpcpp/client_context.h"
#include "grpcpp/create_channel.h"
#include "proto/authorization.h"

namespace akin {
namespace {

absl::StatusOr<std::vector<Endpoint>> ParseEndpoints(const std::string& address) {
  std::vector<Endpoint> endpoints;
  for (const absl::string_view item : absl::StrSplit(absl::StripPrefix(address, "dns:///"), ',')) {
    const auto endpoint = Endpoint::Parse(std::string(absl::StripAsciiWhitespace(item)));
    if (!endpoint) {
      return Invalid("\"{}\" is not a server's address. Give HOST:PORT, such as localhost:7411.",
                     std::string(item));
    }
    endpoints.push_back(*endpoint);
  }
  return endpoints;
}

// In IPv6 notation, which can hold those of IPv4 too: a list of gRPC's must be of one kind.
void AddAddresses(const Endpoint& endpoint, std::vector<std::string>& addresses) {
  const std::string host(absl::StripSuffix(absl::StripPrefix(endpoint.host, "["), "]"));
  const addrinfo wanted{AI_V4MAPPED | AI_ALL, AF_INET6, SOCK_STREAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(host.c_str(), nullptr, &wanted, &found) != 0) return;
  for (const addrinfo* entry = found; entry != nullptr; entry = entry->ai_next) {
    std::array<char, INET6_ADDRSTRLEN> text{};
    inet_ntop(AF_INET6, &reinterpret_cast<const sockaddr_in6*>(entry->ai_addr)->sin6_addr,
              text.data(), text.size());
    addresses.push_back(fmt::format("[{}]:{}", text.data(), endpoint.port));
  }
  freeaddrinfo(found);
}

absl::StatusOr<std::string> Target(const std::vector<Endpoint>& endpoints) {
  if (endpoints.size() == 1) return fmt::format("dns:///{}", endpoints[0].ToString());
  std::vector<std::string> addresses;
  for (const Endpoint& endpoint : endpoints) AddAddresses(endpoint, addresses);
  if (!addresses.empty()) return fmt::format("ipv6:{}", absl::StrJoin(addresses, ","));
  return Error(absl::StatusCode::kUnavailable, "cannot find {}, nor the other hosts in its list.",
               endpoints[0].host);
}

absl::StatusOr<std::string> ReadPem(const std::string& path, std::string_view kind) {
  if (path.empty()) return "";
  AKIN_ASSIGN_OR_RETURN(std::string pem, ReadSmallFile(path));
  if (pem.find(fmt::format("{}-----", kind)) == std::string::npos) {
    return Invalid("{} holds no {} in PEM.", path, absl::AsciiStrToLower(std::string(kind)));
  }
  if (pem.find("ENCRYPTED PRIVATE KEY") == std::string::npos) return pem;
  return Invalid("{} has a passphrase. Remove it with `openssl pkey`.", path);
}

absl::StatusOr<std::shared_ptr<grpc::ChannelCredentials>> Credentials(
    const ConnectOptions& options) {
  if (!options.UsesTls()) return grpc::InsecureChannelCredentials();
  if (options.certificate_file.empty() != options.key_file.empty()) {
    return Invalid("a client certificate needs both --tls-cert and --tls-key.");
  }
  grpc::SslCredentialsOptions pems;
  AKIN_ASSIGN_OR_RETURN(pems.pem_root_certs, ReadPem(options.ca_file, "CERTIFICATE"));
  AKIN_ASSIGN_OR_RETURN(pems.pem_cert_chain, ReadPem(options.certificate_file, "CERTIFICATE"));
  AKIN_ASSIGN_OR_RETURN(pems.pem_private_key, ReadPem(options.key_file, "PRIVATE KEY"));
  return grpc::SslCredentials(pems);
}

absl::StatusOr<std::string> Token(const ConnectOptions& options) {
  if (options.token.empty() && options.token_file.empty()) return "";
  AKIN_ASSIGN_OR_RETURN(const auto tokens, options.token.empty()
                                               ? ReadTokens(options.token_file)
                                               : ParseTokens(options.token, "the token given"));
  return tokens[0];
}

// The methods that are safe to repeat, as a service config names them.
std::string SafeMethods() {
  std::vector<std::string> names;
  for (const auto* message :
       {v1::LookupRequest::descriptor(), v1::Index::descriptor(), v1::Decision::descriptor()}) {
    const google::protobuf::ServiceDescriptor& service = *message->file()->service(0);
    for (int i = 0; i < service.method_count(); ++i) {
      if (!service.method(i)->options().has_idempotency_level()) continue;
      names.push_back(fmt::format(R"({{"service": "{}", "method": "{}"}})", service.full_name(),
                                  service.method(i)->name()));
    }
  }
  return absl::StrJoin(names, ",");
}

std::string ServiceConfig(bool balanced, const ConnectOptions& options) {
  constexpr std::string_view kBalancing =
      R"("loadBalancingConfig": [{"round_robin": {}}], "healthCheckConfig": {"serviceName": ""},)";
  // A server that is stopping cancels the calls that it has not begun.
  constexpr std::string_view kRetry = R"({
      "maxAttempts": 5, "initialBackoff": "0.1s", "maxBackoff": "1s", "backoffMultiplier": 2,
      "retryableStatusCodes": ["UNAVAILABLE", "CANCELLED"]})";
  const std::string timeout =
      options.timeout ? fmt::format(R"(, "timeout": "{:.3f}s")",
                                    std::chrono::duration<double>(*options.timeout).count())
                      : "";
  return fmt::format(R"({{{0} "retryThrottling": {{"maxTokens": 1000, "tokenRatio": 0.5}},
      "methodConfig": [{{"name": [{{}}] {1}}}, {{"name": [{2}], "retryPolicy": {3} {1}}}]}})",
                     balanced ? kBalancing : "", timeout, SafeMethods(), kRetry);
}

grpc::ChannelArguments CommonArguments() {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);  // One answer is never split, however large.
  arguments.SetInt(GRPC_ARG_PER_RPC_RETRY_BUFFER_SIZE, 16 << 20);
  arguments.SetInt(GRPC_ARG_SERVICE_CONFIG_DISABLE_RESOLUTION, 1);
  // gRPC 1.51 crashes if a channel that checks health is handed another's failed connection.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 2'000);
  // Pings find a replica whose machine has vanished, and so cannot close its connections.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 30'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 30'000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  return arguments;
}

}  // namespace

bool ConnectOptions::UsesTls() const {
  return tls || !ca_file.empty() || !certificate_file.empty() || !key_file.empty() ||
         !server_name.empty();
}

absl::StatusOr<Channels> OpenChannels(const std::string& address, const ConnectOptions& options) {
  AKIN_ASSIGN_OR_RETURN(const std::vector<Endpoint> endpoints, ParseEndpoints(address));
  const bool loopback = std::ranges::all_of(endpoints, &Endpoint::IsLoopback);
  const bool has_token = !options.token.empty() || !options.token_file.empty();
  if (has_token && !options.UsesTls() && !loopback && !options.trust_network) {
    return Invalid(
        "the token would travel to {} in plain text. Give --tls or --tls-ca, or --trust-network "
        "if a mesh provides TLS.",
        address);
  }
  AKIN_ASSIGN_OR_RETURN(const std::string token, Token(options));
  AKIN_ASSIGN_OR_RETURN(const auto credentials, Credentials(options));
  AKIN_ASSIGN_OR_RETURN(const std::string target, Target(endpoints));
  const auto open = [&](bool balanced) {
    grpc::ChannelArguments arguments = CommonArguments();
    arguments.SetServiceConfigJSON(ServiceConfig(balanced, options));
    const std::string name =
        options.server_name.empty() ? endpoints[0].ToString() : options.server_name;
    arguments.SetString(GRPC_ARG_DEFAULT_AUTHORITY, name);
    if (options.UsesTls()) arguments.SetSslTargetNameOverride(name);
    if (loopback) arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    return grpc::experimental::CreateCustomChannelWithInterceptors(
        target, credentials, arguments,
        AuthorizationInterceptors(has_token ? "Bearer " + token : ""));
  };
  return Channels{open(true), open(false)};
}

absl::Status RequireOneServer(const std::string& address) {
  if (address.empty()) return absl::OkStatus();
  AKIN_ASSIGN_OR_RETURN(const std::vector<Endpoint> endpoints, ParseEndpoints(address));
  std::vector<std::string> found;
  if (endpoints.size() == 1) AddAddresses(endpoints[0], found);
  const std::set<std::string> addresses(found.begin(), found.end());
  const auto ipv4 = std::ranges::count_if(
      addresses, [](const std::string& text) { return text.starts_with("[::ffff:"); });
  if (endpoints.size() == 1 && ipv4 <= 1 && std::ssize(addresses) - ipv4 <= 1) {
    return absl::OkStatus();
  }
  return Error(absl::StatusCode::kFailedPrecondition,
               "{} is several replicas, and this would reach only one of them. Change their source "
               "table instead, or do this on each replica by its own address.",
               address);
}

absl::Status RequireEntityServer(const std::string& address) {
  absl::Status one = RequireOneServer(address);
  if (!absl::IsFailedPrecondition(one)) return one;
  return Error(one.code(),
               "{} is several replicas, and each has entities, questions and decisions of its own. "
               "Keep them on one server, and give its address.",
               address);
}

absl::Status Unreachable(const std::string& address, const ConnectOptions& options,
                         const absl::Status& cause) {
  // gRPC wraps the cause in words of its own.
  const std::vector<std::string> layers = absl::StrSplit(cause.message(), "UNKNOWN: ");
  const bool refused = layers.back().ends_with("Connection refused");
  const std::string_view hint =
      options.UsesTls() ? " It must use TLS, with a certificate for that name that --tls-ca has "
                          "signed, and it may want --tls-cert."
                        : " If it uses TLS, give --tls or --tls-ca.";
  return Error(absl::StatusCode::kUnavailable,
               "cannot reach {} ({}). Is `akin serve` running there?{}", address,
               refused ? "connection refused" : layers.back(), refused ? "" : hint);
}

absl::Status NotReady(const std::string& address) {
  return Error(absl::StatusCode::kUnavailable,
               "{} is NOT_SERVING: it is building its indexes, or stopping. See its log, or wait "
               "with `akin health --wait`.",
               address);
}

}  // namespace akin
