#include "server/http/transport/wire_exchange.h"

#include <algorithm>
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/http/chunk_encode.hpp>
#include <limits>
#include <utility>

#include "absl/strings/ascii.h"
#include "base/status.h"
#include "server/http/core/errors.h"

namespace akin::http {
namespace {

namespace beast = boost::beast;

// The most that is read at once, and that a request's line and headers may have.
constexpr size_t kBufferBytes = 64 << 10;
// How long a connection waits for its next request, and a response for its reader.
constexpr std::chrono::seconds kIdleTime{75};
// Each byte of a body makes up for this much waiting, so it must come at 1,000 bytes a second.
constexpr std::chrono::milliseconds kTimePerByte{1};

}  // namespace

Wire::Wire(Socket& socket, std::chrono::seconds timeout) : socket(socket), timeout(timeout) {
  input.reserve(kBufferBytes);
}

bool Wire::AwaitRequest() { return input.size() > 0 || Receive(Clock::now() + kIdleTime).ok(); }

absl::Status Wire::Receive(Clock::time_point deadline) {
  if (input.size() == kBufferBytes) {
    return Error(absl::StatusCode::kResourceExhausted,
                 "the request's target and headers pass {} KiB. Put long values in the body.",
                 kBufferBytes >> 10);
  }
  const auto room = input.prepare(kBufferBytes - input.size());
  const absl::StatusOr<size_t> size =
      socket.Read({static_cast<char*>(room.data()), room.size()}, deadline);
  if (absl::IsDeadlineExceeded(size.status())) {
    return absl::DeadlineExceededError(
        "the request came too slowly. Send it without pauses, or raise --http-timeout-seconds.");
  }
  AKIN_RETURN_IF_ERROR(size.status());
  if (*size == 0) return absl::AbortedError("the request was cut short. Send it again.");
  input.commit(*size);
  return absl::OkStatus();
}

WireExchange::WireExchange(Wire& wire) : wire_(wire), patience_(wire.timeout) {
  // The size of the buffer limits the head, and the route limits the body.
  parser_.header_limit(2 * kBufferBytes);
  parser_.body_limit(std::numeric_limits<uint64_t>::max());
}

absl::StatusOr<bool> WireExchange::Parse() {
  if (wire_.input.size() == 0) return false;
  beast::error_code error;
  wire_.input.consume(parser_.put(wire_.input.data(), error));
  if (error == beast::http::error::need_more) return false;
  if (!error || error == beast::http::error::need_buffer) return true;
  return Invalid(
      "the request is not HTTP/1.1 ({}). gRPC has a port of its own, and TLS needs "
      "--tls-cert.",
      error.message());
}

absl::Status WireExchange::ReadHead() {
  const Clock::time_point deadline = Clock::now() + wire_.timeout;
  // Beast would parse the headers as they come, and so hold any number of them.
  for (size_t searched = 0;;) {
    const std::string_view head(static_cast<const char*>(wire_.input.data().data()),
                                wire_.input.size());
    if (head.find("\r\n\r\n", searched) != std::string_view::npos) break;
    if (!absl::ascii_isalpha(head.front())) break;  // Such as TLS, which would never end its head.
    searched = head.size() - std::min<size_t>(head.size(), 3);
    const absl::Status received = wire_.Receive(deadline);
    if (absl::IsResourceExhausted(received)) status = 431;
    AKIN_RETURN_IF_ERROR(received);
  }
  AKIN_RETURN_IF_ERROR(Parse().status());
  if (!parser_.is_header_done())
    return Invalid("the request is not HTTP/1.1. TLS needs --tls-cert.");

  const auto& head = parser_.get();
  request.method = std::string(head.method_string());
  request.target = std::string(head.target());
  request.tls = wire_.socket.has_tls();
  for (const auto& header : head) {
    request.headers.emplace_back(absl::AsciiStrToLower(std::string(header.name_string())),
                                 std::string(header.value()));
  }
  version_ = head.version();
  AKIN_RETURN_IF_ERROR(CheckHead());
  keep_alive_ = head.keep_alive();
  body_ended_ = parser_.is_done();
  awaits_continue_ =
      !body_ended_ && version_ >= 11 && beast::iequals(head["Expect"], "100-continue");
  return absl::OkStatus();
}

// Refuses what a proxy in front might have read in another way.
absl::Status WireExchange::CheckHead() {
  const auto& head = parser_.get();
  if (!request.target.starts_with('/')) return Invalid("the request's target must start with /.");
  for (const char* const name : {"Host", "Origin", "Authorization", "Transfer-Encoding"}) {
    if (head.count(name) > 1) return Invalid("the request has two {} headers. Send one.", name);
  }
  if ((head.count("Transfer-Encoding") > 0 &&
       !beast::iequals(head["Transfer-Encoding"], "chunked")) ||
      (head.count("Content-Encoding") > 0 && head["Content-Encoding"] != "identity")) {
    status = 415;
    return Invalid("the body is compressed. Send it as it is.");
  }
  return absl::OkStatus();
}

absl::Status WireExchange::TooLarge() const {
  return Error(absl::StatusCode::kResourceExhausted,
               "the body has over {} bytes, the most for this request. Send less, or send rows as "
               "JSON Lines.",
               max_body_bytes);
}

absl::Status WireExchange::BeginBody() {
  const uint64_t declared = parser_.content_length().value_or(0);
  if (declared > max_body_bytes) return TooLarge();
  part_.resize(parser_.chunked() ? kBufferBytes : std::min(declared, kBufferBytes));
  parser_.eager(true);
  return Continue();
}

absl::Status WireExchange::Continue() {
  if (!awaits_continue_.exchange(false) || begun()) return absl::OkStatus();
  return Transmit("HTTP/1.1 100 Continue\r\n\r\n");
}

absl::Status WireExchange::ReceiveBody() {
  const Clock::time_point start = Clock::now();
  const size_t before = wire_.input.size();
  AKIN_RETURN_IF_ERROR(wire_.Receive(start + patience_));
  patience_ += kTimePerByte * static_cast<int64_t>(wire_.input.size() - before);
  patience_ = std::min<Clock::duration>(patience_ - (Clock::now() - start), wire_.timeout);
  return absl::OkStatus();
}

absl::StatusOr<std::string_view> WireExchange::Read() {
  if (body_ended_) return std::string_view();
  if (!body_begun_) AKIN_RETURN_IF_ERROR(BeginBody());
  body_begun_ = true;
  auto& target = parser_.get().body();
  target.data = part_.data();
  target.size = part_.size();
  while (target.size == part_.size() && !parser_.is_done()) {
    AKIN_ASSIGN_OR_RETURN(const bool advanced, Parse());
    if (!advanced && target.size == part_.size()) AKIN_RETURN_IF_ERROR(ReceiveBody());
  }
  const size_t size = part_.size() - target.size;
  body_bytes_ += size;
  if (body_bytes_ > max_body_bytes) return TooLarge();
  body_ended_ = parser_.is_done();
  return std::string_view(part_.data(), size);
}

std::string WireExchange::Head(std::string_view content_type, std::optional<size_t> length) {
  beast::http::response<beast::http::buffer_body> head;
  head.version(version_);
  head.result(static_cast<unsigned>(status));
  for (const auto& [name, value] : response_headers) head.insert(name, value);
  if (status != 204 && status != 304) {
    head.set(beast::http::field::content_type, std::string(content_type));
    if (length) head.content_length(*length);
  }
  if (!length) head.chunked(version_ >= 11);
  // The next request starts after this one's body, and after a response whose end can be told.
  keep_alive_ &= length ? body_ended_.load() : version_ >= 11;
  head.keep_alive(keep_alive_);
  return beast::buffers_to_string(beast::http::fields::writer(head, version_, status).get());
}

absl::Status WireExchange::Transmit(std::string_view bytes) {
  absl::Status written = wire_.socket.Write(bytes, kIdleTime, /*read_ahead=*/!body_ended_);
  if (!written.ok()) state_ = State::kBroken;
  return written;
}

absl::Status WireExchange::Send(std::string_view content_type, std::string_view body) {
  if (begun()) return absl::InternalError("the response has begun already.");
  state_ = State::kSent;
  std::string bytes = Head(content_type, body.size());
  if (request.method != "HEAD") bytes += body;
  return Transmit(bytes);
}

absl::Status WireExchange::Write(std::string_view content_type, std::string_view part) {
  std::string bytes;
  if (!begun()) {
    AKIN_RETURN_IF_ERROR(Continue());  // The handler may yet read the body.
    state_ = State::kStreaming;
    in_lines_ = content_type == kJsonLines;
    bytes = Head(content_type, std::nullopt);
  }
  if (state_ != State::kStreaming) return absl::CancelledError("the response has ended.");
  if (request.method == "HEAD" || part.empty()) return Transmit(bytes);
  if (version_ < 11) return Transmit(bytes += part);
  const boost::asio::const_buffer chunk(part.data(), part.size());
  return Transmit(bytes += beast::buffers_to_string(beast::http::make_chunk(chunk)));
}

bool WireExchange::Finish(const absl::Status& result) {
  if (!begun()) {
    if (status < 400) status = result.ok() ? 204 : HttpStatusOf(result.code());
    if (status == 401) SetHeader("WWW-Authenticate", "Bearer");
    if (status == 503) SetHeader("Retry-After", "1");
    Send(kJson, result.ok() ? "" : ErrorJson(result)).IgnoreError();
  } else if (state_ == State::kStreaming) {
    // Without its last chunk, no client takes a part of a response for the whole.
    if (!result.ok() && !(in_lines_ && Write(kJsonLines, ErrorJson(result)).ok())) return false;
    if (request.method != "HEAD" && version_ >= 11) {
      Transmit(beast::buffers_to_string(beast::http::make_chunk_last())).IgnoreError();
    }
  }
  return keep_alive_ && body_ended_ && state_ != State::kBroken;
}

}  // namespace akin::http
