#include "server/http/transport/connection.h"

#include <array>
#include <string>

#include "base/status.h"
#include "server/http/transport/wire_exchange.h"
#include "server/service/peer_user.h"

namespace akin::http {
namespace {

absl::Status Stopping() { return absl::UnavailableError("the server is stopping. Try again."); }

// To close with bytes unread would reset the connection, and the client might lose the response.
void Linger(Socket& socket, Clock::time_point deadline) {
  socket.EndWriting();
  std::array<char, 16 << 10> unwanted;
  while (Clock::now() < deadline && socket.Read(unwanted, deadline).value_or(0) > 0) {
  }
}

}  // namespace

Caller Connection::NewCaller(const Request& request) {
  Caller caller{.authorization = std::string(ValueOf(request.headers, "authorization")),
                .peer = "http:" + peer_.ToString()};
  caller.local_user = [this]() -> absl::StatusOr<uid_t> {
    if (!user_) {
      AKIN_ASSIGN_OR_RETURN(user_, FindPeerUser(peer_, server_));
    }
    return *user_;
  };
  caller.certified_name = [this] { return socket_.CertifiedName(); };
  caller.cancelled = [this] { return cancelled_ || socket_.HungUp(); };
  caller.abort = [this](const absl::Status& why) { socket_.Interrupt(why); };
  return caller;
}

void Connection::Serve(const Handler& handle) {
  Wire wire(socket_, timeout_);
  for (bool again = true; again && wire.AwaitRequest();) {
    WireExchange exchange(wire);
    absl::Status result = exchange.ReadHead();
    if (result.ok() && !SetIdle(false)) result = Stopping();
    if (result.ok()) {
      exchange.request.caller = NewCaller(exchange.request);
      result = handle(exchange);
    }
    again = exchange.Finish(result);
    if (!SetIdle(true)) return socket_.EndWriting();
  }
  Linger(socket_, Clock::now() + timeout_);
}

bool Connection::SetIdle(bool idle) {
  const std::scoped_lock lock(mutex_);
  idle_since_ = idle ? Clock::now() : Clock::time_point::max();
  return !closing_;
}

Clock::time_point Connection::expendable_from() const {
  const Clock::time_point stuck = socket_.stuck_since();
  return idle() || stuck == Clock::time_point::max() ? idle_since_.load() : stuck + timeout_;
}

void Connection::GiveWay() {
  Close();
  if (socket_.stuck_since() != Clock::time_point::max()) Cancel();
}

void Connection::Close() {
  const std::scoped_lock lock(mutex_);
  closing_ = true;
  if (idle()) socket_.Interrupt(Stopping());
}

void Connection::Cancel() {
  cancelled_ = true;
  socket_.Interrupt(Stopping());
}

}  // namespace akin::http
