// An HTTP request on its way through a call that ApiService has admitted.

#ifndef AKIN_SERVER_HTTP_API_API_CALL_H_
#define AKIN_SERVER_HTTP_API_API_CALL_H_

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "server/http/api/operation.h"
#include "server/http/api/reply_writer.h"
#include "server/http/json/body.h"
#include "server/http/json/row_binder.h"

namespace akin::http {

// Serves a request for `operation`.
absl::Status ServeOperation(ApiService& api, const Operation& operation, Exchange& exchange);

// Exchange::Read() and ReadAll(), such that a call whose client stalls can give way to another.
absl::StatusOr<std::string_view> ReadPart(Call& call, Exchange& exchange);
absl::StatusOr<std::string> ReadWhole(Call& call, Exchange& exchange);

class ApiCall {
 public:
  ApiCall(Call& call, Exchange& exchange, BodyType body_type, ReplyWriter& replies)
      : call_(call), exchange_(exchange), body_type_(body_type), replies_(replies) {}

  Call& call() { return call_; }
  Exchange& exchange() { return exchange_; }
  // Those that the replies are written with.
  ColumnNames& names() { return replies_.names(); }

  // Reads a JSON object whole, and JSON Lines not yet. ReadFields() does it if need be.
  absl::Status OpenBody();
  Body& body() { return *body_; }

  // Fills `message` from the body, then the query, and then the path.
  absl::Status ReadFields(google::protobuf::Message& message);

  // The names in the list's first row. Empty if it has no rows.
  absl::StatusOr<std::vector<std::string>> FirstRowNames(std::string_view role);

  // Hands `take` some items: up to a batch, and no more than have arrived. True after the last. An
  // error names the item as "`role` row N".
  absl::StatusOr<bool> ReadItems(std::string_view role,
                                 absl::FunctionRef<absl::Status(const JsonValue&)> take);
  absl::StatusOr<bool> ReadRows(std::string_view role, RowBinder& binder,
                                google::protobuf::RepeatedPtrField<v1::Row>& rows);

  absl::Status Reply(const google::protobuf::Message& reply) { return replies_.Add(reply); }

  template <typename Response, typename Request>
  absl::Status Forward(const Request& request) {
    Response response;
    AKIN_RETURN_IF_ERROR(Handle(call_, request, response));
    return Reply(response);
  }

  // Fills an empty message of a stream, and tells whether it is the last.
  template <typename Request>
  using NextMessage = std::function<absl::StatusOr<bool>(Request&)>;

  // With no `next`, the stream has only its first message.
  template <typename Response, typename Request>
  absl::Status ForwardStream(const Request& first,
                             const std::type_identity_t<NextMessage<Request>>& next = nullptr) {
    bool started = false;
    absl::StatusOr<bool> ended = next == nullptr;
    const auto read = [&](Request* message) {
      message->Clear();
      if (!std::exchange(started, true)) {
        *message = first;
        return true;
      }
      if (ended.value_or(true)) return false;
      ended = next(*message);
      return ended.ok();
    };
    const auto write = [&](const Response& reply) { return Reply(reply).ok(); };
    MessageStream<Request, Response> stream(call_, read, write);
    const absl::Status result = Handle(call_, stream);
    // The handler knows only that its stream ended.
    AKIN_RETURN_IF_ERROR(ended.status());
    // A list with nothing in it may have had no reply.
    return result.ok() && !replies_.has_reply() ? Reply(Response()) : result;
  }

 private:
  Call& call_;
  Exchange& exchange_;
  const BodyType body_type_;
  ReplyWriter& replies_;
  std::optional<Body> body_;
  size_t items_read_ = 0;
};

}  // namespace akin::http

#endif  // AKIN_SERVER_HTTP_API_API_CALL_H_
