#include "server/http/transport/listener.h"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <string>
#include <utility>

#include "absl/strings/strip.h"
#include "base/out_of_memory.h"
#include "base/status.h"
#include "server/telemetry/log.h"

namespace akin::http {
namespace {

// How long to wait for a descriptor or a thread to come free.
constexpr std::chrono::milliseconds kBackOff{10};

// One end of a socket. `get` is getsockname or getpeername.
Endpoint EndpointOf(int descriptor, int (*get)(int, sockaddr*, socklen_t*)) {
  sockaddr_storage storage{};
  auto* const address = reinterpret_cast<sockaddr*>(&storage);
  socklen_t size = sizeof storage;
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> port{};
  if (get(descriptor, address, &size) == 0) {
    getnameinfo(address, size, host.data(), host.size(), port.data(), port.size(),
                NI_NUMERICHOST | NI_NUMERICSERV);
  }
  const std::string text = storage.ss_family == AF_INET6
                               ? fmt::format("[{}]:{}", host.data(), port.data())
                               : fmt::format("{}:{}", host.data(), port.data());
  return Endpoint::Parse(text).value_or(Endpoint());
}

void TurnOn(int descriptor, int level, int option) {
  const int on = 1;
  setsockopt(descriptor, level, option, &on, sizeof on);
}

absl::Status CannotListen(const Endpoint& endpoint, std::string_view cause) {
  return Error(absl::StatusCode::kUnavailable, "cannot listen on {}: {}. Give another address.",
               endpoint.ToString(), cause);
}

}  // namespace

Listener::Listener(Handler handle, const ServerOptions& options, Certificates* certificates)
    : handle_(std::move(handle)), timeout_(options.http.timeout), grace_(options.grace) {
  if (certificates != nullptr) tls_.emplace(*certificates);
}

absl::Status Listener::Start(Endpoint& endpoint) {
  if (tls_) AKIN_RETURN_IF_ERROR(tls_->New().status());
  const std::string host(absl::StripSuffix(absl::StripPrefix(endpoint.host, "["), "]"));
  // Clients of "localhost" all try 127.0.0.1, but not all try ::1.
  const addrinfo wanted{.ai_family = host == "localhost" ? AF_INET : AF_UNSPEC,
                        .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  const int error =
      getaddrinfo(host.c_str(), std::to_string(endpoint.port).c_str(), &wanted, &found);
  if (error != 0) return CannotListen(endpoint, gai_strerror(error));
  const std::shared_ptr<addrinfo> address(found, freeaddrinfo);

  descriptor_ = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (descriptor_ < 0) return SystemError("open", "a socket");
  TurnOn(descriptor_, SOL_SOCKET, SO_REUSEADDR);
  if (bind(descriptor_, address->ai_addr, address->ai_addrlen) != 0 ||
      listen(descriptor_, SOMAXCONN) != 0) {
    return CannotListen(endpoint, std::generic_category().message(errno));
  }
  endpoint.port = EndpointOf(descriptor_, getsockname).port;
  acceptor_ = std::jthread([this](const std::stop_token& stop) { Accept(stop); });
  return absl::OkStatus();
}

void Listener::Accept(const std::stop_token& stop) {
  // A write to a client that has gone must only fail. The clients' threads inherit this.
  sigset_t broken_pipe;
  sigemptyset(&broken_pipe);
  sigaddset(&broken_pipe, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &broken_pipe, nullptr);

  while (!stop.stop_requested()) {
    const int descriptor = accept4(descriptor_, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
    const auto admit = [&] {
      TurnOn(descriptor, IPPROTO_TCP, TCP_NODELAY);
      Admit(std::make_unique<Connection>(descriptor, EndpointOf(descriptor, getpeername),
                                         EndpointOf(descriptor, getsockname), timeout_),
            stop);
      return absl::OkStatus();
    };
    if (descriptor < 0 || !CatchOutOfMemory(admit).ok()) std::this_thread::sleep_for(kBackOff);
  }
}

void Listener::Admit(std::unique_ptr<Connection> connection, const std::stop_token& stop) {
  const auto expendable = [](const Client& client) { return client.connection->expendable_from(); };
  std::unique_lock lock(mutex_);
  while (Reap() >= kMaxConnections && !stop.stop_requested()) {
    const Client& idlest = *std::ranges::min_element(clients_, {}, expendable);
    if (expendable(idlest) <= Clock::now()) idlest.connection->GiveWay();
    finished_.wait_for(lock, kBackOff);
  }
  // It joins the others only once its thread has started, which may fail.
  std::list<Client> fresh(1);
  Client& client = fresh.front();
  client.connection = std::move(connection);
  client.thread = std::jthread([this, &client] { Serve(client); });
  clients_.splice(clients_.end(), fresh);
}

void Listener::Serve(Client& client) {
  const absl::Status served = CatchOutOfMemory([&]() -> absl::Status {
    if (tls_) {
      AKIN_ASSIGN_OR_RETURN(auto session, tls_->New());
      client.connection->socket().UseTls(std::move(session));
    }
    client.connection->Serve(handle_);
    return absl::OkStatus();
  });
  if (!served.ok()) {
    Log(Level::kWarning, "an HTTP connection failed", {{"error", std::string(served.message())}});
  }
  const std::scoped_lock lock(mutex_);
  client.connection.reset();
  finished_.notify_all();
}

size_t Listener::Reap() {
  std::erase_if(clients_, [](const Client& client) { return client.connection == nullptr; });
  return clients_.size();
}

void Listener::Stop() {
  if (!acceptor_.request_stop()) return;
  end_of_grace_ = Clock::now() + grace_;
  shutdown(descriptor_, SHUT_RDWR);  // This wakes accept().
  acceptor_.join();
  const std::scoped_lock lock(mutex_);
  Reap();
  for (const Client& client : clients_) client.connection->Close();
}

Listener::~Listener() {
  Stop();
  if (descriptor_ >= 0) close(descriptor_);
  std::unique_lock lock(mutex_);
  const auto all_finished = [this] { return Reap() == 0; };
  if (finished_.wait_until(lock, end_of_grace_, all_finished)) return;
  for (const Client& client : clients_) client.connection->Cancel();
  finished_.wait(lock, all_finished);
}

}  // namespace akin::http
