// An HTTP port. Each connection has a thread, so a handler may block, and a request waits for no
// hand-over between threads. The header needs none of Boost's.

#ifndef AKIN_SERVER_HTTP_TRANSPORT_LISTENER_H_
#define AKIN_SERVER_HTTP_TRANSPORT_LISTENER_H_

#include <chrono>
#include <condition_variable>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <thread>

#include "absl/status/status.h"
#include "base/endpoint.h"
#include "server/http/transport/connection.h"
#include "server/http/transport/tls.h"

namespace akin::http {

// When a client would pass this, the connection that has been idle for longest gives way. A process
// usually may have 1,024 open files.
inline constexpr size_t kMaxConnections = 512;

class Listener {
 public:
  // With no `certificates`, it speaks plain text.
  Listener(Handler handle, const ServerOptions& options, Certificates* certificates);
  // Stops, gives running handlers what is left of their grace, cancels them and waits for them.
  ~Listener();

  // Sets the port that `endpoint` got.
  absl::Status Start(Endpoint& endpoint);

  // Takes no more requests, and starts the grace. It does not wait.
  void Stop();

 private:
  struct Client {
    // Null once the thread has finished with it.
    std::unique_ptr<Connection> connection;
    std::jthread thread;
  };

  void Accept(const std::stop_token& stop);
  void Admit(std::unique_ptr<Connection> connection, const std::stop_token& stop);
  void Serve(Client& client);
  // Forgets the clients that have finished, and counts the rest. It needs the mutex.
  size_t Reap();

  const Handler handle_;
  const std::chrono::seconds timeout_;
  const std::chrono::seconds grace_;
  std::optional<TlsSessions> tls_;
  int descriptor_ = -1;
  Clock::time_point end_of_grace_;
  std::mutex mutex_;
  std::condition_variable finished_;
  std::list<Client> clients_;
  std::jthread acceptor_;
};

}  // namespace akin::http

#endif  // AKIN_SERVER_HTTP_TRANSPORT_LISTENER_H_
