// One exchange of HTTP/1.1 on a socket. Boost.Beast parses and writes the messages.

#ifndef AKIN_SERVER_HTTP_TRANSPORT_WIRE_EXCHANGE_H_
#define AKIN_SERVER_HTTP_TRANSPORT_WIRE_EXCHANGE_H_

#include <atomic>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/buffer_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "server/http/core/exchange.h"
#include "server/http/transport/socket.h"

namespace akin::http {

// What the exchanges of one connection share.
struct Wire {
  Wire(Socket& socket, std::chrono::seconds timeout);

  // Waits for the first bytes of a request. False if none will come.
  bool AwaitRequest();
  // Adds to `input`. It fails if the client has closed its end.
  absl::Status Receive(Clock::time_point deadline);

  Socket& socket;
  const std::chrono::seconds timeout;
  // Received, and not yet parsed.
  boost::beast::flat_buffer input;
};

class WireExchange final : public Exchange {
 public:
  explicit WireExchange(Wire& wire);

  // Fills in the method, the target and the headers.
  absl::Status ReadHead();

  absl::StatusOr<std::string_view> Read() override;
  absl::Status Send(std::string_view content_type, std::string_view body) override;
  absl::Status Write(std::string_view content_type, std::string_view part) override;
  bool begun() const override { return state_ != State::kNew; }

  // Ends the response as the handler's result requires. False if the connection must close.
  bool Finish(const absl::Status& result);

 private:
  enum class State : uint8_t { kNew, kStreaming, kSent, kBroken };

  absl::Status CheckHead();
  absl::Status BeginBody();
  // Tells a client that waits for it to send the body, once.
  absl::Status Continue();
  // Gives the parser what has arrived. False if it needs more.
  absl::StatusOr<bool> Parse();
  absl::Status ReceiveBody();
  absl::Status TooLarge() const;
  // With no `length`, the body comes in parts.
  std::string Head(std::string_view content_type, std::optional<size_t> length);
  absl::Status Transmit(std::string_view bytes);

  Wire& wire_;
  boost::beast::http::request_parser<boost::beast::http::buffer_body> parser_;
  unsigned version_ = 11;
  bool keep_alive_ = false;

  std::atomic<bool> awaits_continue_ = false;
  bool body_begun_ = false;
  std::atomic<bool> body_ended_ = false;
  uint64_t body_bytes_ = 0;
  // How much longer the body may keep us waiting.
  Clock::duration patience_;
  std::string part_;

  std::atomic<State> state_ = State::kNew;
  bool in_lines_ = false;
};

}  // namespace akin::http

#endif  // AKIN_SERVER_HTTP_TRANSPORT_WIRE_EXCHANGE_H_
