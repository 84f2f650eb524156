// Streams any number of results.

#ifndef AKIN_SERVER_SERVICE_REPLY_BATCHER_H_
#define AKIN_SERVER_SERVICE_REPLY_BATCHER_H_

#include <cstddef>
#include <utility>

#include "absl/status/status.h"
#include "server/service/call.h"
#include "server/service/replies.h"

namespace akin {

// What a client accepts unless it is told otherwise.
inline constexpr size_t kMaxReplyBytes = 4 << 20;

// Gathers results into replies of a size that any client accepts.
template <typename Response, typename Request>
class ReplyBatcher {
 public:
  // The results in the first reply are added to `first`.
  ReplyBatcher(MessageStream<Request, Response>& stream, Response first)
      : stream_(stream), reply_(std::move(first)) {}

  // Adds to the reply's repeated field, through its `add` method, what ToProto() makes of `result`.
  absl::Status Add(auto add, const auto&... result) {
    auto& message = *(reply_.*add)();
    ToProto(result..., message);
    bytes_ += message.ByteSizeLong();
    return bytes_ < kStreamedReplyBytes ? absl::OkStatus() : Send();
  }

  // Sends the results that are waiting, if there are any.
  absl::Status Flush() { return bytes_ == 0 ? absl::OkStatus() : Send(); }

  // The same, but the first reply is sent even with no results.
  absl::Status Finish() { return has_sent_ ? Flush() : Send(); }

 private:
  static constexpr size_t kStreamedReplyBytes = 256 << 10;

  absl::Status Send() {
    AKIN_RETURN_IF_ERROR(stream_.Send(reply_));
    reply_.Clear();
    bytes_ = 0;
    has_sent_ = true;
    return absl::OkStatus();
  }

  MessageStream<Request, Response>& stream_;
  Response reply_;
  size_t bytes_ = 0;
  bool has_sent_ = false;
};

}  // namespace akin

#endif  // AKIN_SERVER_SERVICE_REPLY_BATCHER_H_
