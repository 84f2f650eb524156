#include "server/http/api/reply_writer.h"

#include "server/http/json/message_writer.h"

namespace akin::http {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

constexpr size_t kMaxUnsentBytes = 256 << 10;

}  // namespace

std::vector<const FieldDescriptor*> ItemLists(const google::protobuf::Descriptor& reply) {
  std::vector<const FieldDescriptor*> lists;
  for (int i = 0; i < reply.field_count(); ++i) {
    const FieldDescriptor* const field = reply.field(i);
    if (field->is_repeated() && field->message_type() != nullptr) lists.push_back(field);
  }
  return lists;
}

std::string_view ReplyWriter::content_type() const {
  if (type_ == ReplyType::kFile) return "application/octet-stream";
  return in_lines_ ? kJsonLines : kJson;
}

absl::Status ReplyWriter::Flush() {
  if (unsent_.empty()) return absl::OkStatus();
  absl::Status written = exchange_.Write(content_type(), unsent_);
  unsent_.clear();
  return written;
}

void ReplyWriter::Keep(const Message& reply) {
  if (kept_ == nullptr) kept_.reset(reply.New());
  kept_->MergeFrom(reply);
}

absl::Status ReplyWriter::Add(const Message& reply) {
  has_reply_ = true;
  names_ = NamesIn(reply, std::move(names_));
  switch (type_) {
    case ReplyType::kMessage:
      AppendMessage(reply, names_, unsent_);
      unsent_ += '\n';
      break;
    case ReplyType::kProgress:
      return AddProgress(reply);
    case ReplyType::kItems:
      return AddItems(reply);
    case ReplyType::kFile:
      unsent_ =
          reply.GetReflection()->GetString(reply, reply.GetDescriptor()->FindFieldByName("data"));
      return Flush();
  }
  return absl::OkStatus();
}

absl::Status ReplyWriter::AddProgress(const Message& reply) {
  const google::protobuf::Reflection& fields = *reply.GetReflection();
  const FieldDescriptor* const progress = reply.GetDescriptor()->FindFieldByName("progress");
  if (!fields.HasField(reply, progress)) {
    AppendMessage(reply, names_, unsent_);
    unsent_ += '\n';
    return absl::OkStatus();
  }
  if (!in_lines_) return absl::OkStatus();
  unsent_ += R"({"progress":)";
  AppendMessage(fields.GetMessage(reply, progress), names_, unsent_);
  unsent_ += "}\n";
  return Flush();
}

absl::Status ReplyWriter::AddItems(const Message& reply) {
  const google::protobuf::Reflection& fields = *reply.GetReflection();
  const std::vector<const FieldDescriptor*> lists = ItemLists(*reply.GetDescriptor());
  if (in_lines_) {
    const FieldDescriptor* const version = reply.GetDescriptor()->FindFieldByName("version");
    if (version != nullptr && fields.HasField(reply, version)) {
      exchange_.SetHeader("Akin-Version", std::to_string(fields.GetUInt64(reply, version)));
    }
    for (const FieldDescriptor* const list : lists) {
      for (int i = 0; i < fields.FieldSize(reply, list); ++i) {
        AppendMessage(fields.GetRepeatedMessage(reply, list, i), names_, unsent_);
        unsent_ += '\n';
      }
    }
    return Flush();
  }

  if (streamed_list_ == nullptr) {
    streamed_list_ = lists.front();
    unsent_ = fmt::format(R"({{"{}":[)", streamed_list_->name());
  }
  for (int i = 0; i < fields.FieldSize(reply, streamed_list_); ++i) {
    if (std::exchange(has_items_, true)) unsent_ += ',';
    AppendMessage(fields.GetRepeatedMessage(reply, streamed_list_, i), names_, unsent_);
  }
  Keep(reply);
  fields.ClearField(kept_.get(), streamed_list_);
  return unsent_.size() < kMaxUnsentBytes ? absl::OkStatus() : Flush();
}

absl::Status ReplyWriter::Finish() {
  if (streamed_list_ != nullptr) {
    unsent_ += ']';
    AppendMembers(*kept_, names_, streamed_list_, unsent_);
    unsent_ += "}\n";
  }
  return exchange_.begun() ? Flush() : exchange_.Send(content_type(), unsent_);
}

}  // namespace akin::http
