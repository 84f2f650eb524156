// The life of one client's connection.

#ifndef AKIN_SERVER_HTTP_TRANSPORT_CONNECTION_H_
#define AKIN_SERVER_HTTP_TRANSPORT_CONNECTION_H_

#include <atomic>
#include <chrono>
#include <functional>
#include <mutex>
#include <optional>
#include <utility>

#include "absl/status/status.h"
#include "base/endpoint.h"
#include "server/http/core/exchange.h"
#include "server/http/transport/socket.h"

namespace akin::http {

using Handler = std::function<absl::Status(Exchange&)>;

// One thread runs Serve(), and any may call the rest.
class Connection {
 public:
  // See HttpOptions::timeout.
  Connection(int descriptor, Endpoint peer, Endpoint server, std::chrono::seconds timeout)
      : socket_(descriptor),
        peer_(std::move(peer)),
        server_(std::move(server)),
        timeout_(timeout) {}

  Socket& socket() { return socket_; }

  // Answers one request after another, until either side has had enough.
  void Serve(const Handler& handle);

  // From when it may be closed to make room: when it became idle, or when its client will have read
  // nothing for the timeout. The maximum time while it is at work.
  Clock::time_point expendable_from() const;
  void GiveWay();

  // Ends the connection once no handler runs.
  void Close();
  // Also cancels the handler.
  void Cancel();

 private:
  bool idle() const { return idle_since_.load() != Clock::time_point::max(); }
  Caller NewCaller(const Request& request);
  // False if the connection is to close.
  bool SetIdle(bool idle);

  Socket socket_;
  const Endpoint peer_;
  const Endpoint server_;
  const std::chrono::seconds timeout_;
  // Asking the kernel takes longer than a lookup does, and the answer holds for the connection.
  std::optional<uid_t> user_;
  std::mutex mutex_;
  std::atomic<Clock::time_point> idle_since_ = Clock::now();
  bool closing_ = false;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace akin::http

#endif  // AKIN_SERVER_HTTP_TRANSPORT_CONNECTION_H_
