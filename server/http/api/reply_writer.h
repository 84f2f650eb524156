// Makes one HTTP response of the replies of a call.

#ifndef AKIN_SERVER_HTTP_API_REPLY_WRITER_H_
#define AKIN_SERVER_HTTP_API_REPLY_WRITER_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "google/protobuf/message.h"
#include "server/http/api/operation.h"
#include "server/http/core/exchange.h"
#include "server/http/json/columns.h"

namespace akin::http {

// The fields of a reply that are lists of messages.
std::vector<const google::protobuf::FieldDescriptor*> ItemLists(
    const google::protobuf::Descriptor& reply);

// JSON Lines leave as they come. One JSON object is all of the replies, merged. Its first list
// leaves in parts once it is long, so that a small response has a length and a large one takes
// little memory.
class ReplyWriter {
 public:
  ReplyWriter(Exchange& exchange, ReplyType type, bool in_lines)
      : exchange_(exchange), type_(type), in_lines_(in_lines && type != ReplyType::kMessage) {}

  // A reply that names columns changes them.
  ColumnNames& names() { return names_; }

  absl::Status Add(const google::protobuf::Message& reply);
  bool has_reply() const { return has_reply_; }

  // Call it if the call has succeeded.
  absl::Status Finish();

 private:
  absl::Status AddProgress(const google::protobuf::Message& reply);
  absl::Status AddItems(const google::protobuf::Message& reply);
  void Keep(const google::protobuf::Message& reply);
  absl::Status Flush();
  std::string_view content_type() const;

  Exchange& exchange_;
  const ReplyType type_;
  const bool in_lines_;
  ColumnNames names_;
  std::string unsent_;
  // What is to be written at the end.
  std::unique_ptr<google::protobuf::Message> kept_;
  const google::protobuf::FieldDescriptor* streamed_list_ = nullptr;
  bool has_reply_ = false;
  bool has_items_ = false;
};

}  // namespace akin::http

#endif  // AKIN_SERVER_HTTP_API_REPLY_WRITER_H_
